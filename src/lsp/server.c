// JSON-RPC, the lifecycle, and recovery when memory runs out.
#include "lsp/server.h"

#include <setjmp.h>
#include <stdlib.h>

#include "base/hash.h"
#include "lsp/methods.h"
#include "lsp/send.h"

static _Noreturn void give_up(void *escape) {
    longjmp(*(jmp_buf *)escape, 1);
}

// Runs a step that uses the arena, and empties it. False if memory ran out.
static bool attempt(pl_lsp_server *server, void (*step)(pl_lsp_server *server, void *subject), void *subject) {
    jmp_buf escape;
    server->arena.on_exhausted = give_up;
    server->arena.context = &escape;
    if (setjmp(escape) != 0) {
        pl_arena_free(&server->arena);
        return false;
    }
    step(server, subject);
    pl_arena_reset(&server->arena);
    return true;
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

static void check_settings(pl_lsp_server *server, void *subject) {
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

static void publish_file(pl_lsp_server *server, void *file) {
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

static void run_call(pl_lsp_server *server, void *subject) {
    pl_lsp_call *call = subject;
    call->method->run(server, call);
}

static void answer(pl_lsp_server *server, json_t *id, const char *name, const json_t *params) {
    pl_lsp_call call = {pl_lsp_method_named(name, true), params};
    bool is_start = strcmp(name, "initialize") == 0;
    if (server->is_shut_down) {
        pl_lsp_send_error(server, id, PL_LSP_INVALID_REQUEST, "the server has shut down");
    } else if (!server->is_initialized && !is_start) {
        pl_lsp_send_error(server, id, PL_LSP_NOT_INITIALIZED, "send initialize first");
    } else if (server->is_initialized && is_start) {
        pl_lsp_send_error(server, id, PL_LSP_INVALID_REQUEST, "initialize may be sent only once");
    } else if (!call.method) {
        pl_lsp_send_error(server, id, PL_LSP_METHOD_NOT_FOUND, "planlint does not have this method");
    } else {
        pl_lsp_publish(server);
        attempt(server, run_call, &call);
        if (call.complaint)
            pl_lsp_send_error(server, id, PL_LSP_INVALID_PARAMS, call.complaint);
        else if (!pl_lsp_send_result(server, id, call.result))
            pl_lsp_send_error(server, id, PL_LSP_INTERNAL_ERROR, "out of memory");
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

static void dispatch(pl_lsp_server *server, const json_t *message) {
    json_t *id = json_object_get(message, "id");
    const json_t *method = json_object_get(message, "method"), *params = json_object_get(message, "params");
    const char *name = pl_lsp_read_string(method);
    bool has_id = json_is_number(id) || json_is_string(id);
    if (!method && (json_object_get(message, "result") || json_object_get(message, "error")))
        return; // a response is never answered
    if (!name || (id && !has_id))
        pl_lsp_send_error(server, has_id ? id : NULL, PL_LSP_INVALID_REQUEST,
                          "a message must be an object with a method, and its id a number or a string");
    else if (has_id)
        answer(server, id, name, params);
    else
        take_notice(server, name, params);
}

// jansson 2.14 reads past its buffer if that cannot grow in the middle of a string. It needs four times the string.
static void reserve_for_parsing(pl_lsp_server *server, void *frame) {
    pl_alloc_bytes(&server->arena, 4 * ((pl_lsp_frame *)frame)->length);
}

static void take_frame(pl_lsp_server *server, pl_lsp_frame frame) {
    json_error_t error;
    json_t *message = NULL;
    if (!frame.fault && !attempt(server, reserve_for_parsing, &frame))
        frame.fault = "out of memory";
    if (!frame.fault && !(message = pl_lsp_parse(frame.body, frame.length, &error)))
        frame.fault = json_error_code(&error) == json_error_out_of_memory ? "out of memory" : "it is not valid JSON";
    free(frame.body);
    if (frame.fault) {
        pl_lsp_send_error(server, NULL, PL_LSP_PARSE_ERROR, frame.fault);
        pl_lsp_send_loss(server, frame.fault);
        return;
    }
    dispatch(server, message);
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
