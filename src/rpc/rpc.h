// JSON-RPC 2.0, for the language server and the MCP server. How messages are framed is up to each.
#ifndef PL_RPC_RPC_H
#define PL_RPC_RPC_H

#include <jansson.h>

#include "base/str.h"

typedef enum pl_rpc_error_code {
    PL_RPC_PARSE_ERROR = -32700,
    PL_RPC_INVALID_REQUEST = -32600,
    PL_RPC_METHOD_NOT_FOUND = -32601,
    PL_RPC_INVALID_PARAMS = -32602,
    PL_RPC_INTERNAL_ERROR = -32603,
} pl_rpc_error_code;

// Runs a step that uses the arena, and empties that. False if memory ran out.
bool pl_rpc_attempt(pl_arena *arena, void (*step)(void *server, void *subject), void *server, void *subject);

// Clients send their text as it is, so this first mends, in place, what is not Unicode. It empties `scratch`.
// NULL sets `*fault`.
json_t *pl_rpc_parse(pl_arena *scratch, char *body, size_t length, const char **fault);

// NULL for anything but a string without NULs.
const char *pl_rpc_string(const json_t *value);

typedef struct pl_rpc_message {
    json_t *id;         // NULL for a notification
    const char *method; // NULL for a response, which is never answered, and for what is invalid
    const json_t *params;
    const char *fault; // why it is invalid, or NULL
} pl_rpc_message;

pl_rpc_message pl_rpc_read(const json_t *value);

// Each of these takes over `result` or `message`, which is NULL if memory has run out. `id` is NULL when it could not
// be read.
json_t *pl_rpc_result(json_t *id, json_t *result);
json_t *pl_rpc_error(json_t *id, int code, const char *text);
// The text has no line break. False if memory ran out.
bool pl_rpc_send(void (*send)(void *context, pl_str json), void *context, json_t *message);

#endif
