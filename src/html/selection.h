// Which of a log's queries, jobs and stages the page has, so that its size does not follow the log's.
#ifndef PL_HTML_SELECTION_H
#define PL_HTML_SELECTION_H

#include "load/checked.h"

enum {
    PL_HTML_ROWS = 300 // the heaviest of each kind
};

// Sets of addresses.
typedef struct pl_html_selection {
    pl_map drawn;   // the queries whose plans were kept
    pl_map notable; // those, the stages that findings name, and the last jobs and stages that did not succeed
    pl_map heavy;   // the stages with the most task time
} pl_html_selection;

pl_html_selection pl_html_select(const pl_checked *checked);

static inline bool pl_html_has(const pl_map *set, const void *item) {
    return item && pl_map_get(set, (uintptr_t)item);
}

#endif
