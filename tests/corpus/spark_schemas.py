"""Infers every public file with widen and with Spark, and fails on a difference that docs/differences.md lacks."""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from public_files import WIDEN, files_of, flags, options_for
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession


def types_by_path(kind, path=()):
    if isinstance(kind, str):
        return {path: kind}
    parts = {field["name"]: field["type"] for field in kind.get("fields", [])}
    parts |= {key: kind[key] for key in ("elementType", "valueType") if key in kind}
    found = {path: kind["type"]}
    for name, part in parts.items():
        found |= types_by_path(part, (*path, name))
    return found


def spark_schema(spark, path, options):
    """With Spark's defaults changed only where they are not a matter of inference."""
    same = {"header": "true", "inferSchema": "true", "multiLine": str(path.suffix != ".jsonl")}
    if options["format"] == "csv":
        same |= {"escape": '"', "sep": "\t" if path.suffix == ".tsv" else ";" if "semicolon" in path.name else ","}
    escaped = {key: value.replace("\\", "\\\\") for key, value in options.items()}
    return json.loads(spark.read.load(str(path), **same | escaped).schema.json())


def widen_infer(path, options, *more):
    return subprocess.run(
        [WIDEN, "infer", "--databricks", path, *flags(options), *more], capture_output=True, text=True
    )


def heading_for(name, ours, theirs, evidence, is_xml):
    """The row of the page that explains a difference, borne out by the value that widen gives as its reason."""
    if (ours, theirs) == ("timestamp_ntz", "timestamp"):
        return "A time without a zone"
    if ours == "string" and theirs in ("integer", "long") and re.search(r'because of "(0\d|\+)', evidence):
        return "A code"
    if (ours, theirs) == ("string", None) and 'because of "{}"' in evidence:
        return "An empty JSON object"
    if (name, ours, theirs) == ("_corrupt_record", "string", None):
        return "A CSV row of the wrong width"
    if theirs == "double" and str(ours).startswith("decimal"):
        return "A number that DOUBLE would round"
    if is_xml and (ours, theirs) == ("struct", "string"):
        return "An XML element that is text in some rows"
    if is_xml and theirs == "string" and ours == "long":
        return "A nil XML element"
    return f"widen has {ours} and Spark {theirs}"


def differences(spark, path):
    options = options_for(path)
    done = widen_infer(path, options, "--to", "spark")
    if "MALFORMED_XML" in done.stderr:
        yield "XML that is not well-formed"
        return
    ours = types_by_path(json.loads(done.stdout))
    try:
        theirs = types_by_path(spark_schema(spark, path, options))
    except PySparkException as failure:
        yield "An attribute named `value`" if "`_value` already exists" in str(failure) else f"Spark fails: {failure}"
        return
    table = widen_infer(path, options, "--explain").stdout.splitlines()
    for key in ours | theirs:
        if ours.get(key) != theirs.get(key) and ours.get(key[:-1]) == theirs.get(key[:-1]):
            evidence = " ".join(line for line in table if line.lstrip().startswith(f"{key[-1]} "))
            yield heading_for(key[-1], ours.get(key), theirs.get(key), evidence, options["format"] == "xml")


def main():
    spark = SparkSession.builder.master("local[2]").getOrCreate()
    page = (Path(__file__).parents[2] / "docs/differences.md").read_text()
    files = files_of("spark-*/*", "*-real/*", "covid-daily/*", "csv-spectrum/csvs/*", "json-github-webhooks/*")
    counts = Counter()
    failed = set()
    for path in files:
        for heading in differences(spark, path):
            counts[heading] += 1
            if f"| {heading}" not in page:
                failed.add(path)
                print(f"{path.name}: {heading}")
    for heading, count in counts.most_common():
        print(f"{count:4} {heading}")
    print(f"{len(files) - len(failed)} passed, {len(failed)} failed")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
