// Replaces the plans in a file that a user keeps, and loses nothing that the user wrote.
#ifndef PL_NORMALIZE_SAVED_PLAN_H
#define PL_NORMALIZE_SAVED_PLAN_H

#include "base/buf.h"

// Adds `plans` with the comments of `saved` around them. False if `saved` holds anything but plans and comments.
bool pl_update_saved_plan(pl_buf *out, pl_str saved, pl_str plans);

#endif
