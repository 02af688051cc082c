#include "cli/source_files.h"

#include "base/path.h"
#include "cli/stored.h"

static bool is_program(const char *path) {
    static const char *const ENDINGS[] = {".py", ".ipy", ".scala", ".java", ".kt"};
    for (size_t i = 0; i < PL_COUNT(ENDINGS); i++)
        if (pl_str_ends(pl_str_of(path), ENDINGS[i]))
            return true;
    return false;
}

static const char *read_line(const pl_line_reader *reader, pl_arena *arena, const pl_call *call) {
    const pl_request *request = ((const pl_source_files *)reader)->request;
    const char *path = pl_real_path(arena, request->folder, call->file);
    bool is_near = request->command->bit & PL_FOR_RUN || request->is_confined ||
                   pl_path_is_within(pl_str_of(path), pl_str_of(request->folder));
    if (!is_program(path) || !is_near || !pl_may_read(request, path))
        return NULL;
    pl_arena scratch = {.on_exhausted = arena->on_exhausted, .context = arena->context};
    const pl_source *source = pl_stored_read(&scratch, &request->settings, path, call->file)->source;
    pl_str rest = source ? source->file : (pl_str){0}, line = {0};
    size_t number = 0;
    for (; number < call->line && rest.len; number++)
        line = pl_str_split(&rest, '\n');
    const char *text = number == call->line ? pl_str_copy(arena, line) : NULL;
    pl_arena_free(&scratch);
    return text;
}

pl_source_files pl_source_files_for(const pl_request *request) {
    return (pl_source_files){{read_line}, request};
}
