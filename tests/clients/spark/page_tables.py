"""The tables and functions that the code on the rules' pages uses."""

URL = "jdbc:derby:memory:pages"
DAY = "date_add(DATE '2023-12-30', int(id % 40))"
# By name: its row count and its columns.
TABLES = {
    "orders": (
        200, "id AS order_id", "nullif(id % 23, 3) AS customer_id", "id % 7 AS product_id", "id % 11 AS user_id",
        "id % 5 AS buyer", "id % 4 AS payer", "nullif(id % 6, 0) AS referrer_id", "string(id % 3) AS store_code",
        "array('open', 'paid', 'lost')[id % 3] AS status", "int(id % 9) AS qty", "id * 7 % 101 AS amount",
        f"{DAY} AS order_date", "DATE '2024-01-01' AS day", "array(id % 7, id % 2) AS tags",
    ),
    "customers": (20, "id", "id AS customer_id", "'name ' || id AS name"),
    "blocked": (3, "id", "'name ' || id AS name"),
    "clicks": (3000, "id AS click_id", "id % 50 AS visit_id", "if(id % 4 = 0, id % 20, 0) AS customer_id"),
    "visits": (50, "id AS visit_id", "id % 10 AS campaign"),
    "products": (7, "id AS product_id"),
    "prices": (7, "id AS product_id", "DATE '2024-01-01' AS day", "id * 3 AS price"),
    "profiles": (4, "id AS profile_id"),
    "stores": (3, "id AS store_id", "string(id) AS store_key"),
    "users": (11, "id AS user_id", "array('mail', 'push') AS channels"),
    "addresses": (5, "'AB' || id || ' 1CD' AS postcode"),
    "sales": (30, "id % 5 AS customer_id", "'name ' || id % 5 AS name", "id AS amount"),
    "events": (40, "id", "date_add(DATE '2024-01-30', int(id % 4)) AS dt",
               "timestamp(date_add(DATE '2024-01-30', int(id % 4))) + INTERVAL 5 HOURS AS ts"),
}  # fmt: skip
LAYOUTS = {"events": "PARTITIONED BY (dt)"}
FUNCTIONS = {
    "score": (lambda amount: amount * 2, "long"),
    "shout": (lambda name: name.upper(), "string"),
    "district_udf": (lambda postcode: postcode[:3], "string"),
}


def create(spark):
    """Gives the tables and functions by name."""
    for name, (rows, *columns) in TABLES.items():
        select = f"SELECT {', '.join(columns)} FROM range(0, {rows}, 1, 2)"
        spark.sql(f"CREATE TABLE {name} USING parquet {LAYOUTS.get(name, '')} AS {select}")
    spark.range(9).selectExpr("id AS payment_id").write.jdbc(f"{URL};create=true", "payments")
    functions = {name: spark.udf.register(name, *function) for name, function in FUNCTIONS.items()}
    return {"url": URL, **functions, **{name: spark.table(name) for name in TABLES}}
