// What each tool says, in the words of the command line's reports.
#ifndef PL_MCP_ANSWERS_H
#define PL_MCP_ANSWERS_H

#include "mcp/host.h"

typedef enum pl_mcp_argument {
    PL_MCP_INPUT,
    PL_MCP_TEXT,
    PL_MCP_OLD,
    PL_MCP_NEW,
    PL_MCP_NAME,
    PL_MCP_ID,
    PL_MCP_MAX_BYTES,
    PL_MCP_FROM_LINE,
    PL_MCP_ARGUMENT_COUNT
} pl_mcp_argument;

typedef struct pl_mcp_call {
    const pl_mcp_host *host;
    pl_arena *arena;
    pl_str texts[PL_MCP_ARGUMENT_COUNT]; // NUL-terminated; zeroed when not given
    int64_t numbers[PL_MCP_ARGUMENT_COUNT];
    pl_buf errors, out; // the errors come first in the answer, so that no cut hides them
} pl_mcp_call;

void pl_mcp_fail(pl_mcp_call *call, const char *error);

void pl_mcp_list_applications(pl_mcp_call *call);
void pl_mcp_check(pl_mcp_call *call);
void pl_mcp_summary(pl_mcp_call *call);
void pl_mcp_query(pl_mcp_call *call);
void pl_mcp_stage(pl_mcp_call *call);
void pl_mcp_compare(pl_mcp_call *call);
void pl_mcp_rule(pl_mcp_call *call);

#endif
