// The language server (LSP 3.17). It takes the client's bytes and hands back messages; its host does all the I/O.
#ifndef PL_LSP_SERVER_H
#define PL_LSP_SERVER_H

#include "lint/baseline.h"
#include "lsp/files.h"
#include "lsp/protocol.h"
#include "lsp/reader.h"

typedef struct pl_lsp_config {
    const pl_settings *settings;
    pl_accepted_list accepted;
    PL_VEC(const char *) faults; // in the files that they come from
} pl_lsp_config;

// A path is NULL for a text that is not in a file of this machine.
typedef struct pl_lsp_host {
    void *context;
    // One message for the client, without its header.
    void (*send)(void *context, pl_str json);
    // Reads the path's settings afresh.
    pl_lsp_config (*config_for)(void *context, pl_arena *arena, const char *path);
} pl_lsp_host;

// Start one with `pl_lsp_server server = {host};`.
typedef struct pl_lsp_server {
    pl_lsp_host host;
    bool is_initialized, is_shut_down, has_exited;
    pl_lsp_client client;
    pl_lsp_reader reader;
    pl_lsp_file *files;
    pl_arena arena; // for one step, so that nothing but the files' texts stays in memory
} pl_lsp_server;

// Answers each request that `bytes` completes. Edits are applied, but not linted until a request or pl_lsp_publish.
void pl_lsp_receive(pl_lsp_server *server, pl_str bytes);

// Sends the diagnostics that are out of date. Call it when no more input is waiting.
void pl_lsp_publish(pl_lsp_server *server);

// Marks the diagnostics of files whose settings have changed as out of date.
void pl_lsp_check_settings(pl_lsp_server *server);

// Frees the server and returns the exit status that the protocol asks for.
int pl_lsp_finish(pl_lsp_server *server);

#endif
