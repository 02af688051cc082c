// A SparkListenerTaskEnd event. They are most of a log, so the usual kind has a scanner of its own.
#ifndef PL_EVENTLOG_TASK_END_H
#define PL_EVENTLOG_TASK_END_H

#include "base/str.h"
#include "base/vec.h"

typedef enum pl_task_field {
    PL_TASK_STAGE,
    PL_TASK_STAGE_ATTEMPT,
    PL_TASK_LAUNCH_TIME,
    PL_TASK_GETTING_RESULT_TIME,
    PL_TASK_FINISH_TIME,
    PL_TASK_HEAP_BYTES,
    PL_TASK_DESERIALIZE_MS,
    PL_TASK_RUN_MS,
    PL_TASK_CPU_NS,
    PL_TASK_RESULT_BYTES,
    PL_TASK_GC_MS,
    PL_TASK_SERIALIZE_MS,
    PL_TASK_MEMORY_SPILL_BYTES,
    PL_TASK_DISK_SPILL_BYTES,
    PL_TASK_REMOTE_BLOCKS,
    PL_TASK_LOCAL_BLOCKS,
    PL_TASK_FETCH_WAIT_MS,
    PL_TASK_REMOTE_BYTES,
    PL_TASK_LOCAL_BYTES,
    PL_TASK_SHUFFLE_READ_ROWS,
    PL_TASK_SHUFFLE_WRITE_BYTES,
    PL_TASK_SHUFFLE_WRITE_ROWS,
    PL_TASK_INPUT_BYTES,
    PL_TASK_INPUT_ROWS,
    PL_TASK_OUTPUT_BYTES,
    PL_TASK_FIELD_COUNT,
} pl_task_field;

// What a task added to a SQL metric.
typedef struct pl_metric_update {
    int64_t id, value;
} pl_metric_update;

typedef struct pl_task_end {
    int64_t fields[PL_TASK_FIELD_COUNT]; // 0 when absent or negative
    pl_str executor;
    PL_VEC(pl_metric_update) updates; // its room is used again for the next task
} pl_task_end;

// Reads the end of a successful task, laid out as Spark writes it; false for any other line, which then needs
// pl_task_end_from_json. A newline must follow `line` in memory.
bool pl_task_end_scan(pl_arena *arena, pl_str line, pl_task_end *task);

// Likewise for a task's start, of which it reads the stage, its attempt and the launch time.
bool pl_task_start_scan(pl_str line, int64_t *fields);

// `task->executor` lives as long as the event.
struct json_t;
bool pl_task_end_from_json(pl_arena *arena, const struct json_t *event, pl_task_end *task);

#endif
