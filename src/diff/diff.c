#include "diff/diff.h"

#include <stdlib.h>

#include "analysis/tables.h"
#include "base/hash.h"
#include "base/units.h"
#include "diff/align.h"
#include "diff/changes.h"
#include "diff/words.h"

enum {
    LACKS_TEXT = PL_LACKS_OPERATORS | PL_LACKS_ARGUMENTS
};

typedef struct collector {
    pl_arena *arena;
    pl_plan_diff diff;
    pl_map by_message;
    unsigned blind_spots;
    const pl_node *truncated;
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

static void add_view(collector *self, pl_printing *old, pl_printing *new, bool is_initial, pl_stage_choice label) {
    pl_view_diff view = pl_compare_views(old, new, is_initial);
    PL_EACH (i, view.changes)
        collect(self, view.changes.items[i], label);
    self->blind_spots |= view.blind_spots;
    self->truncated = self->truncated ? self->truncated : view.first_truncated;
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

static void add_blind_spots(collector *self) {
    if (self->blind_spots & PL_BLIND_TRUNCATED)
        add_gap(self,
                pl_format(self->arena,
                          "what Spark cut short with \"...\", as for %s; explain(mode=\"formatted\") and a higher "
                          "spark.sql.debug.maxToStringFields show it",
                          pl_words_for_node(self->truncated)),
                false);
    if (self->blind_spots & PL_BLIND_RESULTS)
        add_gap(self, "the result columns of aggregates, which simple mode does not print", false);
    if ((self->blind_spots & PL_BLIND_ARGUMENTS) && !missing_text(self->diff.old) && !missing_text(self->diff.new))
        add_gap(self, "the arguments that formatted mode leaves out for some operators", false);
    if (self->blind_spots & PL_BLIND_SUBQUERIES)
        add_gap(self, "subqueries that formatted mode does not print", false);
    if (self->blind_spots & PL_BLIND_LOGICAL)
        add_gap(self, "the logical plan under an operator, which the two modes print differently", false);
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

static pl_plan_diff lone_plan(pl_arena *arena, pl_printing *only, bool is_new) {
    collector self = {arena, {is_new ? NULL : only->plan, is_new ? only->plan : NULL}};
    add_plan_change(&self, pl_format(arena, "%s plan, on %s", is_new ? "one more" : "one fewer",
                                     pl_name_rows(only->analysis, only->plan->ops.items[0])));
    return self.diff;
}

static pl_plan_diff compare_plans(pl_arena *arena, pl_printing *old, pl_printing *new, pl_stage_choice choice) {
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
    add_blind_spots(&self);
    finish(&self);
    return self.diff;
}

// A node for each plan, by which plans are paired as a union's branches are.
static pl_nodes plan_nodes(pl_arena *arena, const pl_diff_input *input, bool needs_hashes) {
    pl_nodes nodes = {0};
    pl_node *all = PL_NEW_ARRAY(arena, pl_node, input->document->plans.count);
    PL_EACH (i, input->document->plans) {
        pl_printing *printing = pl_printing_of(input->document, input->text, i, &input->masks);
        all[i] =
            needs_hashes ? *pl_shape_of(printing, (pl_view){.is_initial = true}).nodes.items[1] : (pl_node){printing};
        PL_PUSH(arena, nodes, &all[i]);
    }
    return nodes;
}

pl_plan_diffs pl_diff(pl_arena *arena, const pl_diff_input *old, const pl_diff_input *new, pl_stage_choice choice) {
    bool has_several = old->document->plans.count > 1 || new->document->plans.count > 1;
    pl_nodes was = plan_nodes(arena, old, has_several), is = plan_nodes(arena, new, has_several);
    pl_pairs pairs = pl_pair_alike(arena, was, is);
    PL_EACH (i, pairs) {
        if (pairs.items[i].old && pairs.items[i].new) {
            pairs.items[i].old->partner = pairs.items[i].new;
            pairs.items[i].new->partner = pairs.items[i].old;
        }
    }
    pl_plan_diffs diffs = {0};
    PL_EACH (i, is) {
        const pl_node *plan = is.items[i];
        PL_PUSH(arena, diffs,
                plan->partner ? compare_plans(arena, plan->partner->printing, plan->printing, choice)
                              : lone_plan(arena, plan->printing, true));
    }
    PL_EACH (i, was)
        if (!was.items[i]->partner)
            PL_PUSH(arena, diffs, lone_plan(arena, was.items[i]->printing, false));
    return diffs;
}
