// The help and the version.
#include "cli/commands.h"
#include "cli/printer.h"

const char *pl_option_spelling(pl_arena *arena, const pl_option *option) {
    return pl_format(arena, "%s--%s", option->letter ? pl_format(arena, "-%c, ", option->letter) : "", option->name);
}

static void add_option(pl_buf *out, const pl_option *option, const pl_command *command) {
    const char *value = pl_option_value(out->arena, option, command);
    const char *usage =
        pl_format(out->arena, "%s%s%s", pl_option_spelling(out->arena, option), value ? " " : "", value ? value : "");
    pl_buf_printf(out, strlen(usage) > 28 ? "  %s\n                                %s\n" : "  %-28s  %s\n", usage,
                  option->help);
}

int pl_print_help(const pl_request *request, const pl_command *command) {
    pl_buf out = {.arena = request->arena};
    if (command == pl_commands) {
        pl_buf_puts(&out, "Find what is wasteful in Apache Spark plans and event logs.\n\n"
                          "Usage: planlint [COMMAND] [OPTIONS] PATH...\n\n"
                          "Run `planlint -` and paste what df.explain(mode=\"formatted\") prints.\n\nCommands:\n");
        for (const pl_command *each = pl_commands; each->name; each++)
            pl_buf_printf(&out, "  %-28s  %s\n", pl_format(out.arena, "%s %s", each->name, each->operands), each->help);
        pl_buf_puts(&out, "\nOptions of check, the default command:\n");
    } else {
        pl_buf_printf(&out, "%s.\n\nUsage: planlint %s [OPTIONS] %s\n\nOptions:\n", command->help, command->name,
                      command->operands);
    }
    for (const pl_option *option = pl_option_table; option->name; option++)
        if (option->commands & command->bit)
            add_option(&out, option, command);
    if (command == pl_commands)
        pl_buf_puts(&out, "\nExit status: 0 nothing at or above --fail-on, 1 findings, 2 could not do the job.\n");
    else if (command->bit & PL_FOR_RUN)
        pl_buf_puts(&out, "\nExit status: the command's if that is not 0; otherwise as check.\n");
    else if (command->bit == PL_FOR_DIFF)
        pl_buf_puts(&out, "\nExit status: 0 the same plan, 1 the plans differ, 2 could not do the job.\n");
    return pl_print_all(&out, PL_EXIT_CLEAN);
}

int pl_run_help(const pl_request *request) {
    const pl_command *command = request->operands.count ? pl_command_named(request->operands.items[0]) : pl_commands;
    if (!command || request->operands.count > 1)
        return pl_refuse(request, "`planlint help` takes one command's name; `planlint rules RULE` explains a rule");
    return pl_print_help(request, command);
}

int pl_run_version(const pl_request *request) {
    pl_buf version = {.arena = request->arena};
    pl_buf_puts(&version, "planlint " PL_VERSION "\n");
    return pl_print_all(&version, PL_EXIT_CLEAN);
}
