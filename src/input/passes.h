// The passes that take wrappers off. Each says whether it changed the source's text.
#ifndef PL_INPUT_PASSES_H
#define PL_INPUT_PASSES_H

#include "input/edit.h"

// Sets the source's file from the user's bytes. Returns NULL, or why they are not text.
const char *pl_decode_file(pl_source *source, pl_str bytes);

bool pl_excerpt_plans(pl_source *source);
bool pl_remove_controls(pl_source *source);
bool pl_unquote_csv(pl_source *source);
bool pl_extract_json(pl_source *source);
bool pl_unescape_lines(pl_source *source);
bool pl_remove_html(pl_source *source);
bool pl_unescape_markdown(pl_source *source);
bool pl_redraw_boxes(pl_source *source);
bool pl_remove_borders(pl_source *source);
bool pl_apply_hunks(pl_source *source);
bool pl_rejoin_lines(pl_source *source);
bool pl_remove_prefixes(pl_source *source);
bool pl_mask_secrets(pl_source *source);

// Replaces the backslash escapes in a span of the text under edit.
void pl_edit_unescape(pl_edit *edit, pl_str span);
// The text from the first `quote` that is not escaped.
pl_str pl_closing_quote(pl_str rest, char quote);

#endif
