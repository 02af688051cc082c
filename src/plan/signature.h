// What the common built-in functions take and return. Spark prints a literal without its type, so only the function
// that it is passed to can tell the string '2024' from the number.
#ifndef PL_PLAN_SIGNATURE_H
#define PL_PLAN_SIGNATURE_H

#include "plan/expr.h"

// The type of a parameter or a result, as the letter that stands for it in the table.
typedef enum pl_slot {
    PL_SLOT_BOOLEAN = 'b',
    PL_SLOT_INT = 'i',
    PL_SLOT_BIGINT = 'l',
    PL_SLOT_DOUBLE = 'f',
    PL_SLOT_STRING = 's',
    PL_SLOT_BINARY = 'y',
    PL_SLOT_DATE = 'd',
    PL_SLOT_TIMESTAMP = 't',
    PL_SLOT_SHARED = '=', // one type, whichever it is, for all slots of this kind in the call
    PL_SLOT_ANY = '?',
    PL_SLOT_KEYWORD = 'k',  // a unit, such as HOUR
    PL_SLOT_INTERNAL = '-', // an argument that Spark adds and the user cannot pass
} pl_slot;

typedef struct pl_signature {
    const char *name;
    const char *parameters; // a pl_slot each; "*" at the end repeats the last
    pl_slot result;
} pl_signature;

// NULL for anything but a call of a function in the table.
const pl_signature *pl_signature_of(const pl_expr *call);

// Arguments past the last parameter are PL_SLOT_INTERNAL: a time zone, or whether ANSI mode is on.
pl_slot pl_parameter_slot(const pl_expr *call, const pl_signature *signature, size_t index);

// Unknown for the slots that name no one type.
const pl_data_type *pl_slot_type(pl_slot slot);

// For the test that the table is sorted: its names, then NULL.
const char *pl_signature_table_name(size_t index);

#endif
