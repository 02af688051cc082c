#include "load/sniff.h"

#include "input/scan.h"

enum {
    SNIFFED_BYTES = 256 << 10 // after the first line, which can be the end of a huge event
};

// Takes the text up to the next `"Event": "<one of Spark's>` off the front of `rest`, and returns where that starts.
static const char *next_event(pl_str *rest) {
    for (const char *key; (key = pl_str_find(pl_scan_for(*rest, '"'), "\"Event\""));) {
        *rest = pl_skip_any(pl_str_drop(pl_text_from(*rest, key), strlen("\"Event\"")), " :");
        if (pl_str_starts(*rest, "\"SparkListener") || pl_str_starts(*rest, "\"org.apache.spark.") ||
            pl_str_starts(*rest, "\"DBCEventLoggingListener"))
            return key;
    }
    return NULL;
}

// Prose or code that quotes some events is no log.
static bool is_mostly_json(pl_str text) {
    size_t json = 0, other = 0;
    pl_str_split(&text, '\n');
    while (text.len) {
        pl_str line = pl_str_trim(pl_str_split(&text, '\n'));
        if (pl_str_starts(line, "== "))
            return false;
        bool is_json = line.len && (pl_is_one_of(line.ptr[0], "{}[]\"") || !pl_skip_any(line, "-0123456789,").len);
        json += is_json;
        other += line.len && !is_json;
    }
    return json > other;
}

pl_log_layout pl_log_layout_of(pl_str text) {
    pl_str_eat(&text, "\xEF\xBB\xBF");
    text = pl_skip_any(text, " \t\r\n");
    text = pl_str_take(text, pl_first_line(text).len + SNIFFED_BYTES);
    pl_str rest = text;
    const char *key = next_event(&rest);
    if (!key)
        return PL_NO_LOG;
    // A query's events that were picked out of their log hold a plan, and nothing that a run measured.
    if (pl_str_starts(rest, "\"org.apache.spark.sql.execution.ui.") && !pl_str_has(text, "\"SparkListener"))
        return PL_NO_LOG;
    pl_str line = pl_str_trim(pl_line_holding(text, key));
    bool is_first = line.ptr == text.ptr && pl_is_one_of(line.ptr[0], "{[");
    if (!is_first && !is_mostly_json(text))
        return PL_NO_LOG;
    bool is_spread = pl_is_one_of(line.ptr[0], "[\"") || pl_str_has(line, "}\r{") || pl_str_has(line, "}{\"Event\"") ||
                     pl_str_ends(line, "},");
    return is_spread ? PL_LOG_SPREAD : PL_LOG_IN_LINES;
}

bool pl_holds_measurements(pl_str text) {
    return pl_str_has(text, "SparkListenerTaskEnd") || pl_str_has(text, "SparkListenerJobStart") ||
           pl_str_has(text, "SparkListenerStageCompleted");
}

// The file's name without the extensions of compression and of a log that is still being written.
static pl_str bare_name(const char *path) {
    static const char *const ENDS[] = {".inprogress", ".gz",  ".zst", ".zstd", ".lz4",
                                       ".snappy",     ".lzf", ".bz2", ".xz",   ".zip"};
    pl_str name = pl_str_after_last(pl_str_of(path), '/');
    for (size_t i = 0; i < PL_COUNT(ENDS); i++)
        name.len -= pl_str_ends(name, ENDS[i]) ? strlen(ENDS[i]) : 0;
    return name;
}

bool pl_is_named_as_plan(const char *path) {
    return pl_str_ends(bare_name(path), ".plan") || pl_str_ends(bare_name(path), ".plan.txt");
}

bool pl_is_named_as_log(const char *path) {
    // An application's id on YARN, standalone, in local mode and on Kubernetes; a History Server's download.
    static const char *const IDS[] = {"application_", "app-", "local-", "spark-"};
    static const size_t MIN_ID = 13; // a time in milliseconds
    pl_str name = bare_name(path);
    if (pl_str_is(name, "eventlog") || pl_str_starts(name, "eventlog_v2_") || pl_str_starts(name, "eventlog-2"))
        return !pl_str_has(name, ".");
    pl_str_eat(&name, "eventLogs-");
    for (size_t i = 0; i < PL_COUNT(IDS); i++)
        if (pl_str_eat(&name, IDS[i]))
            return name.len >= MIN_ID && !pl_skip_any(name, "0123456789abcdef_-").len;
    return false;
}
