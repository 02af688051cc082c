// How far two runs of one job differ by chance. docs/compare.md has the measurements behind it.
#ifndef PL_COMPARE_NOISE_H
#define PL_COMPARE_NOISE_H

#include <stdbool.h>

typedef enum pl_tolerance {
    PL_WITH_EVIDENCE, // something that chance does not change has changed with the time
    PL_BY_TIME_ALONE,
} pl_tolerance;

// `repeats` is how many measurements each time is the median of.
bool pl_exceeds_noise(double old_ms, double new_ms, double repeats, pl_tolerance tolerance);

#endif
