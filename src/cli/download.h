// The HTTP client, which is libcurl.
#ifndef PL_CLI_DOWNLOAD_H
#define PL_CLI_DOWNLOAD_H

#include "history/http.h"

// `name` is for the line of progress. A transfer fails once `timeout` seconds of waiting have brought next to nothing.
pl_http *pl_download_open(pl_arena *arena, const char *name, int timeout);
void pl_download_close(pl_http *http);

#endif
