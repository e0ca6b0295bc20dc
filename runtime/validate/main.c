/* The program starts as `PROGRAM REPORT SEED TOLERANCE SETTING...`, where a tolerance of 0 is the default. */
#include "validate.h"

#include <stdarg.h>
#include <stdlib.h>

enum { FIRST_SETTING = 4 };

Options adjoin_trial_options;
static FILE *report;

static void add_line(const char *start, const char *format, va_list arguments)
{
    fputs(start, report);
    vfprintf(report, format, arguments);
    fputc('\n', report);
    fflush(report);
}

void adjoin_trial_report(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_line("", format, arguments);
    va_end(arguments);
}

void adjoin_trial_give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_line("help ", format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

double *adjoin_trial_new_vector(ptrdiff_t count)
{
    return adjoin_zeros((size_t)count + 1, sizeof(double));
}

int main(int argc, char **argv)
{
    report = argc < FIRST_SETTING ? NULL : fopen(argv[1], "w");
    if (!report)
        adjoin_fail("this program is for adjoin -check to run");
    adjoin_trial_options = (Options){strtoull(argv[2], NULL, 10), strtod(argv[3], NULL), argv + FIRST_SETTING,
                                     argc - FIRST_SETTING};
    adjoin_check_harness();
    return EXIT_FAILURE;
}
