#include "compare/noise.h"

static const struct {
    double share, ms;
} TOLERANCES[] = {
    [PL_WITH_EVIDENCE] = {0.10, 500},
    [PL_BY_TIME_ALONE] = {0.25, 1000},
};

bool pl_exceeds_noise(double old_ms, double new_ms, double repeats, pl_tolerance tolerance) {
    double less = old_ms < new_ms ? old_ms : new_ms, gap = old_ms + new_ms - 2 * less;
    return gap > TOLERANCES[tolerance].share * less && gap * repeats > TOLERANCES[tolerance].ms;
}
