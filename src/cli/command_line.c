#include <getopt.h>

#include "base/nearest.h"
#include "cli/options.h"

enum {
    FIRST_LONG = 256 // getopt's value for the first option in the table
};

const pl_command *pl_command_named(const char *name) {
    for (const pl_command *command = pl_commands; name && command->name; command++)
        if (strcmp(command->name, name) == 0)
            return command;
    return NULL;
}

static const char *unknown_option(const pl_request *request, const char *argument) {
    pl_str name = pl_str_before(pl_str_of(argument), "=");
    while (pl_str_eat(&name, "-"))
        continue;
    pl_nearest nearest = {name};
    for (const pl_option *option = pl_option_table; option->name; option++) {
        if (pl_str_is(name, option->name))
            return pl_format(request->arena,
                             option->commands & request->command->bit ? "--%s takes no value in `planlint %s`"
                                                                      : "--%s is not an option of `planlint %s`",
                             option->name, request->command->name);
        if (option->commands & request->command->bit)
            pl_nearest_offer(&nearest, option->name);
    }
    // A name that shares little with what was typed would only mislead.
    size_t length = pl_str_of(nearest.best).len;
    length = name.len > length ? name.len : length;
    if (nearest.distance * 5 > length * 3)
        return pl_format(request->arena, "unknown option '%s'; see `planlint help %s`", argument,
                         request->command->name);
    return pl_format(request->arena, "unknown option '%s'; did you mean '--%s'?", argument, nearest.best);
}

static const char *apply(pl_request *request, int code, const char *argument) {
    if (code == 1) {
        PL_PUSH(request->arena, request->operands, optarg);
        return NULL;
    }
    if (code == ':')
        return pl_format(request->arena, "%s needs a value", argument);
    for (const pl_option *option = pl_option_table; code != '?' && option->name; option++) {
        if (code == option->letter || code == FIRST_LONG + (option - pl_option_table)) {
            const char *fault = option->set(request, optarg);
            if (option->in_file)
                PL_PUSH(request->arena, request->given, (pl_given){option, optarg});
            return fault ? pl_format(request->arena, "--%s: %s", option->name, fault) : NULL;
        }
    }
    return unknown_option(request,
                          optopt > 0 && optopt < FIRST_LONG ? pl_format(request->arena, "-%c", optopt) : argument);
}

const char *pl_parse_command_line(pl_request *request, int argc, char **argv) {
    const pl_command *named = pl_command_named(argc > 1 ? argv[1] : NULL);
    request->command = named ? named : pl_commands;
    request->reporter = request->command->reporters ? request->command->reporters[0] : NULL;
    argc -= named != NULL;
    argv += named != NULL;

    PL_VEC(struct option) longs = {0};
    pl_buf letters = {.arena = request->arena};
    // Operands come back in order, but the options after a command are its own. A missing value is told from an unknown
    // option.
    pl_buf_puts(&letters, request->command->bit & PL_FOR_RUN ? "+:" : "-:");
    for (const pl_option *option = pl_option_table; option->name; option++) {
        if (!(option->commands & request->command->bit))
            continue;
        PL_PUSH(request->arena, longs,
                (struct option){option->name, option->value ? required_argument : no_argument, NULL,
                                FIRST_LONG + (int)(option - pl_option_table)});
        if (option->letter)
            pl_buf_printf(&letters, "%c%s", option->letter, option->value ? ":" : "");
    }
    PL_PUSH(request->arena, longs, (struct option){0});

    const char *first_fault = NULL;
    for (int code; (code = getopt_long(argc, argv, pl_buf_text(&letters), longs.items, NULL)) != -1;) {
        const char *fault = apply(request, code, argv[optind - 1]);
        first_fault = first_fault ? first_fault : fault;
    }
    for (int i = optind; i < argc; i++)
        PL_PUSH(request->arena, request->operands, argv[i]);
    request->settings.enabled = pl_chosen_rules(request);
    return first_fault;
}
