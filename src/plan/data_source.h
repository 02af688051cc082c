// What planlint knows about each data source. All of it stands in data_source.c.
#ifndef PL_PLAN_DATA_SOURCE_H
#define PL_PLAN_DATA_SOURCE_H

#include "base/str.h"

typedef enum pl_scan_format {
    PL_FORMAT_UNKNOWN,
    PL_FORMAT_PARQUET, // also Delta and Hudi
    PL_FORMAT_ORC,
    PL_FORMAT_ICEBERG,
    PL_FORMAT_CSV,
    PL_FORMAT_JSON,
    PL_FORMAT_AVRO,
    PL_FORMAT_TEXT, // also XML and binary files
    PL_FORMAT_JDBC,
    PL_FORMAT_HIVE,
    PL_FORMAT_CASSANDRA,
    PL_FORMAT_ELASTICSEARCH,
    PL_FORMAT_BIGQUERY,
    PL_FORMAT_SNOWFLAKE,
    PL_FORMAT_MONGODB,
    PL_FORMAT_KAFKA,
    PL_FORMAT_STREAM, // of files whose format is not printed, or of rows that Spark makes or receives
    PL_FORMAT_RDD,    // also createDataFrame and checkpoints
    PL_FORMAT_ONE_ROW,
} pl_scan_format;

// What a source does with the conditions that Spark pushes down to it.
typedef enum pl_skipping {
    PL_SKIPS_NOTHING,       // it takes no filters, or it is not known to
    PL_SKIPS_PARSING,       // it reads every byte, but drops a row before it has parsed all of it
    PL_SKIPS_BY_STATISTICS, // of files or row groups
    PL_SKIPS_REMOTELY,      // another system tests the rows, by its own rules for comparing strings
} pl_skipping;

typedef enum pl_source_trait {
    PL_TESTS_PATTERNS = 1 << 0, // a prefix, a suffix or a substring
    PL_TESTS_NESTED_FIELDS = 1 << 1,
    PL_TESTS_TIMESTAMP_NTZ = 1 << 2,
    PL_MAY_HOLD_INT96 = 1 << 3,      // timestamps without statistics, which no plan shows
    PL_TESTS_ONLY_KEYS = 1 << 4,     // so of its PushedFilters, it takes only those with a star
    PL_INDEXES_EXPRESSIONS = 1 << 5, // and may skip files by a function of a column, which no plan shows
    PL_HAS_VERSIONS = 1 << 6,        // and the plan does not say which one it reads
    PL_HIDES_READ_OPTIONS = 1 << 7,  // such as a query or a pipeline, which may leave rows out
    PL_HAS_FLAT_NAMES = 1 << 8,      // in which a dot or a slash parts nothing
    PL_READS_CHOSEN_FILES = 1 << 9,  // that a command or a stream picked before Spark planned the scan
    PL_IS_BOOKKEEPING = 1 << 10,     // a table format's own records, which it reads with queries of its own
} pl_source_trait;

typedef struct pl_pushdown {
    pl_skipping skipping;
    unsigned traits; // pl_source_trait
} pl_pushdown;

enum {
    PL_MAX_SIGNS = 5
};

typedef struct pl_data_source {
    const char *name; // "Cassandra"
    pl_scan_format format;
    pl_pushdown pushdown;

    // How a scan shows that it reads this source. Any one sign will do.
    const char *words[PL_MAX_SIGNS];        // that start its title, or are its Format; in any case
    const char *file_indexes[PL_MAX_SIGNS]; // that start its Location
    const char *in_operator;                // in the name of an engine's operator
    const char *in_text[PL_MAX_SIGNS];      // in its title or description

    // For what neither the title nor the Location gives.
    const char *name_after[PL_MAX_SIGNS];  // the table's name; "" is the start of the description
    const char *noun;                      // for a scan that prints no name: "a Kafka topic"
    const char *filters_after;             // the filters that it took, in its own syntax
    const char *narrowed_by[PL_MAX_SIGNS]; // read options by which it leaves rows out
} pl_data_source;

// What a scan prints about its source. Any part may be empty.
typedef struct pl_source_signs {
    pl_str operator_name, word, title, description, format, file_index;
} pl_source_signs;

// These are never NULL. A source that is not in the table has PL_FORMAT_UNKNOWN.
const pl_data_source *pl_find_data_source(const pl_source_signs *signs);
const pl_data_source *pl_data_source_named(pl_str word);
const pl_data_source *pl_data_source_of_format(pl_scan_format format);

static inline bool pl_source_has(const pl_data_source *source, unsigned traits) {
    return source->pushdown.traits & traits;
}

#endif
