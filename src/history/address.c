#include "history/address.h"

#include "base/text.h"
#include "base/vec.h"
#include "secrets/secrets.h"

typedef PL_VEC(pl_str) segments;

static bool is_among(pl_str word, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (pl_str_is(word, words[i]))
            return true;
    return false;
}

static bool has_scheme(const char *text, const char *scheme) {
    return pl_str_equal_nocase(pl_str_take(pl_str_of(text), strlen(scheme)), pl_str_of(scheme));
}

bool pl_is_address(const char *text) {
    return has_scheme(text, "http://") || has_scheme(text, "https://");
}

// Takes the text up to the first of `stops` off the front of `*rest`.
static pl_str take_until(const char **rest, const char *stops) {
    pl_str taken = {*rest, strcspn(*rest, stops)};
    *rest += taken.len;
    return taken;
}

// A gateway can call its token anything, so only the parameters of Spark's own pages and API are shown.
static const char *mask_query(pl_arena *arena, pl_str query) {
    static const char *const SPARKS[] = {"id",      "attempt", "showIncomplete", "status",    "limit",
                                         "minDate", "maxDate", "minEndDate",     "maxEndDate"};
    static const char *const OF_TABLES[] = {"sort", "desc", "page", "pageSize"}; // as in "completedJob.sort"
    pl_buf masked = {arena};
    for (pl_str rest = pl_str_drop(query, 1); rest.len;) {
        pl_str pair = pl_str_split(&rest, '&'), name = pl_str_before(pair, "=");
        pl_buf_puts(&masked, masked.len ? "&" : "?");
        if (is_among(name, SPARKS, PL_COUNT(SPARKS)) ||
            is_among(pl_str_after_last(name, '.'), OF_TABLES, PL_COUNT(OF_TABLES)))
            pl_buf_add(&masked, pair);
        else
            pl_buf_printf(&masked, "%.*s" PL_MASK, name.len < pair.len ? (int)name.len + 1 : 0, name.ptr);
    }
    return pl_buf_text(&masked);
}

// What follows a semicolon is a servlet's session id.
static segments split_path(pl_arena *arena, pl_str path) {
    segments all = {0};
    while (path.len) {
        pl_str segment = pl_str_before(pl_str_split(&path, '/'), ";");
        if (segment.len)
            PL_PUSH(arena, all, segment);
    }
    return all;
}

static const char *join_path(pl_arena *arena, const segments *path, size_t count) {
    pl_buf joined = {arena};
    for (size_t i = 0; i < count && i < path->count; i++)
        pl_buf_printf(&joined, "/%.*s", PL_STR_ARG(path->items[i]));
    return pl_buf_text(&joined);
}

static bool has_at(const segments *path, size_t index, const char *word) {
    return index < path->count && pl_str_is(path->items[index], word);
}

// How many segments are a proxy's prefix. `*app` gets the place of the application's id, which may be past the end.
static size_t find_prefix(const segments *path, size_t *app) {
    static const char *const TABS[] = {"jobs", "stages",    "storage",        "environment", "executors",
                                       "SQL",  "streaming", "StreamingQuery", "sqlserver",   "connect"};
    for (size_t i = path->count; i--;) {
        bool is_api = has_at(path, i, "api") && has_at(path, i + 1, "v1") && has_at(path, i + 2, "applications");
        bool is_page = has_at(path, i, "history") && i + 1 < path->count;
        *app = i + (is_api ? 3 : 1);
        if (is_api || is_page)
            return i;
    }
    *app = path->count;
    // A live UI has its tabs at the top, as in /jobs/ and /stages/stage/.
    for (size_t back = 1; back <= 2 && back <= path->count; back++)
        if (is_among(path->items[path->count - back], TABS, PL_COUNT(TABS)))
            return path->count - back;
    return path->count;
}

static pl_str port_of(pl_str host) {
    return pl_str_after(pl_str_after_last(host, ']'), ":");
}

pl_address pl_parse_address(pl_arena *arena, const char *text) {
    const char *scheme = has_scheme(text, "https://") ? "https://" : "http://", *rest = text + strlen(scheme);
    pl_str authority = take_until(&rest, "/?#"), host = pl_str_after_last(authority, '@');
    pl_str user = pl_str_take(authority, authority.len - host.len);
    int64_t port;
    bool has_bad_port = port_of(host).len && !pl_str_to_int(port_of(host), &port);
    // A password with a slash in it spills into the path, where it would be shown.
    if (has_bad_port || !host.len || (user.len && strchr(rest, '@')))
        return (pl_address){pl_format(arena, "%s" PL_MASK, scheme),
                            "this address has no clear host and port; in a password, write @ / ? and # as %40 %2F %3F "
                            "and %23"};
    pl_str whole_path = take_until(&rest, "?#"), query = take_until(&rest, "#");
    segments path = split_path(arena, whole_path);
    size_t app, prefix = find_prefix(&path, &app);
    const char *masked_query = mask_query(arena, query);
    pl_address address = {
        .origin = pl_format(arena, "%s%.*s", scheme, PL_STR_ARG(host)),
        .app = app < path.count ? pl_str_copy(arena, path.items[app]) : NULL,
        .attempt = app + 1 < path.count ? pl_str_copy(arena, path.items[app + 1]) : "",
        .user = pl_str_copy(arena, user),
        .query = pl_str_copy(arena, query),
        .has_secret_query = strstr(masked_query, PL_MASK) != NULL,
    };
    address.server = pl_format(arena, "%s%s", address.origin, join_path(arena, &path, prefix));
    // A user without a password is a token.
    pl_str shown_user = pl_str_take(user, pl_str_after(user, ":").len > 1 ? pl_str_before(user, ":").len + 1 : 0);
    address.name = pl_format(arena, "%s%.*s%s%.*s%s%s%s", scheme, PL_STR_ARG(shown_user), user.len ? PL_MASK "@" : "",
                             PL_STR_ARG(host), join_path(arena, &path, path.count),
                             pl_str_ends(whole_path, "/") ? "/" : "", masked_query);
    return address;
}

bool pl_names_attempt(const pl_address *address) {
    int64_t number;
    return pl_str_to_int(pl_str_of(address->attempt), &number);
}

static pl_str without_usual_port(const char *origin) {
    pl_str all = pl_str_of(origin);
    const char *usual = pl_str_starts(all, "https:") ? ":443" : ":80";
    return pl_str_take(all, all.len - (pl_str_ends(all, usual) ? strlen(usual) : 0));
}

bool pl_same_origin(const pl_address *a, const pl_address *b) {
    return !a->error && !b->error && pl_str_equal_nocase(without_usual_port(a->origin), without_usual_port(b->origin));
}

// It cannot lead to another path of the server.
static bool is_id(pl_str text) {
    for (size_t i = 0; i < text.len; i++)
        if (!pl_is_name_byte(text.ptr[i]) && !(i && (text.ptr[i] == '-' || text.ptr[i] == '.')))
            return false;
    return text.len;
}

bool pl_address_on(pl_arena *arena, const pl_address *server, const char *id, pl_address *address) {
    pl_str attempt = pl_str_of(id), app = pl_str_split(&attempt, '/');
    *address = *server;
    address->name = id;
    address->app = pl_str_copy(arena, app);
    address->attempt = pl_str_copy(arena, attempt);
    return is_id(app) && (!attempt.len || is_id(attempt));
}

const char *pl_with_user(pl_arena *arena, const pl_address *address, const char *url) {
    const char *host = pl_str_after(pl_str_of(url), "://").ptr;
    pl_buf whole = {arena};
    pl_buf_add(&whole, pl_str_between(url, host));
    // A browser takes an @ in a user or a password as it is, and libcurl does not.
    for (const char *next = address->user; *next; next++)
        pl_buf_add(&whole, *next == '@' && next[1] ? pl_str_of("%40") : (pl_str){next, 1});
    pl_buf_puts(&whole, host);
    return pl_buf_text(&whole);
}
