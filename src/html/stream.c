// A stream as one entry: charts of its batches, and links to the few of its plans that were kept.
#include "app/stream.h"

#include "base/units.h"
#include "html/markup.h"
#include "html/parts.h"

enum {
    MAX_POINTS = 200, // with more batches, a point stands for several and shows their highest value
    HEIGHT = 100
};

typedef struct series {
    const char *name;
    size_t field; // of a pl_batch
    const char *(*format)(pl_arena *arena, double value);
} series;

static double value_of(const pl_batch *batch, const series *shown) {
    return (double)*(const int64_t *)((const char *)batch + shown->field);
}

// Of the batches from `first` to just before `end`.
static double highest(const pl_stream *stream, const series *shown, size_t first, size_t end) {
    double most = 0;
    for (size_t i = first; i < end; i++)
        most = value_of(&stream->batches.items[i], shown) > most ? value_of(&stream->batches.items[i], shown) : most;
    return most;
}

// Each point is a step, so that a single batch shows too.
static void add_area(pl_buf *out, const pl_stream *stream, const series *shown, double top) {
    size_t count = stream->batches.count, points = count < MAX_POINTS ? count : MAX_POINTS;
    pl_buf_printf(out, "<svg viewBox=\"0 0 %zu %d\" preserveAspectRatio=\"none\" aria-hidden=\"true\"><path d=\"M0 %d",
                  points, HEIGHT, HEIGHT);
    for (size_t i = 0; i < points; i++)
        pl_buf_printf(out, "V%.1fh1",
                      HEIGHT * (1 - highest(stream, shown, i * count / points, (i + 1) * count / points) / top));
    pl_buf_printf(out, "V%dz\"/></svg>", HEIGHT);
}

static const char *name_batch(pl_arena *arena, const pl_app *app, const pl_batch *batch) {
    return pl_format(arena, "batch %lld at %s", (long long)batch->id,
                     pl_format_millis(arena, batch->start > app->start ? (double)(batch->start - app->start) : 0));
}

static void add_chart(pl_buf *out, const pl_app *app, const pl_stream *stream, series shown) {
    pl_arena *arena = out->arena;
    double top = highest(stream, &shown, 0, stream->batches.count);
    if (top <= 0)
        return;
    const pl_batch *first = &stream->batches.items[0], *last = &PL_LAST(stream->batches);
    pl_buf_puts(out, "<figure><figcaption>");
    pl_html_add_element(out, "b", "measure", shown.name);
    pl_html_add_element(out, "span", "trend",
                        pl_format(arena, "from %s to %s", shown.format(arena, value_of(first, &shown)),
                                  shown.format(arena, value_of(last, &shown))));
    pl_buf_puts(out, "</figcaption>");
    pl_html_add_element(out, "span", "top", shown.format(arena, top));
    add_area(out, stream, &shown, top);
    pl_html_add_element(out, "span", "first", name_batch(arena, app, first));
    pl_html_add_element(out, "span", "last", name_batch(arena, app, last));
    pl_buf_puts(out, "</figure>\n");
}

static void add_links(pl_buf *out, const pl_checked *checked, const pl_stream *stream) {
    pl_buf_puts(out, "<p class=\"chips\">");
    for (size_t i = 0; checked->document && i < checked->document->plans.count; i++) {
        const pl_query *query = checked->document->plans.items[i]->query;
        if (query->stream != stream)
            continue;
        pl_buf_printf(out, "<button class=\"chip\" data-plan=\"%lld\">plan of query %lld, %s%s</button>",
                      (long long)query->id, (long long)query->id,
                      pl_format_millis(out->arena, (double)pl_app_elapsed(checked->app, query->start, query->end)),
                      query == stream->last_query ? ", the last" : "");
    }
    pl_buf_puts(out, "</p>");
}

void pl_html_add_stream(pl_buf *out, const pl_checked *checked, const pl_stream *stream) {
    pl_arena *arena = out->arena;
    const pl_app *app = checked->app;
    size_t count = stream->batches.count;
    pl_buf_puts(out, "<section class=\"stream\"><h2 class=\"topic\">");
    pl_html_add_text(out, pl_str_of(pl_stream_name(arena, stream)));
    pl_html_add_element(out, "small", "batches",
                        pl_format(arena, "%s %s, %s", pl_format_count(arena, (double)count),
                                  count == 1 ? "batch" : "batches",
                                  stream->outcome == PL_SUCCEEDED ? "stopped" : pl_outcome_name(stream->outcome)));
    pl_buf_puts(out, "</h2><div class=\"charts\">");
    bool counts_bytes = strcmp(stream->backlog_unit, "byte") == 0;
    add_chart(out, app, stream, (series){"batch time", offsetof(pl_batch, duration_ms), pl_format_millis});
    add_chart(out, app, stream, (series){"rows in", offsetof(pl_batch, input_rows), pl_format_count});
    add_chart(out, app, stream, (series){"state rows", offsetof(pl_batch, state_rows), pl_format_count});
    add_chart(out, app, stream, (series){"state size", offsetof(pl_batch, state_bytes), pl_format_bytes});
    add_chart(out, app, stream,
              (series){counts_bytes ? "backlog" : "backlog in offsets", offsetof(pl_batch, backlog),
                       counts_bytes ? pl_format_bytes : pl_format_count});
    pl_buf_puts(out, "</div>");
    add_links(out, checked, stream);
    pl_buf_puts(out, "</section>\n");
}
