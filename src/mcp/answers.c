#include "mcp/answers.h"

#include <stdlib.h>

#include "base/text.h"
#include "lint/registry.h"
#include "load/one_log.h"
#include "mcp/stage.h"
#include "report/comparison.h"
#include "report/formats.h"
#include "report/listing.h"

#define NOT_A_LOG "not a Spark event log; the tool check takes the text of a plan"

enum {
    SUMMARY_FINDINGS = 3
};

// One tool's pass over what its input comes to.
typedef struct visit {
    pl_mcp_call *call;
    void (*take)(struct visit *self, const pl_checked *checked);
    pl_totals totals;
    pl_listing listing;
} visit;

void pl_mcp_fail(pl_mcp_call *call, const char *error) {
    pl_buf_puts(&call->errors, "error: ");
    pl_buf_add_printable(&call->errors, pl_str_of(error));
    pl_buf_puts(&call->errors, "\n");
}

static void take_member(void *context, pl_checked *checked) {
    visit *self = context;
    pl_add_error_lines(&self->call->errors, checked);
    pl_totals_count(&self->totals, checked->results);
    self->take(self, checked);
}

static void visit_subject(visit *self, pl_load_options options) {
    const pl_mcp_call *call = self->call;
    options.on_member = take_member;
    options.context = self;
    call->host->load(call->host->context, call->arena,
                     (pl_mcp_subject){call->texts[PL_MCP_INPUT].ptr, call->texts[PL_MCP_TEXT]}, &options);
}

static void add_report(const visit *self, const pl_reporter *reporter, const pl_checked *checked) {
    pl_output output = pl_empty_output(checked->arena);
    reporter->render(&(pl_style){self->call->host->registry}, checked, &output);
    pl_buf_add(&self->call->out, pl_buf_str(&output.channels[PL_MAIN]));
}

// The same input with no findings, and of what was not checked only the damage to the input as a whole.
static pl_checked without_findings(const pl_checked *checked) {
    pl_checked bare = *checked;
    bare.results = pl_new_checked(checked->arena, checked->path, checked->settings)->results;
    PL_EACH (i, checked->results->unchecked) {
        pl_unchecked entry = checked->results->unchecked.items[i];
        if (!entry.rule && entry.offset == PL_NOWHERE && (entry.is_damage || entry.is_note))
            PL_PUSH(checked->arena, bare.results->unchecked, entry);
    }
    return bare;
}

static const char *keep(pl_arena *arena, const char *text) {
    return pl_str_copy(arena, pl_str_of(text));
}

static void add_listed(visit *self, const char *input, pl_listed listed) {
    pl_arena *arena = self->call->arena;
    listed = (pl_listed){keep(arena, input),    .name = keep(arena, listed.name),
                         .start = listed.start, listed.duration_ms,
                         listed.is_completed,   listed.has_failed};
    PL_PUSH(arena, self->listing, listed);
}

static void take_applications(visit *self, const pl_checked *checked) {
    pl_arena *arena = self->call->arena;
    for (size_t i = 0; checked->listing && i < checked->listing->count; i++) {
        pl_listed listed = checked->listing->items[i];
        add_listed(self, *listed.attempt ? pl_format(arena, "%s/%s", listed.id, listed.attempt) : listed.id, listed);
    }
    const pl_app *app = checked->app;
    if (app)
        add_listed(self, checked->path,
                   (pl_listed){.name = app->name,
                               .start = app->start,
                               pl_app_elapsed(app, app->start, 0),
                               app->complete,
                               pl_app_outcome(app) == PL_FAILED});
}

static int newest_first(const void *a, const void *b) {
    const pl_listed *first = a, *second = b;
    return first->start != second->start ? (first->start < second->start ? 1 : -1)
                                         : strcmp(first->input, second->input);
}

void pl_mcp_list_applications(pl_mcp_call *call) {
    visit self = {call, take_applications};
    visit_subject(&self, (pl_load_options){.plan_refusal = NOT_A_LOG, .lists_servers = true});
    if (self.listing.count) {
        qsort(self.listing.items, self.listing.count, sizeof(pl_listed), newest_first);
        // One log that cannot be read does not make the list of the others a failure.
        pl_buf_add(&call->out, pl_buf_str(&call->errors));
        call->errors.len = 0;
    }
    pl_add_listing_text(&call->out, "applications", &self.listing);
}

static void take_findings(visit *self, const pl_checked *checked) {
    add_report(self, &pl_full_reporter, checked);
}

static void add_counts(pl_buf *out, const pl_totals *totals) {
    pl_full_reporter.end(&(pl_style){0}, totals, NULL, out);
}

void pl_mcp_check(pl_mcp_call *call) {
    if (!call->texts[PL_MCP_INPUT].len == !call->texts[PL_MCP_TEXT].len) {
        pl_mcp_fail(call, "check needs either input or text");
        return;
    }
    visit self = {call, take_findings};
    visit_subject(&self, (pl_load_options){.lints = true});
    // The counts come first, so that an answer that is cut has them.
    pl_buf answer = {call->arena};
    add_counts(&answer, &self.totals);
    pl_buf_puts(&answer, call->out.len ? "\n" : "");
    pl_buf_add(&answer, pl_buf_str(&call->out));
    call->out = answer;
}

static void take_summary(visit *self, const pl_checked *checked) {
    if (!checked->app)
        return;
    pl_buf *out = &self->call->out;
    pl_checked bare = without_findings(checked), worst = *checked;
    worst.results = pl_new_checked(checked->arena, checked->path, checked->settings)->results;
    PL_EACH (i, checked->results->findings)
        if (!checked->results->findings.items[i]->folded_into && worst.results->findings.count < SUMMARY_FINDINGS)
            PL_PUSH(checked->arena, worst.results->findings, checked->results->findings.items[i]);
    pl_totals totals = {0};
    pl_totals_count(&totals, checked->results);
    pl_buf_puts(out, out->len ? "\n" : "");
    add_counts(out, &totals);
    pl_buf_puts(out, worst.results->findings.count ? "The worst are these; check gives all, with their fixes.\n" : "");
    add_report(self, &pl_short_reporter, &worst);
    pl_buf_puts(out, "\n");
    add_report(self, &pl_summary_text_reporter, &bare);
}

void pl_mcp_summary(pl_mcp_call *call) {
    visit_subject(&(visit){call, take_summary}, (pl_load_options){.plan_refusal = NOT_A_LOG, .lints = true});
}

static void fail_if_silent(pl_mcp_call *call, const char *what) {
    if (!call->out.len && !call->errors.len)
        pl_mcp_fail(call, pl_format(call->arena, "the log has no %s %lld; summary shows the slowest", what,
                                    (long long)call->numbers[PL_MCP_ID]));
}

static void take_query(visit *self, const pl_checked *checked) {
    pl_document *plans = PL_NEW(checked->arena, pl_document);
    for (size_t i = 0; checked->document && i < checked->document->plans.count; i++)
        if (checked->document->plans.items[i]->query->id == self->call->numbers[PL_MCP_ID])
            PL_PUSH(checked->arena, plans->plans, checked->document->plans.items[i]);
    if (!plans->plans.count)
        return;
    pl_checked one = without_findings(checked);
    one.document = plans;
    PL_EACH (i, checked->results->findings)
        if (checked->results->findings.items[i]->query == plans->plans.items[0]->query)
            PL_PUSH(checked->arena, one.results->findings, checked->results->findings.items[i]);
    add_report(self, &pl_tree_text_reporter, &one);
    pl_buf_puts(&self->call->out, "\n");
    add_report(self, &pl_full_reporter, &one);
}

void pl_mcp_query(pl_mcp_call *call) {
    visit_subject(&(visit){call, take_query},
                  (pl_load_options){.plan_refusal = NOT_A_LOG, .lints = true, .keeps_plans = true});
    fail_if_silent(call, "plan of query");
}

static bool hits_stage(const pl_finding *finding, int64_t id) {
    bool hits = finding->stage && finding->stage->id == id;
    PL_EACH (i, finding->stages)
        hits |= finding->stages.items[i]->id == id;
    PL_EACH (i, finding->symptoms)
        hits |= finding->symptoms.items[i]->stage && finding->symptoms.items[i]->stage->id == id;
    return hits;
}

static void take_stage(visit *self, const pl_checked *checked) {
    int64_t id = self->call->numbers[PL_MCP_ID];
    size_t before = self->call->out.len;
    for (size_t i = 0; checked->app && i < checked->app->stages.count; i++)
        if (checked->app->stages.items[i]->id == id)
            pl_mcp_add_stage(&self->call->out, checked, checked->app->stages.items[i]);
    if (self->call->out.len == before)
        return;
    pl_checked one = without_findings(checked);
    PL_EACH (i, checked->results->findings)
        if (hits_stage(checked->results->findings.items[i], id))
            PL_PUSH(checked->arena, one.results->findings, checked->results->findings.items[i]);
    add_report(self, &pl_full_reporter, &one);
}

void pl_mcp_stage(pl_mcp_call *call) {
    visit_subject(&(visit){call, take_stage}, (pl_load_options){.plan_refusal = NOT_A_LOG, .lints = true});
    fail_if_silent(call, "stage");
}

static pl_run load_run(pl_mcp_call *call, pl_mcp_argument which, const pl_settings **settings) {
    pl_kept_plans *plans = PL_NEW(call->arena, pl_kept_plans);
    *plans = (pl_kept_plans){call->arena};
    pl_log_choice choice = {0};
    pl_load_options options = pl_choosing_one_log(
        &choice, (pl_load_options){*settings, .lints = true, .on_plan = pl_keep_plan, .plan_context = plans});
    call->host->load(call->host->context, call->arena,
                     (pl_mcp_subject){call->texts[which].ptr, .has_enough = &choice.has_others}, &options);
    pl_checked *log = pl_chosen_log(call->arena, &choice, which == PL_MCP_OLD ? "old" : "new", *settings);
    pl_add_error_lines(&call->errors, log);
    *settings = log->settings;
    return (pl_run){log->path, log->app, log->results, plans};
}

void pl_mcp_compare(pl_mcp_call *call) {
    // As on the command line, both runs are linted by the new one's settings.
    const pl_settings *settings = NULL;
    pl_run new = load_run(call, PL_MCP_NEW, &settings);
    pl_run old = call->errors.len ? new : load_run(call, PL_MCP_OLD, &settings);
    if (call->errors.len)
        return;
    pl_run_comparison comparison = pl_compare(call->arena, old, new);
    pl_add_comparison_text(&(pl_style){call->host->registry}, &call->out, &comparison);
}

void pl_mcp_rule(pl_mcp_call *call) {
    const pl_rule *rule = pl_rule_named(call->host->registry, call->texts[PL_MCP_NAME]);
    if (rule)
        pl_buf_puts(&call->out, rule->page);
    else
        pl_mcp_fail(call, pl_unknown_rule(call->arena, call->host->registry, call->texts[PL_MCP_NAME]));
}
