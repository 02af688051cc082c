#include "plan/scan.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/units.h"
#include "plan/argument_text.h"
#include "plan/scan_line.h"
#include "plan/scan_reader.h"

typedef struct scan_state {
    pl_scan scan; // first, so that pl_op.scan points to both
    const pl_data_type *schema;
    pl_map types; // of the schema's fields, by name
} scan_state;

// One row for each source, with the signs by which a scan shows it. The first row that fits counts.
static const struct source {
    pl_scan_format format;
    const char *word;            // that starts its title, or is its Format; in any case
    const char *file_indexes[2]; // that start its Location
    const char *in_name;         // of an engine's operator
    const char *in_description;
    bool has_versions;
} SOURCES[] = {
    {PL_FORMAT_PARQUET, "delta", .file_indexes = {"PreparedDelta", "Tahoe"}, .has_versions = true},
    {PL_FORMAT_HIVE, "hive", .in_name = "Hive", .in_description = "HiveTableRelation"},
    {PL_FORMAT_PARQUET, "parquet", .in_name = "Parquet"},
    {PL_FORMAT_ORC, "orc", .in_name = "Orc"},
    // "table (branch=null) [filters=..., groupedBy=...]"
    {PL_FORMAT_ICEBERG, .in_name = "Iceberg", .in_description = "[filters=", .has_versions = true},
    {PL_FORMAT_CSV, "csv"},
    {PL_FORMAT_JSON, "json"},
    {PL_FORMAT_AVRO, "avro"},
    {PL_FORMAT_TEXT, "text"},
    {PL_FORMAT_TEXT, "binaryFile"},
    {PL_FORMAT_RDD, "ExistingRDD"},
    {PL_FORMAT_ONE_ROW, "OneRowRelation"},
};

static const struct source *source_named(pl_str word) {
    pl_str_eat(&word, "gpu");
    for (size_t i = 0; word.len && i < PL_COUNT(SOURCES); i++)
        if (pl_str_equal_nocase(word, pl_str_of(SOURCES[i].word)))
            return &SOURCES[i];
    return NULL;
}

static const struct source *source_with_index(pl_str file_index) {
    for (size_t i = 0; file_index.len && i < PL_COUNT(SOURCES); i++)
        for (size_t j = 0; j < PL_COUNT(SOURCES[i].file_indexes) && SOURCES[i].file_indexes[j]; j++)
            if (pl_str_starts(file_index, SOURCES[i].file_indexes[j]))
                return &SOURCES[i];
    return NULL;
}

static const struct source *source_described(pl_op *op) {
    pl_str description = pl_op_argument_text(op, PL_ARG_DESCRIPTION);
    for (const struct source *source = SOURCES; source < SOURCES + PL_COUNT(SOURCES); source++)
        if ((source->in_name && pl_str_has(op->name, source->in_name)) ||
            (source->in_description && pl_str_has(description, source->in_description)))
            return source;
    return source_named(pl_op_argument_text(op, PL_ARG_FORMAT));
}

// The last part of a path that is neither a partition folder, a file name nor a pattern.
static pl_str folder_name(pl_str path) {
    pl_str rest = path;
    while (pl_str_has(rest, "/")) {
        pl_str part = pl_str_after_last(rest, '/');
        if (part.len && !pl_str_has(part, "=") && !pl_str_has(part, "*") && !pl_str_starts(part, "part-"))
            return part;
        rest.len -= part.len + 1;
    }
    return path;
}

static pl_str title_of(const pl_op *op) {
    pl_str rest = pl_str_drop(op->label, op->name.len);
    return pl_str_trim(op->plan->mode == PL_MODE_FORMATTED ? rest : pl_scan_line_title(rest));
}

static void read_jdbc(pl_scan *scan, const pl_scan_title *title) {
    scan->format = PL_FORMAT_JDBC;
    scan->is_v2 |= title->is_v2;
    scan->table = title->rest;
    scan->is_query = pl_str_has(scan->table, "(");
    scan->name = scan->is_query ? pl_str_of("a JDBC query") : pl_str_after_last(scan->table, '.');
    scan->jdbc_partitions = title->jdbc_partitions;
    scan->is_reduced = pl_lex_limits_rows(scan->table);
}

static void read_source(pl_op *op, pl_scan *scan, const pl_scan_title *title) {
    pl_location location = pl_lex_location(pl_op_argument_text(op, PL_ARG_LOCATION));
    const struct source *named = source_named(title->word), *source = source_with_index(location.file_index);
    source = source ? source : named ? named : source_described(op);
    scan->format = !scan->title.len && pl_str_is(op->name, "Scan") ? PL_FORMAT_RDD
                   : source                                        ? source->format
                                                                   : PL_FORMAT_UNKNOWN;
    scan->has_versions = source && source->has_versions;
    scan->path_count = location.count;

    // A title with brackets is the toString of a relation or an RDD.
    bool is_plain = !pl_str_has(scan->title, "(");
    if (!named && scan->is_v2)
        scan->table = pl_str_between(title->word.ptr, pl_str_end(scan->title));
    else if (is_plain && scan->format != PL_FORMAT_RDD)
        scan->table = title->rest;
    if (named && is_plain) {
        scan->format_word = title->word;
        scan->title = title->rest;
    }
    if (!scan->table.len) {
        scan->table = pl_str_has(location.first_path, "/") ? location.first_path : (pl_str){0};
        scan->has_more_paths = location.has_more;
        scan->names_partition = pl_str_has(location.paths, "=");
    }
    scan->name = pl_str_has(scan->table, "/") ? folder_name(scan->table) : pl_str_after_last(scan->table, '.');
}

const pl_scan *pl_op_scan(pl_op *op) {
    if (op->scan)
        return op->scan;
    pl_scan *scan = op->scan = &PL_NEW(op->plan->arena, scan_state)->scan;
    scan->partitions = scan->jdbc_partitions = scan->path_count = scan->buckets = scan->selected_buckets = PL_UNKNOWN;
    scan->is_v2 = pl_str_has(op->name, "BatchScan");
    if (op->cut && !pl_op_fields(op))
        return scan;
    scan->title = title_of(op);
    pl_scan_title title = pl_lex_scan_title(scan->title);
    if (title.is_jdbc)
        read_jdbc(scan, &title);
    else
        read_source(op, scan, &title);
    if (!pl_parse_count(pl_op_argument_text(op, PL_ARG_PARTITION_COUNT), &scan->partitions))
        scan->partitions = PL_UNKNOWN;
    pl_lex_buckets(scan, pl_op_argument_text(op, PL_ARG_BUCKETED), pl_op_argument_text(op, PL_ARG_SELECTED_BUCKETS));

    // ReadSchema comes after the filters in every mode.
    pl_str schema = pl_op_argument_text(op, PL_ARG_READ_SCHEMA);
    scan->is_whole = pl_str_eat(&schema, "struct<");
    scan->has_all_types = pl_str_ends(schema, ">") && !pl_op_may_hold(op, PL_ARG_READ_SCHEMA, PL_AN_ELISION);
    scan->schema = pl_str_take(schema, schema.len - pl_str_ends(schema, ">"));
    return scan;
}

bool pl_scan_is_jdbc(pl_op *op) {
    pl_str title = pl_str_drop(op->label, op->name.len);
    return (op->scan || pl_str_starts(title, " JDBC") || pl_str_starts(title, " org.")) &&
           pl_op_scan(op)->format == PL_FORMAT_JDBC;
}

bool pl_scan_ends_with_schema(pl_op *op) {
    pl_str output = pl_op_argument_text(op, PL_OUTPUT), schema = pl_op_argument_text(op, PL_ARG_READ_SCHEMA);
    pl_str column = pl_str_trim(pl_str_after_last(pl_str_drop(output, 1), ','));
    pl_str name = pl_str_split(&column, '#'),
           names = pl_str_take(schema, schema.len - pl_str_after_last(schema, ':').len - 1);
    return names.len > name.len && strchr(",<", names.ptr[names.len - name.len - 1]) &&
           pl_str_equal(pl_str_drop(names, names.len - name.len), name);
}

// Spark matches column names without regard to case.
static uint64_t name_key(pl_str name) {
    uint64_t hash = 0;
    for (size_t i = 0; i < name.len; i++)
        hash = pl_hash_int(hash, (unsigned char)name.ptr[i] | 0x20U);
    return hash;
}

const pl_data_type *pl_scan_schema(pl_op *op) {
    scan_state *state = (scan_state *)pl_op_scan(op);
    if (!state->schema) {
        state->schema = pl_data_type_parse(op->plan->arena, pl_op_argument_text(op, PL_ARG_READ_SCHEMA));
        for (pl_data_type *field = state->schema->first; field; field = field->next)
            *pl_map_slot(op->plan->arena, &state->types, name_key(field->field_name)) = field;
    }
    return state->schema;
}

const pl_data_type *pl_scan_column_type(pl_op *op, const pl_expr *column) {
    if (column->kind == PL_EXPR_FIELD)
        return pl_type_field(pl_scan_column_type(op, column->first), column->name);
    pl_scan_schema(op);
    const pl_data_type *found = pl_map_get(&((scan_state *)op->scan)->types, name_key(column->name));
    return found ? found : &PL_UNKNOWN_TYPE;
}

const pl_expr *pl_scan_hive_partition_columns(pl_op *op) {
    pl_str columns = pl_lex_hive_relation(pl_op_argument_text(op, PL_ARG_DESCRIPTION)).columns;
    return columns.ptr ? pl_expr_parse_list(op->plan->arena, columns) : NULL;
}

const pl_expr *pl_scan_hive_partition_filters(pl_op *op) {
    pl_str filters = pl_lex_hive_relation(pl_op_argument_text(op, PL_ARG_DESCRIPTION)).filters;
    return filters.ptr ? pl_expr_parse_list(op->plan->arena, filters) : NULL;
}
