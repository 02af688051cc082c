#include "analysis/describe.h"
#include "analysis/lineage.h"
#include "analysis/tables.h"
#include "fix/rewriter.h"
#include "lint/rule.h"

typedef enum family {
    FAMILY_UNKNOWN,
    FAMILY_STRING,
    FAMILY_NUMBER,
    FAMILY_TIME
} family;

static bool is_floating(pl_str type) {
    return pl_str_is(type, "double") || pl_str_is(type, "float");
}

static family family_of(pl_str type) {
    if (pl_is_string_type(type))
        return FAMILY_STRING;
    if (pl_is_integer_type(type) || is_floating(type) || pl_str_starts(type, "decimal"))
        return FAMILY_NUMBER;
    return pl_str_is(type, "date") || pl_str_starts(type, "timestamp") ? FAMILY_TIME : FAMILY_UNKNOWN;
}

// One side of an equality of the join.
typedef struct join_key {
    pl_op *input;
    const pl_expr *cast;    // NULL when there is none
    const pl_expr *subject; // without the cast
    pl_str type;            // of the subject
} join_key;

static join_key read_key(pl_lint *lint, pl_op *input, const pl_expr *expr) {
    while (expr->first && (pl_expr_is_call(expr, "knownfloatingpointnormalized") ||
                           pl_expr_is_call(expr, "normalizenanandzero") || pl_expr_is_call(expr, "coalesce")))
        expr = expr->first;
    join_key key = {input, expr->kind == PL_EXPR_CAST ? expr : NULL, expr};
    while (key.subject->kind == PL_EXPR_CAST && key.subject->first)
        key.subject = key.subject->first;
    key.type = pl_type_of(lint->analysis, input, key.subject)->text;
    return key;
}

// The bucketed table that the key's rows come straight from, if they are shuffled all the same.
static pl_op *shuffled_buckets(pl_lint *lint, const join_key *key) {
    pl_op *op = key->input;
    size_t shuffles = 0;
    for (; pl_op_has(op, PL_IS_PLUMBING) || pl_op_is(op, PL_OP_SORT) || pl_op_is(op, PL_OP_SHUFFLE) ||
           pl_op_is(op, PL_OP_PROJECT) || pl_op_is(op, PL_OP_FILTER);
         op = pl_op_input(op, 0))
        shuffles += pl_op_is(op, PL_OP_SHUFFLE);
    bool has_buckets = pl_op_is(op, PL_OP_SCAN) && (pl_op_scan(op)->has_unused_buckets || pl_op_scan(op)->is_bucketed);
    if (shuffles != 1 || !has_buckets)
        return NULL;
    pl_definition origin = pl_trace_column(lint->analysis, key->input, key->subject);
    return origin.op == op ? op : NULL;
}

static const char *name_key(pl_lint *lint, const join_key *key) {
    pl_definition origin = pl_trace_column(lint->analysis, key->input, key->subject);
    const char *table = pl_op_is(origin.op, PL_OP_SCAN) ? pl_sole_table(lint->analysis, origin.op) : NULL;
    return pl_format(lint->arena, "%s%s%s", table ? table : "", table ? "." : "",
                     pl_expr_show(lint->arena, table ? origin.column : key->subject));
}

static const char *describe_key(pl_lint *lint, const join_key *key) {
    return key->type.len ? pl_format(lint->arena, "%s (%.*s)", name_key(lint, key), PL_STR_ARG(key->type))
                         : name_key(lint, key);
}

static bool changes_family(const join_key *key) {
    family from = family_of(key->type), to = key->cast ? family_of(key->cast->name) : FAMILY_UNKNOWN;
    // Spark drops a cast that changes nothing, so what is cast to a string was none.
    return to == FAMILY_STRING ? from != FAMILY_STRING : from == FAMILY_STRING && to != FAMILY_UNKNOWN;
}

static const char *describe_harm(pl_lint *lint, const join_key *key) {
    if (family_of(key->cast->name) == FAMILY_STRING)
        return "every key is turned into text, and matches only if it is spelled the same: 7 does not match '007' or "
               "'7.0'";
    if (is_floating(key->cast->name))
        return "every key is parsed as a floating-point number, so different keys of more than 15 digits can match";
    return pl_format(
        lint->arena, "every key is parsed: %stext that is no %.*s matches nothing or, in ANSI mode, fails the query",
        family_of(key->cast->name) == FAMILY_NUMBER ? "'007' matches 7, and " : "", PL_STR_ARG(key->cast->name));
}

static const char *advise(pl_lint *lint, const join_key *key, const join_key *other, bool is_bucketed) {
    const char *name = name_key(lint, key), *other_name = name_key(lint, other);
    if (key->type.len && pl_str_equal(key->type, other->type))
        return pl_format(lint->arena, "remove the casts and join on %s = %s, which are both %.*s", name, other_name,
                         PL_STR_ARG(key->type));
    if (is_bucketed && key->type.len && !shuffled_buckets(lint, other))
        return pl_format(lint->arena, "if its values fit, cast the other side instead: %s = CAST(%s AS %.*s)", name,
                         other_name, PL_STR_ARG(key->type));
    if (other->type.len && key->subject->kind == PL_EXPR_COLUMN)
        return pl_format(lint->arena, "store %s as %.*s, like %s, or join on columns of one type", name,
                         PL_STR_ARG(other->type), other_name);
    return pl_format(lint->arena, "give %s and %s one type before the join, and check for values that do not convert",
                     name, other_name);
}

static void check_pair(pl_lint *lint, pl_op *join, const join_key *keys) {
    pl_op *buckets[2] = {0};
    for (size_t side = 0; side < 2 && pl_op_is_shuffle_join(join); side++)
        buckets[side] = shuffled_buckets(lint, &keys[side]);
    bool is_bucketed = (buckets[0] && keys[0].cast) || (buckets[1] && keys[1].cast);
    size_t side = is_bucketed ? !(buckets[0] && keys[0].cast) : !changes_family(&keys[0]);
    const join_key *key = &keys[side], *other = &keys[!side];
    if (!is_bucketed && !changes_family(key))
        return;
    pl_finding *finding =
        pl_report(lint, join, pl_format(lint->arena, "%s|%s", name_key(lint, key), name_key(lint, other)));
    if (!finding)
        return;
    finding->message = pl_format(lint->arena, "this join casts %s to %.*s to match %s%s", describe_key(lint, key),
                                 PL_STR_ARG(key->cast->name), describe_key(lint, other),
                                 is_bucketed ? ", so it cannot use the table's buckets" : "");
    finding->at.label = pl_format(lint->arena, "on %s", pl_describe_join_keys(join));
    finding->cost =
        is_bucketed ? pl_format(lint->arena, "it shuffles %s, which buckets on %s would have spared",
                                pl_describe_rows(lint->analysis, key->input), pl_expr_show(lint->arena, key->subject))
                    : describe_harm(lint, key);
    finding->fix.text = advise(lint, key, other, is_bucketed);
    // No plan prints the bucket columns, and a date in a string is seldom spelled in two ways.
    bool has_time = family_of(key->type) == FAMILY_TIME || family_of(key->cast->name) == FAMILY_TIME;
    if (!(buckets[0] && buckets[1]) && (!changes_family(key) || has_time))
        finding->severity = PL_INFO;
    pl_relate(lint, finding, is_bucketed ? buckets[side] : NULL, "bucketed");
}

static void visit(pl_lint *lint, pl_op *join) {
    if ((join->plan->lacks & PL_LACKS_COLUMNS) || (!pl_str_has(pl_op_clause_text(join, PL_LEFT_KEYS), "cast(") &&
                                                   !pl_str_has(pl_op_clause_text(join, PL_RIGHT_KEYS), "cast(")))
        return;
    pl_exprs left = pl_keys_of(lint->arena, pl_op_clause(join, PL_LEFT_KEYS)),
             right = pl_keys_of(lint->arena, pl_op_clause(join, PL_RIGHT_KEYS));
    for (size_t i = 0; left.count == right.count && i < left.count; i++) {
        join_key keys[2] = {read_key(lint, pl_op_input(join, 0), left.items[i]),
                            read_key(lint, pl_op_input(join, 1), right.items[i])};
        check_pair(lint, join, keys);
    }
}

const pl_check pl_check_join_key_cast = {
    .kinds = {PL_ON_SHUFFLE_JOINS, PL_ON(PL_OP_BROADCAST_HASH_JOIN)},
    .needs = PL_LACKS_OPERATORS | PL_LACKS_ARGUMENTS | PL_LACKS_COLUMNS,
    .visit = visit,
};
