// A saved plan gets printed by cat and git, so it holds no character that a terminal would obey.
#ifndef PL_BASE_CONTROLS_H
#define PL_BASE_CONTROLS_H

#include "base/buf.h"

bool pl_has_controls(pl_str text);

// Spells them out, as in "\x1b". Tabs, line feeds and bytes that are not UTF-8 stay.
void pl_add_without_controls(pl_buf *out, pl_str text);

#endif
