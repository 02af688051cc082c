// The order of a rolled log's files, from their names.
#include <stdlib.h>

#include "base/buf.h"
#include "eventlog/eventlog.h"

typedef struct part {
    const char *name;
    pl_str application;
    int64_t number;
    bool compact; // it replaces the parts up to its number
} part;

static bool read_spark_name(const char *name, part *found) {
    pl_str rest = pl_str_after_last(pl_str_of(name), '/');
    *found = (part){.name = name, .compact = pl_str_ends(rest, ".compact")};
    if (!pl_str_eat(&rest, "events_") || !pl_str_to_int(pl_str_split(&rest, '_'), &found->number))
        return false;
    found->application = pl_str_before(rest, ".");
    return rest.len && found->number >= 0 && !pl_str_ends(rest, ".crc") && !pl_str_ends(rest, ".compact.inprogress");
}

// "eventlog-2024-01-01--10-00.gz" sorts by its digits, and "eventlog", which is still being written, comes last.
static bool read_databricks_name(const char *name, part *found) {
    static const char TIME[] = "-0000-00-00--00-00";
    pl_str rest = pl_str_after_last(pl_str_of(name), '/');
    *found = (part){.name = name};
    if (!pl_str_eat(&rest, "eventlog"))
        return false;
    rest = pl_str_ends(rest, ".gz") ? pl_str_take(rest, rest.len - 3) : rest;
    for (size_t i = 0; i < rest.len && i < sizeof TIME - 1; i++) {
        bool is_digit = rest.ptr[i] >= '0' && rest.ptr[i] <= '9';
        if (TIME[i] == '0' ? !is_digit : rest.ptr[i] != '-')
            return false;
        found->number = is_digit ? found->number * 10 + (rest.ptr[i] - '0') : found->number;
    }
    found->number = rest.len ? found->number : INT64_MAX;
    return rest.len == 0 || rest.len == sizeof TIME - 1;
}

static int compare_parts(const void *left, const void *right) {
    const part *a = left;
    const part *b = right;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    return a->compact != b->compact ? b->compact - a->compact : strcmp(a->name, b->name);
}

static size_t find_parts(const char *const *names, size_t count, bool (*read_name)(const char *, part *), part *parts) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += read_name(names[i], &parts[found]);
    qsort(parts, found, sizeof *parts, compare_parts);
    return found;
}

bool pl_is_log_part(const char *path) {
    part found;
    return read_spark_name(path, &found) || read_databricks_name(path, &found);
}

bool pl_is_closed_part(const char *path) {
    part found;
    return read_databricks_name(path, &found) && found.number != INT64_MAX;
}

pl_log_parts pl_eventlog_parts(pl_arena *arena, const char *const *names, size_t count) {
    part *parts = PL_NEW_ARRAY(arena, part, count + 1);
    size_t found = find_parts(names, count, read_spark_name, parts);
    bool numbered = found > 0;
    if (!numbered && (found = find_parts(names, count, read_databricks_name, parts)) == 1)
        found = 0; // a file like any other
    pl_log_parts log = {0};
    for (size_t i = 0; found == count && i < found; i++) {
        if (!pl_str_equal(parts[i].application, parts[0].application))
            return (pl_log_parts){0};
        if (i && parts[i].number == parts[i - 1].number)
            continue; // the same part again, as when it was decompressed beside the original
        if (parts[i].compact) {
            log.names.count = 0;
            log.missing = "the log was compacted, which drops its finished jobs";
        } else if (numbered && i && parts[i].number - 1 != parts[i - 1].number) {
            log.missing = pl_format(arena, "the log lacks part %lld", (long long)parts[i - 1].number + 1);
        }
        PL_PUSH(arena, log.names, parts[i].name);
    }
    return log;
}
