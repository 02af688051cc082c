from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.master("local[2]").getOrCreate()
orders = spark.range(1000).select("id", (F.col("id") % 7).alias("user_id"))
per_user = orders.repartition(7).groupBy("user_id").count()
per_user.write.mode("overwrite").parquet("per_user")
