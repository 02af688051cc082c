// A filter over a table with a column of each type, for the tests of what reads conditions.
#ifndef PL_TESTS_FILTERED_SCAN_H
#define PL_TESTS_FILTERED_SCAN_H

#include "tests/unit/unit.h"

#include "analysis/analysis.h"
#include "parse/parse.h"

// The type of part#20 is not printed, as that of a partition column is not.
static const char TABLE_SCAN[] =
    "FileScan parquet db.t[id#1L,i#2,h#3,s#4,d#5,ts#6,ntz#7,x#8,f#9,p#10,b#11,a#12,m#13,st#14,ci#15,a.b#16,part#20] "
    "Batched: true, Location: InMemoryFileIndex[file:/t], ReadSchema: struct<id:bigint,i:int,h:smallint,s:string,"
    "d:date,ts:timestamp,ntz:timestamp_ntz,x:double,f:float,p:decimal(9,2),b:boolean,a:array<string>,"
    "m:map<string,int>,st:struct<c:string,n:int>,ci:string collate UTF8_LCASE,a.b:date>\n";

// `above` is the lines of the operators over the scan, and the start of its own.
static inline pl_analysis *analyze_over_table(pl_arena *arena, const char *above) {
    const pl_document *document =
        pl_parse(arena, pl_str_of(pl_format(arena, "== Physical Plan ==\n%s%s", above, TABLE_SCAN)));
    assert_int_equal(document->plans.count, 1);
    return pl_analyze(document->plans.items[0], NULL);
}

static inline pl_analysis *analyze_filter(pl_arena *arena, const char *condition) {
    return analyze_over_table(arena, pl_format(arena, "Filter %s\n+- ", condition));
}

static inline pl_op *root_of(const pl_analysis *analysis) {
    return analysis->plan->ops.items[0];
}

#endif
