// `planlint diff`
#include "report/diff.h"

#include "cli/commands.h"
#include "cli/config.h"
#include "cli/printer.h"
#include "cli/snapshot.h"

static pl_diff_input input_of(const pl_request *request, const pl_checked *checked) {
    return (pl_diff_input){checked->document, checked->source->text, pl_find_masks(request, checked->source->text)};
}

int pl_run_diff(const pl_request *request) {
    const char *const *paths = request->operands.items;
    const char *fault = pl_check_two_inputs(request, "two files, the old plan and the new one");
    if (fault)
        return pl_refuse(request, fault);
    pl_checked *old = pl_load_snapshot(request, paths[0]);
    pl_checked *new = pl_load_snapshot(request, paths[1]);
    if (old->results->errors.count || new->results->errors.count)
        return pl_report_errors(request, old, new);
    // Both plans are linted by the new one's settings, so that only the plans make findings come and go.
    pl_config config = pl_config_for(pl_configs_new(request->arena, request), new->path);
    if (config.fault)
        return pl_report_errors(request, config.fault, NULL);
    old->settings = new->settings = &config.settings;

    pl_diff_input was = input_of(request, old), is = input_of(request, new);
    pl_plan_diffs diffs = pl_diff(request->arena, &was, &is, request->plan);
    pl_review review = pl_review_plans(old, new, diffs, request->plan);
    pl_buf out = {.arena = request->arena};
    pl_style style = pl_style_for(request);
    if (request->reporter == &pl_diff_json_reporter)
        pl_add_diff_json(&out, &review);
    else
        pl_add_diff_text(&style, &out, &review);
    if (config.strict && review.has_damage)
        return pl_print_all(&out, PL_EXIT_TROUBLE);
    return pl_print_all(&out, review.differs ? PL_EXIT_FINDINGS : PL_EXIT_CLEAN);
}
