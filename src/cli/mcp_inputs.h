// Finds and loads what an agent names, within the folders and the one server that `planlint mcp` was given.
#ifndef PL_CLI_MCP_INPUTS_H
#define PL_CLI_MCP_INPUTS_H

#include "cli/options.h"
#include "history/address.h"
#include "mcp/host.h"

typedef struct pl_mcp_inputs {
    pl_request request; // with its roots
    pl_address server;  // zeroed without one
    pl_arena scratch;   // for one file
} pl_mcp_inputs;

// Returns NULL, or what is wrong with the command line.
const char *pl_mcp_inputs_open(pl_mcp_inputs *self, const pl_request *request);

// The host's `load`.
void pl_mcp_inputs_load(void *inputs, pl_arena *arena, pl_mcp_subject subject, const pl_load_options *options);

#endif
