#include "app/application.h"
#include "html/markup.h"
#include "html/parts.h"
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

static void add_symptom(pl_buf *out, const pl_checked *checked, const pl_finding *symptom) {
    pl_buf_puts(out, "<div class=\"symptom\"");
    add_identity(out, checked, symptom);
    pl_buf_puts(out, ">");
    pl_html_add_element(out, "p", "message", symptom->message);
    pl_html_add_element(out, "p", "fix", pl_fix_show(checked->arena, &symptom->fix));
    pl_buf_puts(out, "</div>");
}

static const char *place_of(const pl_checked *checked, const pl_finding *finding) {
    pl_buf place = {.arena = checked->arena};
    const pl_call *call = finding->source.call;
    pl_buf_puts(&place, call ? pl_describe_call(checked->arena, call) : pl_describe_place(checked, finding->at.offset));
    if (pl_query_is_logged(finding->query))
        pl_buf_printf(&place, ", query %lld", (long long)finding->query->id);
    if (finding->stage)
        pl_buf_printf(&place, ", stage %s", pl_stage_number(checked->arena, finding->stage));
    return pl_buf_text(&place);
}

static void add_source(pl_buf *out, pl_arena *arena, const pl_source_line *source) {
    if (source->text) {
        pl_source_excerpt line = pl_excerpt_source(arena, source);
        pl_buf_puts(out, "<pre class=\"source\">");
        pl_html_add_text(out, line.before);
        pl_html_add_element(out, "mark", "call", pl_str_copy(arena, line.name));
        pl_html_add_text(out, line.after);
        pl_buf_puts(out, "</pre>");
    }
    pl_html_add_element(out, "p", "fallback", pl_describe_fallback(source));
    pl_html_add_element(out, "p", "callers", pl_describe_callers(arena, source->call));
    pl_html_add_element(out, "p", "test", source->test);
}

static void add_finding(pl_buf *out, const pl_checked *checked, const pl_finding *finding) {
    const pl_op *op = finding->at.op;
    pl_buf_printf(out, "<details open class=\"finding %s\"", pl_severity_name(finding->severity));
    add_identity(out, checked, finding);
    pl_html_add_number(out, "plan",
                       op                                   ? pl_html_plan_key(op->plan)
                       : pl_query_is_logged(finding->query) ? (double)finding->query->id
                                                            : PL_UNKNOWN);
    pl_html_add_data(out, "stage", finding->stage ? pl_stage_number(checked->arena, finding->stage) : NULL);
    pl_html_add_number(out, "millis", finding->task_ms);
    pl_html_add_number(out, "bytes", finding->bytes);
    pl_buf_puts(out, "><summary>");
    pl_html_add_element(out, "span", "severity", pl_severity_name(finding->severity));
    pl_html_add_element(out, "span", "rule", finding->rule->name);
    pl_html_add_element(out, "span", "message", finding->message);
    pl_html_add_element(out, "span", "place", place_of(checked, finding));
    pl_buf_puts(out, "</summary>");
    if (finding->source.call)
        add_source(out, checked->arena, &finding->source);
    pl_html_add_element(out, "p", "cost", finding->cost);
    pl_html_add_element(out, "p", "cause", finding->likely_cause);
    pl_html_add_element(out, "p", "fix", pl_fix_show(checked->arena, &finding->fix));
    pl_html_add_element(out, "p", "gain", finding->gain);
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
