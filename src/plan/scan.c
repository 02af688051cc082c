#include "plan/scan.h"

#include "base/brackets.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/units.h"
#include "plan/scan_line.h"

typedef struct scan_state {
    pl_scan scan; // first, so that pl_op.scan points to both
    const pl_data_type *schema;
    pl_map types; // of the schema's fields, by name
} scan_state;

static const struct {
    const char *word;
    pl_scan_format format;
} FORMATS[] = {
    {"parquet", PL_FORMAT_PARQUET},
    {"delta", PL_FORMAT_PARQUET},
    {"orc", PL_FORMAT_ORC},
    {"csv", PL_FORMAT_CSV},
    {"json", PL_FORMAT_JSON},
    {"avro", PL_FORMAT_AVRO},
    {"text", PL_FORMAT_TEXT},
    {"binaryFile", PL_FORMAT_TEXT},
    {"hive", PL_FORMAT_HIVE},
    {"ExistingRDD", PL_FORMAT_RDD},
    {"OneRowRelation", PL_FORMAT_ONE_ROW},
};

static pl_scan_format format_named(pl_str word) {
    pl_str_eat(&word, "gpu");
    for (size_t i = 0; i < PL_COUNT(FORMATS); i++)
        if (pl_str_equal_nocase(word, pl_str_of(FORMATS[i].word)))
            return FORMATS[i].format;
    return PL_FORMAT_UNKNOWN;
}

static pl_str field_value(pl_op *op, const char *key) {
    const pl_field *field = pl_op_field(op, key);
    return field ? field->value : (pl_str){0};
}

// "InMemoryFileIndex(1 paths)[file:/warehouse/orders]". A path that Spark cut short names nothing.
static pl_str first_path(pl_str location) {
    pl_str paths = pl_str_after(location, "[");
    pl_str path = pl_str_before(pl_str_before(paths, "]"), ", ");
    if (path.len == paths.len || pl_str_ends(path, "...") || !pl_str_has(path, "/"))
        return (pl_str){0};
    return path;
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

static bool is_any_of(pl_str word, const char *words) {
    for (pl_str rest = pl_str_of(words); rest.len;)
        if (pl_str_equal_nocase(word, pl_str_split(&rest, ' ')))
            return true;
    return false;
}

// Whether the query that stands for a JDBC table has a row limit, in any dialect, or is an aggregate without groups.
static bool limits_rows(pl_str query) {
    pl_str rest = pl_str_after(query, " ");
    bool is_aggregate = pl_str_has(rest, "(") && is_any_of(pl_str_before(rest, "("), "count min max sum avg");
    while (rest.len) {
        pl_str word = pl_str_split(&rest, ' ');
        if (is_any_of(word, "limit fetch top rownum"))
            return true;
        is_aggregate &= !is_any_of(word, "group over");
    }
    return is_aggregate;
}

static void read_title(pl_op *op, pl_scan *scan) {
    pl_str title = pl_str_drop(op->label, op->name.len);
    title = pl_str_trim(op->plan->mode == PL_MODE_FORMATTED ? title : pl_scan_line_title(title));
    if (pl_str_starts(title, "[native_"))
        title = pl_str_trim(pl_str_after(title, "]"));
    if (pl_str_eat(&title, "JDBCRelation(")) {
        scan->format = PL_FORMAT_JDBC;
        scan->table = pl_str_before(title, ") [numPartitions=");
        scan->table.len -= scan->table.len == title.len && pl_str_ends(title, ")");
        pl_str count = pl_str_after(title, "[numPartitions=");
        if (!pl_str_has(count, "]") || !pl_parse_count(pl_str_before(count, "]"), &scan->jdbc_partitions))
            scan->jdbc_partitions = PL_UNKNOWN;
        scan->is_reduced = limits_rows(scan->table);
        return;
    }
    pl_str rest = title;
    scan->format = format_named(pl_str_split(&rest, ' '));
    if (pl_str_has(title, "JDBCScan"))
        scan->format = PL_FORMAT_JDBC;
    else if (scan->format == PL_FORMAT_UNKNOWN && scan->is_v2)
        scan->table = title;
    else if (scan->format != PL_FORMAT_RDD && !pl_str_has(title, "("))
        scan->table = pl_str_trim(rest);
    if (pl_str_is(op->name, "Scan") && !title.len)
        scan->format = PL_FORMAT_RDD;
}

static pl_scan_format format_from_fields(pl_op *op) {
    pl_str arguments = field_value(op, "Arguments");
    if (pl_str_has(arguments, "HiveTableRelation") || pl_str_has(op->name, "Hive"))
        return PL_FORMAT_HIVE;
    if (pl_str_has(op->name, "Parquet") || pl_str_has(op->name, "Orc"))
        return pl_str_has(op->name, "Orc") ? PL_FORMAT_ORC : PL_FORMAT_PARQUET;
    // Iceberg describes a scan as "table (branch=null) [filters=..., groupedBy=...]".
    if (pl_str_has(arguments, "[filters=") || pl_str_has(op->name, "Iceberg"))
        return PL_FORMAT_ICEBERG;
    return format_named(field_value(op, "Format"));
}

const pl_scan *pl_op_scan(pl_op *op) {
    if (op->scan)
        return op->scan;
    pl_scan *scan = op->scan = &PL_NEW(op->plan->arena, scan_state)->scan;
    scan->partitions = scan->jdbc_partitions = PL_UNKNOWN;
    scan->is_v2 = pl_str_has(op->name, "BatchScan");
    if (op->cut && !pl_op_fields(op))
        return scan;
    read_title(op, scan);
    if (scan->format == PL_FORMAT_UNKNOWN)
        scan->format = format_from_fields(op);
    pl_str location = field_value(op, "Location");
    scan->has_versions = scan->format == PL_FORMAT_ICEBERG || pl_str_starts(location, "PreparedDelta") ||
                         pl_str_starts(location, "Tahoe");
    if (!scan->table.len) {
        scan->table = first_path(location);
        scan->has_more_paths = pl_str_has(location, ", ");
        scan->names_partition = pl_str_has(location, "=");
    }
    if (!pl_parse_count(field_value(op, "PartitionCount"), &scan->partitions))
        scan->partitions = PL_UNKNOWN;
    if (scan->format == PL_FORMAT_JDBC && pl_str_has(scan->table, "("))
        scan->name = pl_str_of("a JDBC query");
    else
        scan->name = pl_str_has(scan->table, "/") ? folder_name(scan->table) : pl_str_after_last(scan->table, '.');

    // ReadSchema comes after the filters in every mode.
    pl_str schema = field_value(op, "ReadSchema");
    scan->is_whole = pl_str_eat(&schema, "struct<");
    scan->has_all_types = pl_str_ends(schema, ">") && !pl_str_has(schema, " more fields");
    scan->schema = pl_str_take(schema, schema.len - pl_str_ends(schema, ">"));
    pl_str buckets = field_value(op, "Bucketed");
    scan->has_unused_buckets = pl_str_starts(buckets, "false") && !pl_str_has(buckets, "not read");
    scan->is_bucketed = pl_str_starts(buckets, "true") || (!buckets.len && pl_op_field(op, "SelectedBucketsCount"));
    return scan;
}

bool pl_scan_is_jdbc(pl_op *op) {
    return pl_str_starts(pl_str_drop(op->label, op->name.len), " JDBCRelation(") ||
           (op->scan && op->scan->format == PL_FORMAT_JDBC);
}

bool pl_scan_ends_with_schema(pl_op *op) {
    pl_str output = pl_op_clause_text(op, PL_OUTPUT), schema = field_value(op, "ReadSchema");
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
        state->schema = pl_data_type_parse(op->plan->arena, field_value(op, "ReadSchema"));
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

pl_str pl_scan_type_of(pl_op *op, const pl_expr *column) {
    return pl_scan_column_type(op, column)->text;
}

// A Hive scan prints "[columns], relation, [filters]". From Spark 3.1 the relation is "HiveTableRelation [name, serde,
// Data Cols: [...], Partition Cols: [...], ...]"; before, it is "HiveTableRelation name, serde, [data], [partition]".
static const pl_expr *hive_list(pl_op *op, bool filters) {
    pl_arena *arena = op->plan->arena;
    pl_str rest = pl_str_after(field_value(op, "Arguments"), "HiveTableRelation ");
    pl_str columns = {0};
    if (!rest.len || pl_bracket_depth(rest, 0) != 0)
        return NULL;
    if (pl_str_starts(rest, "[")) {
        columns = pl_bracket_group(pl_str_after(rest, "Partition Cols: "));
        // Spark cuts each list of the relation short, with its bracket left open.
        if (pl_str_has(rest, "..., ") || pl_str_has(rest, "...]"))
            rest = pl_str_drop(rest, pl_str_has(rest, "], [") ? pl_str_before(rest, "], [").len + 2 : rest.len);
        else
            pl_next_argument(&rest);
    } else {
        for (int i = 0; i < 3; i++)
            pl_next_argument(&rest);
        columns = pl_str_starts(rest, " [") ? pl_next_argument(&rest) : pl_str_of("[]");
        if (pl_str_starts(rest, " Statistics("))
            pl_next_argument(&rest);
    }
    rest = pl_str_trim(rest);
    if (filters)
        return pl_expr_parse_list(arena, rest.len ? rest : pl_str_of("[]"));
    return columns.len ? pl_expr_parse_list(arena, columns) : NULL;
}

const pl_expr *pl_scan_hive_partition_columns(pl_op *op) {
    return hive_list(op, false);
}

const pl_expr *pl_scan_hive_partition_filters(pl_op *op) {
    return hive_list(op, true);
}
