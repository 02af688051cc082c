#include "cli/options.h"

#include "base/units.h"
#include "cli/commands.h"
#include "cli/generate.h"
#include "cli/per_file.h"
#include "cli/snapshot.h"
#include "html/html.h"
#include "lint/registry.h"
#include "report/comparison.h"
#include "report/diff.h"
#include "report/formats.h"

static const pl_reporter *const CHECK_FORMATS[] = {
    &pl_full_reporter,  &pl_short_reporter,  &pl_json_reporter, &pl_jsonl_reporter,
    &pl_sarif_reporter, &pl_github_reporter, &pl_html_reporter, NULL,
};

static const pl_reporter *const TREE_FORMATS[] = {
    &pl_tree_text_reporter, &pl_tree_json_reporter, &pl_tree_dot_reporter, &pl_html_reporter, NULL,
};

static const pl_reporter *const SUMMARY_FORMATS[] = {
    &pl_summary_text_reporter,
    &pl_summary_json_reporter,
    NULL,
};

static const pl_reporter *const DIFF_FORMATS[] = {
    &pl_diff_text_reporter,
    &pl_diff_json_reporter,
    NULL,
};

static const pl_reporter *const COMPARE_FORMATS[] = {
    &pl_diff_text_reporter,
    &pl_comparison_json_reporter,
    &pl_html_reporter,
    NULL,
};

const pl_command pl_commands[] = {
    {"check", "PATH...", "Lint plans in files, folders or - (standard input)", PL_FOR_CHECK, CHECK_FORMATS,
     pl_run_batch},
    {"run", "-- PROGRAM...", "Run a Spark job or its tests, and lint them line by line", PL_FOR_CHECK | PL_FOR_RUN,
     CHECK_FORMATS, pl_run_command},
    {"tree", "PATH...", "Print the operator tree with its findings", PL_FOR_TREE, TREE_FORMATS, pl_run_batch},
    {"diff", "OLD NEW", "Compare two plans by what they mean", PL_FOR_DIFF, DIFF_FORMATS, pl_run_diff},
    {"normalize", "PATH", "Print a plan in a form that changes only when the plan does", PL_FOR_NORMALIZE, NULL,
     pl_run_normalize},
    {"summary", "LOG...", "Show the run in an event log at a glance", PL_FOR_SUMMARY, SUMMARY_FORMATS, pl_run_batch},
    {"compare", "OLD NEW", "Say why one run of a job was slower or faster than another", PL_FOR_COMPARE,
     COMPARE_FORMATS, pl_run_compare},
    {"rules", "[RULE]", "List the rules, or explain one", PL_FOR_OTHERS, NULL, pl_run_rules},
    {"lsp", "", "Run the language server on standard input and output", PL_FOR_LSP, NULL, pl_run_lsp},
    {"mcp", "[FOLDER...]", "Serve AI agents over the Model Context Protocol", PL_FOR_MCP, NULL, pl_run_mcp},
    {"generate", PL_GENERATED, "Print a completion script or the man page", PL_FOR_OTHERS, NULL, pl_run_generate},
    {"help", "[COMMAND]", "Print the help of a command", PL_FOR_OTHERS, NULL, pl_run_help},
    {"version", "", "Print the version", PL_FOR_OTHERS, NULL, pl_run_version},
    {0},
};

// The place of `value` among "a|b|c", or PL_UNKNOWN.
static int choice(const char *choices, const char *value) {
    pl_str rest = pl_str_of(choices);
    for (int index = 0; rest.len; index++)
        if (pl_str_is(pl_str_split(&rest, '|'), value))
            return index;
    return PL_UNKNOWN;
}

static const char *expected(pl_request *request, const char *what, const char *value) {
    return pl_format(request->arena, "expected %s, not '%s'", what, value);
}

static const char *format_names(pl_arena *arena, const pl_command *command) {
    pl_buf names = {.arena = arena};
    for (const pl_reporter *const *reporter = command->reporters; *reporter; reporter++)
        pl_buf_printf(&names, "%s%s", names.len ? "|" : "", (*reporter)->name);
    return pl_buf_text(&names);
}

static const char *set_format(pl_request *request, const char *value) {
    const char *names = format_names(request->arena, request->command);
    if (choice(names, value) == PL_UNKNOWN)
        return expected(request, names, value);
    request->reporter = request->command->reporters[choice(names, value)];
    return NULL;
}

static const char *set_select(pl_request *request, const char *value) {
    return pl_parse_rules(request->arena, request->settings.registry, pl_str_of(value), &request->selected);
}

static const char *set_ignore(pl_request *request, const char *value) {
    return pl_parse_rules(request->arena, request->settings.registry, pl_str_of(value), &request->ignored);
}

static const char FAIL_ON[] = "info|warning|error|never", COLOR[] = "auto|always|never", PLAN[] = "initial|final";

static const char *set_fail_on(pl_request *request, const char *value) {
    if (choice(FAIL_ON, value) == PL_UNKNOWN)
        return expected(request, FAIL_ON, value);
    request->fail_on = (pl_severity)choice(FAIL_ON, value);
    return NULL;
}

static const char *set_color(pl_request *request, const char *value) {
    if (choice(COLOR, value) == PL_UNKNOWN)
        return expected(request, COLOR, value);
    request->color = (pl_when)choice(COLOR, value);
    return NULL;
}

static const char *set_plan(pl_request *request, const char *value) {
    if (choice(PLAN, value) == PL_UNKNOWN)
        return expected(request, PLAN, value);
    request->plan = (pl_stage_choice)(PL_INITIAL_PLAN + choice(PLAN, value));
    return NULL;
}

static const char *set_threshold(pl_request *request, const char *value) {
    bool is_size = pl_parse_bytes(pl_str_of(value), &request->settings.broadcast_threshold);
    return is_size ? NULL : expected(request, "a size such as 10m or 64MiB", value);
}

static const char *set_table_size(pl_request *request, const char *value) {
    bool is_size = pl_add_table_size(request->arena, &request->settings.table_sizes, pl_str_of(value));
    return is_size ? NULL : expected(request, "TABLE=SIZE, such as customers=2MiB", value);
}

static const char *set_count(pl_request *request, int *count, int most, const char *value) {
    int64_t number;
    if (!pl_str_to_int(pl_str_of(value), &number) || number < 1 || number > most)
        return expected(request, pl_format(request->arena, "a number from 1 to %d", most), value);
    *count = (int)number;
    return NULL;
}

static const char *set_jobs(pl_request *request, const char *value) {
    return set_count(request, &request->jobs, 1024, value);
}

static const char *set_timeout(pl_request *request, const char *value) {
    return set_count(request, &request->timeout, 86400, value);
}

static const char *set_server(pl_request *request, const char *value) {
    request->server = value;
    return NULL;
}

static const char *set_stdin_filename(pl_request *request, const char *value) {
    request->stdin_filename = value;
    return NULL;
}

static const char *set_switch(pl_request *request, bool *flag, const char *value) {
    *flag = !value || strcmp(value, "true") == 0;
    return *flag || strcmp(value, "false") == 0 ? NULL : expected(request, "true|false", value);
}

static const char *set_strict(pl_request *request, const char *value) {
    return set_switch(request, &request->strict, value);
}

static const char *set_test_data(pl_request *request, const char *value) {
    return set_switch(request, &request->settings.is_test_data, value);
}

static const char *set_keep_logs(pl_request *request, const char *value) {
    request->keep_logs = value;
    return *value ? NULL : expected(request, "a folder", value);
}

static const char *set_recorded(pl_request *request, const char *value) {
    request->recorded = value;
    return *value ? NULL : expected(request, "a folder", value);
}

static const char *set_nothing(pl_request *request, const char *value) {
    (void)request;
    (void)value;
    return NULL;
}

static const char *set_baseline(pl_request *request, const char *value) {
    request->baseline = value;
    return *value ? NULL : expected(request, "a file", value);
}

static const char *set_write_baseline(pl_request *request, const char *value) {
    request->write_baseline = value;
    return *value && strcmp(value, "-") != 0 ? NULL : expected(request, "a file", value);
}

static const char *set_output(pl_request *request, const char *value) {
    request->output = strcmp(value, "-") == 0 ? NULL : value;
    return *value ? NULL : expected(request, "a file", value);
}

static const char *set_isolated(pl_request *request, const char *value) {
    (void)value;
    request->is_isolated = true;
    return NULL;
}

static const char *set_help(pl_request *request, const char *value) {
    (void)value;
    request->wants_help = true;
    return NULL;
}

static const char *set_version(pl_request *request, const char *value) {
    (void)value;
    request->wants_version = true;
    return NULL;
}

enum {
    LINTING = PL_FOR_CHECK | PL_FOR_TREE
};

const pl_option pl_option_table[] = {
    {"format", "FORMAT", "Output format; the first is the default",
     LINTING | PL_FOR_DIFF | PL_FOR_COMPARE | PL_FOR_SUMMARY, false, set_format},
    {"output", "FILE", "Write the report to this file", PL_FOR_CHECK, false, set_output},
    {"select", "RULES", "Run only these rules (comma-separated)", LINTING, true, set_select},
    {"ignore", "RULES", "Do not run these rules", LINTING, true, set_ignore},
    {"per-file-ignore", "GLOB:RULES", "Do not run these rules on these files; repeatable", LINTING, true,
     pl_set_per_file_ignore},
    {"fail-on", FAIL_ON, "Least severity that gives status 1 (default: warning)", PL_FOR_CHECK, true, set_fail_on},
    {"broadcast-threshold", "SIZE", "Largest join side to broadcast (default: 10MiB)", LINTING, true, set_threshold},
    {"table-size", "TABLE=SIZE", "Size of a table, for plans that have not run; repeatable", LINTING, true,
     set_table_size},
    {"test-data", NULL, "The data is a test's: judge the code, and no size or time", LINTING, true, set_test_data},
    {"keep-logs", "FOLDER", "Keep the event logs in this folder", PL_FOR_RUN, false, set_keep_logs},
    {"recorded", "FOLDER", "Run nothing, and lint this recording; for the pytest plugin", PL_FOR_RUN, false,
     set_recorded},
    {"strict", NULL, "Give status 2 for a plan that is cut off or damaged",
     PL_FOR_CHECK | PL_FOR_DIFF | PL_FOR_NORMALIZE, true, set_strict},
    {"plan", PLAN, "Take only this plan of an adaptive query that has run", PL_FOR_DIFF | PL_FOR_NORMALIZE, false,
     set_plan},
    {"mask", "REGEX", "Hide what matches, such as dates and temporary paths; repeatable",
     PL_FOR_DIFF | PL_FOR_NORMALIZE, false, pl_set_mask},
    {"output", "FILE", "Save the plan in this file, which may be the input", PL_FOR_NORMALIZE, false, set_output},
    {"baseline", "FILE", "Hide the findings that this baseline accepts", PL_FOR_CHECK, true, set_baseline},
    {"write-baseline", "FILE", "Accept these inputs' findings into this baseline", PL_FOR_CHECK, false,
     set_write_baseline},
    {"isolated", NULL, "Read no .planlintrc", LINTING | PL_FOR_DIFF | PL_FOR_COMPARE, false, set_isolated},
    {"stdin-filename", "NAME", "Name to report for standard input",
     LINTING | PL_FOR_DIFF | PL_FOR_COMPARE | PL_FOR_NORMALIZE | PL_FOR_SUMMARY, false, set_stdin_filename},
    {"color", COLOR, "Colour the output (default: auto, which honours NO_COLOR)",
     LINTING | PL_FOR_DIFF | PL_FOR_COMPARE | PL_FOR_SUMMARY, false, set_color},
    {"jobs", "N", "Inputs to work on at once (default: one for each core)", LINTING | PL_FOR_SUMMARY, false, set_jobs,
     'j'},
    {"server", "URL", "The one History Server that agents may read", PL_FOR_MCP, false, set_server},
    {"timeout", "SECONDS", "Give up on a History Server that stalls this long (default: 30)",
     LINTING | PL_FOR_MCP | PL_FOR_COMPARE | PL_FOR_SUMMARY, false, set_timeout},
    {"stdio", NULL, "Changes nothing; some editors pass it", PL_FOR_LSP, false, set_nothing},
    {"help", NULL, "Print this help", PL_FOR_ALL, false, set_help, 'h'},
    {"version", NULL, "Print the version", PL_FOR_ALL, false, set_version, 'V'},
    {0},
};

const char *pl_option_value(pl_arena *arena, const pl_option *option, const pl_command *command) {
    return option->set == set_format ? format_names(arena, command) : option->value;
}

pl_request pl_default_request(pl_arena *arena, const pl_registry *registry) {
    return (pl_request){arena, .settings = pl_default_settings(registry), .fail_on = PL_WARNING, .timeout = 30,
                        .folder = "/"};
}

pl_rule_set pl_chosen_rules(const pl_request *request) {
    return pl_rules_except(pl_rules_are_empty(request->selected) ? pl_every_rule() : request->selected,
                           request->ignored);
}

const char *pl_check_two_inputs(const pl_request *request, const char *what) {
    const char *const *paths = request->operands.items;
    if (request->operands.count != 2)
        return pl_format(request->arena, "`planlint %s` takes %s", request->command->name, what);
    return strcmp(paths[0], "-") == 0 && strcmp(paths[1], "-") == 0 ? "standard input (-) can be read only once" : NULL;
}
