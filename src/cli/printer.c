#include "cli/printer.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/path.h"
#include "cli/stored.h"
#include "report/formats.h"

enum {
    MAX_KEPT_BYTES = 1 << 20,
    STAND_IN_BYTES = 2, // a NUL, which no report holds, and the number of a channel
};

// A failed write leaves its mark on the stream, and pl_print_all looks for it.
static void put(FILE *stream, pl_str text) {
    if (text.len)
        (void)fwrite(text.ptr, 1, text.len, stream);
}

// GitHub wants paths from the root of the repository, also from a step that works in one of its folders.
static const char *checkout_of(const pl_request *request) {
    const char *workspace = getenv("GITHUB_WORKSPACE");
    workspace = workspace ? pl_real_path(request->arena, request->folder, workspace) : request->folder;
    return pl_path_is_within(pl_str_of(request->folder), pl_str_of(workspace)) ? workspace : request->folder;
}

pl_style pl_style_for(const pl_request *request) {
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool suits = request->color == PL_AUTO && !(no_color && *no_color) && !(terminal && strcmp(terminal, "dumb") == 0);
    return (pl_style){request->settings.registry, request->color == PL_ALWAYS || (suits && isatty(STDOUT_FILENO)),
                      .folder = request->folder, .checkout = checkout_of(request)};
}

const char *pl_open_output(const pl_request *request, int *descriptor) {
    *descriptor = -1;
    if (!request->output)
        return NULL;
    const char *path = pl_real_path(request->arena, request->folder, request->output);
    PL_EACH (i, request->operands)
        if (strcmp(path, pl_real_path(request->arena, request->folder, request->operands.items[i])) == 0)
            return pl_format(request->arena, "--output: %s is an input too", request->output);
    *descriptor = open(request->output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return *descriptor < 0
               ? pl_format(request->arena, "--output: cannot write %s: %s", request->output, strerror(errno))
               : NULL;
}

void pl_use_output(int descriptor) {
    if (descriptor >= 0 && descriptor != STDOUT_FILENO && dup2(descriptor, STDOUT_FILENO) >= 0)
        close(descriptor);
}

void pl_printer_begin(pl_printer *printer, const pl_request *request) {
    *printer = (pl_printer){request, pl_style_for(request), .kept = pl_empty_output(request->arena)};
    pl_buf out = {.arena = request->arena};
    if (request->reporter->begin)
        request->reporter->begin(&printer->style, &out);
    put(stdout, pl_buf_str(&out));
}

// Moves a kept channel's text to a temporary file, and leaves a stand-in for it. Without such a file, it stays.
static void spill(pl_printer *printer, pl_channel channel) {
    pl_buf *kept = &printer->kept.channels[channel];
    FILE **file = &printer->spills[channel];
    pl_str text = pl_str_drop(pl_buf_str(kept), *file ? STAND_IN_BYTES : 0);
    if (!*file && !(*file = tmpfile()))
        return;
    put(*file, text);
    kept->len = 0;
    pl_buf_add(kept, (pl_str){(char[]){'\0', (char)channel}, STAND_IN_BYTES});
}

static void put_spill(FILE *file) {
    char block[BUFSIZ];
    bool is_whole = !ferror(file) && fseek(file, 0, SEEK_SET) == 0;
    for (size_t got = sizeof block; is_whole && got == sizeof block;)
        put(stdout, (pl_str){block, got = fread(block, 1, sizeof block, file)});
    if (!is_whole || ferror(file)) {
        (void)fprintf(stderr, "planlint: error: cannot keep the output in a temporary file: %s\n", strerror(errno));
        exit(PL_EXIT_TROUBLE);
    }
    (void)fclose(file);
}

void pl_printer_add(pl_printer *printer, const pl_output *output, const pl_totals *totals) {
    const char *separator = printer->request->reporter->separator;
    pl_totals_add(&printer->totals, totals);
    if (output->channels[PL_MAIN].len) {
        put(stdout, pl_str_of(printer->has_printed ? separator : NULL));
        put(stdout, pl_buf_str(&output->channels[PL_MAIN]));
        printer->has_printed = true;
    }
    for (pl_channel channel = PL_UNCHECKED; channel <= PL_ERRORS; channel++) {
        pl_output_add(printer->request->reporter, &printer->kept, output, channel);
        if (printer->kept.channels[channel].len > MAX_KEPT_BYTES)
            spill(printer, channel);
    }
    if (output->channels[PL_STDERR].len) {
        // On a shared terminal, this keeps messages beside their input's findings.
        if (!printer->request->reporter->begin)
            (void)fflush(stdout);
        put(stderr, pl_buf_str(&output->channels[PL_STDERR]));
    }
}

void pl_printer_add_checked(pl_printer *printer, const pl_checked *checked) {
    pl_output output = pl_empty_output(checked->arena);
    pl_totals totals = {0};
    printer->request->reporter->render(&printer->style, checked, &output);
    pl_totals_count(&totals, checked->results);
    pl_printer_add(printer, &output, &totals);
}

void pl_printer_add_error(pl_printer *printer, const char *path, const char *message) {
    pl_results results = {printer->request->arena};
    pl_results_add_error(&results, PL_NOWHERE, message);
    pl_printer_add_checked(
        printer, &(pl_checked){results.arena, path, .settings = &printer->request->settings, .results = &results});
}

void pl_printer_end(pl_printer *printer) {
    pl_buf out = {.arena = printer->request->arena};
    if (printer->request->reporter->end)
        printer->request->reporter->end(&printer->style, &printer->totals, &printer->kept, &out);
    pl_str rest = pl_buf_str(&out);
    for (put(stdout, pl_str_split(&rest, '\0')); rest.len; put(stdout, pl_str_split(&rest, '\0'))) {
        put_spill(printer->spills[(int)rest.ptr[0]]);
        rest = pl_str_drop(rest, 1);
    }
}

// Only a command that ignores SIGPIPE lives to see this.
static bool reader_has_left(void) {
    struct pollfd output = {STDOUT_FILENO, POLLOUT};
    return poll(&output, 1, 0) > 0 && (output.revents & (POLLERR | POLLHUP));
}

int pl_print_all(const pl_buf *text, int status) {
    put(stdout, pl_buf_str(text));
    if ((fflush(stdout) == 0 && !ferror(stdout)) || reader_has_left())
        return status;
    (void)fprintf(stderr, "planlint: error: cannot write the output: %s\n", strerror(errno));
    return PL_EXIT_TROUBLE;
}

int pl_refuse(const pl_request *request, const char *message) {
    pl_request plain = *request;
    plain.reporter = plain.reporter ? plain.reporter : &pl_short_reporter;
    pl_printer printer;
    pl_printer_begin(&printer, &plain);
    pl_printer_add_error(&printer, NULL, message);
    pl_printer_end(&printer);
    return pl_print_all(&(pl_buf){0}, PL_EXIT_TROUBLE);
}

int pl_report_errors(const pl_request *request, const pl_checked *first, const pl_checked *second) {
    pl_printer printer;
    pl_printer_begin(&printer, request);
    if (first->results->errors.count)
        pl_printer_add_checked(&printer, first);
    if (second && second->results->errors.count)
        pl_printer_add_checked(&printer, second);
    pl_printer_end(&printer);
    return pl_print_all(&(pl_buf){0}, PL_EXIT_TROUBLE);
}
