// The end of a successful task, as Spark's JsonProtocol writes it. The scanner reads only what it needs, and leaps
// over the rest with memchr; wherever it lands on something unexpected, it gives the line up to the JSON library.
#include "eventlog/task_end.h"

/*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = at;
    re2c:define:YYMARKER = marker;
    re2c:yyfill:enable = 0;
    re2c:flags:tags = 1;
    re2c:sentinel = 10;

    // No rule reads past the newline that ends the line.
    digits = [0-9]{1,18};
    string = ["] ([^"\\\n] | [\\] [^\n])* ["];
    key    = ["] [^"\\\n]* ["] ":";
    scalar = string | "-"? [0-9]+ | "true" | "false" | "null";
    flat   = (string | [^"{}\n])*;
*/

typedef const unsigned char *cursor;

static int64_t number_at(cursor at) {
    int64_t number = 0;
    for (; *at >= '0' && *at <= '9'; at++)
        number = number * 10 + (*at - '0');
    return number;
}

static cursor past_brace(cursor at, cursor end) {
    cursor brace = memchr(at, '}', (size_t)(end - at));
    return brace ? brace + 1 : end;
}

// Each part returns where the next one starts, or NULL.

static cursor scan_head(cursor at, pl_task_end *task) {
    cursor marker, stage, attempt;
    /*!stags:re2c:head format = "cursor @@ = NULL;"; */
    /*!local:re2c:head
        "{\"Event\":\"SparkListenerTaskEnd\",\"Stage ID\":" @stage digits ",\"Stage Attempt ID\":" @attempt digits
        ",\"Task Type\":" string ",\"Task End Reason\":{\"Reason\":\"Success\"},\"Task Info\":{" {
            task->fields[PL_TASK_STAGE] = number_at(stage);
            task->fields[PL_TASK_STAGE_ATTEMPT] = number_at(attempt);
            return at;
        }
        * { return NULL; }
    */
}

static inline cursor scan_number(cursor at, int64_t *field) {
    cursor marker, start = at;
    /*!local:re2c
        "-"? digits / [,}] { *field = number_at(start); return at + (*at == ','); }
        *                  { return NULL; }
    */
}

static inline cursor skip_scalar(cursor at) {
    cursor marker;
    /*!local:re2c
        scalar / [,}] { return at + (*at == ','); }
        *             { return NULL; }
    */
}

static cursor scan_executor(cursor at, pl_task_end *task) {
    cursor marker, start = at;
    /*!local:re2c
        ["] [^"\\\x00\n]* ["] "," {
            task->executor = pl_str_between((const char *)start + 1, (const char *)at - 2);
            return at;
        }
        * { return NULL; }
    */
}

#define READ(field)                                                                                                    \
    at = scan_number(at, &task->fields[field]);                                                                        \
    continue

static cursor scan_info(cursor at, pl_task_end *task) {
    while (at) {
        cursor marker;
        /*!local:re2c
            "\"Launch Time\":"         { READ(PL_TASK_LAUNCH_TIME); }
            "\"Getting Result Time\":" { READ(PL_TASK_GETTING_RESULT_TIME); }
            "\"Finish Time\":"         { READ(PL_TASK_FINISH_TIME); }
            "\"Executor ID\":"         { at = scan_executor(at, task); continue; }
            "\"Accumulables\":["       { return at; }
            key                        { at = skip_scalar(at); continue; }
            *                          { return NULL; }
        */
    }
    return NULL;
}

// From the name of an accumulator that is not Spark's own. A SQL metric's update is a number in a string.
static cursor scan_update(pl_arena *arena, cursor at, cursor end, int64_t id, pl_task_end *task) {
    cursor marker, value;
    /*!stags:re2c:update format = "cursor @@ = NULL;"; */
    /*!local:re2c:update
        string ",\"Update\":\"" @value digits "\"," {
            PL_PUSH(arena, task->updates, (pl_metric_update){id, number_at(value)});
            return past_brace(at, end);
        }
        string ",\"Update\":" ("\"" ([0-9]* [^0-9"\\\n] ([^"\\\n] | [\\] [^\n])*)? "\"" | "-"? [0-9]+) "," flat "}" {
            return at;
        }
        * { return NULL; }
    */
}

static cursor scan_accumulables(pl_arena *arena, cursor at, cursor end, pl_task_end *task) {
    while (at) {
        cursor marker, start = at += *at == ',';
        /*!local:re2c
            "]}," { return at; }
            "{\"ID\":" digits ",\"Name\":\"internal." {
                at = past_brace(at, end);
                continue;
            }
            "{\"ID\":" digits ",\"Name\":" {
                at = scan_update(arena, at, end, number_at(start + strlen("{\"ID\":")), task);
                continue;
            }
            * { return NULL; }
        */
    }
    return NULL;
}

static cursor find_metrics(cursor at, cursor end, pl_task_end *task) {
    for (;;) {
        cursor marker;
        /*!local:re2c
            "\"Task Executor Metrics\":{" "\"JVMHeapMemory\":" {
                if (!(at = scan_number(at, &task->fields[PL_TASK_HEAP_BYTES])))
                    return NULL;
                at = past_brace(at, end);
                at += *at == ',';
                continue;
            }
            "\"Task Metrics\":{" { return at; }
            *                    { return NULL; }
        */
    }
}

static cursor scan_shuffle_read(cursor at, cursor end, pl_task_end *task) {
    while (at) {
        cursor marker;
        /*!local:re2c
            "\"Remote Blocks Fetched\":" { READ(PL_TASK_REMOTE_BLOCKS); }
            "\"Local Blocks Fetched\":"  { READ(PL_TASK_LOCAL_BLOCKS); }
            "\"Fetch Wait Time\":"       { READ(PL_TASK_FETCH_WAIT_MS); }
            "\"Remote Bytes Read\":"     { READ(PL_TASK_REMOTE_BYTES); }
            "\"Local Bytes Read\":"      { READ(PL_TASK_LOCAL_BYTES); }
            "\"Total Records Read\":"    { READ(PL_TASK_SHUFFLE_READ_ROWS); }
            "\"Push Based Shuffle\":{"   { at = past_brace(at, end); at += *at == ','; continue; }
            key                          { at = skip_scalar(at); continue; }
            "},"                         { return at; }
            *                            { return NULL; }
        */
    }
    return NULL;
}

// The last three groups of metrics; Spark leaves none out, and changes none of their keys.
static cursor scan_write_and_io(cursor at, pl_task_end *task) {
    cursor marker, written, written_rows, input, input_rows, output;
    /*!stags:re2c:io format = "cursor @@ = NULL;"; */
    /*!local:re2c:io
        "\"Shuffle Bytes Written\":" @written digits ",\"Shuffle Write Time\":" digits
        ",\"Shuffle Records Written\":" @written_rows digits
        "},\"Input Metrics\":{\"Bytes Read\":" @input digits ",\"Records Read\":" @input_rows digits
        "},\"Output Metrics\":{\"Bytes Written\":" @output digits ",\"Records Written\":" digits "}," {
            task->fields[PL_TASK_SHUFFLE_WRITE_BYTES] = number_at(written);
            task->fields[PL_TASK_SHUFFLE_WRITE_ROWS] = number_at(written_rows);
            task->fields[PL_TASK_INPUT_BYTES] = number_at(input);
            task->fields[PL_TASK_INPUT_ROWS] = number_at(input_rows);
            task->fields[PL_TASK_OUTPUT_BYTES] = number_at(output);
            return at;
        }
        * { return NULL; }
    */
}

static cursor scan_metrics(cursor at, cursor end, pl_task_end *task) {
    while (at) {
        cursor marker;
        /*!local:re2c
            "\"Executor Deserialize Time\":" { READ(PL_TASK_DESERIALIZE_MS); }
            "\"Executor Run Time\":"         { READ(PL_TASK_RUN_MS); }
            "\"Executor CPU Time\":"         { READ(PL_TASK_CPU_NS); }
            "\"Result Size\":"               { READ(PL_TASK_RESULT_BYTES); }
            "\"JVM GC Time\":"               { READ(PL_TASK_GC_MS); }
            "\"Result Serialization Time\":" { READ(PL_TASK_SERIALIZE_MS); }
            "\"Memory Bytes Spilled\":"      { READ(PL_TASK_MEMORY_SPILL_BYTES); }
            "\"Disk Bytes Spilled\":"        { READ(PL_TASK_DISK_SPILL_BYTES); }
            "\"Shuffle Read Metrics\":{"     { at = scan_shuffle_read(at, end, task); continue; }
            "\"Shuffle Write Metrics\":{"    { at = scan_write_and_io(at, task); continue; }
            "\"Updated Blocks\":["           { return at; }
            key                              { at = skip_scalar(at); continue; }
            *                                { return NULL; }
        */
    }
    return NULL;
}

bool pl_task_start_scan(pl_str line, int64_t *fields) {
    cursor at = (cursor)line.ptr, marker, stage, attempt, launch;
    /*!stags:re2c:start format = "cursor @@ = NULL;"; */
    /*!local:re2c:start
        "{\"Event\":\"SparkListenerTaskStart\",\"Stage ID\":" @stage digits ",\"Stage Attempt ID\":" @attempt digits
        ",\"Task Info\":{\"Task ID\":" digits ",\"Index\":" digits ",\"Attempt\":" digits (",\"Partition ID\":" digits)?
        ",\"Launch Time\":" @launch digits "," {
            fields[PL_TASK_STAGE] = number_at(stage);
            fields[PL_TASK_STAGE_ATTEMPT] = number_at(attempt);
            fields[PL_TASK_LAUNCH_TIME] = number_at(launch);
            return true;
        }
        * { return false; }
    */
}

bool pl_task_end_scan(pl_arena *arena, pl_str line, pl_task_end *task) {
    cursor end = (cursor)pl_str_end(line);
    memset(task->fields, 0, sizeof task->fields);
    task->executor = (pl_str){0};
    task->updates.count = 0;
    cursor at = scan_info(scan_head((cursor)line.ptr, task), task);
    at = scan_accumulables(arena, at, end, task);
    at = scan_metrics(at ? find_metrics(at, end, task) : NULL, end, task);
    return at && pl_str_ends(pl_str_trim_end(line), "]}}");
}
