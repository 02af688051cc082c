// The titles and fields of scans.
#include "base/brackets.h"
#include "base/units.h"
#include "plan/scan_line.h"
#include "plan/scan_reader.h"

/*!include:re2c "span.re" */
/*!re2c
    re2c:tags = 1;
    end = [\x00];
    any = [^\x00];
    digits = [0-9]+;
    native = "[native_" [^\x00\]]* "]"; // Comet names its reader
*/

static double count_between(const char *start, const char *end) {
    double count;
    return start && pl_parse_count(pl_str_between(start, end), &count) ? count : PL_UNKNOWN;
}

pl_str pl_scan_line_key(pl_str text) {
    const char *cursor = text.ptr, *limit = pl_str_end(text), *marker = NULL;
    if (!text.len)
        return text;
    /*!local:re2c:key
        ( "Batched" | "Bucketed" | "Format" | "Location" | "PartitionCount" | "ReadSchema" | "SelectedBucketsCount"
        | ("Data" | "Dictionary" | "OptionalData" | "Partition" | "RequiredData" | "Runtime") "Filters"
        | "Pushed" [A-Z] [A-Za-z]*
        ) ":" { return pl_str_between(text.ptr, cursor - 1); }
        *     { return pl_str_take(text, 0); }
    */
}

bool pl_scan_line_continues(pl_str line) {
    const char *cursor = line.ptr, *limit = pl_str_end(line), *marker = NULL;
    /*!local:re2c:continues
        [ \t:]* "- " ("Cassandra Filters" | "Requested Columns") ": " { return true; }
        *                                                            { return false; }
    */
}

// Whether the bracket that the text starts with belongs to the title, as in "Relation[db.t] [a#1]".
static bool is_before_columns(pl_str text) {
    const char *cursor = text.ptr, *limit = pl_str_end(text), *marker = NULL;
    /*!local:re2c:before_columns
        name = [^\x00#[\]]+;
        "[" name ("[" name "]")? "]" ","? " " [A-Za-z0-9_.`]* "[" { return true; }
        *                                                       { return false; }
    */
}

// The columns start at the first bracket that is not the title's own.
pl_str pl_scan_line_title(pl_str text) {
    const char *cursor = text.ptr, *limit = pl_str_end(text), *marker = NULL;
    if (!text.len)
        return text;
    /*!local:re2c:line_title
        " JDBCRelation(" any* "[numPartitions=" | " [native_" { goto rest_of_title; }
        *                                                     { cursor = text.ptr; goto rest_of_title; }
    */
rest_of_title:;
    pl_str rest = pl_str_between(cursor, limit), plain = pl_str_between(text.ptr, pl_str_end(pl_str_split(&rest, '[')));
    for (int depth = 0; cursor < limit;) {
        const char *here = cursor;
        /*!local:re2c:title_brackets
            "(" { depth++; continue; }
            ")" { depth--; continue; }
            "[" {
                if (depth > 0)
                    continue;
                if (!is_before_columns(pl_str_between(here, limit)))
                    return pl_str_between(text.ptr, here);
                cursor = pl_str_end(pl_bracket_group(pl_str_between(here, limit)));
                continue;
            }
            [^\x00()[]+ | end { continue; }
        */
    }
    return plain; // as its parentheses do not close
}

// The "] Batched: " of a file scan, or NULL.
static const char *file_scan_fields(pl_str text) {
    return pl_str_find(text, "] Batched: ");
}

pl_str pl_scan_line_columns(pl_str text) {
    const char *end = file_scan_fields(text);
    return end ? pl_str_between(text.ptr, end + 1) : pl_bracket_group(text);
}

bool pl_scan_line_is_cut(pl_str text) {
    const char *schema = pl_str_find(text, "ReadSchema:");
    if (schema)
        return pl_schema_is_cut(pl_str_between(schema + strlen("ReadSchema:"), pl_str_end(text)));
    return file_scan_fields(text) && !pl_str_ends(text, "...");
}

pl_str pl_lex_table_name(pl_str text) {
    const char *cursor = text.ptr, *limit = pl_str_end(text);
    if (!text.len)
        return text;
    /*!local:re2c:table_name
        [^\x00 \n,'()[\]{}\\]+ { text = pl_str_between(text.ptr, cursor);
                                 return pl_str_take(text, pl_str_ends(text, "...") ? 0 : text.len); }
        *                      { return pl_str_take(text, 0); }
    */
}

pl_str pl_lex_table_of_relation(pl_str title) {
    const char *cursor = title.ptr, *limit = pl_str_end(title), *marker = NULL, *start = NULL;
    /*!stags:re2c:relation format = "const char *@@ = NULL;"; */
    if (!title.len)
        return title;
    /*!local:re2c:relation
        qualified = [A-Za-z_"`] [A-Za-z0-9_.:"`-]*;
        any* ") " @start qualified end                    { return pl_str_between(start, limit); }
        [A-Za-z0-9_.]+ "Relation(" @start qualified ")" end { return pl_str_between(start, limit - 1); }
        *                                                 { return pl_str_take(title, 0); }
    */
}

pl_str pl_lex_own_filters(pl_str text) {
    pl_str_eat(&text, "[");
    const char *cursor = text.ptr, *limit = pl_str_end(text), *marker = NULL;
    while (cursor < limit) {
        const char *here = cursor;
        /*!local:re2c:own_filters
            ", " ("groupedBy" | "runtimeFilters" | "caseSensitive") "=" | [\])] [ \n:]* (end | "- Requested Columns")
                { return pl_str_between(text.ptr, here); }
            *   { continue; }
        */
    }
    return (pl_str){0};
}

bool pl_lex_tests_values(pl_str filters) {
    while (filters.len)
        if (!pl_str_ends(pl_next_argument(&filters), " IS NOT NULL"))
            return true;
    return false;
}

pl_str pl_lex_next_string_column(pl_str *filters) {
    const char *cursor = filters->ptr, *limit = pl_str_end(*filters), *marker = NULL, *name_end = NULL;
    /*!stags:re2c:string_column format = "const char *@@ = NULL;"; */
    while (cursor < limit) {
        const char *here = cursor;
        /*!local:re2c:string_column
            column = [A-Za-z0-9_.]+;
            quoted = "'" [^\x00']* "'"?;
            column @name_end " " ([<>=!]+ | "NOT "? ("LIKE" | "IN")) " " "("? quoted {
                *filters = pl_str_between(cursor, limit);
                return pl_str_between(here, name_end);
            }
            column | quoted { continue; }
            *               { continue; }
        */
    }
    return (pl_str){0};
}

pl_scan_title pl_lex_scan_title(pl_str text) {
    const char *cursor = text.ptr, *limit = pl_str_end(text), *marker = NULL;
    const char *start = NULL, *stop = NULL, *count = NULL;
    /*!stags:re2c:title format = "const char *@@ = NULL;"; */
    pl_scan_title title = {.is_jdbc = true, .jdbc_partitions = PL_UNKNOWN};
    while (cursor < limit) {
        /*!local:re2c:title
            native " "* { continue; }
            "JDBCRelation(" @start any* @stop ")" [ \n]+ "[numPartitions=" (@count digits "]")? any* end {
                title.rest = pl_str_between(start, stop);
                for (stop = count; count && *stop != ']';)
                    stop++;
                title.jdbc_partitions = count_between(count, stop);
                return title;
            }
            "JDBCRelation(" @start {
                title.rest = pl_str_between(start, limit - (limit > start && limit[-1] == ')'));
                return title;
            }
            "JDBC v1 Relation from v2 scan" " "* | [a-z0-9.]* "JDBCScan" any* {
                title.rest = pl_str_between(cursor, limit);
                title.is_v2 = true;
                return title;
            }
            * { cursor--; break; }
        */
    }
    title.is_jdbc = false;
    title.rest = pl_str_between(cursor, limit);
    title.word = pl_str_split(&title.rest, ' ');
    title.rest = pl_str_trim(title.rest);
    return title;
}

pl_location pl_lex_location(pl_str text) {
    const char *cursor = text.ptr, *limit = pl_str_end(text), *marker = NULL;
    const char *name_end = NULL, *count = NULL, *count_end = NULL;
    /*!stags:re2c:location format = "const char *@@ = NULL;"; */
    pl_location location = {.file_index = text, .paths = text, .count = PL_UNKNOWN};
    if (!text.len)
        return location;
    /*!local:re2c:location
        [A-Za-z0-9_$.]* @name_end ("(" @count digits @count_end " paths)")? [^\x00[]* "[" { goto paths; }
        *                                                                                 { return location; }
    */
paths:
    location = (pl_location){pl_str_between(text.ptr, name_end), pl_str_between(cursor - 1, limit),
                             .count = count_between(count, count_end)};
    for (const char *start = cursor;;) {
        const char *here = cursor;
        /*!local:re2c:path
            "]" | ", " {
                location.has_more = *here == ',';
                location.first_path = pl_str_between(start, here);
                location.first_path.len *= !pl_str_ends(location.first_path, "...");
                return location;
            }
            end             { return location; }
            [^\x00\],]+ | "," { continue; }
        */
    }
}

void pl_lex_buckets(pl_scan *scan, pl_str bucketed, pl_str selected) {
    const char *cursor = bucketed.ptr, *limit = pl_str_end(bucketed), *marker = NULL;
    const char *first = NULL, *second = NULL, *second_end = NULL, *coalesced = NULL, *coalesced_end = NULL;
    /*!stags:re2c:selected format = "const char *@@ = NULL;"; */
    scan->is_bucketed = !bucketed.len && selected.len; // before Spark 3.3
    while (bucketed.len) {
        /*!local:re2c:bucketed
            "true"                  { scan->is_bucketed = true; break; }
            "false" any* "not read" { scan->skips_bucket_columns = true; break; }
            "false" any* "by conf"  { scan->has_unused_buckets = scan->is_bucketing_off = true; break; }
            "false"                 { scan->has_unused_buckets = true; break; }
            *                       { break; }
        */
    }
    cursor = selected.ptr;
    limit = pl_str_end(selected);
    while (selected.len) {
        /*!local:re2c:selected
            digits @first " out of " @second digits @second_end (" (Coalesced to " @coalesced digits @coalesced_end ")")? {
                scan->selected_buckets = count_between(selected.ptr, first);
                scan->buckets = coalesced ? count_between(coalesced, coalesced_end) : count_between(second, second_end);
                break;
            }
            * { break; }
        */
    }
}

bool pl_lex_limits_rows(pl_str query) {
    const char *cursor = query.ptr, *limit = pl_str_end(query);
    bool is_aggregate = false;
    for (size_t word = 0; cursor < limit; word++) {
        /*!local:re2c:query
            after = " " | end;
            ('limit' | 'fetch' | 'top' | 'rownum') after { if (word) return true; continue; }
            ('group' | 'over') after                     { is_aggregate = false; continue; }
            ('count' | 'min' | 'max' | 'sum' | 'avg') "(" [^\x00 ]* after { is_aggregate |= word == 1; continue; }
            [^\x00 ]* after                              { continue; }
        */
    }
    return is_aggregate;
}

// "[name, serde, Data Cols: [...], Partition Cols: [...], ...], [filters]", from Spark 3.1 on.
static pl_hive_lists read_named_lists(pl_str relation) {
    const char *cursor = relation.ptr, *limit = pl_str_end(relation), *marker = NULL, *next_list = NULL;
    pl_hive_lists lists = {0};
    bool is_cut = false; // Spark cuts each list of the relation short, with its bracket left open
    while (cursor < limit) {
        /*!local:re2c:hive_lists
            "Partition Cols: [" { lists.columns = pl_bracket_group(pl_str_between(cursor - 1, limit)); continue; }
            "..." [,\]]         { is_cut = true; cursor--; continue; }
            "], ["              { next_list = next_list ? next_list : cursor - 1; continue; }
            *                   { continue; }
        */
    }
    if (!is_cut)
        pl_next_argument(&relation);
    lists.filters = is_cut ? pl_str_between(next_list ? next_list : limit, limit) : relation;
    return lists;
}

// "name, serde, [data columns], [partition columns], ..., [filters]"
static pl_hive_lists read_unnamed_lists(pl_str relation) {
    for (int i = 0; i < 3; i++)
        pl_next_argument(&relation);
    pl_str columns = pl_str_starts(relation, " [") ? pl_next_argument(&relation) : pl_str_of("[]");
    while (relation.len && !pl_str_starts(relation, " [")) // its statistics, and in Spark 3.0 its pruned partitions
        pl_next_argument(&relation);
    return (pl_hive_lists){columns, relation};
}

// It prints "[columns], HiveTableRelation ..., [filters]".
pl_hive_lists pl_lex_hive_relation(pl_str description) {
    pl_str relation = pl_str_after(description, "HiveTableRelation ");
    if (!relation.len || pl_bracket_depth(relation, 0) != 0)
        return (pl_hive_lists){0};
    pl_hive_lists lists = (pl_str_starts(relation, "[") ? read_named_lists : read_unnamed_lists)(relation);
    lists.filters = pl_str_trim(lists.filters).len ? pl_str_trim(lists.filters) : pl_str_of("[]");
    return lists;
}
