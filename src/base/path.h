// File paths as text. Nothing here looks at the file system, so links are not followed.
#ifndef PL_BASE_PATH_H
#define PL_BASE_PATH_H

#include "base/str.h"

// `path` as seen from the absolute `folder`: from the root, and without ".", ".." or a slash too many.
const char *pl_path_absolute(pl_arena *arena, const char *folder, const char *path);

// The rest take what pl_path_absolute gives.

// The way from `folder` to `path`; "." when they are the same.
const char *pl_path_relative(pl_arena *arena, const char *folder, const char *path);
// As the path of a URI.
const char *pl_percent_encode(pl_arena *arena, const char *path);
// The root is its own parent.
pl_str pl_path_parent(pl_str path);
// Whether `path` is `folder` or lies below it.
bool pl_path_is_within(pl_str path, pl_str folder);

#endif
