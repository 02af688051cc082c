// No message quotes a body or a redirect's path, as either can repeat a credential.
#include "history/request.h"

#define HOW_TO_LOG_IN "set PLANLINT_TOKEN, or put a user and a password in ~/.netrc"

enum {
    MAX_REDIRECTS = 10,
    HTTP_OK = 200,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_PROXY_UNAUTHORIZED = 407,
    HTTP_SERVER_ERROR = 500,
};

static const char *explain_status(const pl_address *address, const pl_response *response) {
    switch (response->status) {
    case HTTP_UNAUTHORIZED:
        return "the server needs other credentials: " HOW_TO_LOG_IN;
    case HTTP_FORBIDDEN:
        return "the server does not let this user see it: check spark.ui.view.acls, or " HOW_TO_LOG_IN;
    case HTTP_PROXY_UNAUTHORIZED:
        return "the proxy needs a user and a password: put them in http_proxy or https_proxy";
    case HTTP_NOT_FOUND:
        return address->app && pl_str_has(response->start, "no such app")
                   ? "the History Server has no such application; `planlint summary` on the server's address lists them"
                   : "nothing is there: give the address of a History Server or of one of its applications";
    default:
        return response->status >= HTTP_SERVER_ERROR ? "the server or a proxy before it has failed"
                                                     : "the server has refused the request";
    }
}

// NULL, or why the redirect to `next` is not followed.
static const char *refuse_redirect(pl_arena *arena, const pl_address *address, const pl_address *next) {
    if (pl_same_origin(address, next))
        return NULL;
    if (pl_str_starts(pl_str_of(address->origin), "https:") && pl_str_starts(pl_str_of(next->origin), "http:"))
        return pl_format(arena, "the server redirects to %s, which is not encrypted", next->origin);
    // The redirect may well repeat the query, in whatever encoding.
    if (address->is_confined || address->has_secret_query)
        return pl_format(arena, "the server redirects to another, %s: give that address, or if it is a login page, %s",
                         next->origin, HOW_TO_LOG_IN);
    return NULL;
}

// Sets `*url` to where the redirect leads, or else the answer's error.
static void follow(pl_arena *arena, const pl_address *address, pl_answer *answer, const char **url) {
    const char *location = answer->response->location;
    pl_address next = pl_is_address(location) ? pl_parse_address(arena, location) : (pl_address){0};
    answer->error = next.origin ? refuse_redirect(arena, address, &next)
                                : "the server redirects to something that is no http or https address";
    if (answer->error)
        return;
    *url = pl_format(arena, "%s%s", next.origin, location + strlen(next.origin) + strlen(next.user));
    answer->elsewhere = pl_same_origin(address, &next) ? NULL : next.origin;
}

static const char *after_redirect(pl_arena *arena, const pl_answer *answer, const char *error) {
    return answer->elsewhere
               ? pl_format(arena, "after a redirect to %s, which is sent no credentials: %s", answer->elsewhere, error)
               : error;
}

pl_answer pl_ask(pl_arena *arena, pl_http *http, const pl_address *address, const char *path) {
    const char *url = pl_format(arena, "%s/api/v1/applications%s%s", address->server, path, address->query);
    pl_answer answer = {0};
    for (int redirects = 0; !answer.error; redirects++) {
        answer.response =
            http->get(http, answer.elsewhere ? url : pl_with_user(arena, address, url), !answer.elsewhere);
        if (!answer.response->location)
            break;
        if (redirects == MAX_REDIRECTS)
            answer.error = "the server redirects without end, as a login can: " HOW_TO_LOG_IN;
        else
            follow(arena, address, &answer, &url);
    }
    const pl_response *response = answer.response;
    answer.is_lost = answer.error || response->error;
    if (answer.error)
        return answer;
    if (response->status && response->status != HTTP_OK)
        answer.error = pl_format(arena, "%s (HTTP %d)", explain_status(address, response), response->status);
    else
        answer.error = response->error;
    answer.error = answer.error ? after_redirect(arena, &answer, answer.error) : NULL;
    return answer;
}

const char *pl_describe_surprise(pl_arena *arena, const pl_answer *answer, const char *what) {
    return after_redirect(
        arena, answer,
        pl_str_starts(pl_str_trim(answer->response->start), "<")
            ? pl_format(arena, "the server sent a web page in place of %s; if that is a login page, %s", what,
                        HOW_TO_LOG_IN)
            : pl_format(arena, "the server sent something other than %s: is it a History Server?", what));
}
