// One attempt of a stage, as on its page in the Spark UI.
#ifndef PL_MCP_STAGE_H
#define PL_MCP_STAGE_H

#include "base/buf.h"
#include "load/checked.h"

void pl_mcp_add_stage(pl_buf *out, const pl_checked *checked, const pl_stage *stage);

#endif
