// The man page.
#include "cli/generate.h"

// One line of text for roff, to which a leading dot or quote, a backslash and a hyphen all mean something.
static const char *roff(pl_arena *arena, const char *text) {
    pl_buf out = {.arena = arena};
    pl_buf_puts(&out, "\\&");
    for (; *text; text++) {
        if (*text == '-' || *text == '\\')
            pl_buf_puts(&out, *text == '-' ? "\\-" : "\\e");
        else if (*text == '|')
            pl_buf_puts(&out, "|\\:"); // a long list of choices may break here
        else if (*text != '`')
            pl_buf_repeat(&out, *text, 1);
    }
    return pl_buf_text(&out);
}

static void add_entry(pl_buf *out, const char *bold, const char *italic, const char *text) {
    pl_buf_printf(out, ".TP\n\\fB%s\\fR", roff(out->arena, bold));
    if (italic && *italic)
        pl_buf_printf(out, " \\fI%s\\fR", roff(out->arena, italic));
    pl_buf_printf(out, "\n%s\n", roff(out->arena, text));
}

static void add_option(pl_buf *out, const pl_option *option, const char *value) {
    add_entry(out, pl_option_spelling(out->arena, option), value, option->help);
}

static void add_command(pl_buf *out, const pl_command *command) {
    pl_buf_printf(out, ".SS planlint %s %s\n%s.\n", command->name, roff(out->arena, command->operands),
                  roff(out->arena, command->help));
    for (const pl_option *option = pl_option_table; option->name; option++)
        if (option->commands != PL_FOR_ALL && (option->commands & command->bit))
            add_option(out, option, pl_option_value(out->arena, option, command));
}

static void add_files(pl_buf *out) {
    pl_buf text = {.arena = out->arena};
    pl_buf_puts(&text, "The nearest one above an input holds options, one \"name = value\" a line, and the command "
                       "line wins. It can hold:");
    for (const pl_option *option = pl_option_table; option->name; option++)
        if (option->in_file)
            pl_buf_printf(&text, " %s,", option->name);
    text.ptr[text.len - 1] = '.';
    pl_buf_puts(out, ".SH FILES\n");
    add_entry(out, ".planlintrc", NULL, pl_buf_text(&text));
}

void pl_write_man(pl_buf *out, const pl_registry *registry) {
    pl_buf_puts(out,
                ".TH PLANLINT 1 \"\" \"planlint " PL_VERSION "\" \"User Commands\"\n"
                ".nh\n.ad l\n"
                ".SH NAME\nplanlint \\- find what is wasteful in Apache Spark plans and event logs\n"
                ".SH SYNOPSIS\n\\fBplanlint\\fR [\\fICOMMAND\\fR] [\\fIOPTIONS\\fR] \\fIPATH\\fR...\n"
                ".SH DESCRIPTION\n"
                "planlint reads what Spark's \\fBexplain\\fR prints, or an event log, and says what is wasteful, "
                "where, and what to type instead.\n"
                "To start, run \\fBplanlint \\-\\fR and paste what \\fBdf.explain(mode=\"formatted\")\\fR prints.\n"
                ".SH COMMANDS\n");
    pl_buf_printf(out, "Without a command, planlint runs \\fB%s\\fR.\n", pl_commands->name);
    for (const pl_command *command = pl_commands; command->name; command++)
        add_command(out, command);
    pl_buf_puts(out, ".SH OPTIONS\nEvery command takes these.\n");
    for (const pl_option *option = pl_option_table; option->name; option++)
        if (option->commands == PL_FOR_ALL)
            add_option(out, option, option->value);
    pl_buf_puts(out, ".SH RULES\n\\fBplanlint rules\\fR \\fIRULE\\fR explains one, with a before and after.\n");
    for (const pl_rule *rule = registry->rules; rule < registry->rules + registry->count; rule++)
        add_entry(out, rule->name, pl_format(out->arena, "(%s)", pl_severity_name(rule->severity)), rule->summary);
    pl_buf_puts(out, ".SH EXIT STATUS\n");
    add_entry(out, "0", NULL, "Nothing at or above --fail-on. For diff: the same plan.");
    add_entry(out, "1", NULL, "Findings at or above --fail-on. For diff: the plans differ.");
    add_entry(out, "2", NULL, "Could not do the job: bad usage, an unreadable file, or an input with no plan in it.");
    pl_buf_puts(out, ".SH ENVIRONMENT\n");
    add_entry(out, "NO_COLOR", NULL, "Unless empty, turns colour off under --color auto.");
    add_entry(out, "PLANLINT_TOKEN", NULL, "A bearer token for the History Server.");
    add_entry(out, "NETRC, CURL_CA_BUNDLE, http_proxy, https_proxy, no_proxy", NULL,
              "As in curl, for the address of a History Server.");
    add_files(out);
}
