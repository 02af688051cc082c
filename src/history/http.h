// What this module needs of an HTTP client, which the front end supplies.
#ifndef PL_HISTORY_HTTP_H
#define PL_HISTORY_HTTP_H

#include "load/reader.h"

typedef struct pl_response {
    pl_reader body;
    int status;           // 0 when none came
    const char *location; // of a redirect, as a whole address; else NULL
    pl_str start;         // the first few bytes of the body, which still has them
    const char *error;    // why the transfer has failed, now or while the body is read; else NULL
} pl_response;

typedef struct pl_http pl_http;

struct pl_http {
    // Sends one GET and follows no redirect. The response lasts until the next call. Only with `authenticates` may the
    // client add credentials of its own.
    pl_response *(*get)(pl_http *self, const char *url, bool authenticates);
};

#endif
