#include "report/listing.h"

#include "base/calendar.h"
#include "base/text.h"
#include "base/units.h"
#include "report/json_output.h"

enum {
    MAX_NAME = 70
};

// Spark's own list calls an application incomplete both while it runs and when it has died without logging its end.
static const char *status_of(const pl_listed *listed) {
    return listed->has_failed ? "failed" : listed->is_completed ? "completed" : "incomplete";
}

void pl_add_listing_text(pl_buf *out, const char *place, const pl_listing *listing) {
    pl_arena *arena = out->arena;
    pl_buf_add_printable(out, pl_str_of(place));
    pl_buf_printf(out, ": %s\n", pl_format_plural(arena, (double)listing->count, "run"));
    PL_EACH (i, *listing) {
        const pl_listed *listed = &listing->items[i];
        pl_buf_printf(out, "  %-20s  %9s  %-10s  ", listed->start ? pl_format_instant(arena, listed->start) : "-",
                      listed->duration_ms ? pl_format_millis(arena, (double)listed->duration_ms) : "-",
                      status_of(listed));
        pl_buf_add_printable(out, pl_str_of(pl_format(arena, "%s  %s", listed->input,
                                                      pl_shorten(arena, pl_str_of(listed->name), MAX_NAME))));
        pl_buf_puts(out, "\n");
    }
}

static json_t *text_or_null(pl_arena *arena, const char *text) {
    return pl_json_text(arena, *text ? text : NULL);
}

void pl_add_listing_json(pl_buf *out, const pl_listing *listing) {
    pl_arena *arena = out->arena;
    PL_EACH (i, *listing) {
        const pl_listed *listed = &listing->items[i];
        pl_json_add(out, ",\n",
                    json_pack("{so so so so so so so so ss}", "file", pl_json_text(arena, listed->input), "name",
                              text_or_null(arena, listed->name), "id", text_or_null(arena, listed->id), "attempt",
                              text_or_null(arena, listed->attempt), "user", text_or_null(arena, listed->user), "spark",
                              text_or_null(arena, listed->spark_version), "start",
                              text_or_null(arena, listed->start ? pl_format_instant(arena, listed->start) : ""),
                              "duration_ms", pl_json_at_least((double)listed->duration_ms, 1), "status",
                              status_of(listed)));
    }
}
