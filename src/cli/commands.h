// Each command returns the exit status.
#ifndef PL_CLI_COMMANDS_H
#define PL_CLI_COMMANDS_H

#include "cli/options.h"

int pl_run_batch(const pl_request *request);   // check, tree and summary
int pl_run_command(const pl_request *request); // run
int pl_run_diff(const pl_request *request);
int pl_run_compare(const pl_request *request);
int pl_run_normalize(const pl_request *request);
int pl_run_rules(const pl_request *request);
int pl_run_generate(const pl_request *request);
int pl_run_lsp(const pl_request *request);
int pl_run_mcp(const pl_request *request);
int pl_run_help(const pl_request *request);
int pl_run_version(const pl_request *request);

int pl_print_help(const pl_request *request, const pl_command *command);

#endif
