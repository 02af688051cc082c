#include "history/history.h"

#include "base/path.h"
#include "history/applications.h"

#define LIVE_UI                                                                                                        \
    "this is the live UI of a running application, which serves no event log: give its address on the History "        \
    "Server (port 18080), or its file in spark.eventLog.dir"

typedef struct fetching {
    pl_arena *arena;
    pl_http *http;
    const pl_address *address;
    const pl_load_options *options;
    pl_listing attempts;     // empty if the server does not list the application
    const pl_listed *chosen; // among them
    const pl_response *download;
    size_t logs;
} fetching;

static pl_answer ask_for_log(const fetching *self, const char *app, const char *attempt) {
    return pl_ask(
        self->arena, self->http, self->address,
        pl_format(self->arena, "/%s%s%s/logs", app, *attempt ? "/" : "", pl_percent_encode(self->arena, attempt)));
}

static bool is_empty_zip(const pl_answer *answer) {
    return !answer->error && pl_str_starts(answer->response->start, "PK\x05\x06");
}

// A live UI has the same API, lists its one application, and answers for the log with an empty zip.
static bool is_live_ui(const fetching *self) {
    const pl_listed *only = self->attempts.count == 1 ? self->attempts.items : NULL;
    if (!only || only->is_completed)
        return false;
    pl_answer answer = ask_for_log(self, pl_percent_encode(self->arena, only->id), only->attempt);
    return is_empty_zip(&answer);
}

static const char *list_server(fetching *self, pl_checked *checked) {
    const char *error = pl_ask_for_attempts(self->arena, self->http, self->address, &self->attempts).error;
    if (error)
        return error;
    if (is_live_ui(self))
        return LIVE_UI;
    if (!self->options->lists_servers)
        return "this is a History Server, and not one of its applications; `planlint summary` on it lists their "
               "addresses";
    pl_listing *listing = PL_NEW(self->arena, pl_listing);
    *listing = self->attempts;
    checked->listing = listing;
    return NULL;
}

// The one that the address names, or else the last. NULL if there is no such attempt.
static const pl_listed *choose_attempt(const fetching *self) {
    const pl_listed *last = NULL;
    PL_EACH (i, self->attempts) {
        const pl_listed *attempt = &self->attempts.items[i];
        if (*attempt->attempt && strcmp(attempt->attempt, self->address->attempt) == 0)
            return attempt;
        last = last && last->start >= attempt->start ? last : attempt;
    }
    return pl_names_attempt(self->address) ? NULL : last;
}

static void take_log(void *context, pl_checked *member) {
    fetching *self = context;
    const pl_listed *chosen = self->chosen;
    // Part of a log would be reported as if the application had stopped there.
    if (self->download->error)
        return;
    if (!self->logs++)
        member->path = self->address->name;
    // When the server fails to read a log, it still closes the zip in good order.
    if (member->app && chosen && chosen->is_completed && !member->app->complete)
        pl_results_add_error(member->results, PL_NOWHERE,
                             "the application has completed, but the server sent its log without the end");
    if (chosen && self->attempts.count > 1 && strcmp(chosen->attempt, self->address->attempt) != 0)
        pl_results_add_note(member->results, PL_NOWHERE,
                            pl_format(member->arena,
                                      "this is attempt %s, the last of %zu; for another, put its number after the id",
                                      chosen->attempt, self->attempts.count));
    self->options->on_member(self->options->context, member);
}

static const char *load_application(fetching *self, pl_checked *checked) {
    const pl_address *address = self->address;
    // A server or a gateway may give the log of an application that it does not describe.
    pl_answer answer = pl_ask_for_attempts(self->arena, self->http, address, &self->attempts);
    if (answer.is_lost)
        return answer.error;
    self->chosen = choose_attempt(self);
    if (self->attempts.count && !self->chosen)
        return pl_format(self->arena, "the application has no attempt %s; leave the number out to get its last",
                         address->attempt);
    answer = ask_for_log(self, address->app,
                         self->chosen                ? self->chosen->attempt
                         : pl_names_attempt(address) ? address->attempt
                                                     : "");
    if (answer.error)
        return answer.error;
    if (is_empty_zip(&answer))
        return self->chosen && self->chosen->is_completed
                   ? "the server lists this application, but sent no log: the file may have been deleted"
                   : LIVE_UI;
    if (!pl_str_starts(answer.response->start, "PK\x03\x04"))
        return pl_describe_surprise(self->arena, &answer, "the event log");
    pl_load_options options = *self->options;
    options.plan_refusal = "not a Spark event log";
    options.on_member = take_log;
    options.context = self;
    self->download = answer.response;
    const pl_checked *archive = pl_load(self->arena, address->name, &answer.response->body, &options);
    if (!self->download->error)
        checked->results = archive->results;
    return self->download->error;
}

pl_checked *pl_load_address(pl_arena *arena, pl_http *http, const pl_address *address, const pl_load_options *options) {
    pl_checked *checked = pl_new_checked(arena, address->name, options->settings);
    fetching self = {arena, http, address, options};
    const char *error = address->error        ? address->error
                        : !options->on_member ? "this command takes no address: give it a file"
                        : address->app        ? load_application(&self, checked)
                                              : list_server(&self, checked);
    if (error)
        pl_results_add_error(checked->results, PL_NOWHERE, error);
    return checked;
}
