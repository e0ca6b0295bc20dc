#include "driver/fortran_inputs.h"

#include "driver/c_options.h"
#include "driver/inputs.h"
#include "front/c/read.h"
#include "front/fortran/read.h"

#include <stdlib.h>
#include <string.h>

enum { SHORTEST_LINE = 7 };

/* What follows the prefix; NULL if the option has another. */
static const char *after(const char *option, const char *prefix)
{
    return g_str_has_prefix(option, prefix) ? option + strlen(prefix) : NULL;
}

static int line_length_from(const char *value, Diagnostics *diags)
{
    guint64 length = G_MAXINT;
    if (!g_str_equal(value, "none") && !g_str_equal(value, "0") &&
        !g_ascii_string_to_unsigned(value, 10, SHORTEST_LINE, G_MAXUINT16, &length, NULL)) {
        diag_error(diags, (Span){0}, "'%s' is not a length for -ffixed-line-length-", value);
        diag_help(diags, "give the last column, such as 72 or 132, or 'none'");
    }
    return (int)length;
}

bool name_asks_for_preprocessor(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && (dot[1] == 'F' || g_str_equal(dot, ".fpp"));
}

static FortranInput *input_for(const Job *job, const SourceInput *source, Diagnostics *diags)
{
    static const char *const include_options[] = {"-isystem", "-iquote", "-idirafter", NULL};
    bool is_fixed = language_of(job, source->path) == LANGUAGE_FIXED_FORM;
    FortranInput *input = NEW(FortranInput, source->path, is_fixed ? SOURCE_FIXED_FORM : SOURCE_FREE_FORM,
                              name_asks_for_preprocessor(source->path), list_new());
    input->has_openmp = source->has_openmp;
    input->is_lenient = job->request.is_tapenade;
    input->follows_messages = job->task != TASK_PRIMAL;
    if (source->has_openmp)
        list_add(input->options, "-D_OPENMP=201511");
    FOR_EACH (const char, option, source->options) {
        if (c_option_has_value(option))
            list_add(input->options,
                     arena_format("%s%s", g_strv_contains(include_options, option) ? "-I" : option,
                                  (const char *)list_at(source->options, ++option_index)));
        else if (g_str_equal(option, "-cpp"))
            input->is_preprocessed = true;
        else if (g_str_equal(option, "-ffixed-form"))
            input->form = SOURCE_FIXED_FORM;
        else if (g_str_equal(option, "-ffree-form"))
            input->form = SOURCE_FREE_FORM;
        else if (after(option, "-ffixed-line-length-"))
            input->line_length = line_length_from(after(option, "-ffixed-line-length-"), diags);
    }
    return input;
}

static DefaultKinds kinds_for(const SourceInput *source)
{
    DefaultKinds kinds = {4, 4, 0};
    /* gfortran widens DOUBLE PRECISION along with REAL, unless it is told not to. */
    int double_precision = 8;
    FOR_EACH (const char, option, source->options) {
        if (c_option_has_value(option)) {
            option_index++;
        } else if (g_str_equal(option, "-fdefault-real-8")) {
            kinds.real = 8;
            double_precision = 16;
        } else if (g_str_equal(option, "-fdefault-double-8")) {
            kinds.double_precision = 8;
        } else if (g_str_equal(option, "-fdefault-integer-8")) {
            kinds.integer = 8;
        } else if (strchr("ird", option[1])) {
            *(option[1] == 'i'   ? &kinds.integer
              : option[1] == 'r' ? &kinds.real
                                 : &kinds.double_precision) =
                (int)strtol(option + strcspn(option, "0123456789"), NULL, 10);
        }
    }
    kinds.double_precision = kinds.double_precision ? kinds.double_precision : double_precision;
    return kinds;
}

Program *read_fortran_inputs(const Job *job, const List *inputs, Diagnostics *diags)
{
    const SourceInput *first = list_at(inputs, 0);
    DefaultKinds kinds = kinds_for(first);
    List *files = list_new();
    FOR_EACH (SourceInput, source, inputs) {
        DefaultKinds own = kinds_for(source);
        if (memcmp(&own, &kinds, sizeof kinds) != 0) {
            diag_error(diags, (Span){.file = source->path},
                       "this is built with other default kinds than '%s'", first->path);
            diag_help(diags, "choose one set for all files, such as -i4 -r8 -dr8");
        }
        list_add(files, input_for(job, source, diags));
    }
    return diags->errors ? NULL : read_fortran(files, kinds, diags);
}
