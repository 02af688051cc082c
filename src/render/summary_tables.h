// The tables of `summary`, as data: the terminal shows their first rows, and the report page many more.
#ifndef PL_RENDER_SUMMARY_TABLES_H
#define PL_RENDER_SUMMARY_TABLES_H

#include "app/application.h"
#include "base/map.h"

typedef struct pl_cell {
    const char *text;
    double value; // to sort by; negative for words, and for a number that is not known
} pl_cell;

pl_cell pl_time_cell(pl_arena *arena, int64_t ms);
// These are "-" for nothing.
pl_cell pl_cpu_cell(pl_arena *arena, const pl_metrics *total);
pl_cell pl_size_cell(pl_arena *arena, int64_t bytes);
pl_cell pl_share_cell(pl_arena *arena, double part, double whole);

typedef struct pl_summary_column {
    const char *heading;
    bool is_text;
    bool is_extra; // the terminal has no room for it
} pl_summary_column;

typedef struct pl_summary_row {
    const pl_query *query; // that it is about or belongs to; may be NULL
    const pl_stage *stage; // likewise
    const char *setback;   // see pl_name_setback
    bool is_part;          // of the row before it
    const pl_cell *cells;
} pl_summary_row;

typedef struct pl_summary_table {
    const char *name;  // "queries"
    const char *title; // "slowest queries (5 of 29)"
    const pl_summary_column *columns;
    size_t column_count;
    PL_VEC(pl_summary_row) rows; // never none
} pl_summary_table;
typedef PL_VEC(pl_summary_table) pl_summary_tables;

// Each has its `limit` heaviest rows, and those of the queries, jobs and stages whose addresses are in `wanted`.
pl_summary_tables pl_summarize_parts(pl_arena *arena, const pl_app *app, size_t limit, const pl_map *wanted);

#endif
