#include "history/applications.h"

#include <jansson.h>

#include "app/application.h"
#include "base/limits.h"
#include "base/path.h"
#include "secrets/secrets.h"

static const char *text_of(pl_arena *arena, const json_t *object, const char *key) {
    return pl_str_copy(arena, pl_hide_secrets(arena, pl_str_of(json_string_value(json_object_get(object, key)))));
}

static int64_t number_of(const json_t *object, const char *key) {
    json_int_t number = json_integer_value(json_object_get(object, key));
    return number > 0 && number < PL_MAX_MEASURE ? number : 0;
}

// False if `app` is not Spark's ApplicationInfo.
static bool add_attempts(pl_arena *arena, const pl_address *address, const json_t *app, pl_listing *listing) {
    const json_t *attempts = json_object_get(app, "attempts");
    for (size_t i = 0; i < json_array_size(attempts); i++) {
        const json_t *attempt = json_array_get(attempts, i);
        pl_listed listed = {
            .id = text_of(arena, app, "id"),
            .attempt = text_of(arena, attempt, "attemptId"),
            .name = text_of(arena, app, "name"),
            .user = text_of(arena, attempt, "sparkUser"),
            .spark_version = text_of(arena, attempt, "appSparkVersion"),
            .start = number_of(attempt, "startTimeEpoch"),
            .duration_ms = number_of(attempt, "duration"),
            .is_completed = json_is_true(json_object_get(attempt, "completed")),
        };
        listed.input = pl_format(arena, "%s/history/%s%s%s", address->server, pl_percent_encode(arena, listed.id),
                                 *listed.attempt ? "/" : "", pl_percent_encode(arena, listed.attempt));
        PL_PUSH(arena, *listing, listed);
    }
    return json_is_string(json_object_get(app, "id")) && json_is_array(attempts);
}

static bool read_attempts(pl_arena *arena, const pl_address *address, pl_str text, pl_listing *listing) {
    json_t *all = json_loadb(text.ptr, text.len, JSON_ALLOW_NUL, NULL);
    bool is_understood = address->app ? add_attempts(arena, address, all, listing) : json_is_array(all);
    for (size_t i = 0; is_understood && i < json_array_size(all); i++)
        is_understood = add_attempts(arena, address, json_array_get(all, i), listing);
    json_decref(all);
    return is_understood;
}

pl_answer pl_ask_for_attempts(pl_arena *arena, pl_http *http, const pl_address *address, pl_listing *attempts) {
    pl_answer answer = pl_ask(arena, http, address, address->app ? pl_format(arena, "/%s", address->app) : "");
    if (answer.error)
        return answer;
    pl_reader *body = &answer.response->body;
    pl_buf text = {arena};
    if (pl_str_starts(pl_str_trim(answer.response->start), address->app ? "{" : "["))
        answer.error = body->read(body, &text, (size_t)PL_MAX_LISTING_BYTES + 1);
    if (text.len > PL_MAX_LISTING_BYTES)
        answer.error = "the list of applications is larger than the limit of 64 MiB: end the address with ?limit=1000";
    answer.is_lost = answer.error;
    if (!answer.error && !read_attempts(arena, address, pl_buf_str(&text), attempts))
        answer.error = pl_describe_surprise(arena, &answer, "a list of applications");
    if (answer.error)
        attempts->count = 0;
    return answer;
}
