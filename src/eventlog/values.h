// Members of an event that jansson has read. One that is absent, or of another type, is 0 or empty.
#ifndef PL_EVENTLOG_VALUES_H
#define PL_EVENTLOG_VALUES_H

#include <jansson.h>

#include "app/application.h"

static inline int64_t pl_event_measure(const json_t *value) {
    int64_t number = json_integer_value(value);
    return number < 0 ? 0 : number < PL_MAX_MEASURE ? number : PL_MAX_MEASURE;
}

static inline int64_t pl_event_number(const json_t *object, const char *key) {
    return pl_event_measure(json_object_get(object, key));
}

static inline pl_str pl_event_string(const json_t *object, const char *key) {
    return pl_str_of(json_string_value(json_object_get(object, key)));
}

#endif
