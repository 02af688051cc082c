#include "base/str.h"

#include <strings.h>

#include "base/lanes.h"

enum {
    LONG_NEEDLE = 64 // past which only memmem is sure to take linear time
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

// Skips the places, sixteen at a time, where the needle's first byte, or its last but one, is not. The
// very last is often a blank or a quote, as the first is.
static size_t skip_mismatches(pl_str str, pl_str needle, size_t at) {
    size_t last = needle.len - 1 - (needle.len > 2), lane = sizeof(pl_lanes);
    for (pl_lanes firsts, lasts; lane == sizeof firsts && at + last + sizeof lasts <= str.len; at += lane) {
        memcpy(&firsts, str.ptr + at, sizeof firsts);
        memcpy(&lasts, str.ptr + at + last, sizeof lasts);
        lane = pl_first_lane((firsts == (signed char)needle.ptr[0]) & (lasts == (signed char)needle.ptr[last]));
    }
    return at;
}

// Most texts are so short that memmem would take longer to set up its table than this takes in all.
const char *pl_str_find(pl_str str, const char *needle) {
    size_t length = strlen(needle);
    if (length < 2 || length > LONG_NEEDLE)
        return str.len ? memmem(str.ptr, str.len, needle, length) : NULL;
    for (size_t at = 0; (at = skip_mismatches(str, (pl_str){needle, length}, at)) + length <= str.len; at++) {
        const char *first = memchr(str.ptr + at, *needle, str.len - at - length + 1);
        if (!first || memcmp(first, needle, length) == 0)
            return first;
        at = (size_t)(first - str.ptr);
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
