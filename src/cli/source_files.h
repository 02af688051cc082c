// Reads the lines of the user's program that findings name.
#ifndef PL_CLI_SOURCE_FILES_H
#define PL_CLI_SOURCE_FILES_H

#include "cli/options.h"
#include "lint/lines.h"

typedef struct pl_source_files {
    pl_line_reader reader;
    const pl_request *request;
} pl_source_files;

// A log can come from anyone and name any file. So only programs are read, and only those under the working folder
// or the request's roots, unless planlint has run the command itself.
pl_source_files pl_source_files_for(const pl_request *request);

#endif
