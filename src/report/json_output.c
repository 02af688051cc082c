#include "report/json_output.h"

#include "base/text.h"

json_t *pl_json_span(pl_arena *arena, pl_str text) {
    json_t *string = json_stringn(text.len ? text.ptr : "", text.len);
    if (string)
        return string;
    pl_buf valid = {.arena = arena};
    pl_buf_add_valid(&valid, text);
    return json_stringn(valid.ptr, valid.len);
}

json_t *pl_json_text(pl_arena *arena, const char *text) {
    return text ? pl_json_span(arena, pl_str_of(text)) : json_null();
}

json_t *pl_json_at_least(double number, double least) {
    return number >= least && number < 0x1p63 ? json_integer((json_int_t)number) : json_null();
}

static int add_chunk(const char *chunk, size_t size, void *out) {
    pl_buf_add(out, (pl_str){chunk, size});
    return 0;
}

void pl_json_add(pl_buf *out, const char *separator, json_t *value) {
    if (out->len)
        pl_buf_puts(out, separator);
    // Escaping all but ASCII keeps C1 controls and direction marks off a terminal too.
    int status = json_dump_callback(value, add_chunk, out, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    json_decref(value);
    if (status != 0)
        pl_arena_exhausted(out->arena);
}

void pl_json_add_errors(const pl_checked *checked, pl_output *output) {
    PL_EACH (i, checked->results->errors) {
        const pl_remark *error = &checked->results->errors.items[i];
        pl_json_add(&output->channels[PL_ERRORS], ",\n",
                    json_pack("{so so so}", "file", pl_json_text(checked->arena, checked->path), "line",
                              pl_json_at_least((double)pl_locate(checked, error->offset).line, 1), "message",
                              pl_json_text(checked->arena, error->message)));
    }
    pl_add_error_lines(&output->channels[PL_STDERR], checked);
}

void pl_json_add_list(pl_buf *out, const char *key, const pl_buf *items) {
    pl_buf_printf(out, "],\n\"%s\": [%s", key, items->len ? "\n" : "");
    pl_buf_add(out, pl_buf_str(items));
}

void pl_json_end_with_errors(const pl_style *style, const pl_totals *totals, const pl_output *kept, pl_buf *out) {
    (void)style, (void)totals;
    pl_json_add_list(out, "errors", &kept->channels[PL_ERRORS]);
    pl_buf_puts(out, "]}\n");
}

void pl_json_render_errors(const pl_style *style, const pl_checked *checked, pl_output *output) {
    (void)style;
    pl_json_add_errors(checked, output);
}
