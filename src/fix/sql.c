#include "fix/sql.h"

#include <ctype.h>

#include "analysis/lineage.h"
#include "analysis/predicate.h"
#include "base/text.h"
#include "plan/function.h"
#include "plan/signature.h"

enum {
    TYPED_BYTES = 1000, // nobody types more
    SHOWN_BYTES = 100,
    SHOWN_WORD_BYTES = 60, // of one name or literal, once an expression has to be abridged
    SHOWN_ITEMS = 4,
    DEEPEST = 64,
    DEEPEST_ABRIDGED = 5
};

// How tightly an expression holds together. One that is looser than its place asks for gets brackets.
typedef enum precedence {
    LOOSEST,
    OR,
    AND,
    NOT,
    COMPARISON,
    BITWISE,
    SUM,
    PRODUCT,
    SIGN,
    TIGHTEST
} precedence;

typedef struct printer {
    pl_analysis *analysis;
    const pl_op *op;
    pl_buf text;
    size_t room;      // printing stops once the text is longer
    int depth;        // levels left, below which an expression is "..."
    bool is_abridged; // lists and words are cut short too
    bool is_typed;    // the text is for typing, and not only for reading
    bool is_unsure;   // the text may not mean what the plan does
    pl_exprs columns; // that it names
    bool expands_aliases;
    const char *qualifiers[2]; // of the columns of each input of a join
} printer;

static void print(printer *self, const pl_expr *expr, const pl_data_type *expected, precedence place);

static void put(printer *self, const char *text) {
    pl_buf_puts(&self->text, text);
}

static void put_unsure(printer *self, const char *text) {
    self->is_unsure = true;
    put(self, text);
}

static bool is_full(const printer *self) {
    return self->text.len > self->room;
}

static pl_str abridged(const printer *self, pl_str word) {
    return self->is_abridged ? pl_str_of(pl_shorten(self->text.arena, word, SHOWN_WORD_BYTES)) : word;
}

static void print_any(printer *self, const pl_expr *expr, precedence place) {
    print(self, expr, &PL_UNKNOWN_TYPE, place);
}

// Starts item `index` of a list. False when no more are to be printed.
static bool start_item(printer *self, size_t index, const char *separator) {
    put(self, index ? separator : "");
    if (self->is_abridged && index >= SHOWN_ITEMS) {
        put_unsure(self, "...");
        return false;
    }
    return !is_full(self);
}

// Literals

// What a literal's spelling suggests, where nothing else gives its type.
static const pl_data_type *spelled_type(pl_arena *arena, pl_str text) {
    static const pl_data_type INTERVAL = {.kind = PL_TYPE_INTERVAL};
    const pl_data_type *const candidates[] = {pl_slot_type(PL_SLOT_BOOLEAN), pl_slot_type(PL_SLOT_INT), &INTERVAL};
    for (size_t i = 0; i < PL_COUNT(candidates); i++)
        if (pl_sql_literal(arena, candidates[i], text))
            return candidates[i];
    return &PL_STRING_TYPE;
}

static void print_value(printer *self, pl_str text, const pl_data_type *type) {
    pl_arena *arena = self->text.arena;
    const char *sql =
        pl_sql_literal(arena, pl_type_is_known(type) ? type : spelled_type(arena, text), abridged(self, text));
    if (sql)
        put(self, sql);
    else
        put_unsure(self, pl_format(arena, "'%.*s'", PL_STR_ARG(abridged(self, text))));
}

static bool is_null(const pl_expr *expr) {
    return expr->kind == PL_EXPR_LITERAL && pl_str_is(expr->text, "null");
}

static bool is_string_literal(const printer *self, const pl_expr *expr, const pl_data_type *type) {
    return pl_expr_is(expr, PL_EXPR_LITERAL) &&
           pl_type_is_string(pl_type_is_known(type) ? type : spelled_type(self->text.arena, expr->text));
}

// What `subject` is compared with. No plan prints the type of a partition column, but Spark casts a string to any.
static const pl_data_type *compared_type(const printer *self, const pl_expr *subject) {
    const pl_data_type *type = pl_type_of(self->analysis, self->op, subject);
    return !pl_type_is_known(type) && self->is_typed && subject->kind == PL_EXPR_COLUMN ? &PL_STRING_TYPE : type;
}

// Columns

static bool is_numbered(pl_str name, const char *prefix) {
    int64_t number;
    return pl_str_eat(&name, prefix) && pl_str_to_int(name, &number);
}

static bool is_made_up(const pl_expr *column) {
    static const char *const PREFIXES[] = {"_groupingexpression", "_extract_",         "_common_expr_",
                                           "_gen_alias_",         "_nondeterministic", "_aggregateexpression"};
    for (size_t i = 0; i < PL_COUNT(PREFIXES); i++)
        if (pl_str_starts(column->name, PREFIXES[i]))
            return true;
    return is_numbered(column->name, "_w") || is_numbered(column->name, "_we") ||
           is_numbered(column->name, "pythonUDF") || pl_holds_column_id(column->name);
}

static void print_qualifier(printer *self, const pl_expr *column) {
    for (size_t side = 0; side < 2; side++) {
        if (pl_definition_of(self->analysis, pl_op_input(self->op, side), column).op) {
            pl_buf_printf(&self->text, "%s.", self->qualifiers[side]);
            return;
        }
    }
    self->is_unsure = true;
}

static void check_name_is_unique(printer *self, const pl_expr *column) {
    PL_EACH (i, self->columns)
        self->is_unsure |=
            self->columns.items[i]->id != column->id && pl_str_equal_nocase(self->columns.items[i]->name, column->name);
    PL_PUSH(self->text.arena, self->columns, column);
}

static void print_column(printer *self, const pl_expr *column, precedence place) {
    if (is_made_up(column) || self->expands_aliases) {
        pl_definition definition = pl_definition_of(self->analysis, self->op, column);
        const pl_expr *value = definition.value || !is_made_up(column) ? definition.value : column->first;
        if (value) {
            print_any(self, value, place);
            return;
        }
        self->is_unsure |= is_made_up(column);
    }
    if (self->qualifiers[0])
        print_qualifier(self, column);
    else
        check_name_is_unique(self, column);
    pl_buf name = {.arena = self->text.arena};
    pl_buf_add_without_ids(&name, column->name);
    put(self, pl_sql_identifier(name.arena, abridged(self, pl_buf_str(&name))));
}

static void print_field(printer *self, const pl_expr *field) {
    print_any(self, field->first, TIGHTEST);
    if (field->name.len) {
        put(self, ".");
        put(self, pl_sql_identifier(self->text.arena, abridged(self, field->name)));
        return;
    }
    const pl_data_type *owner = pl_type_of(self->analysis, self->op, field->first);
    self->is_unsure |= field->last->count != 1;
    put(self, "[");
    print(self, field->last->first, owner->kind == PL_TYPE_MAP && owner->first ? owner->first : &PL_UNKNOWN_TYPE,
          LOOSEST);
    put(self, "]");
}

// Operators

static precedence precedence_of(const pl_expr *expr) {
    if (expr->kind == PL_EXPR_BINARY && pl_is_arithmetic(expr))
        return strchr("+-", expr->name.ptr[0]) ? SUM : strchr("*/%d", expr->name.ptr[0]) ? PRODUCT : BITWISE;
    if (expr->kind == PL_EXPR_BINARY)
        return pl_expr_is_binary(expr, "OR") ? OR : pl_expr_is_binary(expr, "AND") ? AND : COMPARISON;
    if (expr->kind == PL_EXPR_IN || pl_expr_is_call(expr, "isnull") || pl_expr_is_call(expr, "isnotnull") ||
        pl_expr_is_call(expr, "RLIKE"))
        return COMPARISON;
    if (pl_expr_is_call(expr, "-") || pl_expr_is_call(expr, "~") ||
        (expr->kind == PL_EXPR_LITERAL && pl_str_starts(expr->text, "-")))
        return SIGN;
    return expr->kind == PL_EXPR_NOT ? NOT : TIGHTEST;
}

static void print_logic(printer *self, const pl_expr *expr) {
    pl_exprs terms = {0};
    precedence own = precedence_of(expr);
    pl_expr_split(self->text.arena, expr, own == OR ? "OR" : "AND", &terms);
    for (size_t i = 0; i < terms.count && start_item(self, i, own == OR ? " OR " : " AND "); i++) {
        // A bare word here is the rest of a string that has AND or OR in it.
        self->is_unsure |= is_string_literal(self, terms.items[i], &PL_UNKNOWN_TYPE) && !is_null(terms.items[i]);
        print(self, terms.items[i], pl_slot_type(PL_SLOT_BOOLEAN), NOT);
    }
}

// Spark folds a comparison with NULL away, so "null" in one is a string.
static void print_compared(printer *self, const pl_expr *operand, const pl_expr *other) {
    if (operand->kind == PL_EXPR_LITERAL)
        print_value(self, operand->text, compared_type(self, other));
    else
        print_any(self, operand, BITWISE);
}

static void print_comparison(printer *self, const pl_expr *expr, const char *operator_name) {
    print_compared(self, expr->first, expr->last);
    pl_buf_printf(&self->text, " %s ", operator_name);
    print_compared(self, expr->last, expr->first);
}

static void print_match(printer *self, const pl_expr *expr, const char *keyword) {
    self->is_unsure |= expr->count != 2 || pl_str_has(expr->last->text, " ESCAPE '");
    print(self, expr->first, &PL_STRING_TYPE, BITWISE);
    put(self, keyword);
    print(self, expr->last, &PL_STRING_TYPE, BITWISE);
}

static void print_arithmetic(printer *self, const pl_expr *expr) {
    precedence own = precedence_of(expr);
    for (const pl_expr *operand = expr->first; operand; operand = operand->next) {
        const pl_data_type *type = pl_type_of(self->analysis, self->op, operand->next ? expr->last : expr->first);
        if (operand != expr->first)
            pl_buf_printf(&self->text, " %.*s ", PL_STR_ARG(expr->name));
        if (operand->kind == PL_EXPR_LITERAL && !is_string_literal(self, operand, &PL_UNKNOWN_TYPE) &&
            !pl_type_is_numeric(type))
            type = &PL_UNKNOWN_TYPE; // an interval, or a count of days
        self->is_unsure |= is_string_literal(self, operand, type);
        print(self, operand, type, own == BITWISE ? SIGN : operand == expr->first ? own : own + 1);
    }
}

// Spark prints IN ('a,b') as it does IN ('a', 'b'). The second is taken, and a caller that needs proof must say so.
static void print_values(printer *self, const pl_expr *list, const pl_data_type *type) {
    size_t index = 0;
    put(self, "(");
    for (const pl_expr *item = list->first; item && start_item(self, index++, ", "); item = item->next)
        print(self, item, type, LOOSEST);
    put(self, ")");
}

static void print_in(printer *self, const pl_expr *expr, const char *keyword) {
    print_any(self, expr->first, BITWISE);
    put(self, keyword);
    if (expr->last->kind == PL_EXPR_LIST)
        print_values(self, expr->last, compared_type(self, expr->first));
    else
        print_values(self, &(pl_expr){.first = expr->last}, &PL_UNKNOWN_TYPE);
}

static void print_binary(printer *self, const pl_expr *expr) {
    if (precedence_of(expr) <= AND)
        print_logic(self, expr);
    else if (pl_is_arithmetic(expr))
        print_arithmetic(self, expr);
    else if (pl_expr_is_binary(expr, "LIKE") || pl_expr_is_binary(expr, "RLIKE"))
        print_match(self, expr, pl_expr_is_binary(expr, "LIKE") ? " LIKE " : " RLIKE ");
    else
        print_comparison(self, expr, pl_str_copy(self->text.arena, expr->name));
}

static void print_not(printer *self, const pl_expr *negated) {
    if (pl_expr_is_binary(negated, "=")) {
        print_comparison(self, negated, "!=");
    } else if (negated->kind == PL_EXPR_IN) {
        print_in(self, negated, " NOT IN ");
    } else {
        put(self, "NOT ");
        print_any(self, negated, TIGHTEST);
    }
}

static void print_cast(printer *self, const pl_expr *cast) {
    put(self, pl_str_starts(cast->text, "try_cast") ? "TRY_CAST(" : "CAST(");
    print_any(self, cast->first, LOOSEST);
    const pl_data_type *type = pl_cast_type(self->text.arena, cast);
    self->is_unsure |= type->is_partial || type->kind <= PL_TYPE_OTHER;
    put(self, " AS ");
    pl_str name = self->is_abridged && pl_type_is_complex(type) ? pl_str_before(cast->name, "<") : cast->name;
    bool holds_names = pl_type_is_complex(type) || type->collation.len;
    for (size_t i = 0; i < name.len; i++)
        pl_buf_repeat(&self->text, holds_names ? name.ptr[i] : (char)toupper((unsigned char)name.ptr[i]), 1);
    put(self, ")");
}

// Calls

// The type that the results of a CASE share. Where all are literals, one that is text makes all of them text.
static const pl_data_type *branch_type(printer *self, const pl_expr *choice, const pl_data_type *expected) {
    const pl_data_type *type = pl_type_of(self->analysis, self->op, choice);
    type = pl_type_is_known(type) ? type : expected;
    size_t index = 0;
    for (const pl_expr *part = choice->first; part && !pl_type_is_known(type); part = part->next)
        if (pl_is_branch(choice, index++) && !is_null(part) && is_string_literal(self, part, type))
            type = &PL_STRING_TYPE;
    return type;
}

static void print_choice(printer *self, const pl_expr *choice, const pl_data_type *expected) {
    const pl_data_type *type = branch_type(self, choice, expected);
    size_t index = 0;
    self->is_unsure |= pl_swallowed_operator(choice);
    put(self, "CASE ");
    for (const pl_expr *part = choice->first; part && start_item(self, index, " "); part = part->next, index++) {
        put(self, index % 2 ? "THEN " : part->next ? "WHEN " : "ELSE ");
        print(self, part, pl_is_branch(choice, index) ? type : pl_slot_type(PL_SLOT_BOOLEAN), LOOSEST);
    }
    put(self, " END");
}

// The argument without a cast that Spark would add again to make it fit its parameter.
static const pl_expr *without_implicit_cast(printer *self, const pl_expr *argument, pl_slot slot) {
    if (argument->kind != PL_EXPR_CAST || !pl_str_starts(argument->text, "cast") ||
        pl_cast_type(self->text.arena, argument)->kind != pl_slot_type(slot)->kind)
        return argument;
    const pl_data_type *type = pl_type_of(self->analysis, self->op, argument->first);
    bool is_time = type->kind == PL_TYPE_DATE || pl_type_is_timestamp(type) || pl_type_is_string(type);
    bool is_implicit = slot == PL_SLOT_DATE || slot == PL_SLOT_TIMESTAMP ? is_time
                       : slot == PL_SLOT_BINARY                          ? pl_type_is_string(type)
                                                                         : false;
    return is_implicit ? argument->first : argument;
}

// A time zone, a missing option, a flag, or the offsets of an aggregate's buffer.
static bool is_setting(const pl_expr *argument) {
    static const char *const WORDS[] = {"None", "true", "false", "0", "42", "try_to_date", "try_to_timestamp"};
    for (size_t i = 0; i < PL_COUNT(WORDS); i++)
        if (pl_str_is(argument->text, WORDS[i]))
            return true;
    return pl_expr_is_call(argument, "Some");
}

// The "false" of first(x, false), which says not to skip NULLs, or the length of a substring that runs to the end.
static bool is_default(const pl_expr *call, const pl_expr *argument) {
    pl_str name = pl_function_name(call);
    if (pl_str_starts(name, "substr") && !argument->next)
        return pl_str_is(argument->text, "2147483647");
    return argument != call->first && pl_str_is(argument->text, "false") &&
           (pl_str_is(name, "first") || pl_str_is(name, "last"));
}

static const pl_data_type *parameter_type(printer *self, const pl_expr *call, pl_slot slot) {
    if (slot == PL_SLOT_SHARED)
        return pl_type_of(self->analysis, self->op, call);
    if (pl_expr_is_call(call, "array_contains") && call->first->kind == PL_EXPR_LIST)
        return pl_type_of(self->analysis, self->op, call->last);
    // What is looked up in an array or a map.
    const pl_data_type *owner = pl_type_of(self->analysis, self->op, call->first);
    bool is_lookup = pl_expr_is_call(call, "array_contains") || owner->kind == PL_TYPE_MAP;
    return slot == PL_SLOT_ANY && is_lookup && owner->first ? owner->first : pl_slot_type(slot);
}

static void print_arguments(printer *self, const pl_expr *call, const pl_signature *signature) {
    size_t index = 0, printed = 0;
    bool follows_string = false, has_settings = false;
    for (const pl_expr *argument = call->first; argument; argument = argument->next, index++) {
        pl_slot slot = signature ? pl_parameter_slot(call, signature, index) : PL_SLOT_ANY;
        has_settings |= !signature && (pl_expr_is_call(argument, "Some") || pl_str_is(argument->text, "None"));
        if (slot == PL_SLOT_INTERNAL || has_settings) {
            // One argument too many is a string with a comma in it. A rank lists the window's order.
            self->is_unsure |= !is_setting(argument) && !pl_str_is(argument->text, "TimestampType") && signature &&
                               *signature->parameters;
            continue;
        }
        if (is_default(call, argument))
            continue;
        if (!start_item(self, printed++, ", "))
            return;
        const pl_data_type *type = parameter_type(self, call, slot);
        bool is_string = is_string_literal(self, argument, type);
        self->is_unsure |= is_string && follows_string && signature && strchr(signature->parameters, '*');
        follows_string = is_string;
        put(self, argument->is_distinct ? "DISTINCT " : argument->kind == PL_EXPR_LIST ? "array" : "");
        if (slot == PL_SLOT_KEYWORD && pl_is_identifier(argument->text))
            pl_buf_add(&self->text, argument->text);
        else if (is_string && pl_expr_is_call(call, "coalesce")) // from which Spark drops a NULL
            print_value(self, argument->text, type);
        else
            print(self, without_implicit_cast(self, argument, slot), type, LOOSEST);
    }
}

// "trim(s, Some(x))"
static bool trims_characters(const pl_expr *call) {
    return (pl_expr_is_call(call, "trim") || pl_expr_is_call(call, "ltrim") || pl_expr_is_call(call, "rtrim")) &&
           pl_expr_is_call(call->last, "Some");
}

static void print_trim(printer *self, const pl_expr *call) {
    put(self, pl_expr_is_call(call, "trim")    ? "trim(BOTH "
              : pl_expr_is_call(call, "ltrim") ? "trim(LEADING "
                                               : "trim(TRAILING ");
    self->is_unsure |= call->last->count != 1;
    print(self, call->last->first, &PL_STRING_TYPE, LOOSEST);
    put(self, " FROM ");
    print_any(self, call->first, LOOSEST);
    put(self, ")");
}

// "element_at(stringsplitsql(s, -), 1, Some(), false)"
static void print_split_part(printer *self, const pl_expr *call) {
    static const pl_signature SPLIT = {"split_part", "ss", PL_SLOT_STRING};
    put(self, "split_part(");
    print_arguments(self, call->first, &SPLIT);
    put(self, ", ");
    print(self, call->first->next, pl_slot_type(PL_SLOT_INT), LOOSEST);
    put(self, ")");
}

static void print_tuple(printer *self, const pl_expr *call) {
    size_t index = 0;
    put(self, "struct(");
    for (const pl_expr *name = call->first; name && start_item(self, index++, ", "); name = name->next->next)
        print_any(self, name->next, LOOSEST);
    put(self, ")");
}

static void print_function(printer *self, const pl_expr *call) {
    const pl_signature *signature = pl_signature_of(call);
    self->is_unsure |= !signature;
    if (pl_expr_is_call(call, "gettimestamp"))
        put(self, "to_timestamp");
    else if (signature)
        put(self, signature->name);
    else
        pl_buf_add_without_ids(&self->text, abridged(self, pl_function_name(call)));
    put(self, "(");
    print_arguments(self, call, signature);
    put(self, ")");
}

static void print_call(printer *self, const pl_expr *call, const pl_data_type *expected) {
    if (pl_is_choice(call)) {
        print_choice(self, call, expected);
    } else if (call->count == 1 && precedence_of(call) == SIGN) {
        pl_buf_add(&self->text, call->name);
        print_any(self, call->first, TIGHTEST);
    } else if (call->count && pl_expr_is_call(call, "RLIKE")) {
        print_match(self, call, " RLIKE ");
    } else if (call->count == 1 && precedence_of(call) == COMPARISON) {
        print_any(self, call->first, BITWISE);
        put(self, pl_expr_is_call(call, "isnull") ? " IS NULL" : " IS NOT NULL");
    } else if (trims_characters(call)) {
        print_trim(self, call);
    } else if (pl_expr_is_call(call, "element_at") && call->count > 1 &&
               pl_expr_is_call(call->first, "stringsplitsql")) {
        print_split_part(self, call);
    } else if (pl_is_tuple(call)) {
        print_tuple(self, call);
    } else {
        print_function(self, call);
    }
}

// What stands for `expr` in the user's code: what it names, or what Spark wrapped in it. NULL if it stands for itself.
static const pl_expr *written_part(const pl_expr *expr) {
    if (expr->kind == PL_EXPR_ALIAS)
        return expr->first;
    // Spark 4 prints some functions as a method that it invokes.
    if ((pl_expr_is_call(expr, "static_invoke") || pl_expr_is_call(expr, "invoke")) && !pl_is_char_padding(expr))
        return expr->first;
    return pl_inside_internal_call(expr);
}

// The same where Spark's addition changes the value, so that the part is only fit to show: it sums a decimal's digits
// as an integer, and guards right() against NULL.
static const pl_expr *recognizable_part(const pl_expr *expr) {
    return pl_expr_is_call(expr, "UnscaledValue") || pl_expr_is_call(expr, "MakeDecimal") ? expr->first
                                                                                          : pl_without_null_guard(expr);
}

static void print_kind(printer *self, const pl_expr *expr, const pl_data_type *expected, precedence place) {
    switch (expr->kind) {
    case PL_EXPR_COLUMN:
        print_column(self, expr, place);
        break;
    case PL_EXPR_LITERAL:
        if (is_null(expr))
            put(self, "NULL");
        else
            print_value(self, expr->text, expected);
        break;
    case PL_EXPR_CALL:
        print_call(self, expr, expected);
        break;
    case PL_EXPR_BINARY:
        print_binary(self, expr);
        break;
    case PL_EXPR_NOT:
        print_not(self, expr->first);
        break;
    case PL_EXPR_IN:
        print_in(self, expr, " IN ");
        break;
    case PL_EXPR_CAST:
        print_cast(self, expr);
        break;
    case PL_EXPR_FIELD:
        print_field(self, expr);
        break;
    case PL_EXPR_ORDER:
        print_any(self, expr->first, LOOSEST);
        if (!pl_str_is(expr->name, "ASC NULLS FIRST"))
            pl_buf_printf(&self->text, " %.*s",
                          PL_STR_ARG(pl_str_is(expr->name, "DESC NULLS LAST") ? pl_str_of("DESC") : expr->name));
        break;
    case PL_EXPR_FILTERED:
        print_any(self, expr->first, TIGHTEST);
        put(self, " FILTER (WHERE ");
        print_any(self, expr->last, LOOSEST);
        put(self, ")");
        break;
    case PL_EXPR_WINDOW:
        print_any(self, expr->first, TIGHTEST);
        put_unsure(self, " OVER (...)");
        break;
    case PL_EXPR_LIST: // an array, a map or a struct of constants, which print alike
        self->is_unsure = true;
        print_values(self, expr, expected);
        break;
    default:
        put_unsure(self, expr->kind == PL_EXPR_SUBQUERY ? "(subquery)" : "...");
    }
}

static void print(printer *self, const pl_expr *expr, const pl_data_type *expected, precedence place) {
    while (expr && (written_part(expr) || recognizable_part(expr))) {
        self->is_unsure |= !written_part(expr);
        expr = written_part(expr) ? written_part(expr) : recognizable_part(expr);
    }
    bool is_word = expr && !expr->first && (expr->kind != PL_EXPR_COLUMN || !is_made_up(expr));
    if (!expr || is_full(self) || (self->depth <= 0 && !is_word)) {
        put_unsure(self, "...");
        return;
    }
    bool needs_brackets = precedence_of(expr) < place;
    self->is_unsure |= expr->is_partial || expr->is_ambiguous;
    self->depth--;
    put(self, needs_brackets ? "(" : "");
    print_kind(self, expr, expected, place);
    put(self, needs_brackets ? ")" : "");
    self->depth++;
}

static const char *print_for_typing(printer self, const pl_expr *expr) {
    self.text.arena = self.analysis->arena;
    self.room = TYPED_BYTES;
    self.depth = DEEPEST;
    self.is_typed = true;
    print_any(&self, expr, LOOSEST);
    return self.is_unsure || is_full(&self) ? NULL : pl_buf_text(&self.text);
}

const char *pl_sql(pl_analysis *analysis, const pl_op *op, const pl_expr *expr) {
    return print_for_typing((printer){analysis, op}, expr);
}

const char *pl_sql_qualified(pl_analysis *analysis, const pl_op *join, const pl_expr *expr, const char *left,
                             const char *right) {
    return print_for_typing((printer){analysis, join, .qualifiers = {left, right}}, expr);
}

const char *pl_sql_at_source(pl_analysis *analysis, const pl_op *op, const pl_expr *expr) {
    return print_for_typing((printer){analysis, op, .expands_aliases = true}, expr);
}

const char *pl_sql_show(pl_analysis *analysis, const pl_op *op, const pl_expr *expr) {
    for (int depth = DEEPEST;; depth = depth == DEEPEST ? DEEPEST_ABRIDGED : depth - 1) {
        printer self = {analysis,
                        op,
                        {.arena = analysis->arena},
                        depth > 1 ? SHOWN_BYTES : SIZE_MAX,
                        depth,
                        .is_abridged = depth < DEEPEST};
        print_any(&self, expr, LOOSEST);
        if (!is_full(&self))
            return pl_buf_text(&self.text);
    }
}

const char *pl_sql_show_all(pl_analysis *analysis, const pl_op *op, const pl_exprs *exprs, const char *separator) {
    pl_buf text = {.arena = analysis->arena};
    for (size_t i = 0; i < exprs->count && i < SHOWN_ITEMS; i++) {
        bool is_loose = exprs->count > 1 && separator[0] != ',' && precedence_of(exprs->items[i]) == OR;
        pl_buf_printf(&text, is_loose ? "%s(%s)" : "%s%s", i ? separator : "",
                      pl_sql_show(analysis, op, exprs->items[i]));
    }
    if (exprs->count > SHOWN_ITEMS)
        pl_buf_printf(&text, " and %zu more", exprs->count - SHOWN_ITEMS);
    return pl_buf_text(&text);
}

// Whether its SQL is a name or a path of names, which PySpark takes as a string.
static bool prints_as_name(pl_analysis *analysis, const pl_op *op, const pl_expr *expr) {
    for (int step = 0; expr && step < DEEPEST; step++) {
        if (expr->kind == PL_EXPR_COLUMN && !is_made_up(expr))
            return true;
        expr = expr->kind == PL_EXPR_COLUMN                    ? pl_definition_of(analysis, op, expr).value
               : expr->kind == PL_EXPR_FIELD && expr->name.len ? expr->first
                                                               : written_part(expr);
    }
    return false;
}

const char *pl_pyspark_column(pl_analysis *analysis, const pl_op *op, const pl_expr *expr) {
    static const char *const DIRECTIONS[][2] = {{"DESC NULLS LAST", ".desc()"},
                                                {"DESC NULLS FIRST", ".desc_nulls_first()"},
                                                {"ASC NULLS LAST", ".asc_nulls_last()"}};
    const char *direction = "";
    if (pl_expr_is(expr, PL_EXPR_ORDER)) {
        for (size_t i = 0; i < PL_COUNT(DIRECTIONS); i++)
            direction = pl_str_is(expr->name, DIRECTIONS[i][0]) ? DIRECTIONS[i][1] : direction;
        expr = expr->first;
    }
    const char *sql = pl_sql(analysis, op, expr);
    if (!sql)
        return NULL;
    bool is_name = prints_as_name(analysis, op, expr);
    const char *string = pl_python_string(analysis->arena, sql);
    return is_name && !*direction
               ? string
               : pl_format(analysis->arena, "F.%s(%s)%s", is_name ? "col" : "expr", string, direction);
}
