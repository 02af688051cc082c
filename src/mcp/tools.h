// The one table of tools and their arguments, behind both the schemas and the checks of a call.
#ifndef PL_MCP_TOOLS_H
#define PL_MCP_TOOLS_H

#include "mcp/host.h"
#include "rpc/rpc.h"

typedef struct pl_mcp_tool pl_mcp_tool;

// NULL if there is none. `name` may be NULL.
const pl_mcp_tool *pl_mcp_tool_named(const char *name);

// Both give NULL when memory runs out.
json_t *pl_mcp_describe_tools(void);
json_t *pl_mcp_run_tool(const pl_mcp_host *host, pl_arena *arena, const pl_mcp_tool *tool, const json_t *arguments);

#endif
