#include "plan/expr_reader.h"

#include "base/brackets.h"
#include "base/hash.h"
#include "base/limits.h"
#include "expr_grammar.h"

pl_expr *pl_expr_append(pl_expr_reader *reader, pl_expr *parent, pl_expr *child) {
    if (!child)
        return parent;
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    parent->count++;
    parent->is_partial |= child->is_partial;
    parent->is_ambiguous |= child->is_ambiguous;
    if (child->height >= PL_MAX_EXPR_DEPTH)
        reader->too_deep = true;
    else if (child->height >= parent->height)
        parent->height = (uint16_t)(child->height + 1);
    return parent;
}

pl_expr *pl_expr_new(pl_expr_reader *reader, pl_expr_kind kind, pl_str text, pl_str name, pl_expr *first,
                     pl_expr *second) {
    pl_expr *expr = pl_alloc_bytes(reader->arena, sizeof *expr);
    *expr = (pl_expr){.kind = kind, .text = text, .name = name, .is_partial = kind == PL_EXPR_OPAQUE};
    return pl_expr_append(reader, pl_expr_append(reader, expr, first), second);
}

pl_expr *pl_expr_call(pl_expr *arguments, pl_str text, pl_str name) {
    if (arguments->count == 1 && arguments->first->kind == PL_EXPR_CAST && pl_str_ends(name, "cast")) {
        arguments->first->text = text;
        return arguments->first;
    }
    arguments->kind = PL_EXPR_CALL;
    arguments->text = text;
    arguments->is_starred = pl_str_eat(&name, "*");
    pl_str_eat(&name, "gpu"); // RAPIDS' copy of a Spark function
    arguments->name = name;
    return arguments;
}

pl_expr *pl_expr_prefix(pl_expr_reader *reader, pl_expr_kind kind, pl_str text, pl_str name, pl_expr *operand) {
    if (operand->kind != PL_EXPR_LITERAL || !reader->has_ids)
        return pl_expr_new(reader, kind, text, name, operand, NULL);
    operand->text = operand->name = text;
    return operand;
}

pl_expr *pl_expr_tag(pl_expr *expr, const pl_expr *tag) {
    expr->id = tag->id < 0 ? -(int64_t)(pl_hash_str(0, expr->name) >> 2) - 1 : tag->id;
    expr->is_bigint = tag->is_bigint;
    expr->is_event_time = tag->is_event_time;
    if (expr->kind == PL_EXPR_COLUMN)
        expr->is_partial = expr->is_ambiguous = false;
    return expr;
}

static pl_expr *attempt(pl_arena *arena, pl_str text, int first_token) {
    text.ptr = text.ptr ? text.ptr : "";
    pl_expr_reader reader = {arena, text.ptr, pl_str_end(text), first_token, .wants_operand = true};
    reader.has_ids = text.len && memchr(text.ptr, '#', text.len);
    return pl_expr_yyparse(&reader) == 0 && !reader.too_deep ? reader.result : NULL;
}

static pl_expr *attempt_or_opaque(pl_expr_reader *reader, pl_str text) {
    pl_expr *expr = attempt(reader->arena, text, PL_X_ONE);
    return expr ? expr : pl_expr_new(reader, PL_EXPR_OPAQUE, text, (pl_str){0}, NULL, NULL);
}

// The last " AND " of "(a AND b)" outside b's brackets. Searching from the right keeps a long chain linear.
static const char *last_and(pl_str text) {
    int depth = 0;
    if (!pl_str_starts(text, "(") || !pl_str_ends(text, ")"))
        return NULL;
    for (size_t i = text.len - 2; i > 0 && depth <= 0; i--) {
        depth += pl_bracket_step(text.ptr[i]);
        if (depth == 0 && pl_str_starts(pl_str_drop(text, i), " AND "))
            return text.ptr + i;
    }
    return NULL;
}

pl_expr *pl_expr_parse(pl_arena *arena, pl_str text) {
    pl_expr *whole = attempt(arena, text, PL_X_ONE);
    if (whole)
        return whole;
    // One odd literal should cost only its own conjunct. The result is one flat AND, so its depth is no longer a
    // problem.
    pl_expr_reader reader = {.arena = arena};
    pl_exprs reversed = {0};
    pl_str rest = text;
    for (const char *found; (found = last_and(rest)); rest = pl_str_between(rest.ptr + 1, found))
        PL_PUSH(arena, reversed,
                attempt_or_opaque(&reader, pl_str_between(found + strlen(" AND "), pl_str_end(rest) - 1)));
    if (!reversed.count)
        return pl_expr_new(&reader, PL_EXPR_OPAQUE, text, (pl_str){0}, NULL, NULL);
    whole = pl_expr_new(&reader, PL_EXPR_BINARY, text, pl_str_of("AND"), attempt_or_opaque(&reader, rest), NULL);
    while (reversed.count)
        pl_expr_append(&reader, whole, (pl_expr *)reversed.items[--reversed.count]);
    return whole;
}

pl_expr *pl_expr_parse_list(pl_arena *arena, pl_str text) {
    pl_str rest = text;
    bool closed = pl_str_eat(&rest, "[") && pl_str_ends(rest, "]");
    rest.len -= closed;
    pl_expr *list = closed && rest.len ? attempt(arena, rest, PL_X_MANY) : NULL;
    if (list) {
        list->text = text;
        return list;
    }
    pl_expr_reader reader = {.arena = arena};
    list = pl_expr_new(&reader, PL_EXPR_LIST, text, (pl_str){0}, NULL, NULL);
    while (rest.len) {
        pl_str item = pl_next_argument(&rest);
        if (closed || rest.len) // the last item of a list that was cut may be cut too
            pl_expr_append(&reader, list, attempt_or_opaque(&reader, item));
    }
    list->is_partial |= !closed;
    return list;
}
