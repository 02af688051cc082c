// What the section "== Photon Explanation ==" says.
#ifndef PL_PLAN_PHOTON_H
#define PL_PLAN_PHOTON_H

#include "base/str.h"
#include "base/vec.h"

typedef struct pl_photon_reason {
    pl_str text;
    pl_str node; // the line of the operator that it is about; empty if none is printed
} pl_photon_reason;

typedef struct pl_photon_explanation {
    bool is_fully_supported;
    pl_str unsupported_node; // the line of the first operator that it names
    PL_VEC(pl_photon_reason) reasons;
} pl_photon_explanation;

pl_photon_explanation pl_read_photon_explanation(pl_arena *arena, pl_str text);

#endif
