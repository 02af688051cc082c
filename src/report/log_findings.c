#include "report/log_findings.h"

#include "app/application.h"
#include "base/units.h"
#include "render/log_text.h"
#include "report/paint.h"

enum {
    INDENT = 4
};

// For a message that does not name its operator, as those of plan rules do not.
static const char *describe_place(pl_arena *arena, const pl_finding *finding) {
    if (!finding->at.op || strstr(finding->message, pl_str_copy(arena, finding->at.op->name)))
        return NULL;
    pl_buf place = {.arena = arena};
    pl_buf_puts(&place, pl_op_title(finding->at.op));
    if (finding->stage)
        pl_buf_printf(&place, ", stage %s", pl_stage_number(arena, finding->stage));
    if (finding->at.label)
        pl_buf_printf(&place, ": %s", finding->at.label);
    return pl_buf_text(&place);
}

static void add_finding(const pl_style *style, pl_buf *out, pl_arena *arena, const pl_finding *finding) {
    pl_buf_puts(out, "  ");
    pl_paint_headline(style, out, finding);
    pl_buf_puts(out, "\n");
    pl_paint_detail(style, out, INDENT, PL_BOLD, "at:   ", describe_place(arena, finding));
    pl_paint_detail(style, out, INDENT, PL_PLAIN, "", finding->cost);
    if (finding->occurrences > 1 && finding->task_ms > 0)
        pl_paint_detail(style, out, INDENT, PL_PLAIN, "",
                        pl_format(arena, "this is the worst of them; together they put %s at stake",
                                  pl_format_millis(arena, finding->task_ms)));
    pl_paint_detail(style, out, INDENT, PL_BOLD, "likely cause: ", finding->likely_cause);
    pl_paint_detail(style, out, INDENT, PL_GREEN, "fix:  ", finding->fix.text);
    pl_paint_detail(style, out, INDENT, PL_BOLD, "gain: ", finding->gain);
    PL_EACH (i, finding->symptoms) {
        const pl_finding *symptom = finding->symptoms.items[i];
        pl_paint_detail(style, out, INDENT, PL_BOLD,
                        "also: ", pl_format(arena, "%s [%s]", symptom->message, symptom->rule->name));
        // A fault of the plan has a fix of its own; a measured symptom goes away with its cause.
        if (symptom->if_slight == PL_SLIGHT_IS_INFO)
            pl_paint_detail(style, out, INDENT, PL_BOLD, "      ", symptom->fix.text);
    }
}

void pl_add_log_findings(const pl_style *style, pl_buf *out, const pl_checked *checked) {
    pl_arena *arena = checked->arena;
    pl_map by_query = {0};
    PL_VEC(pl_findings *) groups = {0}; // in the order of their worst findings
    PL_EACH (i, checked->results->findings) {
        pl_finding *finding = checked->results->findings.items[i];
        if (finding->folded_into)
            continue;
        pl_findings *group = pl_map_get(&by_query, (uintptr_t)finding->query);
        if (!group) {
            *pl_map_slot(arena, &by_query, (uintptr_t)finding->query) = group = PL_NEW(arena, pl_findings);
            PL_PUSH(arena, groups, group);
        }
        PL_PUSH(arena, *group, finding);
    }
    PL_EACH (i, groups) {
        const pl_findings *group = groups.items[i];
        const pl_query *query = group->items[0]->query;
        pl_add_place(out, checked, PL_NOWHERE);
        pl_paint_text(style, out, PL_BOLD,
                      query ? pl_query_heading(arena, query)
                            : pl_format(arena, "the application (%s of task time)",
                                        pl_format_millis(arena, (double)checked->app->total.run_ms)));
        pl_buf_puts(out, "\n");
        PL_EACH (j, *group)
            add_finding(style, out, arena, group->items[j]);
        pl_buf_puts(out, "\n");
    }
}
