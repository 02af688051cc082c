#include "rpc/rpc.h"

#include <ctype.h>
#include <setjmp.h>
#include <stdlib.h>

#include "base/text.h"

static _Noreturn void give_up(void *escape) {
    longjmp(*(jmp_buf *)escape, 1);
}

bool pl_rpc_attempt(pl_arena *arena, void (*step)(void *server, void *subject), void *server, void *subject) {
    jmp_buf escape;
    arena->on_exhausted = give_up;
    arena->context = &escape;
    if (setjmp(escape) != 0) {
        pl_arena_free(arena);
        return false;
    }
    step(server, subject);
    pl_arena_reset(arena);
    return true;
}

// Whether `text` starts with the escape of a surrogate whose second digit is one of these.
static bool is_surrogate(pl_str text, const char *digits) {
    return text.len >= 6 && pl_str_starts(text, "\\u") && tolower((unsigned char)text.ptr[2]) == 'd' && text.ptr[3] &&
           strchr(digits, tolower((unsigned char)text.ptr[3]));
}

// Each replacement counts as many units as what it replaces, so later edits still land in the right place.
static void mend(char *body, size_t length) {
    for (pl_str rest = {body, length}; rest.len;) {
        char *here = body + (length - rest.len);
        if (is_surrogate(rest, "89ab") && is_surrogate(pl_str_drop(rest, 6), "cdef"))
            rest = pl_str_drop(rest, 12);
        else if (is_surrogate(rest, "89abcdef"))
            memcpy(here + 2, (char[]){'f', 'f', 'f', 'd'}, 4);
        else if (!pl_str_eat(&rest, "\\\\") && pl_utf8_next(&rest) == PL_REPLACEMENT_CHARACTER && rest.ptr == here + 1)
            *here = '?';
    }
}

// jansson 2.14 reads past its buffer if that cannot grow in the middle of a string. It needs four times the string.
static void reserve_for_parsing(void *arena, void *length) {
    pl_alloc_bytes(arena, 4 * *(size_t *)length);
}

json_t *pl_rpc_parse(pl_arena *scratch, char *body, size_t length, const char **fault) {
    if (!pl_rpc_attempt(scratch, reserve_for_parsing, scratch, &length)) {
        *fault = "out of memory";
        return NULL;
    }
    mend(body, length);
    json_error_t error;
    json_t *value = json_loadb(body, length, JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
    if (!value)
        *fault = json_error_code(&error) == json_error_out_of_memory ? "out of memory" : "it is not valid JSON";
    return value;
}

const char *pl_rpc_string(const json_t *value) {
    const char *text = json_string_value(value);
    return text && strlen(text) == json_string_length(value) ? text : NULL;
}

pl_rpc_message pl_rpc_read(const json_t *value) {
    json_t *id = json_object_get(value, "id");
    const json_t *method = json_object_get(value, "method");
    bool has_id = json_is_number(id) || json_is_string(id);
    if (!method && (json_object_get(value, "result") || json_object_get(value, "error")))
        return (pl_rpc_message){0};
    if (!pl_rpc_string(method) || (id && !has_id))
        return (pl_rpc_message){has_id ? id : NULL,
                                .fault = "a message must be an object with a method, and its id a number or a string"};
    return (pl_rpc_message){id, pl_rpc_string(method), json_object_get(value, "params")};
}

json_t *pl_rpc_result(json_t *id, json_t *result) {
    return json_pack("{ss sO so}", "jsonrpc", "2.0", "id", id, "result", result);
}

json_t *pl_rpc_error(json_t *id, int code, const char *text) {
    return json_pack("{ss sO? s{si ss}}", "jsonrpc", "2.0", "id", id, "error", "code", code, "message", text);
}

bool pl_rpc_send(void (*send)(void *context, pl_str json), void *context, json_t *message) {
    char *text = message ? json_dumps(message, JSON_COMPACT) : NULL;
    json_decref(message);
    if (!text)
        return false;
    send(context, pl_str_of(text));
    free(text);
    return true;
}
