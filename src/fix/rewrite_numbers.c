// Moves integer arithmetic from the column to the constant. Floating-point arithmetic rounds, so it stays where it is.
#include "fix/rewriter.h"

static const char *mirrored(const char *op) {
    if (op[0] == '=')
        return op;
    return op[0] == '<' ? (op[1] ? ">=" : ">") : (op[1] ? "<=" : "<");
}

// Small enough that no step below can overflow.
static bool is_modest(int64_t value) {
    return value < INT64_MAX / 4 && value > INT64_MIN / 4;
}

static bool read_integer(pl_str text, int64_t *value) {
    return pl_str_to_int(text, value) && is_modest(*value);
}

typedef struct equation {
    const pl_expr *subject;
    const char *op;
    int64_t value;
} equation;

// "x * factor op value" as "x op' value'"
static bool divide(equation *test, int64_t factor) {
    if (factor < 0) {
        factor = -factor;
        test->value = -test->value;
        test->op = mirrored(test->op);
    }
    if (factor == 0 || (test->op[0] == '=' && test->value % factor))
        return false;
    int64_t floor = test->value / factor - (test->value % factor < 0);
    bool rounds_up = test->value % factor && (strcmp(test->op, ">=") == 0 || strcmp(test->op, "<") == 0);
    test->value = floor + rounds_up;
    return true;
}

// Takes one operation off the subject.
static bool peel(equation *test) {
    const pl_expr *subject = test->subject;
    int64_t constant;
    if (subject->kind == PL_EXPR_CAST) {
        test->subject = subject->first;
        return pl_str_is(subject->name, "bigint");
    }
    if (pl_expr_is_call(subject, "-") && subject->count == 1) {
        test->subject = subject->first;
        return divide(test, -1);
    }
    if (subject->kind != PL_EXPR_BINARY)
        return false;
    bool constant_first = subject->first->kind == PL_EXPR_LITERAL;
    if (!read_integer((constant_first ? subject->first : subject->last)->text, &constant))
        return false;
    test->subject = constant_first ? subject->last : subject->first;
    if (pl_expr_is_binary(subject, "*"))
        return divide(test, constant);
    bool adds = pl_expr_is_binary(subject, "+");
    test->value += adds || constant_first ? -constant : constant;
    return is_modest(test->value) &&
           (adds || (pl_expr_is_binary(subject, "-") && (!constant_first || divide(test, -1))));
}

static bool is_integer_column(const pl_rewriter *rewriter, const pl_expr *expr) {
    return pl_is_integer_type(pl_rewriter_type(rewriter, expr));
}

static const char *rewrite_abs(const pl_rewriter *rewriter, equation test) {
    if (!is_integer_column(rewriter, test.subject->first) || test.value < 0)
        return NULL;
    const char *name = pl_sql_name(rewriter->arena, test.subject->first);
    long long value = test.value;
    if (test.op[0] == '=')
        return pl_format(rewriter->arena, "%s IN (%lld, %lld)", name, -value, value);
    return pl_format(rewriter->arena, test.op[0] == '<' ? "%s %s %lld AND %s %s %lld" : "(%s %s %lld OR %s %s %lld)",
                     name, mirrored(test.op), -value, name, test.op, value);
}

static bool holds(int64_t left, const char *op, int64_t right) {
    return left == right ? op[0] == '=' || op[1] == '=' : op[0] == (left < right ? '<' : '>');
}

static const char *rewrite_coalesce(const pl_rewriter *rewriter, equation test) {
    int64_t otherwise;
    if (test.subject->count != 2 || !is_integer_column(rewriter, test.subject->first) ||
        !read_integer(test.subject->last->text, &otherwise))
        return NULL;
    const char *name = pl_sql_name(rewriter->arena, test.subject->first);
    const char *bare = pl_format(rewriter->arena, "%s %s %lld", name, test.op, (long long)test.value);
    return pl_rewrite_null_case(rewriter, name, bare, holds(otherwise, test.op, test.value));
}

// A double such as "10.0". Spark prints those from ten million up with an exponent.
static bool read_whole_double(pl_str text, int64_t *value) {
    return text.len <= strlen("9999999.0") && pl_str_ends(text, ".0") &&
           pl_str_to_int(pl_str_take(text, text.len - 2), value);
}

// SQL's "/" divides as doubles. With whole numbers this small, rounding cannot carry a quotient across the bound.
static const char *rewrite_quotient(const pl_rewriter *rewriter, pl_test test) {
    const pl_expr *cast = test.subject->first;
    int64_t divisor, bound;
    if (cast->kind != PL_EXPR_CAST || !pl_str_is(cast->name, "double") || !is_integer_column(rewriter, cast->first) ||
        !read_whole_double(test.subject->last->text, &divisor) || divisor <= 0 ||
        !read_whole_double(test.value, &bound))
        return NULL;
    return pl_format(rewriter->arena, "%s %s %lld", pl_sql_name(rewriter->arena, cast->first), test.op,
                     (long long)bound * divisor);
}

const char *pl_rewrite_number_test(pl_rewriter *rewriter, pl_test test) {
    if (pl_expr_is_binary(test.subject, "/"))
        return rewrite_quotient(rewriter, test);
    equation solved = {test.subject, test.op, 0};
    if (!read_integer(test.value, &solved.value))
        return NULL;
    if (pl_expr_is_call(test.subject, "abs"))
        return rewrite_abs(rewriter, solved);
    if (pl_expr_is_call(test.subject, "coalesce"))
        return rewrite_coalesce(rewriter, solved);
    while (!pl_is_column_path(solved.subject))
        if (!peel(&solved))
            return NULL;
    if (!is_integer_column(rewriter, solved.subject))
        return NULL;
    return pl_format(rewriter->arena, "%s %s %lld", pl_sql_name(rewriter->arena, solved.subject), solved.op,
                     (long long)solved.value);
}
