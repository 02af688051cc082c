// Resource profiles, which say how many cores a stage's tasks take, and on which executors they run.
#include "eventlog/state.h"

typedef struct profile {
    int64_t task_cpus;  // 0 for spark.task.cpus
    bool has_executors; // and does not use those of the default profile
    int64_t cores;      // that its executors have now
} profile;

static profile *profile_numbered(pl_eventlog *log, int64_t id) {
    void **slot = pl_map_slot(log->arena, &log->profiles, (uint64_t)id);
    return *slot = *slot ? *slot : PL_NEW(log->arena, profile);
}

void pl_on_profile_added(pl_eventlog *log, json_t *event) {
    int64_t id = pl_event_number(event, "Resource Profile Id");
    profile *added = profile_numbered(log, id);
    double cpus = json_number_value(
        json_object_get(json_object_get(json_object_get(event, "Task Resource Requests"), "cpus"), "Amount"));
    added->task_cpus = cpus >= 1 && cpus < INT32_MAX ? (int64_t)cpus : 0;
    added->has_executors = json_object_size(json_object_get(event, "Executor Resource Requests")) > 0;
    log->has_custom_profiles |= id != 0;
}

void pl_count_cores(pl_eventlog *log, const pl_executor *executor, int sign) {
    profile_numbered(log, executor->profile)->cores += sign * executor->cores;
}

void pl_count_slots(pl_eventlog *log, pl_stage *stage) {
    profile own = *profile_numbered(log, stage->profile);
    double usual = pl_app_setting_number(log->app, NULL, "spark.task.cpus", 1);
    stage->task_cpus = own.task_cpus ? own.task_cpus : usual >= 1 && usual < INT32_MAX ? (int64_t)usual : 1;
    int64_t slots = (own.has_executors || own.cores ? own.cores : profile_numbered(log, 0)->cores) / stage->task_cpus;
    stage->slots = slots > stage->slots ? slots : stage->slots;
}
