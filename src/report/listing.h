// A list of applications, for `summary` on a History Server's address.
#ifndef PL_REPORT_LISTING_H
#define PL_REPORT_LISTING_H

#include "app/listing.h"
#include "base/buf.h"

void pl_add_listing_text(pl_buf *out, const char *place, const pl_listing *listing);
// As items of a list.
void pl_add_listing_json(pl_buf *out, const pl_listing *listing);

#endif
