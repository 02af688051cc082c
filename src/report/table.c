#include "report/table.h"

#include "base/text.h"

void pl_table_add_row(pl_table *rows, const char *const *cells, size_t count) {
    rows->columns = count;
    for (size_t i = 0; i < count; i++) {
        pl_buf safe = {.arena = rows->arena};
        pl_buf_add_printable(&safe, pl_str_of(cells[i]));
        PL_PUSH(rows->arena, rows->cells, pl_buf_text(&safe));
    }
}

void pl_add_table(pl_buf *out, const char *title, const pl_table *rows) {
    size_t *widths = PL_NEW_ARRAY(rows->arena, size_t, rows->columns);
    if (rows->cells.count == rows->columns)
        return;
    pl_buf_printf(out, "\n%s\n", title);
    PL_EACH (i, rows->cells) {
        size_t width = pl_utf8_length(pl_str_of(rows->cells.items[i]));
        if (width > widths[i % rows->columns])
            widths[i % rows->columns] = width;
    }
    PL_EACH (i, rows->cells) {
        pl_str cell = pl_str_of(rows->cells.items[i]);
        bool is_last = (i + 1) % rows->columns == 0;
        pl_buf_repeat(out, ' ', is_last ? (cell.len ? 2 : 0) : 2 + widths[i % rows->columns] - pl_utf8_length(cell));
        pl_buf_add(out, cell);
        pl_buf_puts(out, is_last ? "\n" : "");
    }
}
