"""The documents of `widen generate`, read by Python's own parsers, which share no code with the generators."""

import csv
import io
import json
from xml.etree import ElementTree

from support import CommandTest


def json_answer(text):
    return json.loads(
        text,
        parse_int=lambda digits: {"number": digits},
        parse_float=lambda digits: {"number": digits},
        object_pairs_hook=lambda pairs: {"members": [list(pair) for pair in pairs]},
    )


def xml_answer(element):
    return {
        "name": element.tag,
        "attributes": [list(pair) for pair in element.attrib.items()],
        "text": (element.text or "") + "".join(child.tail or "" for child in element),
        "children": [xml_answer(child) for child in element],
    }


def csv_answer(text, separator=","):
    csv.field_size_limit(1_000_000)
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True))


class Generate(CommandTest):
    def cases(self, kind, flags="", folder="cases"):
        self.widen(f"generate {kind} {folder} --count 300 {flags}")
        documents = sorted((self.folder / folder).glob(f"*.{kind}"))
        self.assertEqual(len(documents), 300)
        return [(path.read_bytes(), json.loads(path.with_suffix(".answer").read_bytes())) for path in documents]

    def test_csv(self):
        for document, answer in self.cases("csv"):
            self.assertEqual(csv_answer(document.decode()), answer)
            self.assertEqual(len({len(row) for row in answer}), 1)

    def test_csv_of_every_other_kind(self):
        flags = "--sep ';' --lone-cr --blank-lines --ragged-rows --control-characters --byte-order-mark"
        cases = self.cases("csv", flags)
        for document, answer in cases:
            self.assertEqual([row for row in csv_answer(document.decode("utf-8-sig"), ";") if row], answer)
        self.assertTrue(any(len({len(row) for row in answer}) > 1 for _, answer in cases))
        self.assertTrue(any(document.startswith(b"\xef\xbb\xbf") for document, _ in cases))

    def test_csv_without_quotes_can_be_split(self):
        for document, answer in self.cases("csv", "--no-quotes --no-crlf --no-unicode"):
            self.assertEqual([line.split(",") for line in document.decode("ascii").rstrip("\n").split("\n")], answer)

    def test_json(self):
        for document, answer in self.cases("json"):
            self.assertEqual(json_answer(document), answer)

    def test_json_lines(self):
        for document, answer in self.cases("jsonl"):
            self.assertEqual([json_answer(line) for line in document.splitlines()], answer)

    def test_xml(self):
        for document, answer in self.cases("xml"):
            self.assertEqual(xml_answer(ElementTree.fromstring(document)), answer)

    def test_a_seed_gives_the_same_documents_again_and_another_gives_others(self):
        first = self.cases("json", "--seed 1 --longest 50", "a")
        self.assertEqual(self.cases("json", "--seed 1 --longest 50", "b"), first)
        self.assertNotEqual(self.cases("json", "--seed 2 --longest 50", "c"), first)

    def test_the_input_of_a_fuzzer_gives_one_document(self):
        self.write("crash", bytes(range(256)))
        self.widen("generate csv found --from crash")
        self.assertEqual(sorted(path.name for path in (self.folder / "found").iterdir()), ["0.answer", "0.csv"])

    def test_no_file_is_overwritten(self):
        mine = self.write("cases/0.csv", "mine")
        self.refuses("generate csv cases --count 1", 1, "The folder is not empty")
        self.assertEqual(mine.read_text(), "mine")
        self.refuses("generate csv new --sep '\"'", 2, "--sep cannot be")
