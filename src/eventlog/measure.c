// `sparkPlanInfo` has no operator numbers, so the two trees are walked in step and their names compared.
#include "eventlog/measure.h"

#include <ctype.h>

#include "eventlog/plan_info.h"

enum {
    MAX_SKIPPED_NODES = 8 // children that the text does not print, such as reused subqueries
};

static bool starts_with_word(pl_str text, pl_str word) {
    pl_str_eat(&text, "!");
    return pl_str_equal(pl_str_take(text, word.len), word) &&
           (text.len == word.len || !isalnum((unsigned char)text.ptr[word.len]));
}

static bool is_codegen(const pl_info_node *node) {
    return pl_str_starts(node->name, "WholeStageCodegen");
}

// The text of a stream's adaptive plan stays as it was first printed, without what AQE then put into it.
static bool is_added_by_aqe(const pl_info_node *node) {
    return pl_str_ends(node->name, "QueryStage") || pl_str_is(node->name, "AQEShuffleRead");
}

// The node that stands for `op`: `node` itself, or one inside wrappers that the text leaves out.
static const pl_info_node *counterpart(const pl_op *op, const pl_info_node *node) {
    if (pl_op_is(op, PL_OP_CACHE))
        return node; // only the text has it, and what it holds is matched next
    for (; node; node = node->first_child) {
        if (starts_with_word(node->name, op->name) || starts_with_word(node->text, op->name))
            return node;
        if (!is_codegen(node) && !is_added_by_aqe(node) && !pl_str_is(node->name, "InputAdapter") &&
            !pl_str_starts(node->name, "Subquery") && !pl_str_starts(node->name, "InputIteratorTransformer"))
            break;
    }
    return NULL;
}

static void match_children(const pl_ops *children, const pl_info_node **next, const pl_info_node **nodes) {
    PL_EACH (i, *children) {
        const pl_op *child = children->items[i];
        const pl_info_node *node = *next;
        for (size_t skipped = 0; node && !counterpart(child, node); skipped++)
            node = skipped < MAX_SKIPPED_NODES && child->link == PL_LINK_INNER ? node->next_sibling : NULL;
        if (node)
            nodes[child->index] = counterpart(child, node);
        if (node || (*next && child->link == PL_LINK_INPUT))
            *next = (node ? node : *next)->next_sibling;
    }
}

// The node of each operator, by its index; NULL where the trees differ.
static const pl_info_node **match(const pl_plan *plan, const pl_info_node *root) {
    const pl_info_node **nodes = PL_NEW_ARRAY(plan->arena, const pl_info_node *, plan->ops.count);
    nodes[0] = counterpart(plan->ops.items[0], root);
    PL_EACH (i, plan->ops) {
        const pl_op *op = plan->ops.items[i];
        if (!nodes[i])
            continue;
        const pl_info_node *next = pl_op_is(op, PL_OP_CACHE) ? nodes[i] : nodes[i]->first_child;
        match_children(&op->inputs, &next, nodes);
        match_children(&op->inner, &next, nodes);
    }
    return nodes;
}

// Counts from a stage that stopped halfway would make everything in it look small.
static bool has_final_counts(const pl_stage *stage) {
    return stage && stage->job && (stage->job->outcome == PL_SUCCEEDED || pl_stage_ran_whole(stage));
}

static bool ends_stage(const pl_op *op) {
    return pl_op_has(op, PL_IS_EXCHANGE | PL_IS_STAGE) || pl_op_is(op, PL_OP_REUSED_EXCHANGE);
}

// Most operators update no accumulator in most tasks; they ran in the stage of their neighbours.
static void place_in_stages(const pl_plan *plan, const pl_info_node **nodes, pl_measured *measured) {
    for (size_t i = plan->ops.count; i-- > 0;) {
        const pl_op *op = plan->ops.items[i];
        const pl_op *input = pl_op_input(op, 0);
        const pl_info_node *node = nodes[i];
        if (!node || pl_op_is(op, PL_OP_CACHE) || pl_op_is(op, PL_OP_REUSED_EXCHANGE))
            continue;
        measured[i].stage = node->stage;
        measured[i].reader = node->reader;
        if (!node->stage && node->parent && is_codegen(node->parent))
            measured[i].stage = node->parent->stage;
        if (input && pl_op_has(op, PL_IS_STAGE))
            measured[i].reader = measured[input->index].reader;
        if (input && !measured[i].stage)
            measured[i].stage = ends_stage(input) && !pl_op_has(op, PL_IS_STAGE) ? measured[input->index].reader
                                                                                 : measured[input->index].stage;
    }
    PL_EACH (i, plan->ops) {
        const pl_op *op = plan->ops.items[i];
        const pl_op *consumer = pl_op_consumer(op);
        if (nodes[i] && !measured[i].stage && consumer && !ends_stage(op) && !pl_op_has(consumer, PL_IS_STAGE))
            measured[i].stage = measured[consumer->index].stage;
    }
}

static bool keeps_every_row(const pl_op *op) {
    return op->inputs.count == 1 && (pl_op_has(op, PL_KEEPS_ROWS) || pl_op_is(op, PL_OP_PROJECT) ||
                                     pl_op_is(op, PL_OP_WINDOW) || pl_op_is(op, PL_OP_COALESCE));
}

static void copy_numbers(const pl_op *op, const int64_t *metrics, pl_measured *measured) {
    measured->millis = (double)metrics[PL_INFO_OWN_MS];
    measured->spill_bytes = (double)metrics[PL_INFO_SPILL_BYTES];
    measured->files = (double)metrics[PL_INFO_FILES];
    measured->written = (pl_written){(double)metrics[PL_INFO_WRITTEN_FILES], (double)metrics[PL_INFO_WRITTEN_BYTES],
                                     (double)metrics[PL_INFO_WRITTEN_PARTITIONS]};
    if (pl_op_is(op, PL_OP_SCAN) && metrics[PL_INFO_FILE_BYTES] > 0)
        measured->bytes = (double)metrics[PL_INFO_FILE_BYTES];
    if (!has_final_counts(measured->stage))
        return;
    measured->rows = (double)metrics[PL_INFO_ROWS];
    if (!pl_op_has(op, PL_IS_EXCHANGE))
        return;
    // Other engines count a batch of rows as one record.
    if (measured->rows < 0 && op->type.engine == PL_ENGINE_SPARK)
        measured->rows = (double)metrics[PL_INFO_SHUFFLE_ROWS];
    if (metrics[PL_INFO_DATA_BYTES] > 0 || measured->rows == 0)
        measured->bytes = (double)metrics[PL_INFO_DATA_BYTES];
    measured->shuffle_bytes = (double)metrics[PL_INFO_SHUFFLE_BYTES];
}

void pl_measure_plan(pl_plan *plan, const pl_logged_query *logged) {
    if (!logged->info || !plan->ops.count || !logged->query->stages.count)
        return;
    const pl_info_node **nodes = match(plan, logged->info);
    pl_measured *all = PL_NEW_ARRAY(plan->arena, pl_measured, plan->ops.count);
    place_in_stages(plan, nodes, all);
    for (size_t i = plan->ops.count; i-- > 0;) {
        pl_op *op = plan->ops.items[i];
        pl_measured *measured = &all[i];
        if (!nodes[i] || !measured->stage)
            continue;
        measured->rows = measured->bytes = measured->shuffle_bytes = PL_UNKNOWN;
        copy_numbers(op, nodes[i]->metrics, measured);
        const pl_measured *input = keeps_every_row(op) ? pl_op_input(op, 0)->measured : NULL;
        if (input && measured->rows < 0)
            measured->rows = input->rows;
        op->measured = measured;
    }
}
