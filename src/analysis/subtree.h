// The canonical hash of an operator with all that it reads. Ids, aliases, plumbing and the reuse of exchanges do not
// count, so it can be compared across plans that were printed in one mode.
#ifndef PL_ANALYSIS_SUBTREE_H
#define PL_ANALYSIS_SUBTREE_H

#include "analysis/analysis.h"
#include "plan/unprinted.h"

typedef struct pl_subtree {
    uint64_t hash;  // of all that is printed
    uint64_t shape; // the same without literals, counts and the partitions in a path
    // Where it is not 0, two subtrees of one application that have the same compute the same rows. For what is not
    // printed, such as a lambda or an RDD, it rests on ids that only a copy of the same DataFrame shares. It takes on
    // trust that read options, the results of aggregates and Python functions of one name agree.
    uint64_t proof;
    unsigned unprinted; // pl_unprinted, of any operator in it
} pl_subtree;

const pl_subtree *pl_subtree_of(pl_analysis *analysis, const pl_op *op);

// The forms that the hashes are made from.
pl_canonical *pl_canonical_form(pl_analysis *analysis);

#endif
