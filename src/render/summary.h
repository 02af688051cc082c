// What `summary` says of an application. The terminal and the report page both show it.
#ifndef PL_RENDER_SUMMARY_H
#define PL_RENDER_SUMMARY_H

#include "app/application.h"

typedef PL_VEC(const char *) pl_summary_lines;

// "Spark 3.5.5, EMR on YARN"; empty when the log says neither.
const char *pl_describe_platform(pl_arena *arena, const pl_app *app);

// Its duration, its counts, its task time and its bytes.
pl_summary_lines pl_summarize_totals(pl_arena *arena, const pl_app *app);

// "name = value" for each setting that bears on speed, and then for those that its session changed.
pl_summary_lines pl_summarize_settings(pl_arena *arena, const pl_app *app);

// "read", or "scanned up to" where pl_app_input_bytes is only a bound.
const char *pl_input_verb(const pl_app *app);

#endif
