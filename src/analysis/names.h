// What the sources of a plan are called, and which of them a name that the user gave stands for.
#ifndef PL_ANALYSIS_NAMES_H
#define PL_ANALYSIS_NAMES_H

#include "analysis/analysis.h"

// A scan, a Range or a LocalTableScan.
bool pl_is_source(const pl_op *op);

// "orders" or "an RDD", by its title, its Location or its first column alone. Identities are made from it, so it must
// not change. Empty if those give no hint.
pl_str pl_short_name(pl_op *source);

// By operator index, the names for messages. They use what a connector says of itself, and tell different sources with
// one name apart: "eu/orders", "staging.orders", "the RDD with item_id". An empty entry, or a result of NULL, means
// that the short name will do.
const pl_str *pl_long_names(pl_analysis *analysis);

// The first scan of each different table that the name matches. It may be a qualified name, a path, or the end of one.
pl_ops pl_find_tables(const pl_plan *plan, const char *name);
bool pl_table_matches(pl_op *scan, const char *name);

#endif
