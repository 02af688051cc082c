// `planlint mcp`: the server's input and output.
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/mcp_inputs.h"
#include "cli/printer.h"
#include "mcp/server.h"

enum {
    CHUNK_BYTES = 64 << 10
};

static void send_line(void *context, pl_str json) {
    (void)context;
    (void)fwrite(json.ptr, 1, json.len, stdout);
    (void)putchar('\n');
    (void)fflush(stdout);
}

int pl_run_mcp(const pl_request *request) {
    pl_mcp_inputs inputs;
    const char *fault = pl_mcp_inputs_open(&inputs, request);
    if (fault)
        return pl_refuse(request, fault);
    if (isatty(STDIN_FILENO))
        (void)fputs("planlint: waiting for an agent's messages; press Ctrl-C to stop\n", stderr);
    (void)signal(SIGPIPE, SIG_IGN);
    pl_mcp_server server = {{&inputs, request->settings.registry, send_line, pl_mcp_inputs_load}};
    char *chunk = pl_alloc_bytes(request->arena, CHUNK_BYTES);
    while (!ferror(stdout)) {
        ssize_t count = read(STDIN_FILENO, chunk, CHUNK_BYTES);
        if (count == 0 || (count < 0 && errno != EINTR))
            break;
        pl_mcp_receive(&server, (pl_str){chunk, count > 0 ? (size_t)count : 0});
    }
    pl_mcp_finish(&server);
    pl_arena_free(&inputs.scratch);
    return PL_EXIT_CLEAN;
}
