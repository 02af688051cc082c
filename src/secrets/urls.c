// The password in scheme://user:password@host, and in Oracle's user/password@host.
#include "secrets/search.h"

enum {
    MAX_PASSWORD = 512,
    MIN_TOKEN = 20, // a user name this long, with no password, is a token
};

static size_t word_length(pl_str text) {
    size_t length = 0;
    while (length < text.len && pl_is_word_byte(text.ptr[length]))
        length++;
    return length;
}

// A password can hold "@" and "/" unescaped, so it ends at the last "@" before the host's path or parameters.
static pl_str password_in(pl_str rest) {
    size_t length = 0, at = 0;
    for (; length < rest.len && (unsigned char)rest.ptr[length] > ' '; length++) {
        char c = rest.ptr[length];
        if (pl_str_starts(pl_str_drop(rest, length), "://") || (at && strchr("/?;,)]", c)))
            break;
        at = c == '@' ? length : at;
    }
    if (at)
        return pl_str_take(rest, at);
    // Spark may have cut the text before the "@". Digits alone are a port.
    pl_str start = pl_before_cut(pl_str_take(rest, length));
    int64_t port;
    return pl_str_take(start, start.len < length && !pl_str_to_int(start, &port) ? start.len : 0);
}

const char *pl_find_url_password(pl_secret_search *search, const char *colon) {
    pl_str rest = pl_str_take(pl_search_from(search, colon), MAX_PASSWORD);
    pl_str before = pl_search_before(search, colon), host = pl_str_drop(rest, strlen("://"));
    size_t user = pl_lex_url_user(rest);
    if (user) {
        pl_str password = pl_str_drop(rest, user);
        size_t quoted = pl_lex_quoted(password);
        pl_search_add(search, quoted ? pl_str_take(password, quoted) : password_in(password));
    } else if (pl_str_ends(before, "https") && word_length(host) >= MIN_TOKEN &&
               pl_str_starts(pl_str_drop(host, word_length(host)), "@")) {
        pl_search_add(search, pl_str_take(host, word_length(host)));
    }
    return colon + 1;
}
