// The lifecycle, and recovery when memory runs out.
#include "lsp/server.h"

#include <stdlib.h>

#include "base/hash.h"
#include "lsp/methods.h"
#include "lsp/send.h"

static bool attempt(pl_lsp_server *server, void (*step)(void *server, void *subject), void *subject) {
    return pl_rpc_attempt(&server->arena, step, server, subject);
}

// A number that changes when the settings do.
static uint64_t stamp_of(pl_arena *arena, pl_lsp_config config) {
    const pl_settings *settings = config.settings;
    pl_buf all = {.arena = arena};
    pl_buf_add(&all, (pl_str){(const char *)&settings->enabled, sizeof settings->enabled});
    pl_buf_printf(&all, "%a\n", settings->broadcast_threshold);
    PL_EACH (i, settings->table_sizes)
        pl_buf_printf(&all, "%s %a\n", settings->table_sizes.items[i].table, settings->table_sizes.items[i].bytes);
    PL_EACH (i, config.accepted) {
        const pl_accepted *entry = &config.accepted.items[i];
        pl_buf_printf(&all, "%llx %zu %d\n", (unsigned long long)pl_accepted_key(entry), entry->occurrences,
                      (int)entry->severity);
    }
    PL_EACH (i, config.faults)
        pl_buf_puts(&all, config.faults.items[i]);
    return pl_hash_str(0, pl_buf_str(&all));
}

static void check_settings(void *context, void *subject) {
    pl_lsp_server *server = context;
    pl_lsp_file *file = subject;
    pl_arena *arena = &server->arena;
    uint64_t stamp =
        stamp_of(arena, server->host.config_for(server->host.context, arena, pl_lsp_file_path(arena, file)));
    file->is_stale |= stamp != file->settings_stamp;
    file->settings_stamp = stamp;
}

void pl_lsp_check_settings(pl_lsp_server *server) {
    for (pl_lsp_file *file = server->files; file; file = file->next)
        attempt(server, check_settings, file);
}

static bool send_diagnostics(const pl_lsp_server *server, const pl_lsp_file *file, pl_lsp_diagnostics diagnostics) {
    return pl_lsp_send_diagnostics(server, file, pl_lsp_write_diagnostics(&server->client, file->uri, &diagnostics));
}

static void publish_file(void *context, void *file) {
    pl_lsp_server *server = context;
    check_settings(server, file);
    pl_lsp_view view = pl_lsp_view_file(server, file, true);
    if (!send_diagnostics(server, file, pl_lsp_diagnose(&view)))
        pl_arena_exhausted(&server->arena);
}

void pl_lsp_publish(pl_lsp_server *server) {
    pl_lsp_diagnostic failure = {{.text = "out of memory: this file was not checked"}, PL_LSP_ERROR};
    for (pl_lsp_file *file = server->files; file && !server->is_shut_down; file = file->next) {
        if (file->is_stale && !attempt(server, publish_file, file))
            send_diagnostics(server, file, (pl_lsp_diagnostics){&failure, 1});
        file->is_stale = false;
    }
}

static void run_call(void *server, void *subject) {
    pl_lsp_call *call = subject;
    call->method->run(server, call);
}

static void answer(pl_lsp_server *server, json_t *id, const char *name, const json_t *params) {
    pl_lsp_call call = {pl_lsp_method_named(name, true), params};
    bool is_start = strcmp(name, "initialize") == 0;
    if (server->is_shut_down) {
        pl_lsp_send_error(server, id, PL_RPC_INVALID_REQUEST, "the server has shut down");
    } else if (!server->is_initialized && !is_start) {
        pl_lsp_send_error(server, id, PL_LSP_NOT_INITIALIZED, "send initialize first");
    } else if (server->is_initialized && is_start) {
        pl_lsp_send_error(server, id, PL_RPC_INVALID_REQUEST, "initialize may be sent only once");
    } else if (!call.method) {
        pl_lsp_send_error(server, id, PL_RPC_METHOD_NOT_FOUND, "planlint does not have this method");
    } else {
        pl_lsp_publish(server);
        attempt(server, run_call, &call);
        if (call.complaint)
            pl_lsp_send_error(server, id, PL_RPC_INVALID_PARAMS, call.complaint);
        else if (!pl_lsp_send_result(server, id, call.result))
            pl_lsp_send_error(server, id, PL_RPC_INTERNAL_ERROR, "out of memory");
    }
}

static void take_notice(pl_lsp_server *server, const char *name, const json_t *params) {
    pl_lsp_call call = {pl_lsp_method_named(name, false), params};
    server->has_exited = strcmp(name, "exit") == 0;
    if (!call.method || !server->is_initialized || server->is_shut_down)
        return;
    attempt(server, run_call, &call);
    if (call.complaint)
        pl_lsp_send_loss(server, call.complaint);
    else if (strcmp(name, "textDocument/didOpen") == 0)
        pl_lsp_publish(server);
}

static void dispatch(pl_lsp_server *server, pl_rpc_message message) {
    if (message.fault)
        pl_lsp_send_error(server, message.id, PL_RPC_INVALID_REQUEST, message.fault);
    else if (message.method && message.id)
        answer(server, message.id, message.method, message.params);
    else if (message.method)
        take_notice(server, message.method, message.params);
}

static void take_frame(pl_lsp_server *server, pl_lsp_frame frame) {
    json_t *message = frame.fault ? NULL : pl_rpc_parse(&server->arena, frame.body, frame.length, &frame.fault);
    free(frame.body);
    if (frame.fault) {
        pl_lsp_send_error(server, NULL, PL_RPC_PARSE_ERROR, frame.fault);
        pl_lsp_send_loss(server, frame.fault);
        return;
    }
    dispatch(server, pl_rpc_read(message));
    json_decref(message);
}

void pl_lsp_receive(pl_lsp_server *server, pl_str bytes) {
    while (bytes.len && !server->has_exited) {
        pl_lsp_frame frame = pl_lsp_read(&server->reader, &bytes);
        if (frame.body || frame.fault)
            take_frame(server, frame);
    }
}

int pl_lsp_finish(pl_lsp_server *server) {
    while (server->files)
        pl_lsp_close_file(&server->files);
    pl_lsp_reader_free(&server->reader);
    pl_arena_free(&server->arena);
    return server->is_shut_down ? 0 : 1;
}
