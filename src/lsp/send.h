// Messages to the client. Each takes over the value that it is given, and is false if memory ran out.
#ifndef PL_LSP_SEND_H
#define PL_LSP_SEND_H

#include "lsp/server.h"

enum {
    PL_LSP_NOT_INITIALIZED = -32002 // beside the error codes of JSON-RPC
};

bool pl_lsp_send_result(const pl_lsp_server *server, json_t *id, json_t *result);
bool pl_lsp_send_diagnostics(const pl_lsp_server *server, const pl_lsp_file *file, json_t *diagnostics);

// `id` is NULL when it could not be read.
void pl_lsp_send_error(const pl_lsp_server *server, json_t *id, int code, const char *message);
// Tells the user that a message was dropped, because it may have been an edit.
void pl_lsp_send_loss(const pl_lsp_server *server, const char *reason);

#endif
