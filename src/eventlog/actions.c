// The lines of the user's program that started queries and jobs.
#include "eventlog/skim.h"
#include "eventlog/state.h"

void pl_note_run_id(pl_eventlog *log, pl_str properties) {
    pl_str id = pl_skim_find(properties, "\"spark.planlint.run\"");
    log->app->run_id = id.len ? pl_keep_skimmed(log, id) : NULL;
}

// Reports on other logs stay under their queries, as Spark's call sites name no folder and no column.
pl_action pl_action_at_call_site(pl_eventlog *log, pl_str event, const char *short_key, const char *long_key) {
    if (!log->app->run_id)
        return (pl_action){0};
    return (pl_action){pl_read_call_site(&log->calls, &log->scratch,
                                         pl_skim_text(&log->scratch, pl_skim_find(event, short_key)),
                                         pl_skim_text(&log->scratch, pl_skim_find(event, long_key)))};
}

void pl_note_job_action(pl_eventlog *log, pl_job *job, pl_str event, pl_str properties) {
    pl_query *query = job->query;
    pl_arena *arena = query ? pl_open_query_arena(log, query) : &log->scratch;
    pl_str value = !query || (arena && !query->trace) ? pl_skim_find(properties, "\"planlint.trace\"") : (pl_str){0};
    pl_str text = {0};
    const pl_trace *trace = pl_skim_string(&value, &text) ? pl_read_trace(&log->calls, arena, text) : NULL;
    if (trace && query) {
        query->trace = trace;
        query->action = trace->action;
    }
    job->action = query   ? query->action
                  : trace ? trace->action
                          : pl_action_at_call_site(log, event, "\"Stage Name\"", "\"Details\"");
}
