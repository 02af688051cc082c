// Places where one query makes several passes over the same rows, and one pass would do.
#ifndef PL_ANALYSIS_RESCANS_H
#define PL_ANALYSIS_RESCANS_H

#include "analysis/aggregation.h"

// Rows that are grouped, and then joined with their own groups on the group keys.
typedef struct pl_join_back {
    pl_op *join; // NULL if it is none
    size_t rows_side;
    pl_aggregation groups;
} pl_join_back;

pl_join_back pl_join_back_at(pl_analysis *analysis, pl_op *join);

typedef struct pl_pass {
    pl_op *combiner;       // the union, the topmost join of a chain, or the operator that has the subqueries
    pl_op *rows;           // what it selects, with its filters applied
    pl_aggregation groups; // none for an input of a union that only filters
} pl_pass;
typedef PL_VEC(pl_pass) pl_passes;
typedef PL_VEC(pl_passes) pl_pass_sets;

// The conditions by which it selects its rows.
pl_exprs pl_pass_terms(const pl_pass *pass);

// Each set has two or more passes over the same rows that one operator combines, and that Spark cannot reuse for each
// other. Either all aggregate by the same keys, or all filter a table and select the same columns.
pl_pass_sets pl_find_parallel_passes(pl_analysis *analysis);

#endif
