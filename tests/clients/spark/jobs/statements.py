"""SQL, temporary views, caches and a stream. It never stops its session. A mark names the findings of its line."""

import sys

from pyspark.sql import SparkSession
from pyspark.sql import functions as F


class Ledger:
    def __init__(self, folder):
        builder = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
        self.spark = builder.config("spark.sql.shuffle.partitions", 2).getOrCreate()
        self.folder = folder
        columns = ["id", "id % 7 AS account", "id * 3 AS cents", "date_add(DATE '2024-01-01', int(id)) AS day"]
        for name in ("debits", "credits", "fees", "refunds"):
            self.spark.range(40).selectExpr(*columns).write.parquet(f"{folder}/{name}")

    def read(self, name):
        return self.spark.read.parquet(f"{self.folder}/{name}")

    def views(self):
        debits = self.read("debits").repartition(8)  # expect: redundant-exchange
        debits.createOrReplaceTempView("debits")
        self.read("credits").createOrReplaceTempView("credits")
        totals = self.spark.sql("SELECT account, sum(cents) AS cents FROM debits GROUP BY account")
        totals.where("cents > 5").toPandas()

        recent = self.spark.sql(  # expect: missing-pushdown
            """
            SELECT account, cents, day FROM credits
            WHERE year(day) = 2024 AND string(id) != 'hunter2-in-a-literal'
            """
        )
        recent.where("day > '2024-01-03'").show()

    def commands(self):
        view = "CREATE TEMP VIEW numbered AS SELECT *, row_number() OVER (ORDER BY day) AS n FROM credits"
        self.spark.sql(view)  # expect: single-partition
        self.spark.sql("SELECT account, n FROM numbered").collect()

        fees = self.read("fees")
        fees = fees.where(F.year("day") == 2024)  # expect: missing-pushdown
        self.spark.sql("SELECT account FROM {fees} WHERE cents > 3", fees=fees).collect()

        self.read("refunds").repartition(3).createOrReplaceTempView("refunds")  # expect: redundant-exchange
        self.spark.sql(
            f"CREATE TABLE sums USING parquet LOCATION '{self.folder}/sums' AS "
            "SELECT account, max(cents) AS most FROM refunds GROUP BY account"
        )

    def cached(self):
        kept = self.read("fees").repartition(7)  # expect: redundant-exchange
        kept = kept.groupBy("account").agg(F.min("cents").alias("least")).cache()
        kept.where("least > 0").count()
        kept.select(F.max("least")).first()
        kept.orderBy("least").take(2)

    def each_batch(self, batch, _):
        batch = batch.repartition(5)  # expect: redundant-exchange
        batch.groupBy("account").count().write.mode("append").parquet(f"{self.folder}/counts")

    def stream(self):
        rows = self.spark.readStream.schema(self.read("debits").schema).parquet(f"{self.folder}/debits")
        rows = rows.where("cents > 0").writeStream.option("checkpointLocation", f"{self.folder}/checkpoint")
        rows.foreachBatch(self.each_batch).trigger(availableNow=True).start().awaitTermination()


ledger = Ledger(sys.argv[1])
ledger.views()
ledger.commands()
ledger.cached()
ledger.stream()
