// What a finding tells the user to change.
#ifndef PL_FIX_FIX_H
#define PL_FIX_FIX_H

typedef struct pl_fix {
    const char *text;    // what to type
    const char *rewrite; // an SQL condition that keeps the same rows; may be NULL
} pl_fix;

#endif
