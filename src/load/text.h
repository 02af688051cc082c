// Loading plan text that is all in memory: a whole file, or a window of one.
#ifndef PL_LOAD_TEXT_H
#define PL_LOAD_TEXT_H

#include "load/loading.h"

// Loads the whole text of a file, which must live in the input's arena.
void pl_load_text(pl_loading *self, pl_str text);

// NULL, or why a text that starts like this need not be read on.
const char *pl_refuse_start(pl_loading *self, pl_str start);

// Whether a file that starts like this may go without a plan.
bool pl_may_lack_plans(const pl_loading *self, pl_str start);

// The recorder's line under a plan of the document; empty if it has none.
pl_str pl_trace_under(pl_str text, const pl_document *document, size_t plan);

// Notes it as damage if the plans came out of an event log's lines, and says whether they did.
bool pl_note_unread_events(const pl_source *source, const pl_document *document);

// Gives `checked` its source and its document, and lints the plans if the options say so.
void pl_take_document(const pl_load_options *options, pl_checked *checked, pl_source *source,
                      const pl_document *document);

#endif
