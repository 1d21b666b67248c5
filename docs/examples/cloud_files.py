import widen.spark
from pyspark.errors import StreamingQueryException
from pyspark.sql import SparkSession


def load_orders(spark: SparkSession, landing: str, checkpoint: str) -> None:
    widen.spark.register(spark)
    while True:
        query = (
            spark.readStream.format("cloudFiles")
            .option("cloudFiles.format", "csv")
            .option("cloudFiles.inferColumnTypes", True)
            .option("cloudFiles.schemaEvolutionMode", "addNewColumnsWithTypeWidening")
            .option("cloudFiles.schemaLocation", checkpoint)
            .load(landing)
            .writeStream.option("mergeSchema", True)
            .option("checkpointLocation", checkpoint)
            .trigger(availableNow=True)
            .toTable("orders")
        )
        try:
            query.awaitTermination()
            return
        except StreamingQueryException as stop:
            if "The schema evolved" not in str(stop):  # after that stop, a restart goes on
                raise
