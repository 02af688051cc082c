// Columns of numbers, aligned to the right, and a last one of free text.
#ifndef PL_REPORT_TABLE_H
#define PL_REPORT_TABLE_H

#include "base/buf.h"
#include "base/vec.h"

// Start with `pl_table rows = {arena};`. The first row holds the headings.
typedef struct pl_table {
    pl_arena *arena;
    size_t columns;
    PL_VEC(const char *) cells;
} pl_table;

void pl_table_add_row(pl_table *rows, const char *const *cells, size_t count);
#define PL_ROW(rows, ...)                                                                                              \
    pl_table_add_row(rows, (const char *[]){__VA_ARGS__}, PL_COUNT(((const char *[]){__VA_ARGS__})))

// Nothing if it has only headings.
void pl_add_table(pl_buf *out, const char *title, const pl_table *rows);

#endif
