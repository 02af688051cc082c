#include "plan/subquery.h"

#include <ctype.h>

#include "base/hash.h"

bool pl_is_subquery_root(const pl_op *op) {
    if (op->link != PL_LINK_INNER || op->scope == PL_SCOPE_LOGICAL)
        return false;
    // Formatted mode prints a subquery after the tree.
    return !op->parent || op->index >= op->parent->end || pl_op_is(op, PL_OP_SUBQUERY) ||
           pl_op_is(op, PL_OP_PRUNING_SUBQUERY) || pl_op_is(op, PL_OP_REUSED_SUBQUERY);
}

uint64_t pl_subquery_key(const pl_volatile *part) {
    return part->kind == PL_SUBQUERY_ID && isdigit((unsigned char)*part->text.ptr) ? pl_hash_str(0, part->text) : 0;
}

pl_subquery pl_subquery_at(const pl_op *root) {
    pl_subquery subquery = {root->label};
    if (root->plan->mode == PL_MODE_FORMATTED) {
        pl_str above = pl_str_between(root->plan->ops.items[0]->label.ptr, root->label.ptr);
        above.len -= pl_str_after_last(above, '\n').len;
        subquery.hosting = pl_str_after(pl_str_after_last(pl_str_trim_end(above), '\n'), "Hosting Expression = ");
    }
    subquery.is_pruning = pl_str_has(subquery.hosting, "dynamicpruning");
    pl_volatiles inside = {0};
    pl_scan_volatiles(&(pl_buf){.arena = root->plan->arena}, subquery.hosting, &inside);
    for (size_t i = 0; i < inside.count && !subquery.key; i++)
        subquery.key = pl_subquery_key(&inside.items[i]);
    return subquery;
}
