// `summary --format text`
#include "base/text.h"
#include "render/summary.h"
#include "render/summary_tables.h"
#include "report/formats.h"
#include "report/listing.h"
#include "report/table.h"

enum {
    TOP = 5
};

static void print_table(pl_buf *out, const pl_summary_table *table) {
    pl_table rows = {.arena = out->arena};
    const char **cells = PL_NEW_ARRAY(out->arena, const char *, table->column_count);
    for (size_t row = 0; row <= table->rows.count; row++) {
        size_t count = 0;
        for (size_t i = 0; i < table->column_count; i++) {
            const pl_summary_column *column = &table->columns[i];
            if (!column->is_extra)
                cells[count++] = row               ? table->rows.items[row - 1].cells[i].text
                                 : column->is_text ? ""
                                                   : column->heading;
        }
        pl_table_add_row(&rows, cells, count);
    }
    pl_add_table(out, table->title, &rows);
}

static void print_line(pl_buf *out, const char *text) {
    pl_buf_add_printable(out, pl_str_of(text));
    pl_buf_puts(out, "\n");
}

static void print_indented(pl_buf *out, pl_summary_lines lines) {
    PL_EACH (i, lines)
        print_line(out, pl_format(out->arena, "  %s", lines.items[i]));
}

static void render(const pl_style *style, const pl_checked *checked, pl_output *output) {
    (void)style;
    pl_buf *out = &output->channels[PL_MAIN];
    pl_arena *arena = checked->arena;
    const pl_app *app = checked->app;
    pl_add_error_lines(&output->channels[PL_STDERR], checked);
    if (checked->listing)
        pl_add_listing_text(out, checked->path, checked->listing);
    if (!app)
        return;
    const char *platform = pl_describe_platform(arena, app);
    print_line(out, pl_format(arena, "%s: %s%s%s", checked->path, *app->name ? app->name : "an unnamed application",
                              *platform ? ", " : "", platform));
    PL_EACH (i, checked->results->unchecked)
        print_line(out, pl_format(arena, "  note: %s", checked->results->unchecked.items[i].reason));
    print_indented(out, pl_summarize_totals(arena, app));
    pl_summary_tables tables = pl_summarize_parts(arena, app, TOP, &(pl_map){0});
    PL_EACH (i, tables)
        print_table(out, &tables.items[i]);
    pl_summary_lines settings = pl_summarize_settings(arena, app);
    pl_buf_puts(out, settings.count ? "\nsettings\n" : "");
    print_indented(out, settings);
}

const pl_reporter pl_summary_text_reporter = {"text", "\n", .render = render};
