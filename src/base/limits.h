// The limits on input. docs/input.md states them for users.
#ifndef PL_BASE_LIMITS_H
#define PL_BASE_LIMITS_H

enum {
    PL_MAX_TEXT_BYTES = 256 << 20, // one explain text, or one line of an event log
    PL_MAX_TREE_DEPTH = 10000,
    PL_MAX_EXPR_DEPTH = 1000,   // bounds every recursion over an expression
    PL_MAX_ARCHIVE_RATIO = 500, // of unpacked to packed bytes, once those pass PL_MAX_TEXT_BYTES
    PL_MAX_ARCHIVE_MEMBERS = 1000000,
    PL_MAX_ARCHIVE_NESTING = 3,
    PL_MAX_WAITING_BYTES = 1 << 30,  // of the parts of rolled logs in an archive
    PL_MAX_LISTING_BYTES = 64 << 20, // of a History Server's list of applications
};

#define PL_TEXT_TOO_LARGE "the text is larger than the limit of 256 MiB"

#endif
