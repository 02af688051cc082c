// `planlint lsp`: the server's input and output, and the settings on disk.
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/config.h"
#include "cli/printer.h"
#include "lsp/server.h"

enum {
    CHUNK_BYTES = 64 << 10,
    // Not every editor can watch files for a server, so it looks at the settings itself after such a wait.
    QUIET_MILLIS = 1000
};

static void send_message(void *context, pl_str json) {
    (void)context;
    printf("Content-Length: %zu\r\n\r\n", json.len);
    (void)fwrite(json.ptr, 1, json.len, stdout);
    (void)fflush(stdout);
}

// ".planlintrc:3:1: unknown rule 'x'"
static const char *describe_fault(pl_arena *arena, const pl_checked *fault, size_t index) {
    pl_buf text = {.arena = arena};
    pl_add_place(&text, fault, fault->results->errors.items[index].offset);
    pl_buf_puts(&text, fault->results->errors.items[index].message);
    return pl_buf_text(&text);
}

static pl_lsp_config config_for(void *request, pl_arena *arena, const char *path) {
    pl_config *config = PL_NEW(arena, pl_config);
    *config = pl_config_for(pl_configs_new(arena, request), path ? path : "-");
    pl_lsp_config found = {&config->settings, config->accepted};
    for (size_t i = 0; config->fault && i < config->fault->results->errors.count; i++)
        PL_PUSH(arena, found.faults, describe_fault(arena, config->fault, i));
    return found;
}

// A failure counts as input, so that reading reports it.
static bool has_input(int millis) {
    return poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, millis) != 0;
}

int pl_run_lsp(const pl_request *request) {
    if (request->operands.count)
        return pl_refuse(request, "`planlint lsp` takes no paths: an editor starts it and sends it files");
    if (isatty(STDIN_FILENO))
        (void)fputs("planlint: waiting for an editor's messages; press Ctrl-C to stop\n", stderr);
    (void)signal(SIGPIPE, SIG_IGN);
    pl_lsp_server server = {{(void *)request, send_message, config_for}};
    char *chunk = pl_alloc_bytes(request->arena, CHUNK_BYTES);
    while (!server.has_exited && !ferror(stdout)) {
        // Edits that are already waiting are applied first, and linted once.
        if (!has_input(0))
            pl_lsp_publish(&server);
        if (!has_input(server.files ? QUIET_MILLIS : -1)) {
            pl_lsp_check_settings(&server);
            continue;
        }
        ssize_t count = read(STDIN_FILENO, chunk, CHUNK_BYTES);
        if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN))
            break;
        pl_lsp_receive(&server, (pl_str){chunk, count > 0 ? (size_t)count : 0});
    }
    pl_lsp_publish(&server);
    return pl_lsp_finish(&server);
}
