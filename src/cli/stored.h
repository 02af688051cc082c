// The files that users keep for planlint: .planlintrc, baselines and saved plans.
#ifndef PL_CLI_STORED_H
#define PL_CLI_STORED_H

#include "cli/options.h"

// Reads and decodes a regular file. The result has a source, or else an error, and takes the errors of its content.
pl_checked *pl_stored_read(pl_arena *arena, const pl_settings *settings, const char *path, const char *shown_path);

// The absolute path without links. Its end, or the end of a link in it, need not exist.
const char *pl_real_path(pl_arena *arena, const char *working_folder, const char *path);

// For a confined request, whether it exists and lies in the roots.
bool pl_may_read(const pl_request *request, const char *path);

// Adds a file's new content, for which it may read the old. Returns NULL, or why the file must stay as it is.
typedef const char *(*pl_content_maker)(const void *context, pl_buf *content);

// The one way to write a file. It gets its new content whole or not at all, and keeps its permissions; other planlint
// processes wait their turn. `path` is a real path, and `noun` names the file in an error. Returns NULL, or the error.
const char *pl_stored_update(pl_arena *arena, const char *path, const char *noun, pl_content_maker make,
                             const void *context);

#endif
