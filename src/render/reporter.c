#include "render/reporter.h"

#include "base/text.h"
#include "base/units.h"
#include "render/source_text.h"

pl_output pl_empty_output(pl_arena *arena) {
    pl_output output = {0};
    for (int channel = 0; channel < PL_CHANNEL_COUNT; channel++)
        output.channels[channel].arena = arena;
    return output;
}

void pl_output_add(const pl_reporter *reporter, pl_output *output, const pl_output *more, pl_channel channel) {
    if (channel != PL_STDERR && output->channels[channel].len && more->channels[channel].len)
        pl_buf_puts(&output->channels[channel], reporter->separator);
    pl_buf_add(&output->channels[channel], pl_buf_str(&more->channels[channel]));
}

void pl_totals_count(pl_totals *totals, const pl_results *results) {
    totals->plans += results->plans;
    totals->operators += results->operators;
    totals->logs += results->logs;
    totals->stages += results->stages;
    totals->errors += results->errors.count;
    totals->hidden += results->hidden;
    totals->unchecked += results->unchecked.count;
    PL_EACH (i, results->findings) {
        const pl_finding *finding = results->findings.items[i];
        totals->all[finding->severity]++;
        totals->shown[finding->severity] += !finding->folded_into;
    }
    PL_EACH (i, results->unchecked)
        totals->damaged += results->unchecked.items[i].is_damage;
}

void pl_totals_add(pl_totals *totals, const pl_totals *more) {
    totals->plans += more->plans;
    totals->operators += more->operators;
    totals->logs += more->logs;
    totals->stages += more->stages;
    totals->unchecked += more->unchecked;
    totals->damaged += more->damaged;
    totals->errors += more->errors;
    totals->hidden += more->hidden;
    for (int severity = 0; severity < PL_SEVERITY_COUNT; severity++) {
        totals->shown[severity] += more->shown[severity];
        totals->all[severity] += more->all[severity];
    }
}

pl_position pl_locate(const pl_checked *checked, size_t offset) {
    return checked->source && offset != PL_NOWHERE ? pl_source_position(checked->source, offset) : (pl_position){0};
}

const char *pl_describe_place(const pl_checked *checked, size_t offset) {
    pl_position position = pl_locate(checked, offset);
    const char *path = checked->path ? checked->path : "planlint";
    return position.line ? pl_format(checked->arena, "%s:%zu:%zu", path, position.line, position.column) : path;
}

void pl_add_place(pl_buf *out, const pl_checked *checked, size_t offset) {
    pl_add_call_or_place(out, checked, NULL, offset);
}

void pl_add_call_or_place(pl_buf *out, const pl_checked *checked, const pl_call *call, size_t offset) {
    const char *place = call ? pl_describe_call(checked->arena, call) : pl_describe_place(checked, offset);
    // GitHub Actions takes a line that starts with "::", after any kind of space, for a command.
    if ((place[0] == ':' || place[0] == ' ' || (place[0] & 0x80)) &&
        (strstr(place, "::") || pl_str_ends(pl_str_of(place), ":")))
        pl_buf_puts(out, "./");
    pl_buf_add_printable(out, pl_str_of(place));
    pl_buf_puts(out, ": ");
}

const char *pl_describe_counts(pl_arena *arena, const pl_totals *totals) {
    pl_buf counts = {.arena = arena};
    for (int severity = PL_ERROR; severity >= PL_INFO; severity--) {
        size_t count = totals->shown[severity];
        if (count)
            pl_buf_printf(&counts, "%s%zu %s%s", counts.len ? ", " : "", count, pl_severity_name((pl_severity)severity),
                          count > 1 && severity != PL_INFO ? "s" : "");
    }
    return counts.len ? pl_buf_text(&counts) : "No findings";
}

const char *pl_describe_extent(pl_arena *arena, const pl_totals *totals) {
    pl_buf text = {.arena = arena};
    pl_buf_printf(&text, " in %s%s (%s)", totals->damaged ? "what could be read of " : "",
                  pl_format_plural(arena, (double)totals->plans, "plan"),
                  pl_format_plural(arena, (double)totals->operators, "operator"));
    if (totals->logs)
        pl_buf_printf(&text, " and %s", pl_format_plural(arena, (double)totals->stages, "stage"));
    if (totals->hidden)
        pl_buf_printf(&text, "; the baseline hid %s", pl_format_plural(arena, (double)totals->hidden, "finding"));
    if (totals->errors)
        pl_buf_printf(&text, "; %s kept more from being checked",
                      pl_format_plural(arena, (double)totals->errors, "error"));
    pl_buf_puts(&text, ".");
    return pl_buf_text(&text);
}

const char *pl_describe_unchecked(const pl_checked *checked, size_t index) {
    const pl_results *results = checked->results;
    const pl_unchecked *entry = &results->unchecked.items[index];
    if (entry->is_damage && entry->rule)
        return NULL;
    pl_buf text = {.arena = checked->arena};
    pl_buf_puts(&text, entry->reason);
    size_t named = 0;
    for (size_t i = index; i < results->unchecked.count &&
                           (i == index || (entry->is_damage && results->unchecked.items[i].plan == entry->plan));
         i++) {
        const pl_unchecked *other = &results->unchecked.items[i];
        if (other->rule && other->reason == entry->reason)
            pl_buf_printf(&text, "%s%s", named++ ? ", " : " [", other->rule->name);
    }
    pl_buf_puts(&text, named ? "]" : "");
    return pl_buf_text(&text);
}

void pl_add_error_lines(pl_buf *out, const pl_checked *checked) {
    PL_EACH (i, checked->results->errors) {
        pl_add_place(out, checked, checked->results->errors.items[i].offset);
        pl_buf_puts(out, "error: ");
        pl_buf_add_printable(out, pl_str_of(checked->results->errors.items[i].message));
        pl_buf_puts(out, "\n");
    }
}
