#include "parse/damage.h"

#include "base/brackets.h"
#include "base/units.h"
#include "plan/expr.h"
#include "plan/scan_line.h"

static bool is_trimmed_scan(const pl_op *op) {
    return op->cut && pl_op_is(op, PL_OP_SCAN);
}

static void check_tree(pl_plan *plan) {
    bool was_cut_off = false;
    size_t trimmed_scans = 0;
    PL_EACH (i, plan->ops)
        trimmed_scans += is_trimmed_scan(plan->ops.items[i]);
    for (size_t i = plan->ops.count; i-- > 0;) {
        const pl_op *op = plan->ops.items[i];
        bool is_last = op->end == plan->ops.count;
        // Where one scan was trimmed by hand, the last one was too.
        if (is_trimmed_scan(op) && (!is_last || trimmed_scans > 1)) {
            pl_plan_add_damage(plan, op->offset, PL_LACKS_SCAN_FIELDS,
                               "a scan's line stops early, so it was not read whole");
        } else if (op->lacks_inputs && pl_str_has(op->label, "+- ")) {
            pl_plan_add_damage(plan, op->offset, PL_LACKS_OPERATORS,
                               "the tree has lost its line breaks; copy the plan again inside a code block");
        } else if (is_last && (op->cut || op->lacks_inputs)) {
            pl_plan_add_damage(plan, PL_LAST(plan->ops)->offset, PL_LACKS_OPERATORS, "the plan is cut off here");
            was_cut_off = true;
        } else if (op->lacks_inputs || (pl_op_is(op, PL_OP_GAP) && op->parent)) {
            pl_plan_add_damage(plan, op->offset, PL_LACKS_OPERATORS, "lines of the tree were left out");
        } else if (op->cut) {
            pl_plan_add_damage(plan, op->offset, PL_LACKS_ARGUMENTS,
                               "an operator's line stops early, so it was not read whole");
        } else if (op->lacks_initial && !was_cut_off) {
            pl_plan_add_damage(plan, op->offset, 0,
                               "the Initial Plan is missing, so joins that AQE changed cannot be found");
        }
    }
}

// The field that Spark always prints late in the block of such an operator; NULL if there is none to rely on.
static const char *closing_field(const pl_op *op) {
    if (op->type.engine != PL_ENGINE_SPARK)
        return NULL;
    if (pl_op_has(op, PL_IS_AGGREGATE | PL_IS_JOIN))
        return pl_op_has(op, PL_IS_JOIN) ? "Join condition" : "Results";
    if (pl_op_is(op, PL_OP_SCAN))
        return pl_str_starts(op->label, "Scan parquet ") || pl_str_starts(op->label, "Scan JDBCRelation(") ||
                       (op->detail->fields->next && pl_str_is(op->detail->fields->next->key, "Batched"))
                   ? "ReadSchema"
                   : NULL;
    if (pl_op_is(op, PL_OP_FILTER))
        return "Condition";
    bool has_arguments = pl_op_is(op, PL_OP_SORT) || pl_op_is(op, PL_OP_SHUFFLE) || pl_op_is(op, PL_OP_WINDOW);
    return has_arguments ? "Arguments" : NULL;
}

// Whether the block of a physical operator ends before it should, whatever text follows it.
static bool lacks_fields(const pl_plan *plan, const pl_detail *detail) {
    const pl_op *op = NULL;
    for (size_t i = 0; !op && i < plan->ops.count; i++)
        op = plan->ops.items[i]->detail == detail ? plan->ops.items[i] : NULL;
    if (!op || op->scope == PL_SCOPE_LOGICAL || pl_op_is(op, PL_OP_UNKNOWN) || pl_op_is(op, PL_OP_CACHE) ||
        pl_str_has(detail->label, "]: ["))
        return false;
    if (!detail->fields) // Spark prints none for a Union
        return !pl_str_has(detail->label, "Reuses") && !pl_op_is(op, PL_OP_UNION);
    const char *closing = closing_field(op);
    for (const pl_field *field = detail->fields; closing && field; field = field->next)
        if (pl_str_is(field->key, closing))
            return false;
    return closing;
}

static bool stops_early(const pl_detail *detail, pl_str text) {
    const pl_field *field = detail->last_field;
    if (!field)
        return !pl_str_has(detail->label, "Reuses") && detail->end == text.len;
    pl_str value = field->value;
    pl_kind kind = pl_operator_named(detail->name).kind;
    if (kind == PL_OP_CACHE)
        return false;
    bool lacks_arguments = detail->end + 1 >= text.len && pl_str_is(field->key, "Input") &&
                           !(pl_operator_named(detail->name).traits & PL_IS_PLUMBING) && kind != PL_OP_PROJECT &&
                           kind != PL_OP_WRITE;
    return lacks_arguments || pl_str_ends(value, " more characters") ||
           (pl_str_is(field->key, "ReadSchema") && pl_schema_is_cut(value)) ||
           (detail->end + 1 >= text.len && (pl_bracket_depth(value, 0) > 0 || !value.len));
}

static void check_details(pl_plan *plan, pl_str text) {
    const pl_op *first_bare = NULL;
    size_t bare = 0;
    PL_EACH (i, plan->ops) {
        const pl_op *op = plan->ops.items[i];
        if (op->id != PL_UNKNOWN && !op->detail && op->scope != PL_SCOPE_LOGICAL) {
            first_bare = first_bare ? first_bare : op;
            bare++;
        }
    }
    pl_detail *last = plan->details.count ? PL_LAST(plan->details) : NULL;
    bool ends_text = last && last->end + 1 >= text.len;
    if (last && ((ends_text && bare) || stops_early(last, text) || lacks_fields(plan, last))) {
        last->unusable = true;
        pl_plan_add_damage(plan, last->offset, PL_LACKS_ARGUMENTS, "the plan is cut off in this block");
    } else if (first_bare && !last) {
        pl_plan_add_damage(plan, first_bare->offset, PL_LACKS_ARGUMENTS,
                           "the numbered blocks under the tree are missing; paste them too");
    } else if (first_bare) {
        pl_plan_add_damage(plan, first_bare->offset, PL_LACKS_ARGUMENTS,
                           pl_format(plan->arena, "no numbered block for %s, such as %s",
                                     pl_format_plural(plan->arena, (double)bare, "operator"), pl_op_title(first_bare)));
    }
}

// Markdown outside a fence runs the lines of each block together.
static void check_joined_blocks(pl_plan *plan) {
    PL_EACH (i, plan->details) {
        pl_detail *detail = plan->details.items[i];
        if (!detail->fields && pl_str_has(detail->label, "]: [")) {
            detail->unusable = true;
            pl_plan_add_damage(plan, detail->offset, PL_LACKS_ARGUMENTS,
                               "a numbered block has lost its line breaks; copy the plan again inside a code block");
        }
    }
}

static bool names_columns(const pl_op *op) {
    bool selects_nothing =
        pl_op_is(op, PL_OP_PROJECT) && op->plan->mode != PL_MODE_FORMATTED && pl_str_equal(op->label, op->name);
    return !op->superseded && !op->cut && !selects_nothing &&
           (op->plan->mode != PL_MODE_FORMATTED || (op->detail && !op->detail->unusable)) &&
           (pl_op_is(op, PL_OP_FILTER) || pl_op_is(op, PL_OP_WINDOW) || pl_op_is(op, PL_OP_SORT) ||
            pl_op_is_shuffle_join(op) || pl_op_is(op, PL_OP_BROADCAST_HASH_JOIN) || pl_op_is(op, PL_OP_PROJECT) ||
            (pl_op_is(op, PL_OP_SHUFFLE) && pl_str_has(op->label, "hash")));
}

static void check_ids(pl_plan *plan, pl_str text) {
    size_t start = plan->ops.items[0]->offset;
    const char *id = pl_find_column_id(pl_str_take(pl_str_drop(text, start), plan->end - start));
    if (id && id[1] > '9')
        pl_plan_add_damage(plan, (size_t)(id - text.ptr), PL_LACKS_COLUMN_IDS,
                           "column ids are scrubbed, so columns of one name cannot be told apart");
    for (size_t i = 0; !id && i < plan->ops.count; i++) {
        const pl_op *op = plan->ops.items[i];
        if (names_columns(op)) {
            pl_plan_add_damage(plan, op->offset, PL_LACKS_COLUMN_IDS | PL_LACKS_COLUMNS,
                               "the plan has no column ids, so columns cannot be told from strings");
            return;
        }
    }
}

void pl_find_damage(pl_plan *plan, pl_str text) {
    check_tree(plan);
    if (plan->mode == PL_MODE_FORMATTED) {
        check_details(plan, text);
        check_joined_blocks(plan);
    }
    check_ids(plan, text);
}
