// Tables that page/tables.js sorts and filters.
#include "html/markup.h"
#include "html/parts.h"

void pl_html_add_cell(pl_buf *out, const char *name, pl_cell cell) {
    pl_buf_puts(out, "<td");
    if (name)
        pl_buf_printf(out, " class=\"%s\"", name);
    pl_html_add_number(out, "n", cell.value);
    pl_buf_puts(out, ">");
    pl_html_add_text(out, pl_str_of(cell.text));
    pl_buf_puts(out, "</td>");
}

static void add_row(pl_buf *out, const pl_summary_table *table, const pl_summary_row *row,
                    const pl_html_selection *selection) {
    pl_buf_puts(out, "<tr");
    pl_html_add_data(out, "outcome", row->setback);
    pl_html_add_number(out, "plan", pl_html_has(&selection->drawn, row->query) ? (double)row->query->id : PL_UNKNOWN);
    pl_html_add_data(out, "stage", row->stage ? pl_stage_number(out->arena, row->stage) : NULL);
    pl_html_add_flag(out, "part", row->is_part);
    pl_buf_puts(out, ">");
    for (size_t i = 0; i < table->column_count; i++)
        pl_html_add_cell(out, table->columns[i].is_text ? "text" : NULL, row->cells[i]);
    pl_buf_puts(out, "</tr>\n");
}

void pl_html_add_table(pl_buf *out, const pl_summary_table *table, const pl_html_selection *selection) {
    pl_buf_printf(out, "<section class=\"table %s\">", table->name);
    pl_html_add_element(out, "h2", "topic", table->title);
    pl_buf_puts(out, "<div class=\"rows\"><table><thead><tr>");
    for (size_t i = 0; i < table->column_count; i++)
        pl_html_add_element(out, "th", table->columns[i].is_text ? "text" : "number", table->columns[i].heading);
    pl_buf_puts(out, "</tr></thead><tbody>\n");
    PL_EACH (i, table->rows)
        add_row(out, table, &table->rows.items[i], selection);
    pl_buf_puts(out, "</tbody></table></div></section>\n");
}
