#include "plan/canonical.h"

#include "base/controls.h"
#include "plan/argument_text.h"
#include "plan/lookalikes.h"
#include "plan/scan.h"

pl_canonical *pl_canonical_of(pl_plan *plan, const pl_masks *masks) {
    pl_canonical *canonical = PL_NEW(plan->arena, pl_canonical);
    *canonical = (pl_canonical){plan, masks ? *masks : (pl_masks){0},
                                PL_NEW_ARRAY(plan->arena, pl_canonical_op, plan->ops.count),
                                .scratch = {.arena = plan->arena}, .respelled = {.arena = plan->arena}};
    return canonical;
}

static void scan(pl_canonical_op *form, pl_str text, pl_masks *masks) {
    pl_scan_volatiles(&form->canonical->scratch, text, &form->volatiles);
    form->is_one_clean_line &= !pl_has_controls(text) && !pl_str_has(text, "\n");
    pl_masks inside = pl_volatiles_in(&form->canonical->masks, text);
    PL_EACH (i, inside)
        PL_PUSH(form->op->plan->arena, *masks, inside.items[i]);
}

// Whole lines, as some volatiles show only by the word before them. Returns the masks in them.
static pl_masks scan_operator(pl_canonical_op *form) {
    pl_op *op = form->op;
    pl_masks masks = {0};
    // A subquery's tree can refer to a block that is printed before it.
    bool label_is_first = !op->detail || op->label.ptr < op->detail->label.ptr;
    if (label_is_first)
        scan(form, op->label, &masks);
    for (const pl_field *field = op->detail ? op->detail->fields : NULL; field; field = field->next)
        if (!pl_lists_input(field))
            scan(form, pl_str_between(field->key.ptr, pl_str_end(field->value)), &masks);
    if (!label_is_first)
        scan(form, op->label, &masks);
    return masks;
}

static void drop_lookalikes(pl_volatiles *volatiles) {
    size_t kept = 0;
    PL_EACH (i, *volatiles)
        if (volatiles->items[i].kind != PL_LOOKALIKE)
            volatiles->items[kept++] = volatiles->items[i];
    volatiles->count = kept;
}

static unsigned unprinted_by_scan(pl_op *op) {
    const pl_scan *scan = pl_op_scan(op);
    switch (scan->format) {
    case PL_FORMAT_RDD:
        return PL_UNPRINTED_ROWS;
    case PL_FORMAT_CSV:
    case PL_FORMAT_JSON:
    case PL_FORMAT_TEXT:
        return PL_UNPRINTED_READ_OPTIONS;
    default:
        return scan->has_versions ? PL_UNPRINTED_VERSION : 0;
    }
}

static bool is_anonymous_udf(const pl_expr *expr) {
    return pl_expr_is_call(expr, "UDF");
}

static bool is_lag_or_lead(const pl_expr *expr) {
    return pl_expr_is_call(expr, "lag") || pl_expr_is_call(expr, "lead");
}

bool pl_is_scan_detail(pl_op *op, pl_role role) {
    if (!pl_op_is(op, PL_OP_SCAN))
        return false;
    if (role == PL_ARG_LOCATION)
        return pl_op_scan(op)->title.len && !pl_op_scan(op)->is_v2;
    return role == PL_ARG_READ_SCHEMA || role == PL_OUTPUT ||
           (role == PL_PUSHED_FILTERS && pl_op_shows(op, PL_ARG_LOCATION));
}

static unsigned unprinted_by_argument(const pl_canonical_op *form, pl_argument *argument) {
    pl_str text = argument->text;
    unsigned unprinted = 0;
    if (argument->is_cut || pl_str_has(text, "... "))
        unprinted |= pl_is_scan_detail(form->op, argument->role) ? PL_UNPRINTED_SCAN_DETAILS : PL_UNPRINTED_ITEMS;
    if (argument->role >= PL_EXPR_ROLE_COUNT)
        return unprinted;
    if (pl_op_may_hold(form->op, argument->role, PL_A_SCALA_UDF) &&
        pl_expr_find(pl_argument_value(form->op, argument), is_anonymous_udf))
        unprinted |= PL_UNPRINTED_CODE;
    if (pl_op_is(form->op, PL_OP_WINDOW) && pl_expr_find(pl_argument_value(form->op, argument), is_lag_or_lead))
        unprinted |= PL_UNPRINTED_IGNORE_NULLS;
    // Only LIKE and INSET print no bracket after their string.
    bool ends_in_string = argument->role == PL_CONDITION && !pl_str_ends(text, ")") &&
                          (pl_str_has(text, " LIKE ") || pl_str_has(text, " INSET "));
    if (ends_in_string || (!form->is_one_clean_line && pl_str_has(text, "\n")))
        unprinted |= PL_UNPRINTED_BLANKS;
    return unprinted;
}

static bool lacks_text(const pl_op *op) {
    bool has_arguments = op->plan->mode == PL_MODE_FORMATTED ? op->detail && !op->detail->unusable : !op->cut;
    return !has_arguments || op->lacks_inputs || pl_op_is(op, PL_OP_GAP);
}

static unsigned unprinted_by(const pl_canonical_op *form) {
    pl_op *op = form->op;
    unsigned unprinted = lacks_text(op) ? PL_UNPRINTED_ARGUMENTS : pl_op_is(op, PL_OP_SCAN) ? unprinted_by_scan(op) : 0;
    PL_EACH (i, form->arguments)
        unprinted |= unprinted_by_argument(form, form->arguments.items[i]);
    PL_EACH (i, form->volatiles)
        unprinted |= form->volatiles.items[i].kind == PL_DRAWN_SEED ? PL_UNPRINTED_SEED : 0;
    if (pl_op_is(op, PL_OP_LOCAL_TABLE) && !pl_arguments_of(op)->is_empty)
        unprinted |= PL_UNPRINTED_ROWS;
    if (pl_op_has(op, PL_RUNS_PYTHON))
        unprinted |= PL_UNPRINTED_NAMED_CODE;
    else if (pl_op_is(op, PL_OP_USER_CODE) || pl_op_is(op, PL_OP_COGROUP))
        unprinted |= PL_UNPRINTED_CODE;
    bool hides_results = pl_op_has(op, PL_IS_AGGREGATE)
                             ? !pl_op_shows(op, PL_OUTPUT) && pl_arguments_of(op)->phase != PL_PHASE_PARTIAL
                             : pl_op_is(op, PL_OP_TOP_N);
    return unprinted | (hides_results && op->plan->mode != PL_MODE_FORMATTED ? PL_UNPRINTED_RESULTS : 0);
}

// Whether it lists all that it emits, whatever it reads.
static bool lists_output(pl_op *op) {
    return pl_op_shows(op, PL_OUTPUT) && !pl_op_may_hold(op, PL_OUTPUT, PL_AN_ELISION);
}

static bool shows_all_columns(const pl_canonical_op *form, bool inputs_do) {
    pl_op *op = form->op;
    if (op->type.engine != PL_ENGINE_SPARK || (form->unprinted & PL_UNPRINTED_ARGUMENTS))
        return false;
    if (pl_op_has(op, PL_KEEPS_COLUMNS | PL_IS_JOIN) || pl_op_is(op, PL_OP_UNION))
        return inputs_do;
    bool adds_columns = pl_op_is(op, PL_OP_WINDOW) || pl_op_is(op, PL_OP_GENERATE) || pl_op_is(op, PL_OP_PYTHON_UDF) ||
                        pl_op_is(op, PL_OP_ARROW_UDF);
    if (adds_columns)
        return inputs_do && !(form->unprinted & PL_UNPRINTED_ITEMS);
    return pl_op_is(op, PL_OP_RANGE) || (!pl_op_is(op, PL_OP_UNKNOWN) && lists_output(op));
}

static void make_form(pl_canonical *canonical, pl_op *op) {
    pl_canonical_op *form = &canonical->ops[op->index];
    *form = (pl_canonical_op){canonical, op, pl_op_all_arguments(op), .is_one_clean_line = true};
    pl_masks masks = scan_operator(form);
    // The filters of a DSv2 or Hive scan can name columns that it does not emit.
    bool sees_all = op->inputs.count || (pl_op_is(op, PL_OP_SCAN) && lists_output(op) && !pl_op_scan(op)->is_v2 &&
                                         pl_op_scan(op)->format != PL_FORMAT_HIVE);
    PL_EACH (i, op->inputs)
        sees_all &= canonical->ops[op->inputs.items[i]->index].shows_all_columns;
    pl_find_lookalikes(form, sees_all && !op->plan->damage.count);
    drop_lookalikes(&form->volatiles);
    pl_volatiles_merge(op->plan->arena, &form->volatiles, &masks);
    form->unprinted = unprinted_by(form);
    form->shows_all_columns = shows_all_columns(form, sees_all);
}

const pl_canonical_op *pl_canonical_op_of(pl_canonical *canonical, const pl_op *op) {
    if (canonical->ops[op->index].op)
        return &canonical->ops[op->index];
    // An operator's form is made after those of all that is printed under it, so a made one stands for them too.
    pl_ops missing = {0};
    for (size_t i = op->index; i < op->end; i = canonical->ops[i].op ? op->plan->ops.items[i]->end : i + 1)
        if (!canonical->ops[i].op)
            PL_PUSH(op->plan->arena, missing, op->plan->ops.items[i]);
    while (missing.count)
        make_form(canonical, missing.items[--missing.count]);
    return &canonical->ops[op->index];
}

pl_volatiles pl_all_volatiles(pl_canonical *canonical, pl_str text) {
    const pl_ops *ops = &canonical->plan->ops;
    for (size_t i = 0; i < ops->count; i = ops->items[i]->end)
        pl_canonical_op_of(canonical, ops->items[i]);
    pl_volatiles all = {0}, masks = pl_volatiles_in(&canonical->masks, text);
    pl_scan_volatiles(&canonical->scratch, text, &all);
    PL_EACH (i, all)
        if (pl_is_lookalike(canonical, text, &all.items[i]))
            all.items[i].kind = PL_LOOKALIKE;
    drop_lookalikes(&all);
    pl_volatiles_merge(canonical->plan->arena, &all, &masks);
    return all;
}
