// `planlint compare`
#include "cli/commands.h"
#include "cli/config.h"
#include "cli/open.h"
#include "cli/printer.h"
#include "html/html.h"
#include "load/one_log.h"
#include "report/comparison.h"

static pl_checked *load(const pl_request *request, const char *path, const pl_settings *settings,
                        pl_kept_plans *plans) {
    pl_log_choice choice = {0};
    pl_load_options options = pl_choosing_one_log(
        &choice, (pl_load_options){settings, .lints = true, .on_plan = pl_keep_plan, .plan_context = plans});
    pl_inputs inputs = {0};
    pl_walk(request->arena, path, &inputs);
    for (size_t i = 0; i < inputs.count && !inputs.items[i].ends_folder && !choice.has_others; i++)
        options.on_member(&choice, pl_load_input(request->arena, request, &inputs.items[i], options));
    return pl_chosen_log(request->arena, &choice, PL_LAST(inputs).path, settings);
}

int pl_run_compare(const pl_request *request) {
    const char *const *paths = request->operands.items;
    const char *fault = pl_check_two_inputs(request, "two event logs, of the old run and the new one");
    if (fault)
        return pl_refuse(request, fault);
    // Both runs are linted by the new one's settings, so that only the runs make findings come and go.
    pl_config config = pl_config_for(pl_configs_new(request->arena, request), paths[1]);
    if (config.fault)
        return pl_report_errors(request, config.fault, NULL);
    pl_kept_plans plans = {request->arena};
    pl_checked *old = load(request, paths[0], &config.settings, &plans);
    pl_checked *new = load(request, paths[1], &config.settings, &plans);
    if (old->results->errors.count || new->results->errors.count)
        return pl_report_errors(request, old, new);

    pl_run_comparison comparison = pl_compare(request->arena, (pl_run){old->path, old->app, old->results, &plans},
                                              (pl_run){new->path, new->app, new->results, &plans});
    pl_buf out = {.arena = request->arena};
    pl_style style = pl_style_for(request);
    if (request->reporter == &pl_comparison_json_reporter)
        pl_add_comparison_json(&out, &comparison);
    else if (request->reporter == &pl_html_reporter)
        pl_add_comparison_html(&out, &comparison);
    else
        pl_add_comparison_text(&style, &out, &comparison);
    return pl_print_all(&out, comparison.verdict == PL_SLOWER ? PL_EXIT_FINDINGS : PL_EXIT_CLEAN);
}
