#include "fix/rewriter.h"

#include "base/text.h"

enum {
    MAX_VALUES = 12 // of an IN list that is spelled out as ORs
};

pl_str pl_rewriter_type(const pl_rewriter *rewriter, const pl_expr *column) {
    if (!pl_is_column_path(column))
        return (pl_str){0};
    return column->is_bigint ? pl_str_of("bigint") : pl_scan_type_of(rewriter->scan, column);
}

void pl_rewriter_assume(pl_rewriter *rewriter, const char *assumption) {
    const char *earlier = rewriter->result.assumption;
    if (!earlier || !strstr(earlier, assumption))
        rewriter->result.assumption =
            earlier ? pl_format(rewriter->arena, "%s and %s", earlier, assumption) : assumption;
}

bool pl_is_integer_type(pl_str type) {
    return pl_str_is(type, "int") || pl_str_is(type, "bigint") || pl_str_is(type, "smallint") ||
           pl_str_is(type, "tinyint");
}

bool pl_is_string_type(pl_str type) {
    return pl_str_is(type, "string") || pl_str_starts(type, "varchar");
}

const char *pl_rewrite_null_case(const pl_rewriter *rewriter, const char *name, const char *bare, bool null_passes) {
    if (null_passes)
        return pl_format(rewriter->arena, "(%s OR %s IS NULL)", bare, name);
    return rewriter->is_negated ? pl_format(rewriter->arena, "%s AND %s IS NOT NULL", bare, name) : bare;
}

static bool has_any(pl_str text, const char *characters) {
    for (size_t i = 0; i < text.len; i++)
        if ((unsigned char)text.ptr[i] < ' ' || strchr(characters, text.ptr[i]))
            return true;
    return false;
}

// NULL for text that would need escapes, whose rules depend on Spark's settings.
static const char *quoted(pl_arena *arena, pl_str text) {
    return has_any(text, "'\"\\") || pl_str_is(text, "null") ? NULL : pl_format(arena, "'%.*s'", PL_STR_ARG(text));
}

static const char *starts_with(pl_rewriter *rewriter, const pl_expr *column, pl_str prefix) {
    if (!pl_is_column_path(column) || pl_str_is(pl_rewriter_type(rewriter, column), "binary") || !prefix.len ||
        has_any(prefix, "%_") || !quoted(rewriter->arena, prefix))
        return NULL;
    rewriter->result.matches_prefix = true;
    return pl_format(rewriter->arena, "%s LIKE '%.*s%%'", pl_sql_name(rewriter->arena, column), PL_STR_ARG(prefix));
}

// The text as Spark would print that integer: no plus sign, no leading zero.
static bool is_canonical_integer(pl_arena *arena, pl_str text) {
    int64_t value;
    return pl_str_to_int(text, &value) && pl_str_is(text, pl_format(arena, "%lld", (long long)value));
}

static const char *rewrite_cast_equality(pl_rewriter *rewriter, const pl_expr *cast, pl_str value) {
    pl_arena *arena = rewriter->arena;
    pl_str type = pl_rewriter_type(rewriter, cast->first);
    if (!pl_is_column_path(cast->first) || !is_canonical_integer(arena, value))
        return NULL;
    const char *name = pl_sql_name(arena, cast->first);
    if (pl_str_is(cast->name, "string") && pl_is_integer_type(type))
        return pl_format(arena, "%s = %.*s", name, PL_STR_ARG(value));
    if (!pl_is_integer_type(cast->name) || (type.len && !pl_is_string_type(type)))
        return NULL;
    pl_rewriter_assume(rewriter,
                       pl_format(arena, "%s is a string of plain digits, with no leading zeros or blanks", name));
    return pl_format(arena, "%s = '%.*s'", name, PL_STR_ARG(value));
}

// False unless `call` is one that leaves a tidy column as it is.
static bool assume_unchanged_by(pl_rewriter *rewriter, const pl_expr *call) {
    pl_arena *arena = rewriter->arena;
    bool is_trim =
        pl_expr_is_call(call, "trim") && call->count && (call->count == 1 || pl_str_is(call->last->text, "None"));
    if ((!is_trim && !pl_expr_is_call(call, "upper") && !pl_expr_is_call(call, "lower")) ||
        !pl_is_column_path(call->first))
        return false;
    const char *name = pl_sql_name(arena, call->first);
    pl_rewriter_assume(rewriter,
                       is_trim ? pl_format(arena, "%s is stored without blanks around it", name)
                               : pl_format(arena, "%s is always stored in %.*s case", name, PL_STR_ARG(call->name)));
    return true;
}

static const char *rewrite_string_equality(pl_rewriter *rewriter, const pl_expr *subject, pl_str value) {
    pl_arena *arena = rewriter->arena;
    int64_t start, length;
    if (subject->kind == PL_EXPR_CAST)
        return rewrite_cast_equality(rewriter, subject, value);
    const char *literal = quoted(arena, value);
    if (!literal || !pl_is_column_path(subject->first))
        return NULL;
    const char *name = pl_sql_name(arena, subject->first), *equality = pl_format(arena, "%s = %s", name, literal);
    if ((pl_expr_is_call(subject, "substring") || pl_expr_is_call(subject, "substr")) && subject->count == 3 &&
        pl_str_to_int(subject->first->next->text, &start) && (start == 0 || start == 1) &&
        pl_str_to_int(subject->last->text, &length))
        return length == (int64_t)pl_utf8_length(value) ? starts_with(rewriter, subject->first, value) : NULL;
    if (pl_expr_is_call(subject, "coalesce") && subject->count == 2 && subject->last->kind == PL_EXPR_LITERAL &&
        pl_is_string_type(pl_rewriter_type(rewriter, subject->first)))
        return pl_rewrite_null_case(rewriter, name, equality, pl_str_equal(subject->last->text, value));
    return assume_unchanged_by(rewriter, subject) ? equality : NULL;
}

// A test that is pushable as it stands, but is part of an OR with one that is not.
static const char *respell(const pl_rewriter *rewriter, pl_test test) {
    pl_str type = pl_rewriter_type(rewriter, test.subject);
    const char *value = pl_is_string_type(type) ? quoted(rewriter->arena, test.value) : NULL;
    if (pl_is_integer_type(type) && is_canonical_integer(rewriter->arena, test.value))
        value = pl_str_copy(rewriter->arena, test.value);
    return value ? pl_format(rewriter->arena, "%s %s %s", pl_sql_name(rewriter->arena, test.subject), test.op, value)
                 : NULL;
}

static const char *rewrite_test(pl_rewriter *rewriter, pl_test test) {
    if (pl_is_column_path(test.subject))
        return respell(rewriter, test);
    const char *sql = pl_rewrite_date_test(rewriter, test);
    sql = sql ? sql : pl_rewrite_number_test(rewriter, test);
    return sql || test.op[0] != '=' ? sql : rewrite_string_equality(rewriter, test.subject, test.value);
}

// Adds one part of an AND or an OR. Every OR that this file makes is in brackets, so parts need none of their own.
static bool add_part(pl_buf *sql, const char *keyword, const char *part) {
    if (part)
        pl_buf_printf(sql, "%s%s", sql->len ? keyword : "", part);
    return part != NULL;
}

static const char *rewrite_comparison(pl_rewriter *rewriter, pl_comparison comparison) {
    if (comparison.value->kind == PL_EXPR_LITERAL)
        return strcmp(comparison.op, "<=>") == 0
                   ? NULL
                   : rewrite_test(rewriter, (pl_test){comparison.subject, comparison.op, comparison.value->text});
    if (comparison.value->is_partial || !comparison.value->count || comparison.value->count > MAX_VALUES)
        return NULL;
    pl_buf sql = {.arena = rewriter->arena};
    for (const pl_expr *value = comparison.value->first; value; value = value->next)
        if (!add_part(&sql, " OR ", rewrite_test(rewriter, (pl_test){comparison.subject, "=", value->text})))
            return NULL;
    // Spark prints IN ('a,b') as it does IN ('a', 'b'), which matters where any text can match.
    const pl_expr *text =
        pl_expr_is_call(comparison.subject, "coalesce") ? comparison.subject->first : comparison.subject;
    if (pl_is_string_type(pl_rewriter_type(rewriter, text)))
        pl_rewriter_assume(rewriter, "no value in the IN list holds a comma");
    return pl_format(rewriter->arena, "(%s)", pl_buf_text(&sql));
}

static const char *rewrite_regex(pl_rewriter *rewriter, const pl_expr *term) {
    pl_str prefix = term->last->text;
    if (term->count != 2 || term->last->kind != PL_EXPR_LITERAL || !pl_str_eat(&prefix, "^"))
        return NULL;
    prefix.len -= pl_str_ends(prefix, ".*") ? 2 : 0;
    return has_any(prefix, ".*+?^$|{}[]()") ? NULL : starts_with(rewriter, term->first, prefix);
}

static const char *rewrite_term(pl_rewriter *rewriter, const pl_expr *term) {
    pl_comparison comparison;
    if (term->kind == PL_EXPR_NOT) {
        rewriter->is_negated = true;
        const char *inner = rewrite_term(rewriter, term->first);
        return inner ? pl_format(rewriter->arena, "NOT (%s)", inner) : NULL;
    }
    if (pl_expr_is_binary(term, "AND") || pl_expr_is_binary(term, "OR")) {
        bool is_or = pl_expr_is_binary(term, "OR");
        pl_exprs parts = {0};
        pl_buf sql = {.arena = rewriter->arena};
        pl_expr_split(rewriter->arena, term, is_or ? "OR" : "AND", &parts);
        PL_EACH (i, parts)
            if (!add_part(&sql, is_or ? " OR " : " AND ", rewrite_term(rewriter, parts.items[i])))
                return NULL;
        return is_or ? pl_format(rewriter->arena, "(%s)", pl_buf_text(&sql)) : pl_buf_text(&sql);
    }
    // What Spark makes of "CASE WHEN test THEN 'a' ELSE 'b' END = 'a'". Only NOT can tell it from the test.
    if (pl_expr_is_binary(term, "<=>") && pl_str_is(term->last->text, "true") && !rewriter->is_negated)
        return rewrite_term(rewriter, term->first);
    if (pl_as_comparison(term, &comparison))
        return rewrite_comparison(rewriter, comparison);
    if (pl_expr_is_call(term, "StartsWith") && term->count == 2 && term->last->kind == PL_EXPR_LITERAL)
        return assume_unchanged_by(rewriter, term->first) ? starts_with(rewriter, term->first->first, term->last->text)
                                                          : NULL;
    if (pl_expr_is_call(term, "coalesce") && term->count == 2 && pl_is_column_path(term->first) &&
        (pl_str_is(term->last->text, "true") || pl_str_is(term->last->text, "false"))) {
        const char *name = pl_sql_name(rewriter->arena, term->first);
        return pl_rewrite_null_case(rewriter, name, pl_format(rewriter->arena, "%s = true", name),
                                    pl_str_is(term->last->text, "true"));
    }
    if ((pl_expr_is_call(term, "isnull") || pl_expr_is_call(term, "isnotnull")) && pl_is_column_path(term->first))
        return pl_format(rewriter->arena, "%s IS %sNULL", pl_sql_name(rewriter->arena, term->first),
                         pl_expr_is_call(term, "isnull") ? "" : "NOT ");
    return term->last && (pl_expr_is_call(term, "RLIKE") || pl_expr_is_binary(term, "RLIKE"))
               ? rewrite_regex(rewriter, term)
               : NULL;
}

pl_rewrite pl_rewrite_terms(pl_op *scan, const pl_expr *const *terms, size_t count) {
    pl_rewriter rewriter = {scan->plan->arena, scan};
    pl_buf sql = {.arena = rewriter.arena};
    for (size_t i = 0; i < count; i++) {
        rewriter.is_negated = false;
        if (!add_part(&sql, " AND ", rewrite_term(&rewriter, terms[i])))
            return (pl_rewrite){0};
    }
    rewriter.result.sql = pl_buf_text(&sql);
    return rewriter.result;
}
