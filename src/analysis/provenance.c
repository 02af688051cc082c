#include "analysis/provenance.h"

#include "analysis/aggregation.h"
#include "analysis/lineage.h"
#include "base/hash.h"
#include "plan/function.h"

enum {
    MAX_DEFINITIONS = 64 // followed for one expression; they can nest without limit, and share parts
};

static const pl_provenance UNKNOWN = {0};

// An unknown part makes the whole unknown.
static uint64_t combine(uint64_t hash, uint64_t part) {
    return hash && part ? pl_hash_int(hash, part) | 1 : 0;
}

static uint64_t hash_word(uint64_t kind, pl_str word) {
    return pl_hash_str(kind, word) | 1;
}

static uint64_t hash_value(pl_analysis *analysis, const pl_op *op, const pl_expr *expr, int *definitions) {
    if (!expr || expr->is_partial || pl_is_nondeterministic_call(expr))
        return 0;
    if (expr->kind == PL_EXPR_ALIAS)
        return hash_value(analysis, op, expr->first, definitions);
    if (expr->kind == PL_EXPR_COLUMN) {
        pl_definition origin = pl_trace_column(analysis, op, expr);
        // In simple mode an aggregate's results have no definition, and are not the table's columns of their names.
        if (!origin.value && !expr->first)
            return origin.op ? hash_word(PL_EXPR_COLUMN, origin.column->name) : hash_word(PL_EXPR_OPAQUE, expr->name);
        if (--*definitions < 0)
            return 0;
        // "max(x#1)#2" is named after what it holds.
        return origin.value ? hash_value(analysis, origin.op, origin.value, definitions)
                            : hash_value(analysis, op, expr->first, definitions);
    }
    uint64_t hash = hash_word(expr->kind * 2 + expr->is_distinct, expr->first ? expr->name : expr->text), first = 0;
    bool is_uniform = true;
    for (const pl_expr *child = expr->first; child && hash; child = child->next) {
        uint64_t part = hash_value(analysis, op, child, definitions);
        first = first ? first : part;
        is_uniform &= part == first;
        hash = combine(hash, part);
    }
    // The key after a full outer join is coalesce(left key, right key).
    return hash && first && is_uniform && pl_expr_is_call(expr, "coalesce") ? first : hash;
}

uint64_t pl_hash_value(pl_analysis *analysis, const pl_op *op, const pl_expr *expr) {
    int definitions = MAX_DEFINITIONS;
    return hash_value(analysis, op, expr, &definitions);
}

// Without null checks and runtime filters, which a join adds to one use of a DataFrame and not to another.
static void add_terms(pl_arena *arena, const pl_expr *condition, pl_exprs *written) {
    pl_exprs terms = {0};
    pl_expr_split(arena, condition, "AND", &terms);
    PL_EACH (i, terms)
        if (!pl_expr_is_call(terms.items[i], "isnotnull") && !pl_expr_is_call(terms.items[i], "might_contain"))
            PL_PUSH(arena, *written, terms.items[i]);
}

// Adds the expressions to `*sum`, so that their order does not count. False if one is unknown.
static bool add_values(pl_analysis *analysis, const pl_op *op, const pl_exprs *values, uint64_t *sum) {
    PL_EACH (i, *values) {
        uint64_t hash = pl_hash_value(analysis, op, values->items[i]);
        if (!hash)
            return false;
        *sum += hash;
    }
    return true;
}

// For a condition or a list of keys or filters.
static uint64_t hash_terms(pl_analysis *analysis, const pl_op *op, const pl_expr *printed) {
    pl_exprs terms = {0};
    uint64_t sum = 0;
    if (!pl_expr_is(printed, PL_EXPR_LIST))
        add_terms(analysis->arena, printed, &terms);
    else
        for (const pl_expr *item = printed->first; item; item = item->next)
            add_terms(analysis->arena, item, &terms);
    return !(printed && printed->is_partial) && add_values(analysis, op, &terms, &sum) ? pl_hash_int(0, sum) | 1 : 0;
}

// Other sources prune in ways that their scans do not print alike, or at all.
static bool has_plain_partitions(const pl_scan *scan) {
    return scan->format != PL_FORMAT_UNKNOWN && scan->format != PL_FORMAT_ICEBERG && scan->format != PL_FORMAT_RDD &&
           scan->format != PL_FORMAT_ONE_ROW;
}

static pl_provenance of_scan(pl_analysis *analysis, pl_op *op) {
    const pl_scan *scan = pl_op_scan(op);
    if (!scan->table.len || scan->has_more_paths || !has_plain_partitions(scan) ||
        (!scan->is_whole && scan->format != PL_FORMAT_HIVE))
        return UNKNOWN;
    const pl_expr *pruning =
        scan->format == PL_FORMAT_HIVE ? pl_scan_hive_partition_filters(op) : pl_op_expr(op, PL_PARTITION_FILTERS);
    uint64_t source = combine(hash_word(scan->format, scan->table), hash_terms(analysis, op, pruning));
    // A database returns only what is pushed to it, and pushed filters choose the buckets.
    if (scan->format == PL_FORMAT_JDBC || scan->selected_buckets < scan->buckets)
        source = combine(source, hash_terms(analysis, op, pl_op_expr(op, PL_PUSHED_FILTERS)));
    // Photon tests conditions inside its scan.
    source = combine(source, hash_terms(analysis, op, pl_op_expr(op, PL_SCAN_FILTERS)));
    return (pl_provenance){source, .is_costly = scan->format != PL_FORMAT_PARQUET && scan->format != PL_FORMAT_ORC,
                           .has_versions = scan->has_versions};
}

static const pl_provenance *derived(const pl_analysis *analysis, const pl_op *op) {
    return op ? &analysis->provenance[op->index] : &UNKNOWN;
}

// Rows that the operator makes from those of its inputs, in the way that `how` stands for.
static pl_provenance made_by(const pl_analysis *analysis, pl_op *op, uint64_t how) {
    pl_provenance result = {op->inputs.count ? how : 0};
    bool is_lookup = pl_op_is(op, PL_OP_BROADCAST_HASH_JOIN);
    result.is_costly = !is_lookup && pl_op_has(op, PL_IS_JOIN | PL_IS_AGGREGATE);
    PL_EACH (i, op->inputs) {
        const pl_provenance *input = derived(analysis, op->inputs.items[i]);
        result.source = combine(combine(result.source, input->source), pl_hash_int(0, input->filters) | 1);
        result.has_versions |= input->has_versions;
        result.is_costly |= input->is_costly && !(is_lookup && pl_build_side(op) == (int)i);
    }
    return result;
}

static pl_provenance of_join(pl_analysis *analysis, pl_op *join) {
    static const pl_role ROLES[] = {PL_LEFT_KEYS, PL_RIGHT_KEYS, PL_CONDITION};
    uint64_t how = pl_arguments_of(join)->known ? pl_arguments_of(join)->join_type : 0;
    for (size_t i = 0; i < PL_COUNT(ROLES); i++)
        how = combine(how, hash_terms(analysis, join, pl_op_expr(join, ROLES[i])));
    return made_by(analysis, join, how);
}

static pl_provenance of_filter(pl_analysis *analysis, pl_op *filter, pl_provenance rows) {
    pl_exprs terms = {0};
    add_terms(analysis->arena, pl_op_expr(filter, PL_CONDITION), &terms);
    return pl_op_shows(filter, PL_CONDITION) && add_values(analysis, filter, &terms, &rows.filters) ? rows : UNKNOWN;
}

static pl_provenance derive(pl_analysis *analysis, pl_op *op) {
    pl_provenance rows = *derived(analysis, op->reuses ? op->reuses : pl_op_input(op, 0));
    if (pl_op_is(op, PL_OP_SCAN))
        return of_scan(analysis, op);
    if (!rows.source)
        return UNKNOWN;
    if (pl_op_is(op, PL_OP_FILTER))
        return of_filter(analysis, op, rows);
    if (pl_only_selects(op) || op->reuses)
        return rows;
    if (pl_op_has(op, PL_IS_JOIN))
        return of_join(analysis, op);
    switch (op->type.kind) {
    case PL_OP_WINDOW:
    case PL_OP_WINDOW_LIMIT: // the filter above it drops the same rows
    case PL_OP_PYTHON_UDF:
    case PL_OP_ARROW_UDF:
        rows.is_costly = true;
        return rows;
    case PL_OP_HASH_AGGREGATE:
    case PL_OP_SORT_AGGREGATE:
        return made_by(analysis, op, pl_op_shows(op, PL_KEYS) ? hash_terms(analysis, op, pl_op_expr(op, PL_KEYS)) : 0);
    case PL_OP_GENERATE:
        return made_by(analysis, op,
                       combine(pl_arguments_of(op)->outer, pl_hash_value(analysis, op, pl_op_expr(op, PL_GENERATOR))));
    case PL_OP_UNION:
        return made_by(analysis, op, PL_OP_UNION);
    default:
        return UNKNOWN;
    }
}

static void note_provenance(pl_analysis *analysis, pl_op *op) {
    if (!op->superseded)
        analysis->provenance[op->index] = derive(analysis, op);
}

const pl_provenance *pl_provenance_of(pl_analysis *analysis, const pl_op *op) {
    if (op && !analysis->provenance)
        analysis->provenance = PL_NEW_ARRAY(analysis->arena, pl_provenance, analysis->plan->ops.count);
    if (op)
        pl_derive_below(analysis, op, &analysis->is_derived.provenance, note_provenance);
    return derived(analysis, op);
}
