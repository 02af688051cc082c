#include "lsp/send.h"

static bool send_message(const pl_lsp_server *server, json_t *message) {
    return pl_rpc_send(server->host.send, server->host.context, message);
}

bool pl_lsp_send_result(const pl_lsp_server *server, json_t *id, json_t *result) {
    return send_message(server, pl_rpc_result(id, result));
}

bool pl_lsp_send_diagnostics(const pl_lsp_server *server, const pl_lsp_file *file, json_t *diagnostics) {
    return send_message(server, json_pack("{ss ss s{ss sI so}}", "jsonrpc", "2.0", "method",
                                          "textDocument/publishDiagnostics", "params", "uri", file->uri, "version",
                                          (json_int_t)file->version, "diagnostics", diagnostics));
}

void pl_lsp_send_error(const pl_lsp_server *server, json_t *id, int code, const char *message) {
    send_message(server, pl_rpc_error(id, code, message));
}

void pl_lsp_send_loss(const pl_lsp_server *server, const char *reason) {
    if (server->is_initialized && !server->is_shut_down)
        send_message(server,
                     json_pack("{ss ss s{si ss++}}", "jsonrpc", "2.0", "method", "window/showMessage", "params", "type",
                               (int)PL_LSP_ERROR, "message", "planlint dropped a message from the editor: ", reason,
                               ". If it opened or changed a file, close that file and open it again."));
}
