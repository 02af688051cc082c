// Writes a report to standard output, piece by piece.
#ifndef PL_CLI_PRINTER_H
#define PL_CLI_PRINTER_H

#include <stdio.h>

#include "cli/options.h"

typedef struct pl_printer {
    const pl_request *request;
    pl_style style;
    pl_totals totals;
    pl_output kept;
    FILE *spills[PL_CHANNEL_COUNT]; // the start of each kept channel that grew large
    bool has_printed;               // anything in the main channel
} pl_printer;

pl_style pl_style_for(const pl_request *request);

// Empties the file of --output, and sets `*descriptor` to it or to -1. Returns NULL, or why it could not.
const char *pl_open_output(const pl_request *request, int *descriptor);
// Makes it the standard output.
void pl_use_output(int descriptor);

void pl_printer_begin(pl_printer *printer, const pl_request *request);
void pl_printer_add(pl_printer *printer, const pl_output *output, const pl_totals *totals);
// Renders and prints an error that has no position. `path` may be NULL.
void pl_printer_add_error(pl_printer *printer, const char *path, const char *message);
void pl_printer_add_checked(pl_printer *printer, const pl_checked *checked);
void pl_printer_end(pl_printer *printer);

// Prints `text` and flushes. Returns `status`, or PL_EXIT_TROUBLE if any write has failed.
int pl_print_all(const pl_buf *text, int status);

// Reports bad usage, in the format that was asked for.
int pl_refuse(const pl_request *request, const char *message);

// Reports the errors of a command's two inputs, of which the second may be NULL. Returns PL_EXIT_TROUBLE.
int pl_report_errors(const pl_request *request, const pl_checked *first, const pl_checked *second);

#endif
