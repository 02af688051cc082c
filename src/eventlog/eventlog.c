// From bytes to lines, and what to tell the user about a log that is not whole.
#include "base/limits.h"
#include "base/units.h"
#include "eventlog/skim.h"
#include "eventlog/state.h"

static pl_str skip_to_content(pl_str text) {
    pl_str_eat(&text, "\xEF\xBB\xBF");
    return pl_str_between(pl_str_trim(text).ptr, pl_str_end(text));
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
    if (line.len && line.ptr[0] != '{')
        line = skip_to_content(line);
    if (!pl_str_trim_end(line).len)
        return true;
    pl_str rest = line;
    if ((!is_last || pl_skim_value(&rest)) && pl_read_event(log, line)) {
        log->events++;
        log->result.app = log->app;
    } else if (is_last) {
        log->cut = true;
    } else if (!log->damaged_lines++) {
        log->first_damaged_line = log->lines;
    }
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
    return true;
}

// Whole lines are read where they lie; only one that spans two pieces is copied.
static bool read_lines(pl_eventlog *log, pl_str text) {
    const char *newline;
    while (text.len && (newline = memchr(text.ptr, '\n', text.len))) {
        pl_str line = pl_str_between(text.ptr, newline);
        text = pl_str_drop(text, line.len + 1);
        if (log->line.len ? !gather(log, line) || !read_gathered_line(log, false) : !read_line(log, line, false))
            return false;
    }
    return gather(log, text);
}

static bool read_text(void *context, pl_str text) {
    pl_eventlog *log = context;
    if (!log->is_spread)
        return read_lines(log, text);
    log->spread.lines.arena = &log->line_arena;
    return read_lines(log, pl_join_spread_events(&log->spread, text));
}

void pl_eventlog_keep_first_plans(pl_eventlog *log) {
    log->keeps_first_plans = true;
}

void pl_eventlog_expect_spread_events(pl_eventlog *log) {
    log->is_spread = true;
}

void pl_eventlog_expect_later_part(pl_eventlog *log) {
    log->has_later_part = true;
}

pl_eventlog *pl_eventlog_open(pl_arena *arena, pl_app *app, pl_query_callback *on_query, void *context) {
    pl_eventlog *log = PL_NEW(arena, pl_eventlog);
    pl_arena empty = {.on_exhausted = arena->on_exhausted, .context = arena->context};
    *log = (pl_eventlog){
        .arena = arena,
        .scratch = empty,
        .workspace = empty,
        .app = app,
        .on_query = on_query,
        .context = context,
        .decoder = {.sink = read_text, .context = log, .arena = empty},
        .line_arena = empty,
        .line = {.arena = &log->line_arena},
    };
    app->is_logged = true;
    log->calls.arena = arena;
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
    log->empty_files += log->events == log->events_before_file;
    log->events_before_file = log->events;
    pl_decoder_close(&log->decoder);
    return !log->result.error;
}

static const char *describe_missing(pl_eventlog *log) {
    const char *gaps[6];
    size_t count = 0;
    if (!log->started)
        gaps[count++] = "lacks the application's start (for a rolled log, name its folder)";
    if (log->databricks.gap)
        gaps[count++] = log->databricks.gap;
    if (log->empty_files)
        gaps[count++] = pl_format(log->arena, "has %s with no events",
                                  pl_format_plural(log->arena, (double)log->empty_files, "part"));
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

// Databricks shuts a cluster down without an ApplicationEnd, so its log is whole if nothing is left running.
static bool ends_at_rest(const pl_eventlog *log) {
    PL_EACH (i, log->app->queries)
        if (!log->app->queries.items[i]->end)
            return false;
    return !log->running_jobs && !log->has_later_part && !log->cut && !log->result.error;
}

pl_eventlog_result pl_eventlog_close(pl_eventlog *log) {
    if (log->decoder.codec || log->decoder.pending.len)
        pl_eventlog_end_file(log);
    log->app->complete |= log->databricks.is_seen && ends_at_rest(log);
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
    pl_arena_free(&log->workspace);
    pl_arena_free(&log->line_arena);
    return log->result;
}
