// The Model Context Protocol server. It takes the client's bytes, a message a line, and answers each request in turn.
#ifndef PL_MCP_SERVER_H
#define PL_MCP_SERVER_H

#include "mcp/host.h"

// Start one with `pl_mcp_server server = {host};`.
typedef struct pl_mcp_server {
    pl_mcp_host host;
    bool is_initialized;
    char *line; // so far
    size_t length, capacity;
    const char *line_fault; // why the rest of the line is dropped, or NULL
    pl_arena arena;         // for one request
} pl_mcp_server;

void pl_mcp_receive(pl_mcp_server *server, pl_str bytes);

// Answers a last line that has no line break, and frees the server.
void pl_mcp_finish(pl_mcp_server *server);

#endif
