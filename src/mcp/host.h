// What the MCP server needs of its front end, which does all the I/O and decides what may be read.
#ifndef PL_MCP_HOST_H
#define PL_MCP_HOST_H

#include "load/load.h"

// One of `input` and `text`; or neither, for the server's list and all the logs in the folders.
typedef struct pl_mcp_subject {
    const char *input; // a path, an application's id or its address
    pl_str text;
    const bool *has_enough; // once it is true, no more files are wanted; may be NULL
} pl_mcp_subject;

typedef struct pl_mcp_host {
    void *context;
    const pl_registry *registry;
    // One message for the client, without its line break.
    void (*send)(void *context, pl_str json);
    // Gives `on_member` each plan file, log, listing and error that the subject comes to. Without `settings`, each
    // gets those of its .planlintrc.
    void (*load)(void *context, pl_arena *arena, pl_mcp_subject subject, const pl_load_options *options);
} pl_mcp_host;

#endif
