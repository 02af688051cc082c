#include <ctype.h>

#include "analysis/lineage.h"
#include "lsp/answers.h"
#include "plan/argument_text.h"

enum {
    MAX_IDS_AHEAD = 8 // a name such as "f(a#1, b#2)#3" holds other ids
};

// The next "name#12L" in `text`, with as much of the name as is one word. Empty if there is none.
static pl_str next_column(pl_str text) {
    const char *hash = pl_find_column_id(text), *start = hash, *end = hash;
    if (!hash)
        return pl_str_drop(text, text.len);
    while (start > text.ptr && !strchr(" ,([=", start[-1]) && (start == hash || start[-1] != ')') && *start != ')')
        start--;
    for (end++; end < pl_str_end(text) && isalnum((unsigned char)*end);)
        end++;
    return pl_str_between(start, end);
}

static pl_str after(pl_str text, pl_str part) {
    return pl_str_between(pl_str_end(part), pl_str_end(text));
}

// Where `text` first has the column with this number; empty if it has not.
static pl_str find_mention(pl_str text, pl_str number) {
    pl_str column;
    while ((column = next_column(text)).len && !pl_str_equal(pl_str_after_last(column, '#'), number))
        text = after(text, column);
    return column;
}

// Aggregates and generators make columns without "AS". Such a column is printed by the operator, but not as its input.
static pl_str made_without_alias(pl_op *op, pl_str number) {
    pl_str found = {0};
    if (!pl_op_has(op, PL_IS_AGGREGATE) && !pl_op_is(op, PL_OP_GENERATE) && !pl_op_is(op, PL_OP_USER_CODE))
        return found;
    const pl_field *input = pl_op_field(op, "Input");
    if (!input) // a generator's line ends in what it makes
        return pl_op_is(op, PL_OP_GENERATE) ? find_mention(pl_str_after_last(pl_op_printed_arguments(op), '['), number)
                                            : found;
    if (find_mention(input->value, number).len || pl_str_has(input->value, " more field"))
        return found;
    for (const pl_field *field = pl_op_fields(op); field && !found.len; field = field->next)
        found = find_mention(field->value, number);
    return found;
}

static bool reads(pl_op *op, int64_t id) {
    pl_exprs columns = {0};
    for (int clause = 0; clause < PL_EXPR_ROLE_COUNT; clause++)
        if (pl_op_expr(op, (pl_role)clause) && !(clause == PL_OUTPUT && pl_op_has(op, PL_IS_AGGREGATE)))
            pl_expr_columns(op->plan->arena, pl_op_expr(op, (pl_role)clause), &columns);
    PL_EACH (i, columns)
        if (columns.items[i]->id == id)
            return true;
    return false;
}

// On one line, a Range or an aggregate does not print what it emits.
// If it feeds the column's lowest reader, it makes the column.
static pl_str made_unprinted(const pl_op *user, int64_t id) {
    pl_op *reader = NULL;
    for (size_t i = user->end; !reader && i-- > user->index;)
        reader = reads(user->plan->ops.items[i], id) ? user->plan->ops.items[i] : NULL;
    if (!pl_op_has(reader, PL_KEEPS_COLUMNS | PL_IS_AGGREGATE) && !pl_op_is(reader, PL_OP_PROJECT))
        return (pl_str){0};
    pl_op *maker = pl_op_input(reader, 0);
    while (pl_op_has(maker, PL_KEEPS_COLUMNS))
        maker = pl_op_input(maker, 0);
    return pl_op_is(maker, PL_OP_RANGE) || pl_op_has(maker, PL_IS_AGGREGATE) ? maker->name : (pl_str){0};
}

// The column as the operator that makes it prints it, without the expression that it names. Empty if unknown.
static pl_str printed(pl_definition definition) {
    if (!definition.op)
        return (pl_str){0};
    pl_str text = definition.column->text, name = definition.column->name;
    return name.len && name.ptr > text.ptr && name.ptr < pl_str_end(text) ? pl_str_between(name.ptr, pl_str_end(text))
                                                                          : text;
}

static pl_str find_maker(pl_analysis *analysis, const pl_op *user, pl_str mention) {
    const pl_ops *ops = &user->plan->ops;
    pl_str number = pl_str_after_last(mention, '#');
    pl_expr column = {PL_EXPR_COLUMN};
    if (!pl_str_to_int(pl_str_before(number, "L"), &column.id)) // scrubbed ids are made from the name
        return printed(pl_definition_of(analysis, user, pl_expr_parse(analysis->arena, mention)));
    pl_str found = printed(pl_definition_of(analysis, user, &column));
    for (size_t i = user->index; i < user->end && !found.len; i++)
        found = made_without_alias(ops->items[i], number);
    // A pruning filter or a subquery can name a column from another branch.
    found = found.len ? found : printed(pl_definition_of(analysis, ops->items[0], &column));
    return found.len || user->plan->mode == PL_MODE_FORMATTED ? found : made_unprinted(user, column.id);
}

// Says whether the cursor is on a column, and sets `maker` if it is known where that is made.
static bool follow_column(const pl_lsp_cursor *cursor, const char *here, pl_str *maker) {
    pl_analysis *analysis = pl_analyze(cursor->op->plan, NULL);
    pl_str rest = cursor->line;
    for (size_t ahead = 0; ahead < MAX_IDS_AHEAD;) {
        pl_str mention = next_column(rest);
        if (!mention.len)
            break;
        rest = after(rest, mention);
        if (pl_str_end(mention) < here || (pl_str_end(mention) == here && pl_str_starts(rest, ")#")))
            continue;
        ahead++;
        // Only its maker shows where a name with blanks or brackets starts.
        pl_str found = find_maker(analysis, cursor->op, mention), upto = pl_str_between(cursor->line.ptr, rest.ptr);
        bool is_whole =
            found.len && found.len <= upto.len && pl_str_equal(pl_str_drop(upto, upto.len - found.len), found);
        if (mention.ptr <= here || (is_whole && rest.ptr - found.len <= here)) {
            *maker = found;
            return true;
        }
    }
    return false;
}

// The operator that a "Subquery:1 Hosting operator id = 3" line names: the parent of the tree that follows.
static const pl_op *find_host(const pl_lsp_view *view, const pl_lsp_cursor *cursor) {
    if (!pl_str_has(cursor->line, " Hosting operator id = "))
        return NULL;
    PL_EACH (i, view->checked.document->plans) {
        const pl_ops *ops = &view->checked.document->plans.items[i]->ops;
        PL_EACH (index, *ops)
            if (ops->items[index]->offset > cursor->offset)
                return ops->items[index]->parent;
    }
    return NULL;
}

// A reused exchange leads to its original from all but its own number, which leads between tree and block as usual.
static bool asks_for_original(const pl_lsp_cursor *cursor, const char *here) {
    const pl_op *op = cursor->op;
    if (!op->reuses)
        return false;
    return cursor->block ? here >= cursor->block->label.ptr : !op->detail || here <= pl_str_end(op->label);
}

bool pl_lsp_find_definition(const pl_lsp_view *view, const pl_lsp_cursor *cursor, pl_lsp_range *target) {
    const char *here = view->checked.source->text.ptr + cursor->offset;
    const pl_op *op = cursor->op ? cursor->op : find_host(view, cursor);
    pl_str maker = {0};
    if (!op)
        return false;
    if (cursor->op && follow_column(cursor, here, &maker)) {
        if (maker.len)
            *target = pl_lsp_range_of(view, maker);
        return maker.len > 0;
    }
    if (cursor->op && asks_for_original(cursor, here))
        *target = pl_lsp_range_of_op(view, op->reuses);
    else if (!cursor->op || cursor->block)
        *target = pl_lsp_range_of_op(view, op);
    else if (op->detail)
        *target = pl_lsp_range_of_header(view, op->detail);
    else
        return false;
    return true;
}
