// The protocol's JSON. Whatever returns a value returns NULL when memory runs out, and none of it allocates from an
// arena while it holds a value, so an arena that gives up leaks nothing.
#ifndef PL_LSP_PROTOCOL_H
#define PL_LSP_PROTOCOL_H

#include "lsp/answers.h"
#include "rpc/rpc.h"

// What the client said that it understands.
typedef struct pl_lsp_client {
    pl_lsp_encoding encoding;
    bool has_markdown, has_nested_symbols, has_related;
} pl_lsp_client;

pl_lsp_client pl_lsp_read_client(const json_t *capabilities);
bool pl_lsp_read_position(const json_t *value, pl_lsp_position *position);
bool pl_lsp_read_range(const json_t *value, pl_lsp_range *range);

json_t *pl_lsp_write_capabilities(const pl_lsp_client *client);
json_t *pl_lsp_write_location(const char *uri, pl_lsp_range range);
json_t *pl_lsp_write_hover(const pl_lsp_client *client, pl_lsp_note hover);
json_t *pl_lsp_write_diagnostics(const pl_lsp_client *client, const char *uri, const pl_lsp_diagnostics *diagnostics);
json_t *pl_lsp_write_symbols(const pl_lsp_client *client, const char *uri, const pl_lsp_symbols *symbols);

#endif
