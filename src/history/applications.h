// What a History Server says of its applications.
#ifndef PL_HISTORY_APPLICATIONS_H
#define PL_HISTORY_APPLICATIONS_H

#include "app/listing.h"
#include "history/request.h"

// Adds the attempts of the address's application or, if it names none, of all. They come in the server's order.
pl_answer pl_ask_for_attempts(pl_arena *arena, pl_http *http, const pl_address *address, pl_listing *attempts);

#endif
