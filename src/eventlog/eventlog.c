// From bytes to lines, and what to tell the user about a log that is not whole.
#include "base/limits.h"
#include "base/units.h"
#include "eventlog/skim.h"
#include "eventlog/state.h"

static pl_str skip_to_content(pl_str text) {
    pl_str_eat(&text, "\xEF\xBB\xBF");
    return pl_str_between(pl_str_trim(text).ptr, pl_str_end(text));
}

static bool starts_with_event(pl_str text) {
    text = skip_to_content(text);
    if (!pl_str_starts(text, "{"))
        return false;
    pl_str line = pl_str_before(text, "\n");
    return pl_event_name(line).len && (pl_str_has(line, "Listener") || pl_str_has(line, "org.apache.spark."));
}

static bool is_utf16_log(pl_str head) {
    static const char START[] = "\xFF\xFE{\0\"\0E\0v\0e\0n\0t\0\"";
    return head.len >= sizeof START && memcmp(head.ptr, START, sizeof START) == 0;
}

// A query's events that were picked out of their log hold a plan, and nothing that a run measured.
static bool is_only_plans(pl_str head) {
    return pl_str_starts(pl_event_name(skip_to_content(head)), "SQL") && !pl_str_has(head, "\"SparkListener");
}

bool pl_eventlog_recognizes(pl_str head) {
    return pl_codec_of(head) || (starts_with_event(head) && !is_only_plans(head)) || is_utf16_log(head);
}

static bool refuse_foreign(pl_eventlog *log, pl_str start) {
    if (is_utf16_log(start)) {
        log->result.error = "this event log was saved as UTF-16: use Spark's own file, or save it as UTF-8";
        return false;
    }
    log->result.foreign = true;
    log->result.error =
        log->decoder.codec && log->decoder.codec->magic.len
            ? pl_format(log->arena, "this %s file holds no Spark event log; decompress it if it holds a plan",
                        log->decoder.codec->name)
            : "not a Spark event log: its first line is not a listener event";
    return false;
}

static bool refuse_long_line(pl_eventlog *log) {
    log->result.error_line = log->lines + 1;
    log->result.error = pl_format(log->arena, "a line is longer than the limit of %s for one line of an event log",
                                  pl_format_bytes(log->arena, PL_MAX_TEXT_BYTES));
    return false;
}

// A newline follows `line` in memory.
static bool read_line(pl_eventlog *log, pl_str line, bool is_last) {
    if (line.len > PL_MAX_TEXT_BYTES)
        return refuse_long_line(log);
    log->lines++;
    if (line.len && line.ptr[0] != '{') {
        if (!log->events && is_utf16_log(line))
            return refuse_foreign(log, line);
        line = skip_to_content(line);
    }
    if (!pl_str_trim_end(line).len)
        return true;
    if (!log->events && is_last && log->cut && line.ptr[0] == '{' && !starts_with_event(line))
        return true; // too little of it came to tell
    if (!log->events++ && !starts_with_event(line))
        return refuse_foreign(log, line);
    log->result.app = log->app;
    pl_str rest = line;
    if (is_last && !(pl_skim_value(&rest) && pl_read_event(log, line)))
        log->cut = true;
    else if (!is_last && !pl_read_event(log, line) && !log->damaged_lines++)
        log->first_damaged_line = log->lines;
    if (log->scratch.chunks)
        pl_arena_reset(&log->scratch);
    return !log->result.error;
}

static bool read_gathered_line(pl_eventlog *log, bool is_last) {
    *pl_buf_reserve(&log->line, 0) = '\n';
    pl_str line = pl_buf_str(&log->line);
    log->line.len = 0;
    return read_line(log, line, is_last);
}

static bool gather(pl_eventlog *log, pl_str text) {
    if (log->line.len + text.len > PL_MAX_TEXT_BYTES)
        return refuse_long_line(log);
    pl_buf_add(&log->line, text);
    // Whatever else was compressed is turned away before its first line can grow long.
    pl_str start = pl_str_take(pl_buf_str(&log->line), PL_DECODED_BYTES);
    return log->events || start.len < PL_DECODED_BYTES || starts_with_event(start) || refuse_foreign(log, start);
}

// Whole lines are read where they lie; only one that spans two pieces is copied.
static bool read_text(void *context, pl_str text) {
    pl_eventlog *log = context;
    const char *newline;
    while (text.len && (newline = memchr(text.ptr, '\n', text.len))) {
        pl_str line = pl_str_between(text.ptr, newline);
        text = pl_str_drop(text, line.len + 1);
        if (log->line.len ? !gather(log, line) || !read_gathered_line(log, false) : !read_line(log, line, false))
            return false;
    }
    return gather(log, text);
}

pl_eventlog *pl_eventlog_open(pl_arena *arena, pl_app *app, pl_query_callback *on_query, void *context) {
    pl_eventlog *log = PL_NEW(arena, pl_eventlog);
    pl_arena empty = {.on_exhausted = arena->on_exhausted, .context = arena->context};
    *log = (pl_eventlog){
        .arena = arena,
        .scratch = empty,
        .app = app,
        .on_query = on_query,
        .context = context,
        .decoder = {.sink = read_text, .context = log, .arena = empty},
        .line_arena = empty,
        .line = {.arena = &log->line_arena},
    };
    app->is_logged = true;
    return log;
}

static bool note_decoded(pl_eventlog *log, bool decoded) {
    if (!decoded && log->decoder.error) {

        log->result.error = log->lines ? pl_format(log->arena, "%s after line %zu; the events before it were read",
                                                   log->decoder.error, log->lines)
                                       : pl_format(log->arena, "%s", log->decoder.error);
    }
    return decoded;
}

bool pl_eventlog_feed(pl_eventlog *log, pl_str bytes) {
    return !log->result.error && note_decoded(log, pl_decoder_feed(&log->decoder, bytes));
}

bool pl_eventlog_end_file(pl_eventlog *log) {
    if (!log->result.error && note_decoded(log, pl_decoder_end(&log->decoder))) {
        log->cut |= log->decoder.unfinished;
        if (log->line.len)
            read_gathered_line(log, true);
    }
    // Only Spark's own codecs suggest a log before any of it has been read.
    const pl_codec *codec = log->decoder.codec;
    log->result.foreign |= !log->events && codec && codec->magic.len && !codec->is_sparks;
    pl_decoder_close(&log->decoder);
    return !log->result.error;
}

static const char *describe_missing(pl_eventlog *log) {
    const char *gaps[4];
    size_t count = 0;
    if (!log->started)
        gaps[count++] = "lacks the application's start (for a rolled log, name its folder)";
    if (log->damaged_lines)
        gaps[count++] =
            pl_format(log->arena, "has %s that could not be read (first at line %zu)",
                      pl_format_plural(log->arena, (double)log->damaged_lines, "line"), log->first_damaged_line);
    if (log->cut)
        gaps[count++] = "is cut off";
    if (!log->app->complete)
        gaps[count++] = "ends before the application did";
    pl_buf text = {.arena = log->arena};
    pl_buf_puts(&text, "the log ");
    for (size_t i = 0; i < count; i++) {
        pl_buf_list_separator(&text, i, count);
        pl_buf_puts(&text, gaps[i]);
    }
    return count ? pl_buf_text(&text) : NULL;
}

pl_eventlog_result pl_eventlog_close(pl_eventlog *log) {
    pl_eventlog_end_file(log);
    if (log->running_jobs)
        log->app->busy_ms += pl_app_elapsed(log->app, log->busy_since, 0);
    pl_settle_caches(log);
    pl_close_queries(log);
    PL_EACH (i, log->app->stages) {
        pl_stage_summarize(&log->scratch, log->app->stages.items[i]);
        pl_arena_reset(&log->scratch);
    }
    if (log->result.app)
        log->result.missing = describe_missing(log);
    else if (!log->result.error)
        log->result.error = log->cut ? "the log is cut off before its first event" : "the log holds no events";
    pl_arena_free(&log->scratch);
    pl_arena_free(&log->line_arena);
    return log->result;
}
