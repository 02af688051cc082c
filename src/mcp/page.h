// Cuts an answer down to what the agent has room for.
#ifndef PL_MCP_PAGE_H
#define PL_MCP_PAGE_H

#include "base/str.h"

// The lines of `text` from `first_line` on that fit a message of `max_bytes`, and then a line on what is left out.
pl_str pl_mcp_page(pl_arena *arena, pl_str text, size_t first_line, size_t max_bytes);

#endif
