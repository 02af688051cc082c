// What the page says of an application below its headline.
#include "app/stream.h"
#include "base/ranking.h"
#include "base/text.h"
#include "html/markup.h"
#include "html/parts.h"
#include "render/log_text.h"
#include "render/summary.h"

enum {
    MAX_SPENDERS = 5,
    MAX_NAME = 80
};

// What the application spent its time on.
typedef struct spender {
    const char *name;
    const pl_query *query;
    const char *setback;
} spender;

static void offer(pl_arena *arena, pl_ranking *spenders, spender entry, int64_t ms) {
    spender *kept = PL_NEW(arena, spender);
    *kept = entry;
    if (ms)
        pl_offer(arena, spenders, kept, ms);
}

static const char *name_of(pl_arena *arena, const char *kind, int64_t id, const char *description) {
    return pl_format(arena, "%s %lld%s%s", kind, (long long)id, *description ? ": " : "",
                     pl_shorten(arena, pl_str_of(description), MAX_NAME));
}

// A command without stages only wraps other queries, or is time in the driver.
static pl_ranking rank_spenders(pl_arena *arena, const pl_app *app) {
    pl_ranking spenders = {0};
    PL_EACH (i, app->queries) {
        const pl_query *query = app->queries.items[i];
        if (!query->stream && query->stages.count)
            offer(arena, &spenders,
                  (spender){name_of(arena, "query", query->id, pl_describe_query(arena, query)), query,
                            pl_name_setback(query->outcome, query->error)},
                  pl_app_elapsed(app, query->start, query->end));
    }
    PL_EACH (i, app->streams) {
        const pl_stream *stream = app->streams.items[i];
        int64_t ms = 0;
        PL_EACH (batch, stream->batches)
            ms = pl_measure_sum(ms, stream->batches.items[batch].duration_ms);
        offer(arena, &spenders,
              (spender){pl_stream_name(arena, stream), stream->last_finished_query,
                        pl_name_setback(stream->outcome, stream->error)},
              ms);
    }
    PL_EACH (i, app->jobs) {
        const pl_job *job = app->jobs.items[i];
        if (!job->query)
            offer(arena, &spenders,
                  (spender){name_of(arena, "job", job->id, job->name), NULL, pl_name_setback(job->outcome, job->error)},
                  pl_app_elapsed(app, job->start, job->end));
    }
    int64_t idle_ms = pl_app_elapsed(app, app->start, 0) - app->busy_ms;
    offer(arena, &spenders, (spender){"no job running: start-up, planning and driver code"}, idle_ms > 0 ? idle_ms : 0);
    pl_rank(&spenders);
    return spenders;
}

static void add_spenders(pl_buf *out, const pl_app *app, const pl_html_selection *selection) {
    pl_arena *arena = out->arena;
    pl_ranking spenders = rank_spenders(arena, app);
    double whole = (double)pl_app_elapsed(app, app->start, 0);
    if (!spenders.count || !whole)
        return;
    pl_buf_puts(out, "<section class=\"spenders\"><h2 class=\"topic\">Where the time went"
                     "<small>of the elapsed time; these can overlap</small></h2><table>");
    for (size_t i = 0; i < spenders.count && i < MAX_SPENDERS; i++) {
        const spender *entry = spenders.items[i].item;
        int64_t ms = spenders.items[i].weight;
        pl_buf_puts(out, "<tr");
        pl_html_add_data(out, "outcome", entry->setback);
        pl_html_add_number(out, "plan",
                           pl_html_has(&selection->drawn, entry->query) ? (double)entry->query->id : PL_UNKNOWN);
        pl_buf_puts(out, ">");
        pl_html_add_element(out, "td", "text", entry->name);
        pl_html_add_cell(out, NULL, pl_time_cell(arena, ms));
        pl_html_add_cell(out, NULL, pl_share_cell(arena, (double)ms, whole));
        pl_buf_printf(out,
                      "<td class=\"bar\"><svg aria-hidden=\"true\"><rect width=\"%.1f%%\" height=\"100%%\" rx=\"2\"/>"
                      "</svg></td></tr>\n",
                      100 * (double)ms / whole);
    }
    pl_buf_puts(out, "</table></section>\n");
}

static void add_lines(pl_buf *out, const char *name, pl_summary_lines lines) {
    if (!lines.count)
        return;
    pl_buf_printf(out, "<section class=\"%s\"><h2 class=\"topic\">%s</h2><ul>", name, name);
    PL_EACH (i, lines)
        pl_html_add_element(out, "li", "line", lines.items[i]);
    pl_buf_puts(out, "</ul></section>\n");
}

void pl_html_add_overview(pl_buf *out, const pl_checked *checked, const pl_html_selection *selection) {
    pl_arena *arena = checked->arena;
    const pl_app *app = checked->app;
    pl_buf_puts(out, "<template class=\"overview\">\n");
    PL_EACH (i, app->streams)
        pl_html_add_stream(out, checked, app->streams.items[i]);
    add_spenders(out, app, selection);
    pl_buf_puts(out, "<section class=\"run-timeline\"></section>\n");
    pl_summary_tables tables = pl_summarize_parts(arena, app, PL_HTML_ROWS, &selection->notable);
    PL_EACH (i, tables)
        pl_html_add_table(out, &tables.items[i], selection);
    add_lines(out, "totals", pl_summarize_totals(arena, app));
    add_lines(out, "settings", pl_summarize_settings(arena, app));
    pl_buf_puts(out, "</template>\n");
}
