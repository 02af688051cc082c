#include "compare/plan_changes.h"

#include <ctype.h>

#include "app/digest.h"
#include "diff/diff.h"
#include "parse/parse.h"
#include "plan/scan.h"

enum {
    DATE_LENGTH = sizeof "2024-01-31" - 1
};

static bool have_one_shape(const pl_run_part *old, const pl_run_part *new) {
    const pl_digest *a = old->main->digest, *b = new->main->digest;
    return a && b ? a->shape == b->shape : old->plan->outline == new->plan->outline;
}

static bool is_within(pl_str part, pl_str text) {
    return (uintptr_t)part.ptr - (uintptr_t)text.ptr < text.len;
}

// Tonight's run reads and writes other days' folders, and compares with other days.
static void mask_dates(pl_arena *arena, pl_str text, pl_masks *masks) {
    for (pl_str word = pl_find_dated_part(text); word.len; word = pl_find_dated_part(text)) {
        PL_PUSH(arena, *masks, (pl_volatile){PL_MASKED, word});
        text = pl_str_between(pl_str_end(word), pl_str_end(text));
    }
}

static pl_diff_input input_of(pl_arena *arena, pl_str text) {
    pl_diff_input input = {pl_parse(arena, text), text};
    pl_masks found = {0};
    for (pl_str rest = text; rest.len;) {
        size_t length = strcspn(rest.ptr, " ,()[]\n");
        pl_str word = pl_str_take(rest, length);
        if (length >= DATE_LENGTH && word.ptr[4] == '-' && word.ptr[7] == '-' && isdigit((unsigned char)word.ptr[0])) {
            word.len = length = strspn(rest.ptr, "0123456789-T:. ");
            PL_PUSH(arena, found, (pl_volatile){PL_MASKED, pl_str_trim_end(word)});
        } else if (memchr(word.ptr, '/', word.len) && !memchr(word.ptr, '#', word.len)) {
            mask_dates(arena, word, &found);
        }
        rest = pl_str_drop(rest, length + 1);
    }
    for (size_t i = 0; input.document->plans.count && i < input.document->plans.items[0]->ops.count; i++) {
        pl_op *op = input.document->plans.items[0]->ops.items[i];
        if (pl_op_is(op, PL_OP_SCAN) && is_within(pl_op_scan(op)->table, text))
            mask_dates(arena, pl_op_scan(op)->table, &found);
    }
    pl_volatiles_merge(arena, &input.masks, &found);
    return input;
}

static bool is_at(const pl_change *change, pl_kind kind) {
    return pl_op_is(change->new ? change->new : change->old, kind);
}

// How AQE cuts partitions follows from the data, and so do literals where all else is the same.
static bool tells(const pl_change *change, bool has_one_shape) {
    if (change->is_folded || change->seen_in == PL_INITIAL_PLAN || is_at(change, PL_OP_SHUFFLE_READ))
        return false;
    if (change->old && change->new && (is_at(change, PL_OP_WRITE) || is_at(change, PL_OP_COMMAND)))
        return !has_one_shape;
    return !has_one_shape || change->topic == PL_TOPIC_SHUFFLE || change->topic == PL_TOPIC_JOIN ||
           change->topic == PL_TOPIC_OPERATOR;
}

pl_plan_changes pl_find_plan_changes(pl_arena *arena, const pl_run_part *old, const pl_run_part *new) {
    pl_plan_changes found = {0};
    if (!old->plan || !new->plan)
        return found;
    bool has_one_shape = have_one_shape(old, new);
    if (!old->plan->text.len || !new->plan->text.len) {
        if (old->plan->outline != new->plan->outline)
            PL_PUSH(arena, found, "it has other operators");
        return found;
    }
    pl_arena scratch = {.on_exhausted = arena->on_exhausted, .context = arena->context};
    pl_diff_input was = input_of(&scratch, old->plan->text), is = input_of(&scratch, new->plan->text);
    pl_changes changes = pl_diff(&scratch, &was, &is, PL_BOTH_PLANS).items[0].changes;
    PL_EACH (i, changes)
        if (tells(changes.items[i], has_one_shape))
            PL_PUSH(arena, found, pl_str_copy(arena, pl_str_of(changes.items[i]->message)));
    pl_arena_free(&scratch);
    return found;
}
