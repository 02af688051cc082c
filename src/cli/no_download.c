// Takes the place of download.c in a build without libcurl's headers.
#include "cli/download.h"

typedef struct refusal {
    pl_http http;
    pl_response response;
} refusal;

static pl_response *refuse(pl_http *http, const char *url, bool authenticates) {
    (void)url, (void)authenticates;
    return &((refusal *)http)->response;
}

pl_http *pl_download_open(pl_arena *arena, const char *name, int timeout) {
    (void)name, (void)timeout;
    refusal *self = PL_NEW(arena, refusal);
    *self = (refusal){{refuse},
                      {.error = "this planlint cannot read an address: download the log, or rebuild with "
                                "-Dlibcurl=enabled"}};
    return &self->http;
}

void pl_download_close(pl_http *http) {
    (void)http;
}
