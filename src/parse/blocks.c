#include "parse/blocks.h"

#include "base/brackets.h"
#include "parse/continuation.h"
#include "plan/scan_line.h"

// Counting brackets is slow, so it needs a hint that there are some.
pl_line pl_take_line(pl_feed *feed, pl_line_kind usual_next) {
    pl_line line = feed->line;
    pl_feed_advance(feed);
    bool looks_whole = line.kind == PL_LINE_DETAIL || pl_str_ends(line.rest, "]") || pl_str_ends(line.rest, ")") ||
                       pl_str_ends(line.rest, ">");
    if (looks_whole && (feed->line.kind == usual_next || feed->line.kind <= PL_LINE_BLANK))
        return line;
    int depth = pl_bracket_depth(line.rest, 0);
    const char *end = depth > 0 ? pl_continuation_end(&line, depth, feed->limit, NULL, NULL) : NULL;
    if (end) {
        line.rest = pl_str_trim_end(pl_str_between(line.rest.ptr, end));
        pl_feed_resume_after(feed, end);
    }
    return line;
}

// Fields can follow blank lines in a double-spaced paste, but then only Spark's own keys count.
static bool is_spark_field(const pl_line *line) {
    static const char *const KEYS[] = {"Arguments",        "Batched",       "Bucketed",  "Condition", "Format",
                                       "Join condition",   "Join type",     "Keys",      "Functions", "Location",
                                       "PartitionFilters", "PushedFilters", "ReadSchema"};
    for (size_t i = 0; i < PL_COUNT(KEYS); i++)
        if (pl_str_is(line->head, KEYS[i]))
            return true;
    return line->number != PL_UNKNOWN;
}

// A DSv2 source without metadata describes itself on bare lines, which become the field "Arguments".
static void take_as_description(pl_feed *feed) {
    pl_line *line = &feed->line;
    if (line->kind != PL_LINE_TEXT && !(line->kind == PL_LINE_FIELD && pl_str_ends(line->head, " Scan")))
        return;
    for (pl_line next; next = pl_line_after(line, feed->limit), pl_scan_line_continues(next.text);)
        line->text = pl_str_between(line->text.ptr, pl_str_end(next.text));
    *line = (pl_line){PL_LINE_FIELD, PL_UNKNOWN, line->text, pl_str_of("Arguments"), pl_str_trim(line->text)};
}

static bool is_v2_scan(pl_str label) {
    return pl_str_starts(label, "BatchScan") || pl_str_starts(label, "MicroBatchScan") ||
           pl_str_starts(label, "ContinuousScan");
}

const char *pl_read_details(pl_feed *feed, const char *end) {
    bool in_block = false, is_undescribed_scan = false;
    pl_line previous = feed->line;
    pl_detail *block = NULL;
    while (feed->line.kind != PL_LINE_END && feed->line.kind <= PL_LINE_DETAIL) {
        if (is_undescribed_scan)
            take_as_description(feed);
        pl_line_kind kind = feed->line.kind;
        is_undescribed_scan = kind == PL_LINE_DETAIL ? is_v2_scan(feed->line.rest)
                                                     : is_undescribed_scan && pl_str_is(feed->line.head, "Output");
        if (kind == PL_LINE_DETAIL || (kind == PL_LINE_FIELD && (in_block || (block && is_spark_field(&feed->line))))) {
            pl_line line = pl_take_line(feed, PL_LINE_FIELD);
            if (kind == PL_LINE_DETAIL)
                pl_feed_token(feed, PL_T_DETAIL,
                              (pl_token_value){.detail = block = pl_build_detail(&feed->builder, &line)});
            else
                pl_build_field(&feed->builder, block, &line);
            end = pl_str_end(line.rest);
            in_block = true;
            continue;
        }
        // Inside a block, a tree is the text of a cached plan. Outside, or after an adaptive root's, it is the next
        // plan.
        if (pl_line_is_in_tree(&feed->line) && (!in_block || pl_str_starts(block->label, "AdaptiveSparkPlan"))) {
            feed->line = previous;
            break;
        }
        in_block &= kind != PL_LINE_BLANK && !pl_str_starts(feed->line.rest, "```");
        previous = feed->line;
        pl_feed_advance(feed);
    }
    return end;
}
