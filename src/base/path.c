#include "base/path.h"

#include <ctype.h>

#include "base/buf.h"

static void add_parts(pl_buf *out, pl_str rest) {
    while (rest.len) {
        pl_str part = pl_str_split(&rest, '/');
        if (pl_str_is(part, "..")) {
            while (out->len && out->ptr[--out->len] != '/')
                continue;
        } else if (part.len && !pl_str_is(part, ".")) {
            pl_buf_puts(out, "/");
            pl_buf_add(out, part);
        }
    }
}

const char *pl_path_absolute(pl_arena *arena, const char *folder, const char *path) {
    pl_buf out = {.arena = arena};
    if (path[0] != '/')
        add_parts(&out, pl_str_of(folder));
    add_parts(&out, pl_str_of(path));
    return out.len ? pl_buf_text(&out) : "/";
}

pl_str pl_path_parent(pl_str path) {
    size_t length = path.len - pl_str_after_last(path, '/').len;
    return pl_str_take(path, length > 1 ? length - 1 : 1);
}

bool pl_path_is_within(pl_str path, pl_str folder) {
    return pl_str_equal(pl_str_take(path, folder.len), folder) &&
           (folder.len == 1 || path.len == folder.len || path.ptr[folder.len] == '/');
}

const char *pl_path_relative(pl_arena *arena, const char *folder, const char *path) {
    pl_buf out = {.arena = arena};
    pl_str shared = pl_str_of(folder), target = pl_str_of(path);
    for (; !pl_path_is_within(target, shared); shared = pl_path_parent(shared))
        pl_buf_puts(&out, out.len ? "/.." : "..");
    pl_str rest = pl_str_drop(target, shared.len);
    pl_str_eat(&rest, "/");
    pl_buf_puts(&out, out.len && rest.len ? "/" : "");
    pl_buf_add(&out, rest);
    return out.len ? pl_buf_text(&out) : ".";
}

const char *pl_percent_encode(pl_arena *arena, const char *path) {
    pl_buf uri = {.arena = arena};
    for (; *path; path++) {
        if (isalnum((unsigned char)*path) || strchr("/-._~", *path))
            pl_buf_repeat(&uri, *path, 1);
        else
            pl_buf_printf(&uri, "%%%02X", (unsigned char)*path);
    }
    return pl_buf_text(&uri);
}
