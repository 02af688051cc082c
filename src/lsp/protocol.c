#include "lsp/protocol.h"

static const char *const ENCODINGS[] = {[PL_LSP_UTF16] = "utf-16", [PL_LSP_UTF8] = "utf-8", [PL_LSP_UTF32] = "utf-32"};

// The place in `names` of the client's favourite among them, or `otherwise`.
static size_t favourite(const json_t *list, const char *const *names, size_t count, size_t otherwise) {
    for (size_t i = 0; i < json_array_size(list); i++)
        for (size_t name = 0; name < count; name++)
            if (pl_str_is(pl_str_of(json_string_value(json_array_get(list, i))), names[name]))
                return name;
    return otherwise;
}

static const json_t *member(const json_t *object, const char *outer, const char *inner) {
    return json_object_get(json_object_get(object, outer), inner);
}

pl_lsp_client pl_lsp_read_client(const json_t *capabilities) {
    static const char *const FORMATS[] = {"plaintext", "markdown"};
    const json_t *features = json_object_get(capabilities, "textDocument");
    return (pl_lsp_client){
        .encoding = (pl_lsp_encoding)favourite(member(capabilities, "general", "positionEncodings"), ENCODINGS,
                                               PL_COUNT(ENCODINGS), PL_LSP_UTF16),
        .has_markdown = favourite(member(features, "hover", "contentFormat"), FORMATS, PL_COUNT(FORMATS), 0),
        .has_nested_symbols = json_is_true(member(features, "documentSymbol", "hierarchicalDocumentSymbolSupport")),
        .has_related = !json_is_false(member(features, "publishDiagnostics", "relatedInformation")),
    };
}

bool pl_lsp_read_position(const json_t *value, pl_lsp_position *position) {
    const json_t *line = json_object_get(value, "line"), *character = json_object_get(value, "character");
    *position = (pl_lsp_position){(size_t)json_integer_value(line), (size_t)json_integer_value(character)};
    return json_is_integer(line) && json_is_integer(character) && json_integer_value(line) >= 0 &&
           json_integer_value(character) >= 0;
}

bool pl_lsp_read_range(const json_t *value, pl_lsp_range *range) {
    return pl_lsp_read_position(json_object_get(value, "start"), &range->start) &&
           pl_lsp_read_position(json_object_get(value, "end"), &range->end);
}

json_t *pl_lsp_write_capabilities(const pl_lsp_client *client) {
    enum {
        INCREMENTAL = 2
    };
    return json_pack("{s{ss s{sb si} sb sb sb} s{ss ss}}", "capabilities", "positionEncoding",
                     ENCODINGS[client->encoding], "textDocumentSync", "openClose", true, "change", INCREMENTAL,
                     "hoverProvider", true, "definitionProvider", true, "documentSymbolProvider", true, "serverInfo",
                     "name", "planlint", "version", PL_VERSION);
}

static json_t *write_range(pl_lsp_range range) {
    return json_pack("{s{sIsI} s{sIsI}}", "start", "line", (json_int_t)range.start.line, "character",
                     (json_int_t)range.start.character, "end", "line", (json_int_t)range.end.line, "character",
                     (json_int_t)range.end.character);
}

json_t *pl_lsp_write_location(const char *uri, pl_lsp_range range) {
    return json_pack("{ss so}", "uri", uri, "range", write_range(range));
}

json_t *pl_lsp_write_hover(const pl_lsp_client *client, pl_lsp_note hover) {
    return json_pack("{s{ss ss} so}", "contents", "kind", client->has_markdown ? "markdown" : "plaintext", "value",
                     hover.text, "range", write_range(hover.range));
}

// Adds `item` to a list that lies within `*whole`. If it cannot, it drops the whole, so that no answer lacks a part.
static void append(json_t **whole, json_t *list, json_t *item) {
    if (json_array_append_new(list, item) != 0) {
        json_decref(*whole);
        *whole = NULL;
    }
}

static json_t *write_diagnostic(const pl_lsp_client *client, const char *uri, const pl_lsp_diagnostic *diagnostic) {
    json_t *value = json_pack("{so si ss ss* ss}", "range", write_range(diagnostic->note.range), "severity",
                              (int)diagnostic->severity, "source", "planlint", "code", diagnostic->rule, "message",
                              diagnostic->note.text);
    if (!client->has_related || !diagnostic->related.count)
        return value;
    json_t *related = json_array();
    related = json_object_set_new(value, "relatedInformation", related) == 0 ? related : NULL;
    for (size_t i = 0; value && i < diagnostic->related.count; i++) {
        const pl_lsp_note *note = &diagnostic->related.items[i];
        append(&value, related,
               json_pack("{so ss}", "location", pl_lsp_write_location(uri, note->range), "message", note->text));
    }
    return value;
}

json_t *pl_lsp_write_diagnostics(const pl_lsp_client *client, const char *uri, const pl_lsp_diagnostics *diagnostics) {
    json_t *list = json_array();
    for (size_t i = 0; list && i < diagnostics->count; i++)
        append(&list, list, write_diagnostic(client, uri, &diagnostics->items[i]));
    return list;
}

json_t *pl_lsp_write_symbols(const pl_lsp_client *client, const char *uri, const pl_lsp_symbols *symbols) {
    json_t *levels[PL_LSP_OUTLINE_LEVELS + 1] = {json_array()};
    for (size_t i = 0; levels[0] && i < symbols->count; i++) {
        const pl_lsp_symbol *symbol = &symbols->items[i];
        if (client->has_nested_symbols) {
            json_t *value = json_pack("{ss ss si so so s[]}", "name", symbol->name, "detail", symbol->detail, "kind",
                                      symbol->kind, "range", write_range(symbol->whole), "selectionRange",
                                      write_range(symbol->label), "children");
            levels[symbol->level + 1] = json_object_get(value, "children");
            append(&levels[0], levels[symbol->level], value);
        } else {
            append(&levels[0], levels[0],
                   json_pack("{ss si so ss*}", "name", symbol->name, "kind", symbol->kind, "location",
                             pl_lsp_write_location(uri, symbol->label), "containerName", symbol->container));
        }
    }
    return levels[0];
}
