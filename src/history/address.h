// The address of a History Server, or of any page of one of its applications, as a browser shows it.
#ifndef PL_HISTORY_ADDRESS_H
#define PL_HISTORY_ADDRESS_H

#include "base/str.h"

// Only `name`, `origin` and `server` are free of secrets.
typedef struct pl_address {
    const char *name;  // all of it, masked
    const char *error; // why it cannot be used, or NULL; then only the name is set

    const char *origin;  // "https://host:18480"
    const char *server;  // the same, with a proxy's prefix
    const char *app;     // the application's id; NULL for the server itself
    const char *attempt; // what follows the id, which may be a page such as "jobs"; or empty
    const char *user;    // "name:password@", or empty
    const char *query;   // with its "?", or empty
    bool has_secret_query;
    bool is_confined; // no redirect may lead to another server
} pl_address;

bool pl_is_address(const char *text);
pl_address pl_parse_address(pl_arena *arena, const char *text);

// Cluster managers number the attempts, and no page has a number for a name.
bool pl_names_attempt(const pl_address *address);

// Whether the scheme, the host and the port are the same.
bool pl_same_origin(const pl_address *a, const pl_address *b);

// The application "ID" or "ID/ATTEMPT" on `server`. False if `id` has another form.
bool pl_address_on(pl_arena *arena, const pl_address *server, const char *id, pl_address *address);

// `url` starts with the origin. The result has the address's user and password.
const char *pl_with_user(pl_arena *arena, const pl_address *address, const char *url);

#endif
