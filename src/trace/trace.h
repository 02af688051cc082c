// The lineage of one action, as the recorder writes it: the DataFrame calls that led to it, and what each of them added
// to the logical plan.
//
// It is one line of records with ";" between them, and " " between their fields. Texts are percent-encoded. Calls and
// steps are numbered from 0 and refer only to earlier ones, or to none as -1. The last step is the action.
//
//     1                                                       the version
//     test NAME CASE IS_OWN                                   the pytest test that is running
//     call CALLER LINE COLUMN CHECKSUM METHOD FUNCTION FILE COMMENT
//     step CALL INPUT...                                      or "sql", whose inputs come in no order
//     KIND[,KIND...] FACT...                                  nodes of the last step
//
// A node's facts are "#12" for an id that it defines, "d34" for the hash of a name that it defines, "w56" for that of a
// column, function or comparison that it uses, "n7" for its count, and "?" if it may use or define more.
#ifndef PL_TRACE_TRACE_H
#define PL_TRACE_TRACE_H

#include "base/vec.h"
#include "trace/calls.h"

typedef enum pl_node_kind {
    PL_NODE_ANY, // it may have become any operator
    PL_NODE_READ,
    PL_NODE_CACHE,
    PL_NODE_ALIAS,
    PL_NODE_UDF,
    PL_NODE_FILTER,
    PL_NODE_JOIN,
    PL_NODE_SEMI_JOIN, // or anti
    PL_NODE_AGGREGATE,
    PL_NODE_TOTAL, // an aggregate without keys
    PL_NODE_EXPAND,
    PL_NODE_WINDOW,
    PL_NODE_GENERATE,
    PL_NODE_SORT,
    PL_NODE_REPARTITION,
    PL_NODE_REBALANCE,
    PL_NODE_COALESCE,
    PL_NODE_UNION,
    PL_NODE_LIMIT,
    PL_NODE_SAMPLE,
    PL_NODE_USER_CODE,
    PL_NODE_WRITE,
    PL_NODE_KIND_COUNT
} pl_node_kind;

typedef PL_VEC(int64_t) pl_numbers;

typedef struct pl_node {
    pl_node_kind kind;
    pl_numbers ids, names, words;
    int64_t count; // or -1
    bool is_partial;
} pl_node;

typedef struct pl_step {
    const pl_call *call; // NULL for a DataFrame that the recorder did not see made
    bool is_sql;
    PL_VEC(size_t) inputs;
    PL_VEC(pl_node) nodes;
} pl_step;

typedef struct pl_trace {
    PL_VEC(pl_step) steps; // each after its inputs; never empty
    pl_action action;
} pl_trace;

// NULL if `text` is not a whole trace of this version. Its action and its calls live as long as `calls`.
const pl_trace *pl_read_trace(pl_calls *calls, pl_arena *scratch, pl_str text);

// The text of the trace that stands under a printed plan, in `below`; empty if there is none.
pl_str pl_find_trace(pl_str below);

#endif
