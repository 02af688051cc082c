// Loads what an address names from a Spark History Server.
#ifndef PL_HISTORY_HISTORY_H
#define PL_HISTORY_HISTORY_H

#include "history/address.h"
#include "history/http.h"
#include "load/load.h"

// As pl_load does with an archive: the application's log goes to `on_member`, under the address's name, and the result
// has only errors. With `lists_servers`, the result for a server's own address has its listing.
pl_checked *pl_load_address(pl_arena *arena, pl_http *http, const pl_address *address, const pl_load_options *options);

#endif
