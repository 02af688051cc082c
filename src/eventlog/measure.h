// Ties the numbers of a logged query to the operators of its parsed plan.
#ifndef PL_EVENTLOG_MEASURE_H
#define PL_EVENTLOG_MEASURE_H

#include "eventlog/eventlog.h"
#include "plan/plan.h"

// Sets `measured` on each operator that the log shows to have run.
void pl_measure_plan(pl_plan *plan, const pl_logged_query *logged);

#endif
