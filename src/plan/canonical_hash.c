// Reads text in its canonical form, piece by piece, to hash it or to show it.
#include "base/controls.h"
#include "base/hash.h"
#include "plan/canonical.h"

enum {
    MAX_MARGIN = 40
};

typedef struct piece_reader {
    const pl_canonical_op *form;
    pl_str rest;
    pl_volatiles volatiles; // those that are still to come
} piece_reader;

static piece_reader pieces_of(const pl_canonical_op *form, pl_str span) {
    return (piece_reader){form, span, form ? pl_volatiles_in(&form->volatiles, span) : (pl_volatiles){0}};
}

static pl_str without_suffix(pl_str text, const char *suffix) {
    return pl_str_take(text, text.len - (pl_str_ends(text, suffix) ? strlen(suffix) : 0));
}

// As `normalize` saves it: control characters are spelled out, and no line ends in a blank.
static pl_str respell(pl_buf *out, pl_str text) {
    out->len = 0;
    for (pl_str line; (line = pl_str_before(text, "\n")).len < text.len;) {
        pl_add_without_controls(out, pl_str_trim_end(line));
        pl_buf_puts(out, "\n");
        text = pl_str_drop(text, line.len + 1);
        // Formatted mode passes its blocks through stripMargin.
        pl_str start = pl_str_take(text, MAX_MARGIN), margin = pl_str_before(start, "|");
        text = pl_str_drop(text, margin.len < start.len && !pl_str_trim(margin).len ? margin.len + 1 : 0);
    }
    pl_add_without_controls(out, text);
    return pl_buf_str(out);
}

static const pl_volatile *take_volatile(piece_reader *self) {
    const pl_volatile *next = self->volatiles.items++;
    self->volatiles.count--;
    self->rest = pl_str_drop(self->rest, (size_t)(pl_str_end(next->text) - self->rest.ptr));
    return next;
}

// "ReusedSubquery Subquery scalar-subquery#7, [id=#9]" is the same value as "Subquery subquery#7".
static void finish_subquery(piece_reader *self, pl_piece *piece) {
    if (pl_str_ends(piece->text, "subquery")) {
        pl_str text = without_suffix(without_suffix(piece->text, "subquery"), "scalar-");
        piece->text = without_suffix(without_suffix(text, "Subquery "), "ReusedSubquery ");
    }
    if (self->volatiles.count && pl_str_starts(self->rest, ", [id=#")) {
        take_volatile(self);
        pl_str_eat(&self->rest, "]");
    }
}

// Call it until a piece has no end.
static pl_piece next_piece(piece_reader *self) {
    pl_piece piece = {self->rest};
    if (self->volatiles.count) {
        const char *start = self->volatiles.items->text.ptr;
        piece.text.len = start > piece.text.ptr ? (size_t)(start - piece.text.ptr) : 0;
        piece.end = take_volatile(self);
    }
    if (piece.end && pl_is_expression_id(piece.end)) {
        piece.text = without_suffix(piece.text, "#");
        if (piece.end->kind == PL_SUBQUERY_ID)
            finish_subquery(self, &piece);
        piece.is_bigint = pl_str_eat(&self->rest, "L");
        piece.has_comma = pl_str_eat(&self->rest, ", ") || pl_str_eat(&self->rest, ",");
    }
    if (self->form && !self->form->is_one_clean_line)
        piece.text = respell(&self->form->canonical->respelled, piece.text);
    return piece;
}

uint64_t pl_hash_piece(uint64_t hash, pl_piece piece) {
    if (!piece.end)
        return pl_hash_str(hash, piece.text);
    pl_volatile_kind kind = piece.end->kind;
    // Where it is made, a column's L is all that tells 1 from 1L.
    uint64_t marks = piece.has_comma + 2U * (piece.is_bigint && kind == PL_ALIAS_ID);
    kind = kind == PL_ALIAS_ID || kind == PL_SCRUBBED_ID ? PL_COLUMN_ID : kind == PL_CHOSEN_SEED ? PL_DRAWN_SEED : kind;
    return pl_hash_str(hash + marks + (uint64_t)4 * (kind + 1), piece.text);
}

static uint64_t add_text(pl_hasher *hasher, uint64_t hash, pl_str span) {
    piece_reader reader = pieces_of(hasher->form, span);
    pl_piece piece;
    do {
        piece = next_piece(&reader);
        hash = hasher->add_piece ? hasher->add_piece(hasher, hash, piece) : pl_hash_piece(hash, piece);
    } while (piece.end);
    return hash;
}

uint64_t pl_hash_text(pl_hasher *hasher, pl_str span) {
    return add_text(hasher, 0, span);
}

uint64_t pl_hash_of_first(const pl_canonical_op *form, pl_volatile_kind kind) {
    PL_EACH (i, form->volatiles)
        if (form->volatiles.items[i].kind == kind)
            return pl_hash_str(kind, form->volatiles.items[i].text);
    return 0;
}

pl_str pl_canonical_text(const pl_canonical_op *form, pl_str span) {
    pl_buf out = {.arena = form->op->plan->arena};
    piece_reader reader = pieces_of(form, span);
    for (;;) {
        pl_piece piece = next_piece(&reader);
        pl_buf_add(&out, piece.text);
        if (!piece.end)
            return pl_buf_str(&out);
        if (piece.end->kind == PL_CHOSEN_SEED)
            pl_buf_add(&out, piece.end->text);
        else if (piece.end->kind == PL_SUBQUERY_ID && !pl_str_ends(piece.text, "dynamicpruning") &&
                 !pl_str_ends(piece.text, "Subquery"))
            pl_buf_puts(&out, "subquery");
        else
            pl_add_stand_in(&out, piece.end->kind, 0);
        pl_buf_puts(&out, piece.has_comma ? ", " : "");
    }
}

// Spark folds a term without a column away, so the AND in "(s#1 = rock AND roll)" is part of a string.
static bool joins_terms(const pl_expr *expr, const char *operator_name) {
    if (!expr->first || !pl_expr_is_binary(expr, operator_name))
        return false;
    const pl_expr *term = expr->first;
    while (term && (term->kind != PL_EXPR_LITERAL || pl_str_is(term->text, "null")))
        term = term->next;
    return !term && expr->first->text.ptr > expr->text.ptr; // Spark puts real ones in brackets
}

void pl_canonical_terms(pl_arena *arena, const pl_expr *expr, const char *operator_name, pl_exprs *terms) {
    if (!joins_terms(expr, operator_name)) {
        PL_PUSH(arena, *terms, expr);
        return;
    }
    for (const pl_expr *term = expr->first; term; term = term->next)
        pl_canonical_terms(arena, term, operator_name, terms);
}

// Of the children of `expr`, and of theirs where `joiner` joins them.
static uint64_t sum_of_terms(pl_hasher *hasher, const pl_expr *expr, const char *joiner) {
    uint64_t sum = 0;
    for (const pl_expr *term = expr->first; term; term = term->next)
        sum += joiner && joins_terms(term, joiner) ? sum_of_terms(hasher, term, joiner)
                                                   : pl_hash_int(0, pl_hash_expr(hasher, term));
    return sum;
}

static bool lists_values(const pl_expr *parent, const pl_expr *child) {
    return child->kind == PL_EXPR_LIST && child == parent->last &&
           (parent->kind == PL_EXPR_IN || pl_expr_is_call(parent, "In"));
}

uint64_t pl_hash_expr(pl_hasher *hasher, const pl_expr *expr) {
    if (expr->kind == PL_EXPR_COLUMN)
        return hasher->form ? pl_hash_text(hasher, expr->text) : pl_hash_int(0, (uint64_t)expr->id);
    if (joins_terms(expr, "AND") || joins_terms(expr, "OR"))
        return pl_hash_str(sum_of_terms(hasher, expr, pl_str_is(expr->name, "OR") ? "OR" : "AND"), expr->name);
    // The source filters And and Or are calls.
    if (expr->kind == PL_EXPR_CALL && (pl_str_is(expr->name, "And") || pl_str_is(expr->name, "Or")))
        return pl_hash_str(sum_of_terms(hasher, expr, NULL) + expr->is_starred, expr->name);
    uint64_t hash = 0;
    pl_str rest = expr->text;
    for (const pl_expr *child = expr->first; child; child = child->next) {
        if (child->text.ptr < rest.ptr || pl_str_end(child->text) > pl_str_end(rest))
            break;
        hash = add_text(hasher, hash, pl_str_between(rest.ptr, child->text.ptr));
        hash = pl_hash_int(hash,
                           lists_values(expr, child) ? sum_of_terms(hasher, child, NULL) : pl_hash_expr(hasher, child));
        rest = pl_str_between(pl_str_end(child->text), pl_str_end(rest));
    }
    return add_text(hasher, hash, rest);
}
