// One request to a History Server's REST API, through any redirects.
#ifndef PL_HISTORY_REQUEST_H
#define PL_HISTORY_REQUEST_H

#include "history/address.h"
#include "history/http.h"

typedef struct pl_answer {
    pl_response *response;
    const char *error;     // why the response is of no use, or NULL
    bool is_lost;          // the server gave no answer, so there is no point in asking again
    const char *elsewhere; // the other server that a redirect led to, or NULL
} pl_answer;

// `path` follows /api/v1/applications. Anything but status 200 is an error.
pl_answer pl_ask(pl_arena *arena, pl_http *http, const pl_address *address, const char *path);

// The error for an answer with status 200 that does not hold `what`.
const char *pl_describe_surprise(pl_arena *arena, const pl_answer *answer, const char *what);

#endif
