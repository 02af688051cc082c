#include "app/application.h"
#include "html/markup.h"
#include "html/parts.h"
#include "render/finding_text.h"
#include "render/log_text.h"
#include "render/source_text.h"

// What the JSON report has too, so that the two can be compared.
static void add_identity(pl_buf *out, const pl_checked *checked, const pl_finding *finding) {
    pl_html_add_data(out, "rule", finding->rule->name);
    pl_html_add_data(out, "severity", pl_severity_name(finding->severity));
    pl_html_add_data(out, "fingerprint", pl_fingerprint_text(checked->arena, finding));
}

static void add_mark(pl_buf *out, pl_mark mark) {
    if (!mark.op)
        return;
    pl_buf_puts(out, "<li");
    pl_html_add_number(out, "op", (double)mark.op->index);
    pl_buf_puts(out, ">");
    pl_html_add_element(out, "button", "link", pl_op_title(mark.op));
    pl_html_add_element(out, "span", "label", mark.label);
    pl_buf_puts(out, "</li>");
}

static void add_stages(pl_buf *out, const pl_finding *finding) {
    pl_buf numbers = {.arena = out->arena};
    PL_EACH (i, finding->stages)
        pl_buf_printf(&numbers, "%s%s", i ? " " : "", pl_stage_number(out->arena, finding->stages.items[i]));
    pl_html_add_data(out, "stage", finding->stage ? pl_stage_number(out->arena, finding->stage) : NULL);
    pl_html_add_data(out, "stages", pl_buf_text(&numbers));
}

// Its words are among the lines of its cause.
static void add_symptom(pl_buf *out, const pl_checked *checked, const pl_finding *symptom) {
    pl_buf_puts(out, "<i class=\"symptom\"");
    add_identity(out, checked, symptom);
    add_stages(out, symptom);
    pl_buf_puts(out, "></i>");
}

static const char *place_of(const pl_checked *checked, const pl_finding *finding) {
    if (finding->source.call)
        return pl_describe_call(checked->arena, finding->source.call);
    return checked->app ? pl_finding_heading(checked->arena, checked->app, finding)
                        : pl_describe_place(checked, finding->at.offset);
}

static void add_source(pl_buf *out, pl_arena *arena, const pl_source_line *source) {
    pl_source_excerpt line = pl_excerpt_source(arena, source);
    pl_buf_puts(out, "<pre class=\"excerpt\">");
    pl_html_add_text(out, line.before);
    pl_html_add_element(out, "mark", "call", pl_str_copy(arena, line.name));
    pl_html_add_text(out, line.after);
    pl_buf_puts(out, "</pre>");
}

// What to type, where that is all of the fix; else NULL.
static const char *code_of(const pl_fix *fix) {
    const pl_fix_edit *edit = fix->edits.count == 1 ? &fix->edits.items[0] : NULL;
    return edit && edit->action != PL_EDIT_OPTION && edit->action != PL_EDIT_SET ? edit->code : NULL;
}

static void add_lines(pl_buf *out, pl_arena *arena, const pl_finding *finding) {
    pl_finding_lines lines = pl_lines_of(arena, finding, true);
    PL_EACH (i, lines) {
        pl_finding_line line = lines.items[i];
        pl_buf_printf(out, "<p class=\"%s\"", line.is_fix ? "fix" : "line");
        pl_html_add_data(out, "heading", line.heading);
        pl_html_add_data(out, "code", line.is_fix ? code_of(&finding->fix) : NULL);
        pl_buf_puts(out, ">");
        pl_html_add_text(out, pl_str_of(line.text));
        pl_buf_puts(out, "</p>");
    }
}

static void add_finding(pl_buf *out, const pl_checked *checked, const pl_finding *finding) {
    const pl_op *op = finding->at.op;
    pl_buf_printf(out, "<details open class=\"finding %s\"", pl_severity_name(finding->severity));
    add_identity(out, checked, finding);
    pl_html_add_number(out, "plan",
                       op                                   ? pl_html_plan_key(op->plan)
                       : pl_query_is_logged(finding->query) ? (double)finding->query->id
                                                            : PL_UNKNOWN);
    add_stages(out, finding);
    pl_buf_puts(out, "><summary>");
    pl_html_add_element(out, "span", "severity", pl_severity_name(finding->severity));
    pl_html_add_element(out, "span", "rule", finding->rule->name);
    pl_html_add_element(out, "span", "message", pl_finding_headline(checked->arena, finding));
    pl_html_add_element(out, "span", "place", place_of(checked, finding));
    pl_buf_puts(out, "</summary>");
    if (finding->source.text)
        add_source(out, checked->arena, &finding->source);
    add_lines(out, checked->arena, finding);
    PL_EACH (i, finding->symptoms)
        add_symptom(out, checked, finding->symptoms.items[i]);
    pl_buf_puts(out, "<ul class=\"marks\">");
    add_mark(out, finding->at);
    PL_EACH (i, finding->related)
        add_mark(out, finding->related.items[i]);
    pl_buf_puts(out, "</ul></details>\n");
}

void pl_html_add_findings(pl_buf *out, const pl_checked *checked) {
    PL_EACH (i, checked->results->findings)
        if (!checked->results->findings.items[i]->folded_into)
            add_finding(out, checked, checked->results->findings.items[i]);
}
