#include "load/one_log.h"

static void consider(void *context, pl_checked *found) {
    pl_log_choice *self = context;
    if ((self->log && self->log->results->errors.count) || (!found->app && !found->results->errors.count))
        return;
    const pl_app *earlier = self->log && !found->results->errors.count ? self->log->app : NULL;
    self->has_others |= earlier && strcmp(earlier->id, found->app->id) != 0;
    if (!earlier || found->app->start >= earlier->start)
        self->log = found;
}

pl_load_options pl_choosing_one_log(pl_log_choice *choice, pl_load_options options) {
    options.plan_refusal = "not a Spark event log; `planlint diff` compares the text of plans";
    options.on_member = consider;
    options.context = choice;
    options.keeps_members = true;
    return options;
}

pl_checked *pl_chosen_log(pl_arena *arena, const pl_log_choice *choice, const char *path, const pl_settings *settings) {
    if (choice->log && !choice->has_others)
        return choice->log;
    return pl_unreadable(arena, path, settings,
                         choice->log ? "this holds the logs of several applications: name one"
                                     : "no event log found here");
}
