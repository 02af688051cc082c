#include "app/errors.h"

typedef struct sign {
    const char *text;
    pl_error_kind kind;
} sign;

// These mean nothing in the message of an exception, which can quote anything.
static const sign OF_LOSSES[] = {
    {"OOMKilled", PL_OVER_MEMORY_LIMIT},
    {"exceeding", PL_OVER_MEMORY_LIMIT},
    {"preempt", PL_PREEMPTED},
    {"spot", PL_PREEMPTED},
    {"code 137", PL_KILLED},
    {"code: 137", PL_KILLED},
    {"code is 137", PL_KILLED},
    {"status: 137", PL_KILLED},
    {"code 52", PL_OUT_OF_HEAP},
    {"code: 52", PL_OUT_OF_HEAP},
    {"status: 52", PL_OUT_OF_HEAP},
    {"OOM", PL_OUT_OF_HEAP},
    {"heartbeat", PL_NO_HEARTBEAT},
};

static const sign OF_EXCEPTIONS[] = {
    {"maxResultSize", PL_RESULT_TOO_LARGE},
    {"execute broadcast", PL_BROADCAST_FAILED},
    {"broadcast the table", PL_BROADCAST_FAILED},
    {"GPU OutOfMemory", PL_OUT_OF_GPU_MEMORY},
    {"GpuRetryOOM", PL_OUT_OF_GPU_MEMORY},
    {"GpuSplitAndRetryOOM", PL_OUT_OF_GPU_MEMORY},
    {"RMM failure", PL_OUT_OF_GPU_MEMORY},
    {"CUDA out of memory", PL_OUT_OF_GPU_MEMORY},
    {"OutOfMemory", PL_OUT_OF_HEAP},
    {"No space left", PL_DISK_FULL},
    {"FileNotFoundException", PL_FILES_CHANGED},
    {"FILE_NOT_EXIST", PL_FILES_CHANGED},
    {"PATH_ALREADY_EXISTS", PL_TARGET_EXISTS},
    {"Python worker exited", PL_PYTHON_CRASHED},
};

static pl_error_kind find(const char *message, const sign *signs, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strstr(message, signs[i].text))
            return signs[i].kind;
    return PL_OTHER_ERROR;
}

pl_error_kind pl_classify_exception(const char *message) {
    return find(message, OF_EXCEPTIONS, PL_COUNT(OF_EXCEPTIONS));
}

pl_error_kind pl_classify_loss(const char *reason) {
    pl_error_kind kind = find(reason, OF_LOSSES, PL_COUNT(OF_LOSSES));
    return kind ? kind : pl_classify_exception(reason);
}

bool pl_is_cancellation(const char *message) {
    pl_str condition = pl_error_condition(message);
    // Another error can quote the word, as a value that could not be cast.
    return condition.len ? pl_str_ends(condition, "_CANCELLED") || pl_str_ends(condition, "_CANCELED")
                         : strstr(message, "cancelled") && !strstr(message, "stage failure");
}

pl_str pl_exception_type(const char *message) {
    return pl_str_before(pl_str_of(message), ":");
}

pl_str pl_error_condition(const char *message) {
    const char *open = strchr(message, '[');
    size_t length = open ? strspn(open + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.") : 0;
    return length > 3 && open[1] >= 'A' && open[length + 1] == ']' ? (pl_str){open + 1, length} : (pl_str){0};
}
