"""Loads FOLDER/in, a file at a time, for a test that kills it."""

import sys

from streams import WIDENING, session

folder = sys.argv[1]
options = WIDENING | {"cloudFiles.schemaLocation": f"{folder}/checkpoint", "cloudFiles.maxFilesPerTrigger": 1}
frame = session("local[1]").readStream.format("cloudFiles").options(**options).load(f"{folder}/in")
frame.writeStream.start(f"{folder}/t", checkpointLocation=f"{folder}/checkpoint").awaitTermination()
