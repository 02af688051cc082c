#include "compare/settings.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/units.h"

// These only say how much is logged.
static const char *const IDLE[] = {"spark.eventLog.logBlockUpdates.enabled",
                                   "spark.python.worker.faulthandler.enabled"};

// A program can change a setting midway. Then the value counts with which it spent the most on one query.
static const char *value_in(pl_arena *arena, const pl_app *app, const char *name) {
    const char *value = pl_app_setting(app, NULL, name), *initial = value;
    int64_t most_ms = -1;
    PL_EACH (i, app->queries) {
        const pl_query *query = app->queries.items[i];
        const char *own = query->stream || query->is_internal ? NULL : pl_app_setting(app, query, name);
        if (own && !(initial && strcmp(own, initial) == 0) && query->total.run_ms > most_ms) {
            value = own;
            most_ms = query->total.run_ms;
        }
    }
    // The address of a cluster is another each time.
    return value && strcmp(name, "spark.master") == 0 ? pl_str_copy(arena, pl_str_before(pl_str_of(value), "://"))
                                                      : value;
}

static bool mean_the_same(const char *old, const char *new) {
    double a, b;
    if (!old || !new)
        return old == new;
    return pl_str_equal_nocase(pl_str_of(old), pl_str_of(new)) ||
           (pl_parse_bytes(pl_str_of(old), &a) && pl_parse_bytes(pl_str_of(new), &b) && a == b);
}

typedef struct search {
    pl_arena *arena;
    const pl_app *old, *new;
    pl_map seen;
    pl_changed_settings changed;
} search;

static bool is_first_sight(search *self, const char *name) {
    void **slot = pl_map_slot(self->arena, &self->seen, pl_hash_str(0, pl_str_of(name)));
    bool is_first = !*slot;
    *slot = self;
    return is_first;
}

static void look_at(search *self, const pl_conf *settings) {
    PL_EACH (i, *settings) {
        const char *name = settings->items[i].name;
        if (!is_first_sight(self, name))
            continue;
        pl_changed_setting setting = {name, value_in(self->arena, self->old, name),
                                      value_in(self->arena, self->new, name)};
        if (!mean_the_same(setting.old, setting.new))
            PL_PUSH(self->arena, self->changed, setting);
    }
}

pl_changed_settings pl_find_changed_settings(pl_arena *arena, const pl_app *old, const pl_app *new) {
    search self = {arena, old, new};
    for (size_t i = 0; i < PL_COUNT(IDLE); i++)
        is_first_sight(&self, IDLE[i]);
    const pl_app *apps[] = {old, new};
    for (size_t side = 0; side < PL_COUNT(apps); side++) {
        look_at(&self, &apps[side]->settings);
        PL_EACH (i, apps[side]->queries)
            look_at(&self, &apps[side]->queries.items[i]->settings);
    }
    return self.changed;
}
