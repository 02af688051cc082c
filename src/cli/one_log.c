#include "cli/one_log.h"

typedef struct choice {
    pl_checked *log; // or the first input that has an error
    bool has_others;
} choice;

static void consider(void *context, pl_checked *found) {
    choice *self = context;
    if ((self->log && self->log->results->errors.count) || (!found->app && !found->results->errors.count))
        return;
    const pl_app *earlier = self->log && !found->results->errors.count ? self->log->app : NULL;
    self->has_others |= earlier && strcmp(earlier->id, found->app->id) != 0;
    if (!earlier || found->app->start >= earlier->start)
        self->log = found;
}

pl_checked *pl_load_one_log(pl_arena *arena, const pl_request *request, const char *path, pl_load_options options) {
    choice self = {0};
    pl_inputs inputs = {0};
    pl_walk(arena, path, &inputs);
    options.plan_refusal = "not a Spark event log; `planlint diff` compares the text of plans";
    options.on_member = consider;
    options.context = &self;
    options.keeps_members = true;
    for (size_t i = 0; i < inputs.count && !inputs.items[i].ends_folder && !self.has_others; i++)
        consider(&self, pl_load_input(arena, request, &inputs.items[i], options));
    if (self.log && !self.has_others)
        return self.log;
    return pl_unreadable(arena, PL_LAST(inputs).path, options.settings,
                         self.log ? "this holds the logs of several applications: name one"
                                  : "no event log found here");
}
