#include "base/str.h"

#include <strings.h>

enum {
    SHORT_TEXT = 256 // in which a search takes less time than memmem needs to set up its table
};

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

bool pl_str_equal_nocase(pl_str a, pl_str b) {
    return a.len == b.len && (a.len == 0 || strncasecmp(a.ptr, b.ptr, a.len) == 0);
}

int pl_str_compare(pl_str a, pl_str b) {
    size_t shared = a.len < b.len ? a.len : b.len;
    int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;
    return order ? order : (a.len > b.len) - (a.len < b.len);
}

const char *pl_str_find(pl_str str, const char *needle) {
    size_t length = strlen(needle);
    if (str.len > SHORT_TEXT || !length)
        return str.len ? memmem(str.ptr, str.len, needle, length) : NULL;
    for (const char *at; str.len >= length && (at = memchr(str.ptr, *needle, str.len - length + 1));) {
        if (at[length - 1] == needle[length - 1] && memcmp(at, needle, length) == 0)
            return at;
        str = pl_str_between(at + 1, pl_str_end(str));
    }
    return NULL;
}

bool pl_str_has(pl_str str, const char *needle) {
    return pl_str_find(str, needle) != NULL;
}

pl_str pl_str_before(pl_str str, const char *needle) {
    const char *found = pl_str_find(str, needle);
    return found ? pl_str_between(str.ptr, found) : str;
}

pl_str pl_str_after(pl_str str, const char *needle) {
    return pl_str_drop(str, pl_str_before(str, needle).len + strlen(needle));
}

pl_str pl_str_after_last(pl_str str, char separator) {
    size_t start = str.len;
    while (start > 0 && str.ptr[start - 1] != separator)
        start--;
    return pl_str_drop(str, start);
}

pl_str pl_str_split(pl_str *rest, char separator) {
    const char *found = rest->len ? memchr(rest->ptr, separator, rest->len) : NULL;
    pl_str head = found ? pl_str_between(rest->ptr, found) : *rest;
    *rest = pl_str_drop(*rest, head.len + 1);
    return head;
}

pl_str pl_str_trim_end(pl_str str) {
    while (str.len && is_blank(str.ptr[str.len - 1]))
        str.len--;
    return str;
}

pl_str pl_str_trim(pl_str str) {
    while (str.len && is_blank(str.ptr[0]))
        str = pl_str_drop(str, 1);
    return pl_str_trim_end(str);
}

bool pl_str_to_int(pl_str str, int64_t *value) {
    int sign = pl_str_eat(&str, "-") ? -1 : 1;
    int64_t total = 0;
    for (size_t i = 0; i < str.len; i++) {
        int digit = str.ptr[i] - '0';
        if (digit < 0 || digit > 9 || __builtin_mul_overflow(total, 10, &total) ||
            __builtin_add_overflow(total, sign * digit, &total))
            return false;
    }
    if (str.len)
        *value = total;
    return str.len > 0;
}

char *pl_str_copy(pl_arena *arena, pl_str str) {
    char *copy = pl_alloc_bytes(arena, str.len + 1);
    if (str.len)
        memcpy(copy, str.ptr, str.len);
    copy[str.len] = '\0';
    return copy;
}
