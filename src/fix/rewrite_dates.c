// Most date functions map a run of days to one value, so a test of the value is a test against the run's two ends.
#include "fix/rewriter.h"

#include "base/calendar.h"

typedef struct period {
    int64_t first, after; // days
} period;

// The year, month or day that `date` names, by the parts that it has.
static bool period_of(pl_date date, period *days) {
    pl_date first = {date.year, date.month ? date.month : 1, date.day ? date.day : 1};
    if (!pl_date_to_days(first, &days->first))
        return false;
    days->after = days->first + 1;
    bool ends_year = !date.month || date.month == 12;
    return date.day ||
           pl_date_to_days((pl_date){date.year + ends_year, ends_year ? 1 : date.month + 1, 1}, &days->after);
}

static bool day_of(pl_str text, period *days) {
    pl_date date;
    return pl_date_read(text, &date) && period_of(date, days);
}

// The period that truncates to `date`.
static bool truncated_period(pl_str unit, pl_date date, period *days) {
    static const struct {
        const char *name;
        bool keeps_month, keeps_day;
    } UNITS[] = {{"year"},          {"yyyy"}, {"yy"}, {"month", true}, {"mon", true}, {"mm", true}, {"day", true, true},
                 {"dd", true, true}};
    for (size_t i = 0; i < PL_COUNT(UNITS); i++)
        if (pl_str_equal_nocase(unit, pl_str_of(UNITS[i].name)) && (UNITS[i].keeps_month || date.month == 1) &&
            (UNITS[i].keeps_day || date.day == 1))
            return period_of(
                (pl_date){date.year, UNITS[i].keeps_month ? date.month : 0, UNITS[i].keeps_day ? date.day : 0}, days);
    return false;
}

static bool shift(period *days, pl_str amount, int sign) {
    int64_t count;
    if (!pl_str_to_int(amount, &count) || count > INT32_MAX || count < INT32_MIN)
        return false;
    days->first += sign * count;
    days->after += sign * count;
    return true;
}

typedef struct solution {
    const pl_expr *argument; // of the function
    const char *type;        // that the function takes
    period days;
    bool is_reversed; // later days give smaller values
} solution;

static bool solve_datediff(const pl_expr *call, pl_test test, solution *found) {
    found->is_reversed = call->first->kind == PL_EXPR_LITERAL;
    found->argument = found->is_reversed ? call->last : call->first;
    return day_of((found->is_reversed ? call->first : call->last)->text, &found->days) &&
           shift(&found->days, test.value, found->is_reversed ? -1 : 1);
}

// What to_date(column, 'yyyy-MM-dd') becomes: the start of the day that the text names.
static bool parses_day(const pl_expr *call) {
    return pl_expr_is_call(call, "gettimestamp") && call->count > 2 && pl_str_is(call->first->next->text, "yyyy-MM-dd");
}

static bool solve(pl_test test, solution *found) {
    const pl_expr *call = test.subject, *second = pl_expr_child(call, 1);
    pl_date date;
    int64_t year;
    *found = (solution){call->first, "date"};
    if (pl_expr_is_call(call, "year"))
        return pl_str_to_int(test.value, &year) && year > 0 && year < 9999 &&
               period_of((pl_date){(int)year, 0, 0}, &found->days);
    if (call->kind == PL_EXPR_CAST && pl_str_is(call->name, "date")) {
        found->argument = call;
        return day_of(test.value, &found->days);
    }
    if (parses_day(call)) {
        found->argument = call;
        return pl_date_parse(test.value, pl_str_of("yyyy-MM-dd 00:00:00"), &date) && period_of(date, &found->days);
    }
    if (!second)
        return false;
    if (pl_expr_is_call(call, "date_add") || pl_expr_is_call(call, "date_sub"))
        return day_of(test.value, &found->days) &&
               shift(&found->days, second->text, pl_expr_is_call(call, "date_add") ? -1 : 1);
    if (pl_expr_is_call(call, "datediff"))
        return call->count == 2 && solve_datediff(call, test, found);
    if (pl_expr_is_call(call, "trunc"))
        return pl_date_read(test.value, &date) && truncated_period(second->text, date, &found->days) &&
               found->days.after > found->days.first + 1;
    found->type = "timestamp";
    // A pattern with a comma in it reads as several arguments.
    if (pl_expr_is_call(call, "date_format") && (!second->next || pl_expr_is_call(second->next, "Some")))
        return pl_date_parse(test.value, second->text, &date) && period_of(date, &found->days);
    found->argument = second;
    return pl_expr_is_call(call, "date_trunc") && pl_date_parse(test.value, pl_str_of("yyyy-MM-dd 00:00:00"), &date) &&
           truncated_period(call->first->text, date, &found->days);
}

// The column under the casts that Spark adds, and its type. Without a cast it has the type that the function takes.
static const pl_expr *bare_column(pl_rewriter *rewriter, const solution *found, pl_str *type) {
    const pl_expr *column = found->argument;
    while (parses_day(column) || (pl_expr_is(column, PL_EXPR_CAST) &&
                                  (pl_str_is(column->name, "date") || pl_str_is(column->name, "timestamp"))))
        column = column->first;
    if (!pl_is_column_path(column))
        return NULL;
    *type = column == found->argument ? pl_str_of(found->type) : pl_rewriter_type(rewriter, column);
    const char *name = pl_sql_name(rewriter->arena, column);
    if (!type->len) {
        *type = pl_str_of(strcmp(found->type, "date") == 0 ? "timestamp" : "date");
        pl_rewriter_assume(rewriter, pl_format(rewriter->arena, "%s is a %s", name, type->ptr));
    } else if (pl_is_string_type(*type)) {
        pl_rewriter_assume(rewriter,
                           pl_format(rewriter->arena, "%s always starts with yyyy-MM-dd and names no time zone", name));
    } else if (!pl_str_is(*type, "date") && !pl_str_starts(*type, "timestamp")) {
        return NULL;
    }
    rewriter->result.tests_timestamp |= pl_str_is(*type, "timestamp");
    return column;
}

static const char *literal(pl_arena *arena, pl_str type, int64_t days) {
    pl_date date;
    if (!pl_date_from_days(days, &date))
        return NULL;
    bool has_time = pl_str_starts(type, "timestamp");
    const char *keyword = pl_str_is(type, "timestamp_ntz") ? "TIMESTAMP_NTZ "
                          : has_time                       ? "TIMESTAMP "
                          : pl_str_is(type, "date")        ? "DATE "
                                                           : "";
    return pl_format(arena, "%s'%04d-%02d-%02d%s'", keyword, date.year, date.month, date.day,
                     has_time ? " 00:00:00" : "");
}

// Spark 2 compares a date or timestamp with a string by casting the column.
static const char *rewrite_as_string(pl_rewriter *rewriter, pl_test test) {
    pl_str type = pl_rewriter_type(rewriter, test.subject->first);
    pl_date date;
    period days;
    bool is_date = pl_str_is(type, "date") && test.value.len == strlen("yyyy-MM-dd");
    bool is_timestamp = pl_str_is(type, "timestamp") && test.value.len == strlen("yyyy-MM-dd HH:mm:ss");
    if ((!is_date && !is_timestamp) || !pl_date_parse(pl_str_take(test.value, 10), pl_str_of("yyyy-MM-dd"), &date) ||
        !period_of(date, &days) ||
        (is_timestamp && strspn(pl_str_copy(rewriter->arena, test.value) + 10, " 0123456789:") < 9))
        return NULL;
    if (is_timestamp)
        pl_rewriter_assume(rewriter, "the clocks do not change in that hour");
    rewriter->result.tests_timestamp |= is_timestamp;
    return pl_format(rewriter->arena, "%s %s %s '%.*s'", pl_sql_name(rewriter->arena, test.subject->first), test.op,
                     is_date ? "DATE" : "TIMESTAMP", PL_STR_ARG(test.value));
}

// Before Spark 4, a date column is cast to meet a timestamp, and then stands for the start of its day.
static const char *rewrite_as_timestamp(pl_rewriter *rewriter, pl_test test) {
    pl_date date;
    period days;
    if (!pl_date_parse(pl_str_take(test.value, 10), pl_str_of("yyyy-MM-dd"), &date) || !period_of(date, &days))
        return NULL;
    bool is_midnight = pl_str_is(pl_str_drop(test.value, 10), " 00:00:00");
    if (!is_midnight && test.op[0] == '=')
        return NULL;
    const char *op = is_midnight ? test.op : test.op[0] == '>' ? ">" : "<=";
    return pl_format(rewriter->arena, "%s %s %s", pl_sql_name(rewriter->arena, test.subject->first), op,
                     literal(rewriter->arena, pl_str_of("date"), days.first));
}

// Whole seconds since 1970 drop the fraction, so each stands for a second's worth of timestamps.
static const char *rewrite_as_seconds(pl_rewriter *rewriter, pl_test test) {
    static const int64_t YEAR_10000 = 253402300800;
    int64_t seconds;
    if (!pl_str_to_int(test.value, &seconds) || seconds <= 0 || seconds >= YEAR_10000)
        return NULL;
    rewriter->result.tests_timestamp = true;
    const char *name = pl_sql_name(rewriter->arena, test.subject->first);
    long long first = seconds, after = first + 1;
    if (test.op[0] == '=')
        return pl_format(rewriter->arena, "%s >= timestamp_seconds(%lld) AND %s < timestamp_seconds(%lld)", name, first,
                         name, after);
    bool is_from = test.op[0] == '>', is_inclusive = test.op[1] == '=';
    return pl_format(rewriter->arena, "%s %s timestamp_seconds(%lld)", name, is_from ? ">=" : "<",
                     is_from == is_inclusive ? first : after);
}

static bool is_cast_to(const pl_expr *expr, const char *type) {
    return expr->kind == PL_EXPR_CAST && pl_str_is(expr->name, type);
}

const char *pl_rewrite_date_test(pl_rewriter *rewriter, pl_test test) {
    pl_str inner = pl_rewriter_type(rewriter, test.subject->first);
    if (is_cast_to(test.subject, "timestamp") && pl_str_is(inner, "date"))
        return rewrite_as_timestamp(rewriter, test);
    if ((is_cast_to(test.subject, "bigint") || pl_expr_is_call(test.subject, "unix_timestamp")) &&
        pl_str_is(inner, "timestamp"))
        return rewrite_as_seconds(rewriter, test);
    if (is_cast_to(test.subject, "string"))
        return rewrite_as_string(rewriter, test);
    solution found;
    pl_str type;
    const pl_expr *column = solve(test, &found) ? bare_column(rewriter, &found, &type) : NULL;
    const char *first = column ? literal(rewriter->arena, type, found.days.first) : NULL;
    const char *after = column ? literal(rewriter->arena, type, found.days.after) : NULL;
    if (!first || !after)
        return NULL;
    const char *name = pl_sql_name(rewriter->arena, column);
    if (test.op[0] == '=' && pl_str_is(type, "date") && found.days.after == found.days.first + 1)
        return pl_format(rewriter->arena, "%s = %s", name, first);
    if (test.op[0] == '=')
        return pl_format(rewriter->arena, "%s >= %s AND %s < %s", name, first, name, after);
    bool is_from = (test.op[0] == '>') != found.is_reversed, is_inclusive = test.op[1] == '=';
    return pl_format(rewriter->arena, "%s %s %s", name, is_from ? ">=" : "<", is_from == is_inclusive ? first : after);
}
