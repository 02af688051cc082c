// The parts of a plan's text that differ between two runs of one query. The canonical form leaves them out, and
// normalizing rewrites them.
#ifndef PL_PLAN_VOLATILE_H
#define PL_PLAN_VOLATILE_H

#include "base/buf.h"
#include "base/vec.h"

typedef enum pl_volatile_kind {
    // Expression ids, which Spark takes from one counter
    PL_COLUMN_ID,
    PL_ALIAS_ID, // a column's id where AS defines it
    PL_SUBQUERY_ID,
    PL_SCRUBBED_ID, // "#x"
    // Other numbers
    PL_PLAN_ID,
    PL_LAMBDA_NUMBER, // "lambda x_12"
    PL_NAME_NUMBER,   // "_common_expr_12"
    PL_CTE_ID,
    PL_CHOSEN_SEED, // stays as it is, but a plan that an older release normalized has a stand-in for it
    // From here on, a word in angle brackets stands in for the value.
    PL_DRAWN_SEED,
    PL_OBJECT_HASH,
    PL_RDD_ID,
    PL_RUN_ID,
    // From here on, all values are alike.
    PL_CALL_SITE, // where an RDD was made
    PL_TIME,
    PL_SNAPSHOT, // of an Iceberg table, or a read session of BigQuery
    PL_MASKED,
    PL_CUT_END,   // of a value that Spark cuts at a place that depends on the length of its ids
    PL_LOOKALIKE, // a literal that only reads like one of the above
} pl_volatile_kind;

typedef struct pl_volatile {
    pl_volatile_kind kind;
    pl_str text;
} pl_volatile;
typedef PL_VEC(pl_volatile) pl_volatiles; // in order, and none overlaps another

// What the user wants hidden: all are PL_MASKED.
typedef pl_volatiles pl_masks;

static inline bool pl_is_expression_id(const pl_volatile *part) {
    return part->kind <= PL_SCRUBBED_ID;
}

// The number of an expression id.
static inline uint64_t pl_id_of(const pl_volatile *id) {
    uint64_t number = 0;
    for (size_t i = 0; i < id->text.len; i++)
        number = number * 10 + (uint64_t)(id->text.ptr[i] - '0');
    return number;
}

// Whether `normalize` wrote it.
static inline bool pl_is_stand_in(const pl_volatile *part) {
    return pl_str_starts(part->text, "<");
}

// Adds whatever has a volatile's form, lookalikes included.
void pl_scan_volatiles(pl_buf *scratch, pl_str text, pl_volatiles *found);

// Adds `more`, which may be in any order. What lies inside another is dropped, and two that overlap become one.
void pl_volatiles_merge(pl_arena *arena, pl_volatiles *all, const pl_volatiles *more);

void pl_drop_lookalikes(pl_volatiles *volatiles);

// Those that overlap `span`.
pl_volatiles pl_volatiles_in(const pl_volatiles *all, pl_str span);

// Adds what stands for a volatile, such as "7" or "<seed7>". Number 0 is left out.
void pl_add_stand_in(pl_buf *out, pl_volatile_kind kind, size_t number);

#endif
