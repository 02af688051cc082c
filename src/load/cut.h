// Where a long text can be cut, so that its two sides read as they do together.
#ifndef PL_LOAD_CUT_H
#define PL_LOAD_CUT_H

#include "input/source.h"
#include "parse/parse.h"

// Whether a text that starts like this is one document, whose start says how all the rest is to be read.
bool pl_is_one_document(pl_str start);

// Whether these lines are plainly one plan that goes on, which saves parsing them in vain.
bool pl_is_one_unfinished_plan(pl_str lines);

// The start of a line in the source's file, before which all plans are complete; 0 if there is no such line.
// It is not after `latest`, an offset in that file.
size_t pl_find_cut(const pl_source *source, const pl_outline *outline, size_t latest);

#endif
