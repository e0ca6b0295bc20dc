/* Reads the command line from one table. An option that would change the result is obeyed or refused, never
 * passed over. */
#include "cli/options.h"

#include "driver/c_options.h"

#include <string.h>

const char command_help[] =
    "usage: adjoin [-tangent | -reverse] [-head 'f(y)/(x)'] [OPTION...] FILE...\n"
    "\n"
    "Writes source that computes derivatives. A FILE is C, Fortran or a compile_commands.json.\n"
    "\n"
    "What to write:\n"
    "  -tangent, -d, -forward     directional derivatives, in NAME_d.c (the default)\n"
    "  -reverse, -b, -backward    gradients, in NAME_b.c\n"
    "  -primal, -p                the source as it was read, in NAME_p.c\n"
    "  -head, -root 'f(y)/(x)'    differentiate f's outputs y with respect to its inputs x; repeatable\n"
    "  -with-value                the reverse routine delivers the original's results too\n"
    "  -multi, -vector            many directions at once, in NAME_dv.c or NAME_bv.c\n"
    "  -nbdirsmax N               the same, with room for N; the default comes from DIFFSIZES\n"
    "  -nbdirs N                  the same, with exactly N and no nbdirs argument\n"
    "  -plain                     statement by statement, to be read rather than to be fast\n"
    "  -threads                   run fused loops on OpenMP threads, though the source does not\n"
    "  -nocheckpoint 'NAME...'    never run calls of these routines again to save memory\n"
    "  -defaultnocheckpoint       the same for every routine that has no directive\n"
    "  -profile                   let ADJOIN_REPORT=1 give the storage of each source line\n"
    "  -explain                   say what each loop and call stores and recomputes, and why\n"
    "  -outputlanguage LANGUAGE   C, fortran (fixed form) or fortran90; the default is each input's\n"
    "\n"
    "Where:\n"
    "  -O, -outputdirectory DIR   an existing folder; the default is the current one\n"
    "  -o, -output NAME           one file, such as NAME_b.c, for all inputs\n"
    "\n"
    "Reading:\n"
    "  -I DIR, -isystem DIR, -D NAME[=VALUE], -U NAME, -include FILE, -std=STANDARD\n"
    "                             as for a compiler\n"
    "  -cppoptions 'OPTION...'    the same, in one word\n"
    "  -openmp                    as a build with OpenMP does; directives are obeyed without it too\n"
    "  -inputlanguage LANGUAGE    read the files so, whatever their names\n"
    "  -i2, -i4, -i8, -r4, -r8, -dr4, -dr8, -dr16\n"
    "                             the bytes in an INTEGER, a REAL and a DOUBLE PRECISION: 4, 4 and 8\n"
    "  -cpp, -ffixed-form, -ffree-form, -ffixed-line-length-N, -fdefault-real-8 and its kin\n"
    "                             as for gfortran\n"
    "\n"
    "Building the output:\n"
    "  -cflags                    print the options that compile it, for gcc, clang or gfortran\n"
    "  -fflags                    print those that every Fortran compiler needs\n"
    "  -libs                      print the options that link it\n"
    "\n"
    "About adjoin:\n"
    "  -help, -version\n"
    "  -verify                    check the IR after every pass\n"
    "  -trace                     print the IR after every pass, on standard error\n"
    "  -outputlanguage ir         write IR text, which can be read back from a .ir file\n";

typedef enum {
    OPTION_TANGENT,
    OPTION_REVERSE,
    OPTION_PRIMAL,
    OPTION_HEAD,
    OPTION_WITH_VALUE,
    OPTION_MULTI,
    OPTION_MOST_DIRECTIONS,
    OPTION_DIRECTIONS,
    OPTION_PLAIN,
    OPTION_OPENMP,
    OPTION_THREADS,
    OPTION_PROFILE,
    OPTION_SPLIT_CALLS,
    OPTION_SPLIT_ROUTINES,
    OPTION_OUTPUT_FOLDER,
    OPTION_OUTPUT_NAME,
    OPTION_CPP_OPTIONS,
    OPTION_INPUT_LANGUAGE,
    OPTION_OUTPUT_LANGUAGE,
    OPTION_CFLAGS,
    OPTION_FFLAGS,
    OPTION_LIBS,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_VERIFY,
    OPTION_TRACE,
    OPTION_EXPLAIN,
    OPTION_NO_OPTIMISATION,
    OPTION_NO_EFFECT,
    OPTION_UNSUPPORTED,
} OptionKind;

typedef struct {
    OptionKind kind;
    const char *names; /* separated by spaces */
    const char *value; /* what the next word is; NULL if it takes none */
} Option;

static const Option options[] = {
    {OPTION_TANGENT, "-tangent -d -forward", NULL},
    {OPTION_REVERSE, "-reverse -b -backward", NULL},
    {OPTION_PRIMAL, "-primal -p", NULL},
    {OPTION_HEAD, "-head -root", "what to differentiate"},
    {OPTION_WITH_VALUE, "-with-value", NULL},
    {OPTION_MULTI, "-multi -vector", NULL},
    {OPTION_MOST_DIRECTIONS, "-nbdirsmax", "a number of directions"},
    {OPTION_DIRECTIONS, "-nbdirs", "a number of directions"},
    {OPTION_PLAIN, "-plain", NULL},
    {OPTION_OPENMP, "-openmp -fopenmp", NULL},
    {OPTION_THREADS, "-threads", NULL},
    {OPTION_PROFILE, "-profile", NULL},
    {OPTION_SPLIT_CALLS, "-defaultnocheckpoint", NULL},
    {OPTION_SPLIT_ROUTINES, "-nocheckpoint", "the names of routines"},
    {OPTION_OUTPUT_FOLDER, "-outputdirectory -O", "a folder"},
    {OPTION_OUTPUT_NAME, "-output -o", "a name"},
    {OPTION_CPP_OPTIONS, "-cppoptions", "the preprocessor's options"},
    {OPTION_INPUT_LANGUAGE, "-inputlanguage", "a language"},
    {OPTION_OUTPUT_LANGUAGE, "-outputlanguage", "a language"},
    {OPTION_CFLAGS, "-cflags", NULL},
    {OPTION_FFLAGS, "-fflags", NULL},
    {OPTION_LIBS, "-libs", NULL},
    {OPTION_HELP, "-help -h", NULL},
    {OPTION_VERSION, "-version", NULL},
    {OPTION_VERIFY, "-verify", NULL},
    {OPTION_TRACE, "-trace", NULL},
    {OPTION_EXPLAIN, "-explain", NULL},
    {OPTION_NO_OPTIMISATION, "-nooptim", "the name of an optimisation"},
    {OPTION_NO_EFFECT, "-html -msginfile -nolib -noisize -noisize77 -noinclude -p4 -p8", NULL},
    {OPTION_NO_EFFECT, "-java -tracelevel -dump -linelength -msglevel", "a value"},
    {OPTION_UNSUPPORTED,
     "-fixinterface -context -splitoutputfiles "
     "-standalonediff -associationbyaddress -complexstep -adolc -directvalid -debugTGT -debugADJ",
     NULL},
    {OPTION_UNSUPPORTED,
     "-adjvarname -tgtvarname -adjfuncname -tgtfuncname -adjmodulename -tgtmodulename -modulename -copyname "
     "-difffuncname -diffvarname -ext -vars -outvars -outputfullname "
     "-specializeactivity",
     "a value"},
};

/* Turning one of these off shows in no signature and no result. */
static const char invisible_optimisations[] =
    "spareinit splitdiff mergediff saveonlyused tbr snapshot deadcontrol recomputeintermediates";

typedef struct {
    Command *command;
    const List *words;
    int position;
    const char *task_word; /* the option that chose the task, if one has */
    Diagnostics *diags;
} Reader;

static bool is_one_of(const char *word, const char *names)
{
    g_auto(GStrv) split = g_strsplit(names, " ", -1);
    return g_strv_contains((const char *const *)split, word);
}

/* Any option may be written with two dashes. */
static const char *with_one_dash(const char *word)
{
    return g_str_has_prefix(word, "--") ? word + 1 : word;
}

static const Option *find_option(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (is_one_of(with_one_dash(word), options[i].names))
            return &options[i];
    return NULL;
}

static void refuse_unknown(const char *word, Diagnostics *diags)
{
    List *names = c_option_names();
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        list_add_all(names, split_command(options[i].names));
    const char *nearest = nearest_name(with_one_dash(word), names);
    diag_error(diags, (Span){0}, "unknown option '%s'", word);
    if (nearest)
        diag_help(diags, "did you mean '%s'?", nearest);
    else
        diag_help(diags, "adjoin -help lists the options");
}

static void refuse_unsupported(const char *what, Diagnostics *diags)
{
    diag_error(diags, (Span){0}, "this version of adjoin does not support Tapenade's '%s'", what);
    diag_help(diags, "leave it out; adjoin -help lists what is supported");
}

static void refuse_missing_value(const char *word, const char *value, Diagnostics *diags)
{
    diag_error(diags, (Span){0}, "'%s' needs %s", word, value);
    diag_help(diags, "put it after the option; adjoin -help shows how");
}

static void choose_task(Reader *reader, Task task, const char *word)
{
    if (reader->task_word && reader->command->job.task != task) {
        diag_error(reader->diags, (Span){0}, "'%s' cannot be combined with '%s'", word, reader->task_word);
        diag_help(reader->diags, "run adjoin once for each");
    }
    reader->command->job.task = task;
    reader->task_word = word;
}

static Language language_named(const char *name, Diagnostics *diags)
{
    static const char *const names[] = {[LANGUAGE_C] = "c",
                                        [LANGUAGE_FIXED_FORM] = "fortran fortran77",
                                        [LANGUAGE_FREE_FORM] = "fortran90 fortran95 fortran2003",
                                        [LANGUAGE_IR] = "ir"};
    g_autofree char *lowered = g_ascii_strdown(name, -1);
    for (Language language = LANGUAGE_C; language <= LANGUAGE_IR; language++)
        if (is_one_of(lowered, names[language]))
            return language;
    diag_error(diags, (Span){0}, "this version of adjoin does not support the language '%s'", name);
    diag_help(diags, "the languages are C, fortran, fortran90, fortran95 and ir");
    return LANGUAGE_DEFAULT;
}

static void read_cpp_options(const char *text, List *c_options, Diagnostics *diags)
{
    const List *words = split_command(text);
    if (!words) {
        diag_error(diags, (Span){0}, "a quote is left open in -cppoptions: %s", text);
        diag_help(diags, "quote as for the shell");
    }
    for (int i = 0; i < list_length(words); i++) {
        const char *word = list_at(words, i);
        COptionResult result = take_c_option(words, &i, NULL, c_options);
        if (result == C_OPTION_LACKS_VALUE) {
            refuse_missing_value(word, "a value", diags);
        } else if (result == C_OPTION_UNKNOWN) {
            diag_error(diags, (Span){0}, "unknown option '%s' in -cppoptions", word);
            diag_help(diags, "keep to options such as -I, -isystem, -D, -U, -include and -std=");
        }
    }
}

static void read_directions(Reader *reader, bool is_fixed, const char *word, const char *value)
{
    Job *job = &reader->command->job;
    gint64 count = 0;
    if (!g_ascii_string_to_signed(value, 10, 1, MOST_DIRECTIONS, &count, NULL)) {
        diag_error(reader->diags, (Span){0}, "'%s' cannot be '%s'", word, value);
        diag_help(reader->diags, "give a whole number from 1 to %d", MOST_DIRECTIONS);
    } else if (job->directions.stride && job->directions.stride != count) {
        diag_error(reader->diags, (Span){0}, "'%s %s' contradicts the %d directions given before it", word,
                   value, job->directions.stride);
        diag_help(reader->diags, "give one of -nbdirs and -nbdirsmax, once");
    }
    job->is_multi = true;
    job->directions.stride = (int)count;
    job->directions.is_fixed |= is_fixed;
}

static void obey(Reader *reader, OptionKind kind, const char *word, const char *value)
{
    Command *command = reader->command;
    Job *job = &command->job;
    switch (kind) {
    case OPTION_TANGENT:
        choose_task(reader, TASK_TANGENT, word);
        break;
    case OPTION_REVERSE:
        choose_task(reader, TASK_REVERSE, word);
        break;
    case OPTION_PRIMAL:
        choose_task(reader, TASK_PRIMAL, word);
        break;
    case OPTION_HEAD:
        list_add(job->heads, value);
        break;
    case OPTION_WITH_VALUE:
        job->with_value = true;
        break;
    case OPTION_MULTI:
        job->is_multi = true;
        break;
    case OPTION_MOST_DIRECTIONS:
    case OPTION_DIRECTIONS:
        read_directions(reader, kind == OPTION_DIRECTIONS, word, value);
        break;
    case OPTION_PLAIN:
        job->is_plain = true;
        break;
    case OPTION_OPENMP:
        job->has_openmp = true;
        break;
    case OPTION_THREADS:
        job->adds_threads = true;
        break;
    case OPTION_PROFILE:
        job->is_profiled = true;
        break;
    case OPTION_SPLIT_CALLS:
        job->splits_calls = true;
        break;
    case OPTION_SPLIT_ROUTINES:
        job->split_routines = arena_format("%s %s", job->split_routines ? job->split_routines : "", value);
        break;
    case OPTION_OUTPUT_FOLDER:
        command->output_folder = value;
        break;
    case OPTION_OUTPUT_NAME:
        job->output_name = value;
        break;
    case OPTION_CPP_OPTIONS:
        read_cpp_options(value, job->c_options, reader->diags);
        break;
    case OPTION_INPUT_LANGUAGE:
        job->input_language = language_named(value, reader->diags);
        break;
    case OPTION_OUTPUT_LANGUAGE:
        job->output_language = language_named(value, reader->diags);
        break;
    case OPTION_CFLAGS:
        command->wants_cflags = true;
        break;
    case OPTION_FFLAGS:
        command->wants_fflags = true;
        break;
    case OPTION_LIBS:
        command->wants_libs = true;
        break;
    case OPTION_HELP:
        command->wants_help = true;
        break;
    case OPTION_VERSION:
        command->wants_version = true;
        break;
    case OPTION_VERIFY:
        job->verify = true;
        break;
    case OPTION_EXPLAIN:
        job->explain = true;
        break;
    case OPTION_TRACE:
        job->trace = true;
        break;
    case OPTION_NO_OPTIMISATION:
        if (!is_one_of(value, invisible_optimisations))
            refuse_unsupported(arena_format("%s %s", word, value), reader->diags);
        break;
    case OPTION_NO_EFFECT:
        break;
    case OPTION_UNSUPPORTED:
        refuse_unsupported(word, reader->diags);
        break;
    }
}

static void read_option(Reader *reader, const Option *option, const char *word)
{
    const char *value = option->value ? list_at(reader->words, ++reader->position) : "";
    /* A Makefile's empty variable is fine for -cppoptions; elsewhere it, or an option, is a forgotten value.
     */
    bool is_free_text = option->kind == OPTION_CPP_OPTIONS || option->kind == OPTION_NO_EFFECT;
    if (!value || (option->value && !is_free_text && (!*value || find_option(value))))
        refuse_missing_value(word, option->value, reader->diags);
    else
        obey(reader, option->kind, word, value);
}

static void read_word(Reader *reader)
{
    Job *job = &reader->command->job;
    const char *word = list_at(reader->words, reader->position);
    if (word[0] != '-') {
        list_add(job->inputs, word);
        return;
    }
    const Option *option = find_option(word);
    if (option) {
        read_option(reader, option, word);
        return;
    }
    COptionResult result = take_c_option(reader->words, &reader->position, NULL, job->c_options);
    if (result == C_OPTION_LACKS_VALUE)
        refuse_missing_value(word, "a value", reader->diags);
    else if (result == C_OPTION_UNKNOWN)
        refuse_unknown(word, reader->diags);
}

Command *parse_command(const List *words, Diagnostics *diags)
{
    Command *command =
        NEW(Command, .job = {.inputs = list_new(), .c_options = list_new(), .heads = list_new()});
    Reader reader = {.command = command, .words = words, .diags = diags};
    for (; reader.position < list_length(words); reader.position++)
        read_word(&reader);
    return diags->errors ? NULL : command;
}
