// The expression lexer and grammar, and the rewrites, with the input as a filter's condition.
#include <stdlib.h>

#include "fix/rewrite.h"
#include "parse/parse.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char SCAN[] = "FileScan parquet [n#1L,i#2,s#3,d#4,t#5,r#6] Batched: true, "
                               "ReadSchema: struct<n:bigint,i:int,s:string,d:date,t:timestamp,r:struct<x:int>>\n";
    pl_arena arena = {0};
    pl_str text = {(const char *)data, size};
    const pl_expr *expr = pl_expr_parse(&arena, text);
    if (!expr->is_partial && !pl_expr_equal(expr, pl_expr_parse(&arena, text)))
        abort();
    pl_expr_show(&arena, expr);
    pl_expr_show(&arena, pl_expr_parse_list(&arena, text));
    pl_rewrite_terms(pl_parse(&arena, pl_str_of(SCAN))->plans.items[0]->ops.items[0], &expr, 1);
    pl_arena_free(&arena);
    return 0;
}
