// The requests and notifications that the server knows.
#ifndef PL_LSP_METHODS_H
#define PL_LSP_METHODS_H

#include "lsp/server.h"

// One message from the client, and the outcome. With neither a result nor a complaint, a request ran out of memory.
typedef struct pl_lsp_call {
    const struct pl_lsp_method *method;
    const json_t *params;
    json_t *result;
    const char *complaint; // about the parameters
} pl_lsp_call;

typedef struct pl_lsp_method {
    const char *name;
    bool is_request;
    void (*run)(pl_lsp_server *server, pl_lsp_call *call);
} pl_lsp_method;

// NULL if there is none.
const pl_lsp_method *pl_lsp_method_named(const char *name, bool is_request);

// Parses the file as it is now, in the server's arena.
pl_lsp_view pl_lsp_view_file(pl_lsp_server *server, const pl_lsp_file *file, bool lints);

#endif
