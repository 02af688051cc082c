// The second argument of aes_decrypt and its like. Spark prints it as text in the column's name, and in hex in the
// call: "aesDecrypt(b#1, 0x6B, ..." in Spark 4, "staticinvoke(..., aesDecrypt, b#1, 0x6B, ..." in Spark 3.
#include "base/brackets.h"
#include "secrets/search.h"

enum {
    MAX_KEY = 96 // 32 bytes in hex, inside a cast
};

// A key can hold commas and brackets, so the mode after it shows its end best.
static pl_str key_at(pl_str rest) {
    rest = pl_before_cut(pl_str_before(pl_str_take(rest, PL_SECRET_REACH), "\n"));
    size_t length = pl_lex_quoted(rest);
    if (length)
        return pl_str_take(rest, length);
    for (; length < rest.len && length < MAX_KEY && !pl_str_starts(pl_str_drop(rest, length), "crypt("); length++)
        if (pl_lex_cipher_mode(pl_str_drop(rest, length)))
            return pl_str_take(rest, length);
    int depth = 0;
    for (length = 0; length < rest.len && (depth || !pl_str_starts(pl_str_drop(rest, length), ", ")); length++)
        if ((depth += pl_bracket_step(rest.ptr[length])) < 0)
            break;
    return pl_str_take(rest, length);
}

// Whether `before` ends with a cipher's name and the "(" or "," that its arguments follow.
static bool opens_call(pl_str before) {
    if (pl_str_ends(before, ","))
        return pl_str_ends(before, " aesEncrypt,") || pl_str_ends(before, " aesDecrypt,");
    if (!pl_str_ends(before, "("))
        return false;
    const char *end = pl_str_end(before) - 1, *start = end;
    while (start > before.ptr && pl_is_word_byte(start[-1]))
        start--;
    return pl_lex_secret_name(pl_str_between(start, end)) == PL_NAME_CIPHER;
}

// Calls in the first argument are found on the same walk.
const char *pl_find_cipher_keys(pl_secret_search *search, pl_str function) {
    const char *at = pl_str_end(function), *end = pl_str_end(search->text);
    if (at < search->calls_end)
        return at;
    PL_VEC(int) calls = {0}; // the depth of each one's arguments
    for (int depth = 0; at < end && *at != '\n'; at++) {
        depth += pl_bracket_step(*at);
        if (opens_call(pl_search_before(search, at + 1))) {
            PL_PUSH(search->arena, calls, depth);
        } else if (calls.count && *at == ',' && depth == PL_LAST(calls)) {
            calls.count--;
            pl_str rest = pl_search_from(search, at + 1);
            pl_str_eat(&rest, " ");
            pl_str key = key_at(rest);
            if (!pl_search_is_data(search, key))
                at = pl_search_add(search, key) - 1;
        }
        while (calls.count && depth < PL_LAST(calls))
            calls.count--;
        if (!calls.count)
            break;
    }
    search->calls_end = at;
    return pl_str_end(function);
}
