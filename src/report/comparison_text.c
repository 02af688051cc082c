#include "report/comparison.h"

#include "base/units.h"
#include "render/comparison_text.h"
#include "render/finding_text.h"
#include "render/log_text.h"
#include "report/paint.h"
#include "report/table.h"

enum {
    SHOWN_PARTS = 7,
    SHOWN_FINDINGS = 10,
    INDENT = 2,
};

static pl_paint paint_of(pl_run_verdict verdict) {
    return verdict == PL_SAME ? PL_BOLD : verdict == PL_SLOWER || verdict == PL_ADDED ? PL_RED : PL_GREEN;
}

static void add_line(const pl_style *style, pl_buf *out, pl_paint paint, const char *text) {
    pl_paint_text(style, out, paint, text);
    pl_buf_puts(out, "\n");
}

static void add_detail(const pl_style *style, pl_buf *out, pl_paint paint, const char *heading, const char *text) {
    pl_paint_detail(style, out, INDENT, paint, pl_format(out->arena, "%s: ", heading), text);
}

static const char *describe_side(pl_arena *arena, const pl_run_part *side) {
    return pl_format(arena, "%s (%s)", pl_time_part(arena, side), pl_number_part(arena, side));
}

static void add_part(const pl_style *style, pl_buf *out, const pl_compared *part) {
    pl_arena *arena = out->arena;
    pl_paint_text(
        style, out, paint_of(part->verdict),
        pl_format(arena, "%s %s: ", pl_format_change(arena, part->delta_ms), pl_run_verdict_name(part->verdict)));
    add_line(style, out, PL_BOLD, pl_name_compared(arena, part));
    add_detail(style, out, PL_DIM, "time",
               part->old && part->new
                   ? pl_format(arena, "from %s to %s", describe_side(arena, part->old), describe_side(arena, part->new))
                   : describe_side(arena, part->new ? part->new : part->old));
    PL_EACH (i, part->causes)
        add_detail(style, out, PL_CYAN, pl_cause_name(part->causes.items[i].kind), part->causes.items[i].text);
    add_detail(style, out, PL_CYAN, "no cause shows", pl_describe_unexplained(arena, part));
}

static void add_parts(const pl_style *style, pl_buf *out, const pl_run_comparison *comparison) {
    pl_arena *arena = out->arena;
    double hidden = 0, hidden_ms = 0, same = 0, replanned = 0;
    pl_buf_puts(out, "\n");
    PL_EACH (i, comparison->parts) {
        const pl_compared *part = &comparison->parts.items[i];
        if (part->verdict == PL_SAME) {
            same++;
            replanned += part->changes.count > 0;
        } else if (i < SHOWN_PARTS) {
            add_part(style, out, part);
        } else {
            hidden++;
            hidden_ms += part->delta_ms;
        }
    }
    if (hidden)
        pl_buf_printf(out, "%s in %s, which --format json or html lists\n", pl_format_change(arena, hidden_ms),
                      pl_format_plural(arena, hidden, "smaller difference"));
    if (comparison->outside != PL_SAME) {
        pl_paint_text(style, out, paint_of(comparison->outside),
                      pl_format(arena, "%s %s: ",
                                pl_format_change(arena, comparison->new_outside_ms - comparison->old_outside_ms),
                                pl_run_verdict_name(comparison->outside)));
        add_line(style, out, PL_BOLD, "between queries");
        add_detail(style, out, PL_CYAN, pl_cause_name(PL_BY_DRIVER), pl_describe_outside(arena, comparison));
    }
    if (same)
        pl_buf_printf(out, "%.0f of %zu queries and jobs took the same time%s.\n", same, comparison->parts.count,
                      replanned ? pl_format(arena, ", %.0f with another plan", replanned) : "");
}

static void add_tables(pl_buf *out, const pl_run_comparison *comparison) {
    pl_compared_totals totals = pl_compare_totals(out->arena, comparison);
    pl_table rows = {out->arena};
    PL_ROW(&rows, "old", "new", "change", "");
    PL_EACH (i, totals)
        PL_ROW(&rows, totals.items[i].old, totals.items[i].new, totals.items[i].change, totals.items[i].name);
    pl_add_table(out, "totals", &rows);
    rows = (pl_table){out->arena};
    PL_ROW(&rows, "old", "new", "");
    PL_EACH (i, comparison->settings) {
        const pl_changed_setting *setting = &comparison->settings.items[i];
        PL_ROW(&rows, setting->old ? setting->old : "not set", setting->new ? setting->new : "not set", setting->name);
    }
    pl_add_table(out, "settings that changed", &rows);
}

static void add_findings(const pl_style *style, pl_buf *out, const char *title, const pl_findings *findings,
                         bool with_fixes) {
    size_t count = 0;
    PL_EACH (i, *findings) {
        const pl_finding *finding = findings->items[i];
        if (finding->folded_into || count++ >= SHOWN_FINDINGS)
            continue;
        pl_buf_puts(out, count == 1 ? pl_format(out->arena, "\n%s\n  ", title) : "  ");
        pl_paint_text(style, out, PL_DIM, pl_query_prefix(out->arena, finding));
        pl_paint_headline(style, out, finding);
        pl_buf_puts(out, "\n");
        pl_finding_lines lines = pl_lines_of(out->arena, finding, false);
        PL_EACH (line, lines)
            if (with_fixes && lines.items[line].is_fix)
                pl_paint_detail(style, out, (size_t)2 * INDENT, PL_GREEN, "fix: ", lines.items[line].text);
    }
    if (count > SHOWN_FINDINGS)
        pl_buf_printf(out, "  and %zu more\n", count - SHOWN_FINDINGS);
}

void pl_add_comparison_text(const pl_style *style, pl_buf *out, const pl_run_comparison *comparison) {
    add_line(style, out, paint_of(comparison->verdict), pl_describe_verdict(out->arena, comparison));
    pl_comparison_notes notes = pl_note_limits(out->arena, comparison);
    PL_EACH (i, notes)
        pl_paint_detail(style, out, 2, PL_YELLOW, "note: ", notes.items[i]);
    add_parts(style, out, comparison);
    add_tables(out, comparison);
    add_findings(style, out, "findings that are new", &comparison->new_findings, true);
    add_findings(style, out, "findings that are gone", &comparison->gone_findings, false);
}
