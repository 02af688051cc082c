// Finds what Spark numbers from a counter, draws at random or takes from the JVM. Each rule also takes its own stand-in,
// so that a normalized plan has the same volatiles.
#include "plan/volatile.h"

void pl_scan_volatiles(pl_buf *scratch, pl_str text, pl_volatiles *found) {
    // Rules look at the character after a volatile, so the text needs a terminator.
    scratch->len = 0;
    pl_buf_add(scratch, text);
    const unsigned char *start = (const unsigned char *)pl_buf_text(scratch), *limit = start + text.len;
    const unsigned char *cursor = start, *marker = NULL, *from = NULL, *to = NULL;
    /*!stags:re2c format = "const unsigned char *@@ = NULL;"; */
    while (cursor < limit) {
        const unsigned char *token = cursor;
        pl_volatile_kind kind;
        /*!local:re2c
            re2c:define:YYCTYPE = "unsigned char";
            re2c:define:YYCURSOR = cursor;
            re2c:define:YYMARKER = marker;
            re2c:yyfill:enable = 0;
            re2c:flags:tags = 1;

            digits = [0-9]+;
            id = "0" | [1-9][0-9]*;
            hex = [0-9a-f];
            letter = [A-Za-z0-9_];
            stop = [^A-Za-z0-9_];
            line_end = [ \r]* [\x00\n];
            // Spark draws a random long, which has fewer digits once in 100,000 times.
            drawn = "-"? [0-9]{15} [0-9]* | "<seed" digits ">";
            seeded = "rand" "n"? "(" | "uuid(Some(" | "randstr(" digits ", ";
            fraction = [0-9.E-]+;
            sample = ("Sample " | "Arguments: ") fraction ", " fraction ", " ("true" | "false") ", ";
            uuid = hex{8} ("-" hex{4}){3} "-" hex{12} | "<uuid" digits ">";
            subquery = letter* "Subquery subquery" "#"? | "scalar-subquery#" | "ScalarSubquery#" | "dynamicpruning#";

            "#" @from id @to "L"? stop                                 { kind = PL_COLUMN_ID; goto add; }
            "_gen_alias_" @from digits @to "#"                         { kind = PL_COLUMN_ID; goto add; }
            "#" @from [xX] @to "L"? stop                               { kind = PL_SCRUBBED_ID; goto add; }
            subquery @from (digits | [xX]) @to stop                    { kind = PL_SUBQUERY_ID; goto add; }
            "[plan_id=" @from digits @to ("]" (line_end | ","? " [" | ", Statistics") | line_end) {
                kind = PL_PLAN_ID; goto add;
            }
            "[id=#" @from (digits | [xX]) @to                          { kind = PL_PLAN_ID; goto add; }
            "lambda " "'"? [a-z]+ "_" @from digits @to stop            { kind = PL_LAMBDA_NUMBER; goto add; }
            ("_common_expr_" | "SPARK_GEN_SUBQ_" | "MapObjects_loop" ("Value" | "IsNull")) @from digits @to {
                kind = PL_NAME_NUMBER; goto add;
            }
            ("CTERelation" ("Def" | "Ref") | "UnionLoop" "Ref"? | "Loop id:") " " @from digits @to {
                kind = PL_CTE_ID; goto add;
            }
            seeded @from drawn @to [,)]                                { kind = PL_DRAWN_SEED; goto add; }
            ", Some(" @from drawn @to "))"                             { kind = PL_DRAWN_SEED; goto add; }
            seeded @from "-"? digits @to [,)]                          { kind = PL_CHOSEN_SEED; goto add; }
            // TABLESAMPLE draws a seed below 1000.
            sample @from (drawn | [0-9]{1,3}) @to stop                 { kind = PL_DRAWN_SEED; goto add; }
            sample @from "-"? digits @to stop                          { kind = PL_CHOSEN_SEED; goto add; }
            "$Lambda" [$/] @from (digits "/")? ("0x" hex+ | digits) ("@" hex+)? @to { kind = PL_OBJECT_HASH; goto add; }
            "$line" @from digits @to "."                               { kind = PL_OBJECT_HASH; goto add; }
            "@" @from hex{5,8} @to [\x00\n ,)\]]                       { kind = PL_OBJECT_HASH; goto add; }
            @from "<hash" digits ">" @to                               { kind = PL_OBJECT_HASH; goto add; }
            ("runId = " | "EventTimeWatermark " | "CollectMetrics ") @from uuid @to { kind = PL_RUN_ID; goto add; }
            "Arguments: " @from uuid @to ", "                          { kind = PL_RUN_ID; goto add; }
            [A-Z] letter* "RDD[" @from (digits | "<rdd" digits ">") @to "]" { kind = PL_RDD_ID; goto add; }
            "] at " [A-Za-z0-9_$<>]+ " at " @from ([^\x00\n ,:]+ ":" digits | "<site>") @to {
                kind = PL_CALL_SITE; goto add;
            }
            ("Created Time: " | "Last Access: ") @from [^\x00\n]* [^\x00\n ] @to {
                kind = PL_TIME;
                if (token == start || token[-1] == '\n' || token[-1] == '\t')
                    goto add;
                cursor = from;
                continue;
            }
            "transient_lastDdlTime=" @from (digits | "<time>") @to     { kind = PL_TIME; goto add; }
            ", " ("s" | [a-z]+ "S") "napshotId=" @from (digits | "<snapshot>") @to ([,)] | line_end) {
                kind = PL_SNAPSHOT; goto add;
            }
            "Read session Id : " @from [^\x00\n ]+ @to                  { kind = PL_SNAPSHOT; goto add; }
            @from "<masked>" @to                                       { kind = PL_MASKED; goto add; }
            [A-Za-z0-9] letter*                                        { continue; }
            *                                                          { continue; }
        */
    add:
        PL_PUSH(scratch->arena, *found, (pl_volatile){kind, {text.ptr + (from - start), (size_t)(to - from)}});
        cursor = to;
    }
}
