// Splits a one-line scan into the fields that formatted mode would have printed.
#ifndef PL_PLAN_SCAN_LINE_H
#define PL_PLAN_SCAN_LINE_H

#include "plan/plan.h"

// Both take the text after the operator's name.
// What comes before the columns: "parquet db.orders", "JDBCRelation(T) [numPartitions=1]".
pl_str pl_scan_line_title(pl_str text);
// The columns become "Output", and the text between them and the first field becomes "Arguments".
// Of a line that was cut, the last field counts only if it is the schema.
const pl_field *pl_scan_line_fields(pl_arena *arena, pl_str text, bool cut);

// The list of columns that the text starts with. A name may hold brackets, so the first field's key tells best.
pl_str pl_scan_line_columns(pl_str text);
// The key of a scan's field that the text starts with; empty if there is none.
pl_str pl_scan_line_key(pl_str text);

// Whether a line goes on with the description of the scan above it, as Cassandra's do.
bool pl_scan_line_continues(pl_str line);

// Whether a ReadSchema, or a file scan's line, stops before its end and not at Spark's own "...".
bool pl_schema_is_cut(pl_str schema);
bool pl_scan_line_is_cut(pl_str text);

#endif
