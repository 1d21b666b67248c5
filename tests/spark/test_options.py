"""The options that ordinary programs give to Auto Loader."""

import json

from streams import StreamTest

USUAL = {
    "cloudFiles.maxFileAge": "90 days",
    "cloudFiles.useIncrementalListing": "auto",
    "cloudFiles.validateOptions": "false",
    "cloudFiles.region": "eu-west-1",
    "recursiveFileLookup": "true",
}


class Options(StreamTest):
    def bad_records(self):
        files = self.folder.glob("bad/*/bad_records/*")
        return [json.loads(line) for path in files for line in path.read_text().splitlines()]

    def test_they_are_obeyed_and_malformed_records_go_to_their_own_path(self):
        options = USUAL | {"cloudFiles.format": "json", "badRecordsPath": f"{self.folder}/bad"}
        self.arrive("day=1/deep/a.json", '{"v":1}\n', seconds=0)
        self.load(options)
        path = self.arrive("b.json", '{"v":2}\n{"v":\n')
        self.load(options)
        self.assertEqual(self.lines("cat t"), [{"v": v, "_rescued_data": None} for v in "12"])
        self.assertEqual(self.frame(options).columns, ["v", "_rescued_data"])
        self.assertEqual([(bad["path"], bad["record"]) for bad in self.bad_records()], [(str(path), '{"v":')])

    def test_bad_records_under_a_given_schema(self):
        self.arrive("a.csv", "1,a\n2,b,c\n")
        self.load({"badRecordsPath": f"{self.folder}/bad"}, "v INT, w STRING")
        self.assertEqual(self.lines("cat t"), [{"v": 1, "w": "a"}])
        self.assertEqual([bad["record"] for bad in self.bad_records()], ["2,b,c"])
