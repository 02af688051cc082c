// An event's `sparkPlanInfo`: the plan as a tree whose nodes name the accumulators that measure them.
#ifndef PL_EVENTLOG_PLAN_INFO_H
#define PL_EVENTLOG_PLAN_INFO_H

#include "app/application.h"
#include "base/map.h"

// What one query's tasks and driver added to one accumulator.
typedef struct pl_accumulator {
    int64_t total;
    int64_t once;         // without what was computed again, by a retry or to sample a sort's input
    pl_stage *counted_by; // the last stage whose updates count in `once`
    pl_stage *stage;      // the last to update it; NULL when only the driver did
} pl_accumulator;

typedef enum pl_info_metric {
    PL_INFO_ROWS,
    PL_INFO_DATA_BYTES,
    PL_INFO_SHUFFLE_BYTES,
    PL_INFO_SHUFFLE_ROWS,
    PL_INFO_READ_ROWS,
    PL_INFO_FILES,
    PL_INFO_FILE_BYTES,
    PL_INFO_WRITTEN_FILES,
    PL_INFO_WRITTEN_BYTES,
    PL_INFO_WRITTEN_PARTITIONS,
    PL_INFO_SPILL_BYTES,
    PL_INFO_PIPELINE_MS, // of a whole generated stage
    PL_INFO_OWN_MS,      // scanning, sorting, building, writing a shuffle, or waiting for Python
    PL_INFO_METRIC_COUNT,
} pl_info_metric;

typedef struct pl_info_node {
    pl_str name, text; // `nodeName` and `simpleString`, still escaped
    struct pl_info_node *parent, *first_child, *last_child, *next_sibling;
    int64_t metrics[PL_INFO_METRIC_COUNT]; // -1 for one that the node lacks; Spark logs no update of 0
    uint64_t files_id;                     // tells the copies of a reused scan from other scans
    pl_stage *stage;                       // whose tasks ran it; for a shuffle, the writer
    pl_stage *reader;                      // of a shuffle
} pl_info_node;

// `json` starts at the tree. NULL when it is damaged.
pl_info_node *pl_read_plan_info(pl_arena *arena, pl_str json, const pl_map *accumulators);

// The next node in pre-order, or NULL.
pl_info_node *pl_info_next(const pl_info_node *node);

#endif
