// The one table of commands and options, behind the command line, the help text and .planlintrc.
#ifndef PL_CLI_OPTIONS_H
#define PL_CLI_OPTIONS_H

#include "diff/diff.h"
#include "render/reporter.h"

enum {
    PL_EXIT_CLEAN = 0,
    PL_EXIT_FINDINGS = 1,
    PL_EXIT_TROUBLE = 2
};

typedef enum pl_when {
    PL_AUTO,
    PL_ALWAYS,
    PL_NEVER
} pl_when;

typedef struct pl_given {
    const struct pl_option *option;
    const char *value;
} pl_given;

typedef struct pl_request {
    pl_arena *arena;
    const struct pl_command *command;
    PL_VEC(const char *) operands;
    const pl_reporter *reporter;
    pl_rule_set selected, ignored; // none selected means all
    pl_settings settings;
    pl_severity fail_on; // PL_SEVERITY_COUNT for never
    pl_when color;
    const char *stdin_filename;
    const char *keep_logs, *recorded;
    PL_VEC(const char *) masks;
    pl_stage_choice plan;
    int jobs;    // 0 for one a core
    int timeout; // seconds that a server may stall
    bool strict, wants_help, wants_version;

    const char *folder; // that relative paths start from
    const char *baseline, *write_baseline, *output;
    PL_VEC(struct pl_file_rule *) file_rules;
    PL_VEC(pl_given) given;       // the command line's options that a .planlintrc can hold too
    PL_VEC(size_t) table_offsets; // where a .planlintrc gives each table size
    bool is_isolated;

    const char *server;
    bool is_confined;
    PL_VEC(const char *) roots; // the real paths of the only folders that it may then read in
} pl_request;

// A bit for each command, to say which of them take an option.
enum {
    PL_FOR_CHECK = 1 << 0,
    PL_FOR_TREE = 1 << 1,
    PL_FOR_DIFF = 1 << 2,
    PL_FOR_NORMALIZE = 1 << 3,
    PL_FOR_SUMMARY = 1 << 4,
    PL_FOR_LSP = 1 << 5,
    PL_FOR_OTHERS = 1 << 6, // which have no options of their own
    PL_FOR_RUN = 1 << 12,   // besides PL_FOR_CHECK
    PL_FOR_COMPARE = 1 << 13,
    PL_FOR_MCP = 1 << 14,
    PL_FOR_ALL = ~0,
};

typedef struct pl_command {
    const char *name, *operands, *help;
    int bit;
    const pl_reporter *const *reporters; // its formats, the default first, then NULL; NULL without any
    int (*run)(const pl_request *request);
} pl_command;

typedef struct pl_option {
    const char *name;
    const char *value; // what its value is called, or its choices as "a|b"; NULL for a switch
    const char *help;
    int commands;
    bool in_file;                                               // it says what to find, so .planlintrc can hold it
    const char *(*set)(pl_request *request, const char *value); // returns NULL, or what is wrong with the value
    char letter;
} pl_option;

// Each ends with an entry that has no name.
extern const pl_command pl_commands[];
extern const pl_option pl_option_table[];

// NULL if there is none.
const pl_command *pl_command_named(const char *name);

// "-j, --jobs"
const char *pl_option_spelling(pl_arena *arena, const pl_option *option);

pl_request pl_default_request(pl_arena *arena, const pl_registry *registry);

// What select and ignore leave.
pl_rule_set pl_chosen_rules(const pl_request *request);

// The option's choices or the name of its value, for this command.
const char *pl_option_value(pl_arena *arena, const pl_option *option, const pl_command *command);

// Reads all it can, so that even a faulty command line has its format. Returns NULL, or the first fault.
const char *pl_parse_command_line(pl_request *request, int argc, char **argv);

// NULL if the command has two operands that it can read; else why not. `what` names them.
const char *pl_check_two_inputs(const pl_request *request, const char *what);

#endif
