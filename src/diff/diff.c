#include "diff/diff.h"

#include <stdlib.h>

#include "analysis/tables.h"
#include "base/hash.h"
#include "base/units.h"
#include "diff/compare_trees.h"
#include "diff/describe.h"
#include "diff/match_operators.h"

enum {
    LACKS_TEXT = PL_LACKS_OPERATORS | PL_LACKS_ARGUMENTS | PL_LACKS_SCAN_FIELDS
};

typedef struct collector {
    pl_arena *arena;
    pl_plan_diff diff;
    pl_map by_message;
    unsigned unprinted;
    const pl_diff_node *examples[PL_UNPRINTED_COUNT];
} collector;

const char *pl_topic_name(pl_topic topic) {
    static const char *const NAMES[] = {"plan",     "join",     "pruning", "shuffle",   "source",
                                        "pushdown", "operator", "filter",  "arguments", "columns"};
    return NAMES[topic];
}

// Changes that read alike become one.
static void collect(collector *self, pl_change *change, pl_stage_choice seen_in) {
    if (change->shuffles)
        change->message = pl_format(self->arena, "%s, with %s", change->message,
                                    pl_format_plural(self->arena, abs(change->shuffles),
                                                     change->shuffles > 0 ? "more shuffle" : "fewer shuffle"));
    void **slot = pl_map_slot(self->arena, &self->by_message, pl_hash_str(0, pl_str_of(change->message)));
    pl_change *first = *slot;
    if (first) {
        // A shuffle that follows from a join in the initial plan has the same cause in the final one.
        if (first->seen_in != seen_in) {
            first->is_folded |= change->is_folded && change->topic == PL_TOPIC_SHUFFLE;
        } else if (first->is_folded == change->is_folded) {
            first->occurrences++;
        } else if (first->is_folded) {
            *first = (pl_change){change->topic,        change->message, change->old, change->new, seen_in, 1,
                                 .order = first->order};
        }
        first->seen_in = first->seen_in == seen_in ? seen_in : PL_BOTH_PLANS;
        return;
    }
    *slot = change;
    change->seen_in = seen_in;
    change->occurrences = 1;
    change->order = self->diff.changes.count;
    PL_PUSH(self->arena, self->diff.changes, change);
}

static void add_plan_change(collector *self, const char *message) {
    pl_change *change = PL_NEW(self->arena, pl_change);
    *change = (pl_change){PL_TOPIC_PLAN, message, self->diff.old ? self->diff.old->ops.items[0] : NULL,
                          self->diff.new ? self->diff.new->ops.items[0] : NULL};
    collect(self, change, PL_BOTH_PLANS);
}

static void add_view(collector *self, const pl_diff_side *old, const pl_diff_side *new, bool is_initial,
                     pl_stage_choice label) {
    pl_tree_diff view = pl_compare_trees(old, new, is_initial);
    PL_EACH (i, view.changes)
        collect(self, view.changes.items[i], label);
    self->unprinted |= view.unprinted;
    for (size_t bit = 0; bit < PL_UNPRINTED_COUNT; bit++)
        self->examples[bit] = self->examples[bit] ? self->examples[bit] : view.examples[bit];
}

static void add_gap(collector *self, const char *reason, bool is_damage) {
    PL_PUSH(self->arena, self->diff.gaps, (pl_gap){reason, is_damage});
}

static const char *missing_text(const pl_plan *plan) {
    PL_EACH (i, plan->damage)
        if (plan->damage.items[i].lacks & LACKS_TEXT)
            return plan->damage.items[i].message;
    return NULL;
}

// A plan that lacks part of its text is not the same as one that has it, even if the rest agrees.
static void add_damage(collector *self, const pl_plan *plan, const pl_plan *other, const char *which) {
    const char *missing = missing_text(other) ? NULL : missing_text(plan);
    if (missing)
        add_plan_change(self, pl_format(self->arena, "the %s plan is incomplete: %s", which, missing));
    PL_EACH (i, plan->damage)
        add_gap(self, pl_format(self->arena, "in the %s plan, %s", which, plan->damage.items[i].message), true);
}

static void add_unprinted(collector *self) {
    static const struct {
        unsigned unprinted;
        const char *what, *remedy;
    } REASONS[] = {
        {PL_UNPRINTED_ITEMS | PL_UNPRINTED_SCAN_DETAILS, "what Spark cut short with \"...\"",
         "; explain(mode=\"formatted\") and a higher spark.sql.debug.maxToStringFields show more"},
        {PL_UNPRINTED_RESULTS, "the result columns and offsets that simple mode does not print",
         "; explain(mode=\"formatted\") shows them"},
        {PL_UNPRINTED_ARGUMENTS, "the arguments that formatted mode leaves out", ""},
        {PL_UNPRINTED_ROWS, "rows that come from VALUES, the driver, an RDD or a connector's own query", ""},
        {PL_UNPRINTED_CODE | PL_UNPRINTED_NAMED_CODE, "the code of user-defined functions", ""},
        {PL_UNPRINTED_READ_OPTIONS, "the options of a CSV, JSON or text read", ""},
        {PL_UNPRINTED_VERSION, "which version of a table is read", ""},
        {PL_UNPRINTED_SEED, "random seeds that Spark may have drawn", ""},
        {PL_UNPRINTED_BLANKS, "blanks in a string at the end of a line", ""},
        {PL_UNPRINTED_IGNORE_NULLS, "whether lag and lead ignore nulls", ""},
        {PL_UNPRINTED_SECRET, "any secret that *** hides", ""},
        {PL_UNPRINTED_SUBQUERIES, "subqueries that formatted mode does not print", ""},
        {PL_UNPRINTED_LOGICAL, "the logical plan under an operator, which the two modes print differently", ""},
    };
    if (missing_text(self->diff.old) || missing_text(self->diff.new))
        self->unprinted &= ~(unsigned)PL_UNPRINTED_ARGUMENTS;
    for (size_t i = 0; i < PL_COUNT(REASONS); i++) {
        unsigned found = self->unprinted & REASONS[i].unprinted;
        const pl_diff_node *example = found ? self->examples[__builtin_ctz(found)] : NULL;
        if (found)
            add_gap(self,
                    pl_format(self->arena, "%s%s%s%s", REASONS[i].what, example ? ", as for " : "",
                              example ? pl_describe_node(example) : "", REASONS[i].remedy),
                    false);
    }
}

static int by_importance(const void *left, const void *right) {
    const pl_change *a = *(pl_change *const *)left, *b = *(pl_change *const *)right;
    if (a->is_folded != b->is_folded)
        return a->is_folded ? 1 : -1;
    if (a->topic != b->topic)
        return a->topic < b->topic ? -1 : 1;
    return a->order < b->order ? -1 : a->order > b->order;
}

static void finish(collector *self) {
    pl_changes *changes = &self->diff.changes;
    bool has_cause = false;
    PL_EACH (i, *changes)
        has_cause |= !changes->items[i]->is_folded;
    PL_EACH (i, *changes)
        changes->items[i]->is_folded &= has_cause;
    if (changes->count > 1)
        qsort(changes->items, changes->count, sizeof(pl_change *), by_importance);
}

static pl_plan_diff lone_plan(pl_arena *arena, const pl_diff_side *only, bool is_new) {
    collector self = {arena, {is_new ? NULL : only->plan, is_new ? only->plan : NULL}};
    add_plan_change(&self, pl_format(arena, "%s plan, on %s", is_new ? "one more" : "one fewer",
                                     pl_name_rows(only->analysis, only->plan->ops.items[0])));
    return self.diff;
}

static pl_plan_diff compare_plans(pl_arena *arena, const pl_diff_side *old, const pl_diff_side *new,
                                  pl_stage_choice choice) {
    collector self = {arena, {old->plan, new->plan}};
    add_damage(&self, old->plan, new->plan, "old");
    add_damage(&self, new->plan, old->plan, "new");
    if (old->is_adaptive != new->is_adaptive)
        add_plan_change(&self, new->is_adaptive ? "adaptive execution is now on" : "adaptive execution is now off");
    else if (old->has_run != new->has_run && choice == PL_BOTH_PLANS)
        add_plan_change(&self,
                        pl_format(arena, "only the %s plan has run; --plan initial compares them as first planned",
                                  old->has_run ? "old" : "new"));
    bool has_two = choice == PL_BOTH_PLANS && (old->has_two_plans || new->has_two_plans);
    add_view(&self, old, new, choice == PL_INITIAL_PLAN, has_two ? PL_FINAL_PLAN : choice);
    if (has_two)
        add_view(&self, old, new, true, PL_INITIAL_PLAN);
    add_unprinted(&self);
    finish(&self);
    return self.diff;
}

// A node for each plan, by which plans are paired as a union's branches are.
static pl_diff_nodes plan_nodes(pl_arena *arena, const pl_diff_input *input, bool needs_hashes) {
    pl_diff_nodes nodes = {0};
    pl_diff_node *all = PL_NEW_ARRAY(arena, pl_diff_node, input->document->plans.count);
    PL_EACH (i, input->document->plans) {
        const pl_diff_side *side = pl_diff_side_of(input->document->plans.items[i], &input->masks);
        all[i] =
            needs_hashes ? *pl_diff_tree_of(side, (pl_view){.is_initial = true}).nodes.items[1] : (pl_diff_node){side};
        PL_PUSH(arena, nodes, &all[i]);
    }
    return nodes;
}

pl_plan_diffs pl_diff(pl_arena *arena, const pl_diff_input *old, const pl_diff_input *new, pl_stage_choice choice) {
    bool has_several = old->document->plans.count > 1 || new->document->plans.count > 1;
    pl_diff_nodes was = plan_nodes(arena, old, has_several), is = plan_nodes(arena, new, has_several);
    pl_pairs pairs = pl_pair_alike(arena, was, is);
    PL_EACH (i, pairs) {
        if (pairs.items[i].old && pairs.items[i].new) {
            pairs.items[i].old->partner = pairs.items[i].new;
            pairs.items[i].new->partner = pairs.items[i].old;
        }
    }
    pl_plan_diffs diffs = {0};
    PL_EACH (i, is) {
        const pl_diff_node *plan = is.items[i];
        PL_PUSH(arena, diffs,
                plan->partner ? compare_plans(arena, plan->partner->side, plan->side, choice)
                              : lone_plan(arena, plan->side, true));
    }
    PL_EACH (i, was)
        if (!was.items[i]->partner)
            PL_PUSH(arena, diffs, lone_plan(arena, was.items[i]->side, false));
    return diffs;
}
