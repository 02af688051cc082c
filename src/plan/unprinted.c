#include "plan/unprinted.h"

#include "plan/scan.h"
#include "secrets/secrets.h"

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
        return scan->has_versions                                   ? PL_UNPRINTED_VERSION
               : pl_source_has(scan->source, PL_HIDES_READ_OPTIONS) ? PL_UNPRINTED_ROWS
                                                                    : 0;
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
    if (pl_str_has(text, PL_MASK))
        unprinted |= PL_UNPRINTED_SECRET;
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

unsigned pl_unprinted_by(const pl_canonical_op *form) {
    pl_op *op = form->op;
    unsigned unprinted = pl_op_lacks_text(op)       ? PL_UNPRINTED_ARGUMENTS
                         : pl_op_is(op, PL_OP_SCAN) ? unprinted_by_scan(op)
                                                    : 0;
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
