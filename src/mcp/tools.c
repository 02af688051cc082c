#include "mcp/tools.h"

#include "base/text.h"
#include "mcp/answers.h"
#include "mcp/page.h"
#include "report/json_output.h"

#define BIT(argument) (1U << PL_MCP_##argument)

enum {
    PAGING = BIT(MAX_BYTES) | BIT(FROM_LINE),
    SHOWN_NAME_BYTES = 40
};

static const struct argument {
    const char *name, *description;
    int64_t least, most; // of an integer; both 0 for a string
    int64_t usual;
} ARGUMENTS[PL_MCP_ARGUMENT_COUNT] = {
    [PL_MCP_INPUT] = {"input", "An application's id, address or path, as list_applications shows it"},
    [PL_MCP_TEXT] = {"text", "A physical plan, as df.explain(mode=\"formatted\") or the Spark UI prints it"},
    [PL_MCP_OLD] = {"old", "The earlier run: an id, an address or a path"},
    [PL_MCP_NEW] = {"new", "The later run"},
    [PL_MCP_NAME] = {"name", "As a finding has it in brackets, such as missed-broadcast"},
    [PL_MCP_ID] = {"id", "Its number, as summary and check show it", 0, INT64_C(1) << 53},
    [PL_MCP_MAX_BYTES] = {"max_bytes", "The most that the answer may take", 1000, 10000000, 8000},
    [PL_MCP_FROM_LINE] = {"from_line", "Where to go on with an answer that was cut", 1, INT32_MAX, 1},
};

struct pl_mcp_tool {
    const char *name, *description;
    void (*answer)(pl_mcp_call *call);
    unsigned required, optional;
};

static const pl_mcp_tool TOOLS[] = {
    {"list_applications",
     "List the Spark applications on the History Server and in the folders, the newest first: start, duration, "
     "outcome, input for the other tools, and name.",
     pl_mcp_list_applications},
    {"check",
     "Find why a Spark application or plan is slow, wasteful or failing. Gives the findings, the worst first, each "
     "with "
     "its cause, cost, source line and fix. Takes either input, which may also be a plan file or a folder, or text.",
     pl_mcp_check, 0, BIT(INPUT) | BIT(TEXT)},
    {"summary",
     "Show where an application's time went: its worst findings, its totals, and its slowest lines, queries, jobs and "
     "stages.",
     pl_mcp_summary, BIT(INPUT)},
    {"query", "Show the plan of one SQL query, with the rows, bytes and time of each operator, and its findings.",
     pl_mcp_query, BIT(INPUT) | BIT(ID)},
    {"stage", "Show one stage: how time and data are spread over its tasks, its failures and its findings.",
     pl_mcp_stage, BIT(INPUT) | BIT(ID)},
    {"compare",
     "Say whether one run of a job was slower or faster than another, and why: the queries that changed and their "
     "causes, the settings that changed, and the findings that came and went.",
     pl_mcp_compare, BIT(OLD) | BIT(NEW)},
    {"rule", "Explain a rule: what it finds, why that hurts, and how to fix it in PySpark and SQL.", pl_mcp_rule,
     BIT(NAME)},
};

const pl_mcp_tool *pl_mcp_tool_named(const char *name) {
    for (size_t i = 0; name && i < PL_COUNT(TOOLS); i++)
        if (strcmp(TOOLS[i].name, name) == 0)
            return &TOOLS[i];
    return NULL;
}

static bool takes(const pl_mcp_tool *tool, size_t argument) {
    return (tool->required | tool->optional | PAGING) >> argument & 1;
}

static json_t *describe_argument(const struct argument *argument) {
    if (!argument->most)
        return json_pack("{ss ss}", "type", "string", "description", argument->description);
    return json_pack("{ss ss sI sI so*}", "type", "integer", "description", argument->description, "minimum",
                     (json_int_t)argument->least, "maximum", (json_int_t)argument->most, "default",
                     argument->usual ? json_integer(argument->usual) : NULL);
}

static json_t *describe_tool(const pl_mcp_tool *tool) {
    json_t *properties = json_object(), *required = json_array();
    for (size_t i = 0; i < PL_COUNT(ARGUMENTS); i++) {
        if (takes(tool, i))
            json_object_set_new(properties, ARGUMENTS[i].name, describe_argument(&ARGUMENTS[i]));
        if (tool->required >> i & 1)
            json_array_append_new(required, json_string(ARGUMENTS[i].name));
    }
    return json_pack("{ss ss s{ss so so sb} s{sb sb}}", "name", tool->name, "description", tool->description,
                     "inputSchema", "type", "object", "properties", properties, "required", required,
                     "additionalProperties", false, "annotations", "readOnlyHint", true, "openWorldHint", false);
}

json_t *pl_mcp_describe_tools(void) {
    json_t *all = json_array();
    for (size_t i = 0; i < PL_COUNT(TOOLS); i++)
        json_array_append_new(all, describe_tool(&TOOLS[i]));
    return all;
}

// Models also write a whole number as 3.0 or "3".
static bool read_integer(const json_t *value, const struct argument *argument, int64_t *number) {
    double given = json_number_value(value);
    if (json_is_number(value) && given >= 0 && given <= (double)argument->most && given == (double)(int64_t)given)
        *number = (int64_t)given;
    else if (!pl_str_to_int(pl_str_of(pl_rpc_string(value)), number))
        return false;
    return *number >= argument->least && *number <= argument->most;
}

// Returns NULL, or what is wrong with it.
static const char *read_argument(pl_mcp_call *call, const pl_mcp_tool *tool, size_t index, const json_t *value) {
    const struct argument *argument = &ARGUMENTS[index];
    call->numbers[index] = argument->usual;
    if (!value || json_is_null(value))
        return tool->required >> index & 1 ? pl_format(call->arena, "%s needs %s", tool->name, argument->name) : NULL;
    if (argument->most)
        return read_integer(value, argument, &call->numbers[index])
                   ? NULL
                   : pl_format(call->arena, "%s must be a whole number from %lld to %lld", argument->name,
                               (long long)argument->least, (long long)argument->most);
    call->texts[index] = (pl_str){json_string_value(value), json_string_length(value)};
    bool is_sound = json_string_length(value) && (index == PL_MCP_TEXT || pl_rpc_string(value));
    return is_sound ? NULL : pl_format(call->arena, "%s must be a string that is not empty", argument->name);
}

static const char *read_arguments(pl_mcp_call *call, const pl_mcp_tool *tool, const json_t *given) {
    const char *name, *fault = NULL;
    json_t *value;
    json_object_foreach ((json_t *)given, name, value) {
        size_t index = 0;
        while (index < PL_COUNT(ARGUMENTS) && strcmp(ARGUMENTS[index].name, name) != 0)
            index++;
        if (!takes(tool, index))
            return pl_format(call->arena, "%s has no argument '%s'", tool->name,
                             pl_shorten(call->arena, pl_str_of(name), SHOWN_NAME_BYTES));
    }
    for (size_t i = 0; !fault && i < PL_COUNT(ARGUMENTS); i++)
        fault = read_argument(call, tool, i, json_object_get(given, ARGUMENTS[i].name));
    return fault;
}

json_t *pl_mcp_run_tool(const pl_mcp_host *host, pl_arena *arena, const pl_mcp_tool *tool, const json_t *arguments) {
    pl_mcp_call call = {host, arena, .errors = {arena}, .out = {arena}};
    // A fault in the arguments is the tool's error and not the protocol's, so that the model gets to see it.
    const char *fault = read_arguments(&call, tool, arguments);
    if (fault)
        pl_mcp_fail(&call, fault);
    else
        tool->answer(&call);
    bool is_error = call.errors.len;
    pl_buf whole = call.errors;
    pl_buf_add(&whole, pl_buf_str(&call.out));
    pl_str page = fault ? pl_buf_str(&whole)
                        : pl_mcp_page(arena, pl_buf_str(&whole), (size_t)call.numbers[PL_MCP_FROM_LINE],
                                      (size_t)call.numbers[PL_MCP_MAX_BYTES]);
    return json_pack("{s[{ss so}] sb}", "content", "type", "text", "text", pl_json_span(arena, page), "isError",
                     is_error);
}
