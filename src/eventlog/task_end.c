#include "eventlog/task_end.h"

#include <jansson.h>

#include "eventlog/skim.h"
#include "eventlog/values.h"

static const char *const PATHS[PL_TASK_FIELD_COUNT][3] = {
    [PL_TASK_STAGE] = {"Stage ID"},
    [PL_TASK_STAGE_ATTEMPT] = {"Stage Attempt ID"},
    [PL_TASK_LAUNCH_TIME] = {"Task Info", "Launch Time"},
    [PL_TASK_GETTING_RESULT_TIME] = {"Task Info", "Getting Result Time"},
    [PL_TASK_FINISH_TIME] = {"Task Info", "Finish Time"},
    [PL_TASK_HEAP_BYTES] = {"Task Executor Metrics", "JVMHeapMemory"},
    [PL_TASK_DESERIALIZE_MS] = {"Task Metrics", "Executor Deserialize Time"},
    [PL_TASK_RUN_MS] = {"Task Metrics", "Executor Run Time"},
    [PL_TASK_CPU_NS] = {"Task Metrics", "Executor CPU Time"},
    [PL_TASK_RESULT_BYTES] = {"Task Metrics", "Result Size"},
    [PL_TASK_GC_MS] = {"Task Metrics", "JVM GC Time"},
    [PL_TASK_SERIALIZE_MS] = {"Task Metrics", "Result Serialization Time"},
    [PL_TASK_MEMORY_SPILL_BYTES] = {"Task Metrics", "Memory Bytes Spilled"},
    [PL_TASK_DISK_SPILL_BYTES] = {"Task Metrics", "Disk Bytes Spilled"},
    [PL_TASK_REMOTE_BLOCKS] = {"Task Metrics", "Shuffle Read Metrics", "Remote Blocks Fetched"},
    [PL_TASK_LOCAL_BLOCKS] = {"Task Metrics", "Shuffle Read Metrics", "Local Blocks Fetched"},
    [PL_TASK_FETCH_WAIT_MS] = {"Task Metrics", "Shuffle Read Metrics", "Fetch Wait Time"},
    [PL_TASK_REMOTE_BYTES] = {"Task Metrics", "Shuffle Read Metrics", "Remote Bytes Read"},
    [PL_TASK_LOCAL_BYTES] = {"Task Metrics", "Shuffle Read Metrics", "Local Bytes Read"},
    [PL_TASK_SHUFFLE_READ_ROWS] = {"Task Metrics", "Shuffle Read Metrics", "Total Records Read"},
    [PL_TASK_SHUFFLE_WRITE_BYTES] = {"Task Metrics", "Shuffle Write Metrics", "Shuffle Bytes Written"},
    [PL_TASK_SHUFFLE_WRITE_ROWS] = {"Task Metrics", "Shuffle Write Metrics", "Shuffle Records Written"},
    [PL_TASK_INPUT_BYTES] = {"Task Metrics", "Input Metrics", "Bytes Read"},
    [PL_TASK_INPUT_ROWS] = {"Task Metrics", "Input Metrics", "Records Read"},
    [PL_TASK_OUTPUT_BYTES] = {"Task Metrics", "Output Metrics", "Bytes Written"},
};

// Spark writes the updates of SQL metrics as strings, and those of its own task metrics as numbers.
static void add_update(pl_arena *arena, const json_t *accumulable, pl_task_end *task) {
    pl_str text = pl_event_string(accumulable, "Update");
    pl_metric_update update = {.id = pl_event_number(accumulable, "ID")};
    if (!pl_str_starts(pl_event_string(accumulable, "Name"), "internal.") && text.len && text.ptr[0] >= '0' &&
        pl_skim_number(&text, &update.value) && !text.len)
        PL_PUSH(arena, task->updates, update);
}

bool pl_task_end_from_json(pl_arena *arena, const json_t *event, pl_task_end *task) {
    for (size_t field = 0; field < PL_TASK_FIELD_COUNT; field++) {
        const json_t *value = event;
        for (size_t step = 0; step < PL_COUNT(PATHS[field]) && PATHS[field][step]; step++)
            value = json_object_get(value, PATHS[field][step]);
        task->fields[field] = pl_event_measure(value);
    }
    const json_t *info = json_object_get(event, "Task Info");
    task->executor = pl_event_string(info, "Executor ID");
    task->updates.count = 0;
    const json_t *accumulables = json_object_get(info, "Accumulables");
    for (size_t i = 0; i < json_array_size(accumulables); i++)
        add_update(arena, json_array_get(accumulables, i), task);
    return json_is_object(info) && json_is_integer(json_object_get(event, "Stage ID"));
}
