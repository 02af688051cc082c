// The parts of a scan's title and fields, as the lexer finds them.
#ifndef PL_PLAN_SCAN_READER_H
#define PL_PLAN_SCAN_READER_H

#include "plan/scan.h"

// "parquet db.orders", "JDBCRelation(T) [numPartitions=1]"
typedef struct pl_scan_title {
    pl_str word; // the first, which names a format or else a table
    pl_str rest;
    bool is_jdbc, is_v2; // `rest` is the table or query, if one is printed
    double jdbc_partitions;
} pl_scan_title;

// "InMemoryFileIndex(2 paths)[file:/a, file:/b]"
typedef struct pl_location {
    pl_str file_index;
    pl_str paths;      // the list, or all of a location that has none
    pl_str first_path; // empty if it was cut short
    double count;      // or PL_UNKNOWN
    bool has_more;
} pl_location;

pl_scan_title pl_lex_scan_title(pl_str title);
pl_location pl_lex_location(pl_str location);
// Sets what the fields Bucketed and SelectedBucketsCount say.
void pl_lex_buckets(pl_scan *scan, pl_str bucketed, pl_str selected);
// Whether the query that stands for a JDBC table has a row limit, in any dialect, or is an aggregate without groups.
bool pl_lex_limits_rows(pl_str query);

// The name of a table, a path or a topic that the text starts with; empty if it starts with none, or that was cut
// short.
pl_str pl_lex_table_name(pl_str text);
// The "db.orders" of "SomeRelation(options) db.orders" or "SomeRelation(db.orders)", or empty.
pl_str pl_lex_table_of_relation(pl_str title);

// The filters that Iceberg or Cassandra lists at the start of the text; with a NULL pointer if they are not whole.
pl_str pl_lex_own_filters(pl_str text);
// Whether any of them is more than a test for NULL.
bool pl_lex_tests_values(pl_str filters);
// Takes them off the front up to the next column that is compared with a quoted string. Empty at their end.
pl_str pl_lex_next_string_column(pl_str *filters);

// The partition columns and filters in a Hive scan's description. Each has a NULL pointer when it is not shown.
typedef struct pl_hive_lists {
    pl_str columns, filters;
} pl_hive_lists;

pl_hive_lists pl_lex_hive_relation(pl_str description);

#endif
