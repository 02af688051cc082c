#include "base/hash.h"
#include "eventlog/skim.h"
#include "eventlog/state.h"

pl_executor *pl_executor_named(pl_eventlog *log, pl_str id) {
    uint64_t key = pl_hash_str(0, id);
    pl_executor *executor = pl_map_get(&log->executors, key);
    if (!executor) {
        executor = PL_NEW(log->arena, pl_executor);
        executor->id = pl_keep_text(log, id);
        executor->host = executor->removed_reason = "";
        *pl_map_slot(log->arena, &log->executors, key) = executor;
        PL_PUSH(log->arena, log->app->executors, executor);
    }
    return executor;
}

void pl_on_executor_added(pl_eventlog *log, json_t *event) {
    pl_executor *executor = pl_executor_named(log, pl_event_string(event, "Executor ID"));
    const json_t *info = json_object_get(event, "Executor Info");
    if (executor->added || executor->removed)
        return;
    executor->added = pl_note_instant(log, pl_event_number(event, "Timestamp"));
    executor->host = pl_keep_text(log, pl_event_string(info, "Host"));
    executor->cores = pl_event_number(info, "Total Cores") & INT32_MAX;
    executor->profile = pl_event_number(info, "Resource Profile Id");
    pl_count_cores(log, executor, 1);
}

bool pl_on_executor_metrics(pl_eventlog *log, pl_str line) {
    pl_str json = pl_skim_find(line, "\"Executor ID\""), id;
    if (!pl_skim_string(&json, &id))
        return false;
    // The driver reports too, and is an executor only in local mode.
    pl_executor *executor = pl_map_get(&log->executors, pl_hash_str(0, id));
    int64_t heap = pl_skim_number_or(pl_skim_find(line, "\"JVMHeapMemory\""), 0);
    if (executor && heap > executor->peak_heap_bytes)
        executor->peak_heap_bytes = heap;
    return true;
}

static bool mentions_any(const char *reason, const char *const *words) {
    for (; *words; words++)
        if (strcasestr(reason, *words))
            return true;
    return false;
}

// Cluster managers give their reasons in words. One that names no fault counts only if it interrupts a job, since
// executors also exit in many ways while an application shuts down.
static bool is_loss(const pl_eventlog *log, const char *reason) {
    static const char *const FAULTS[] = {"code 137",  "code: 137", "status: 137", "code 52",
                                         "OOMKilled", "memory",    "heartbeat",   NULL};
    static const char *const PLANNED[] = {"killed by driver", "idle",        "decommission", "autoscal",
                                          "termination",      "with code 0", "shutdown",     NULL};
    return mentions_any(reason, FAULTS) || (log->running_jobs && !mentions_any(reason, PLANNED));
}

void pl_on_executor_removed(pl_eventlog *log, json_t *event) {
    pl_executor *executor = pl_executor_named(log, pl_event_string(event, "Executor ID"));
    if (executor->removed)
        return;
    executor->removed = pl_note_instant(log, pl_event_number(event, "Timestamp"));
    executor->removed_reason = pl_keep_text(log, pl_event_string(event, "Removed Reason"));
    executor->lost |= !log->app->complete && is_loss(log, executor->removed_reason);
    pl_count_cores(log, executor, -1);
}
