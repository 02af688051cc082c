#include "plan/data_source.h"

#include "base/vec.h"

enum {
    PLAIN_COLUMNS = PL_TESTS_PATTERNS | PL_TESTS_TIMESTAMP_NTZ,
    // A table format keeps statistics of its own for each file.
    TABLE_FORMAT = PLAIN_COLUMNS | PL_TESTS_NESTED_FIELDS | PL_HAS_VERSIONS,
};

// One row for each source. Of those that fit by the same kind of sign, the first counts. docs/engines.md says what each
// row rests on, and docs/spark-facts.md has the measurements.
static const pl_data_source SOURCES[] = {
    {"an unknown source", PL_FORMAT_UNKNOWN, .name_after = {"table -> ", "path -> ", "table="}},

    // Files
    {"Hive", PL_FORMAT_HIVE, .words = {"hive"}, .in_operator = "Hive", .in_text = {"HiveTableRelation"}},
    {"Parquet",
     PL_FORMAT_PARQUET,
     {PL_SKIPS_BY_STATISTICS, PL_TESTS_PATTERNS | PL_TESTS_NESTED_FIELDS | PL_MAY_HOLD_INT96},
     .words = {"parquet"},
     .in_operator = "Parquet"},
    {"ORC",
     PL_FORMAT_ORC,
     {PL_SKIPS_BY_STATISTICS, PL_TESTS_NESTED_FIELDS | PL_TESTS_TIMESTAMP_NTZ},
     .words = {"orc"},
     .in_operator = "Orc"},
    {"CSV", PL_FORMAT_CSV, {PL_SKIPS_PARSING, PLAIN_COLUMNS}, .words = {"csv"}},
    {"JSON", PL_FORMAT_JSON, {PL_SKIPS_PARSING, PLAIN_COLUMNS}, .words = {"json"}},
    {"Avro", PL_FORMAT_AVRO, {PL_SKIPS_PARSING, PLAIN_COLUMNS}, .words = {"avro"}},
    {"text", PL_FORMAT_TEXT, .words = {"text", "binaryFile", "xml"}},

    // Table formats
    {"Delta",
     PL_FORMAT_PARQUET,
     {PL_SKIPS_NOTHING, PL_HAS_VERSIONS | PL_IS_BOOKKEEPING},
     .file_indexes = {"DeltaLogFileIndex"}},
    {"Delta",
     PL_FORMAT_RDD,
     {PL_SKIPS_NOTHING, PL_IS_BOOKKEEPING},
     .in_text = {"Delta Table State #", "Delta Table Checkpoint "}},
    // MERGE, UPDATE, DELETE and streams
    {"Delta",
     PL_FORMAT_PARQUET,
     {PL_SKIPS_BY_STATISTICS, TABLE_FORMAT | PL_READS_CHOSEN_FILES},
     .file_indexes = {"TahoeBatch", "TahoeChange", "TahoeRemove", "CdcAdd"}},
    {"Delta",
     PL_FORMAT_PARQUET,
     {PL_SKIPS_BY_STATISTICS, TABLE_FORMAT},
     .words = {"delta"},
     .file_indexes = {"PreparedDelta", "Tahoe"},
     .in_text = {"DeltaSource[", "DeltaCDFRelation("},
     .name_after = {"DeltaSource[", "path="}},
    // "db.t (branch=null) [filters=a > 1, groupedBy=]", "IcebergScan(table=db.t, ..., filters=a > 1, ...)"
    {"Iceberg",
     PL_FORMAT_ICEBERG,
     {PL_SKIPS_BY_STATISTICS, TABLE_FORMAT},
     .words = {"iceberg"},
     .in_operator = "Iceberg",
     .in_text = {"[filters=", "IcebergScan(", "IcebergCopyOnWriteScan(", "IcebergMergeScan(", "iceberg.spark."},
     .name_after = {"Scan(table=", "path=", ""},
     .filters_after = "filters="},
    {"Hudi",
     PL_FORMAT_PARQUET,
     {PL_SKIPS_BY_STATISTICS, TABLE_FORMAT | PL_INDEXES_EXPRESSIONS},
     .file_indexes = {"Hoodie"},
     .in_operator = "Hudi",
     .in_text = {"org.apache.hudi.", "MergeOnReadSnapshotRelation(", "MergeOnReadIncrementalRelation(",
                 "BaseFileOnlyRelation("},
     .name_after = {"basePath='", "path -> "}},

    // Other systems
    {"JDBC", PL_FORMAT_JDBC, {PL_SKIPS_REMOTELY, PLAIN_COLUMNS}}, // the lexer tells its titles, which can hold any SQL
    {"Cassandra",
     PL_FORMAT_CASSANDRA,
     {PL_SKIPS_REMOTELY, PL_TESTS_ONLY_KEYS},
     .in_text = {"Cassandra Scan: ", "CassandraSourceRelation", "CassandraScan", "CassandraInJoin"},
     .name_after = {"Cassandra Scan: "},
     .noun = "a Cassandra table",
     .filters_after = "Cassandra Filters: "},
    {"Elasticsearch",
     PL_FORMAT_ELASTICSEARCH,
     {PL_SKIPS_REMOTELY, PL_TESTS_PATTERNS | PL_TESTS_NESTED_FIELDS | PL_HAS_FLAT_NAMES},
     .in_text = {"ElasticsearchRelation(", "OpenSearchRelation("},
     .name_after = {"resource -> ", "resource.read -> ", "path -> "},
     .noun = "an Elasticsearch index",
     .narrowed_by = {"query -> "}},
    {"BigQuery",
     PL_FORMAT_BIGQUERY,
     {PL_SKIPS_REMOTELY, PLAIN_COLUMNS | PL_HIDES_READ_OPTIONS},
     .in_operator = "BigQuery",
     .in_text = {"BigQueryRelation", "Reading table [", "spark.bigquery."},
     .name_after = {"BigQueryRelation(", "BigQueryRelation[", "Reading table ["},
     .noun = "a BigQuery table"},
    {"Snowflake",
     PL_FORMAT_SNOWFLAKE,
     {PL_SKIPS_REMOTELY, PLAIN_COLUMNS | PL_HIDES_READ_OPTIONS},
     .in_operator = "Snowflake",
     .in_text = {"SnowflakeRelation"},
     .noun = "a Snowflake table"},
    {"MongoDB",
     PL_FORMAT_MONGODB,
     {PL_SKIPS_REMOTELY, PL_TESTS_PATTERNS | PL_TESTS_NESTED_FIELDS | PL_HIDES_READ_OPTIONS},
     .in_text = {"MongoRelation(", "MongoScan"},
     .name_after = {"namespace=", "namespaceDescription="},
     .noun = "a MongoDB collection"},
    {"Kafka",
     PL_FORMAT_KAFKA,
     {PL_SKIPS_NOTHING, PL_HAS_FLAT_NAMES},
     .words = {"kafka"},
     .in_text = {"KafkaRelation(", "KafkaV2[", "KafkaSource", "kafka010."},
     .name_after = {"Subscribe[", "SubscribePattern[", "subscribe="},
     .noun = "a Kafka topic",
     .narrowed_by = {"start=Specific", "start=Global", "end=Specific", "end=Global", "strategy=Assign["}},

    // Spark's own
    {"a file stream", PL_FORMAT_STREAM, .words = {"cloudFiles"},
     .in_text = {"FileSource[", "FileStreamSource[", "CloudFilesSource["}, .name_after = {"Source["},
     .noun = "a stream of files"},
    {"the rate source", PL_FORMAT_STREAM, .words = {"rate", "rate-micro-batch"},
     .in_text = {"RateStream", "RatePerMicroBatch", "RateSource"}, .noun = "the rate source"},
    {"a socket", PL_FORMAT_STREAM, .words = {"socket"}, .in_text = {"TextSocket"}, .noun = "a socket"},
    {"a MemoryStream", PL_FORMAT_STREAM, .in_text = {"MemoryStream"}, .noun = "a MemoryStream"},
    {"an RDD", PL_FORMAT_RDD, .words = {"ExistingRDD"}},
    {"a constant row", PL_FORMAT_ONE_ROW, .words = {"OneRowRelation"}},
};

static const pl_data_source *const UNKNOWN = SOURCES, *const END = SOURCES + PL_COUNT(SOURCES);

static bool is_word(pl_str text, const char *word) {
    return pl_str_equal_nocase(text, pl_str_of(word));
}

static bool any_fits(const char *const *signs, pl_str text, bool (*fits)(pl_str, const char *)) {
    for (size_t i = 0; text.len && i < PL_MAX_SIGNS && signs[i]; i++)
        if (fits(text, signs[i]))
            return true;
    return false;
}

const pl_data_source *pl_data_source_named(pl_str word) {
    pl_str_eat(&word, "gpu");
    for (const pl_data_source *source = SOURCES; source < END; source++)
        if (any_fits(source->words, word, is_word))
            return source;
    return UNKNOWN;
}

static const pl_data_source *by_file_index(pl_str file_index) {
    if (pl_str_is(file_index, "InMemoryFileIndex")) // as nearly every scan has
        return UNKNOWN;
    for (const pl_data_source *source = SOURCES; source < END; source++)
        if (any_fits(source->file_indexes, file_index, pl_str_starts))
            return source;
    return UNKNOWN;
}

static const pl_data_source *by_text(const pl_source_signs *signs) {
    for (const pl_data_source *source = SOURCES; source < END; source++)
        if ((source->in_operator && pl_str_has(signs->operator_name, source->in_operator)) ||
            any_fits(source->in_text, signs->description, pl_str_has) ||
            any_fits(source->in_text, signs->title, pl_str_has))
            return source;
    return UNKNOWN;
}

const pl_data_source *pl_find_data_source(const pl_source_signs *signs) {
    const pl_data_source *source = by_file_index(signs->file_index);
    if (source == UNKNOWN)
        source = pl_data_source_named(signs->word);
    // The title of an RDD goes on to say whose it is.
    if (source == UNKNOWN || source->format == PL_FORMAT_RDD) {
        const pl_data_source *described = by_text(signs);
        source = source == UNKNOWN || described->format == PL_FORMAT_RDD ? described : source;
    }
    return source == UNKNOWN ? pl_data_source_named(signs->format) : source;
}

const pl_data_source *pl_data_source_of_format(pl_scan_format format) {
    for (const pl_data_source *source = SOURCES; source < END; source++)
        if (source->format == format && !pl_source_has(source, PL_IS_BOOKKEEPING))
            return source;
    return UNKNOWN;
}
