#include "lsp/methods.h"

#include "lsp/send.h"

static void initialize(pl_lsp_server *server, pl_lsp_call *call) {
    server->client = pl_lsp_read_client(json_object_get(call->params, "capabilities"));
    call->result = pl_lsp_write_capabilities(&server->client);
    server->is_initialized = call->result != NULL;
}

static void shut_down(pl_lsp_server *server, pl_lsp_call *call) {
    server->is_shut_down = true;
    call->result = json_null();
}

static const json_t *document_member(const pl_lsp_call *call, const char *key) {
    return json_object_get(json_object_get(call->params, "textDocument"), key);
}

// NULL, with a complaint, if the call names no file; a link to NULL if the file is not open.
static pl_lsp_file **named_file(pl_lsp_server *server, pl_lsp_call *call) {
    const char *uri = pl_rpc_string(document_member(call, "uri"));
    call->complaint = uri ? NULL : "textDocument.uri must be a string";
    return uri ? pl_lsp_find_file(&server->files, uri) : NULL;
}

static pl_str span_of(const json_t *string) {
    return (pl_str){json_string_value(string), json_string_length(string)};
}

static void did_open(pl_lsp_server *server, pl_lsp_call *call) {
    pl_lsp_file **link = named_file(server, call);
    if (!link)
        return;
    if (!json_is_string(document_member(call, "text"))) {
        call->complaint = "textDocument.text must be a string";
    } else if (!*link && !(*link = pl_lsp_new_file(json_string_value(document_member(call, "uri"))))) {
        call->complaint = "out of memory";
    } else {
        (*link)->version = json_integer_value(document_member(call, "version"));
        pl_lsp_edit_file(*link, server->client.encoding, NULL, span_of(document_member(call, "text")));
    }
}

// With a NULL file, it only says whether the changes are well formed.
static bool apply_changes(const pl_lsp_server *server, const json_t *changes, pl_lsp_file *file) {
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *text = json_object_get(json_array_get(changes, i), "text");
        const json_t *place = json_object_get(json_array_get(changes, i), "range");
        bool has_range = place && !json_is_null(place);
        pl_lsp_range range;
        if (!json_is_string(text) || (has_range && !pl_lsp_read_range(place, &range)))
            return false;
        if (file)
            pl_lsp_edit_file(file, server->client.encoding, has_range ? &range : NULL, span_of(text));
    }
    return json_is_array(changes);
}

static void did_change(pl_lsp_server *server, pl_lsp_call *call) {
    pl_lsp_file **link = named_file(server, call);
    const json_t *changes = json_object_get(call->params, "contentChanges");
    if (!link || !*link)
        return;
    if (!apply_changes(server, changes, NULL)) {
        call->complaint = "contentChanges must be a list of texts, each with a valid range or none";
        return;
    }
    apply_changes(server, changes, *link);
    (*link)->version = json_integer_value(document_member(call, "version"));
    (*link)->is_stale = true;
}

static void did_close(pl_lsp_server *server, pl_lsp_call *call) {
    pl_lsp_file **link = named_file(server, call);
    if (!link || !*link)
        return;
    pl_lsp_send_diagnostics(server, *link, json_array());
    pl_lsp_close_file(link);
}

pl_lsp_view pl_lsp_view_file(pl_lsp_server *server, const pl_lsp_file *file, bool lints) {
    pl_arena *arena = &server->arena;
    const char *path = pl_lsp_file_path(arena, file);
    pl_lsp_config config = lints ? server->host.config_for(server->host.context, arena, path) : (pl_lsp_config){0};
    pl_lsp_view view =
        pl_lsp_view_text(arena, pl_lsp_file_text(file), file->lost, server->client.encoding, config.settings);
    pl_allowance allowance = pl_allowance_of(arena, &config.accepted);
    pl_baseline_hide(&allowance, view.checked.results);
    PL_EACH (i, config.faults)
        pl_results_add_error(view.checked.results, PL_NOWHERE, config.faults.items[i]);
    return view;
}

// The file that a request asks about. For NULL the call already has its outcome.
static const pl_lsp_file *asked_file(pl_lsp_server *server, pl_lsp_call *call) {
    pl_lsp_file **link = named_file(server, call);
    if (link && !*link)
        call->result = json_null();
    return link ? *link : NULL;
}

// The same for a request about a position, which fills in `view` and `cursor`.
static const pl_lsp_file *asked_place(pl_lsp_server *server, pl_lsp_call *call, bool lints, pl_lsp_view *view,
                                      pl_lsp_cursor *cursor) {
    pl_lsp_position position;
    if (!pl_lsp_read_position(json_object_get(call->params, "position"), &position)) {
        call->complaint = "position must have a line and a character, both whole numbers from 0";
        return NULL;
    }
    const pl_lsp_file *file = asked_file(server, call);
    if (file) {
        *view = pl_lsp_view_file(server, file, lints);
        *cursor = pl_lsp_cursor_at(view, position);
    }
    return file;
}

static void hover(pl_lsp_server *server, pl_lsp_call *call) {
    pl_lsp_view view;
    pl_lsp_cursor cursor;
    if (!asked_place(server, call, true, &view, &cursor))
        return;
    if (!cursor.op) {
        call->result = json_null();
        return;
    }
    call->result = pl_lsp_write_hover(&server->client, pl_lsp_hover(&view, &cursor, server->client.has_markdown));
}

static void definition(pl_lsp_server *server, pl_lsp_call *call) {
    pl_lsp_view view;
    pl_lsp_cursor cursor;
    pl_lsp_range target;
    const pl_lsp_file *file = asked_place(server, call, false, &view, &cursor);
    if (file)
        call->result =
            pl_lsp_find_definition(&view, &cursor, &target) ? pl_lsp_write_location(file->uri, target) : json_null();
}

static void outline(pl_lsp_server *server, pl_lsp_call *call) {
    const pl_lsp_file *file = asked_file(server, call);
    if (!file)
        return;
    pl_lsp_view view = pl_lsp_view_file(server, file, false);
    pl_lsp_symbols symbols = pl_lsp_outline(&view);
    call->result = pl_lsp_write_symbols(&server->client, file->uri, &symbols);
}

const pl_lsp_method *pl_lsp_method_named(const char *name, bool is_request) {
    static const pl_lsp_method METHODS[] = {
        {"initialize", true, initialize},
        {"shutdown", true, shut_down},
        {"textDocument/didOpen", false, did_open},
        {"textDocument/didChange", false, did_change},
        {"textDocument/didClose", false, did_close},
        {"textDocument/hover", true, hover},
        {"textDocument/definition", true, definition},
        {"textDocument/documentSymbol", true, outline},
    };
    for (size_t i = 0; i < PL_COUNT(METHODS); i++)
        if (METHODS[i].is_request == is_request && strcmp(METHODS[i].name, name) == 0)
            return &METHODS[i];
    return NULL;
}
