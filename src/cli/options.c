/* Reads the command line from one table. An option that would change the result is obeyed or refused, never
 * passed over. */
#include "cli/options.h"

#include "base/words.h"
#include "driver/c_options.h"
#include "driver/inputs.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

const char *const command_help[] = {
    "usage: adjoin [-tangent | -reverse] [-head 'f(y)/(x)'] [OPTION...] FILE...\n"
    "       adjoin [OPTION...] -compile COMPILER ARGUMENT...\n"
    "\n"
    "Writes source that computes derivatives. A FILE is C, Fortran, MATLAB or a compile_commands.json.\n",
    "\nWhat to write:\n"
    "  -tangent, -d, -forward     directional derivatives, in NAME_d.c (the default)\n"
    "  -reverse, -b, -backward    gradients, in NAME_b.c\n"
    "  -primal, -p                the source as it was read, in NAME_p.c\n"
    "  -head, -root 'f(y)/(x)'    differentiate f's outputs y with respect to its inputs x; repeatable\n"
    "  -outvars 'y', -vars 'x'    the same lists, for a -head that has none\n"
    "  -b -d                      both modes, in NAME_db.c\n"
    "  -context                   the main program checks the derivative wherever it calls the head\n"
    "  -fixinterface              all that is listed gets a derivative, even one that is always zero\n"
    "  -specializeactivity 'NAME...'\n"
    "                             derivatives of these callees, one for each kind of call\n"
    "  -standalonediff            copy the routines that the output calls, so that it links alone\n"
    "  -with-value                the reverse routine delivers the original's results too\n"
    "  -jacobian                  the whole Jacobian, in NAME_jac.c; give extents as in f(y[m])/(x[n])\n"
    "  -hessian                   the Hessian of each dependent, in NAME_hes.c\n"
    "  -sparse                    either of those in compressed rows\n"
    "  -hessian-vector            the Hessian times a vector, in NAME_hvp.c\n"
    "  -hessian-diagonal          its diagonal alone, in NAME_hdiag.c\n"
    "  -estimate-error            the rounding error of each output, in NAME_err.c\n"
    "  -error-model MODEL         rounding (the default), single, input=DELTA or a function of yours\n"
    "  -sweeps                    write NAME_fwd, which records, and NAME_bwd, which may be repeated\n"
    "  -multi, -vector            many directions at once, in NAME_dv.c or NAME_bv.c\n"
    "  -nbdirsmax N               the same, with room for N; the default comes from DIFFSIZES\n"
    "  -nbdirs N                  the same, with exactly N and no nbdirs argument\n"
    "  -plain                     statement by statement, to be read rather than to be fast\n"
    "  -threads                   run fused loops on OpenMP threads, though the source does not\n"
    "  -nocheckpoint 'NAME...'    never run calls of these routines again to save memory\n"
    "  -defaultnocheckpoint       the same for every routine that has no directive\n"
    "  -differences               take finite differences of calls with neither source nor rule\n"
    "  -profile                   let ADJOIN_REPORT=1 give the storage of each source line\n"
    "  -explain                   say what each loop and call stores and recomputes, and why\n"
    "  -outputlanguage LANGUAGE   C, c++, fortran (fixed form) or fortran90; the default is each input's\n",
    "\nChecking, with the compilers and flags in CC, CXX, FC, CFLAGS, CXXFLAGS, FFLAGS and LDFLAGS:\n"
    "  -check                     build and run the original and both derivatives, and compare them\n"
    "  -set n=10, -set x=0.5,1.5  values for an argument, component or global; LOW:HIGH is random\n"
    "  -set 'work[3*n]'           the extent of an array that the head does not list\n"
    "  -setup NAME                a routine that sets globals, and the arguments that it takes\n"
    "  -seed N                    other random inputs and directions; the default is 1\n"
    "  -tolerance ERROR           the relative error allowed: 1e-8, or 1e-3 in single precision\n",
    "\nWhere:\n"
    "  -O, -outputdirectory DIR   an existing folder; the default is the current one\n"
    "  -o, -output NAME           one file, such as NAME_b.c, for all inputs\n"
    "  -outputfullname FILE       one file, with exactly this name\n"
    "  -splitoutputfiles          a file for each module and linkable routine\n"
    "  -noinclude                 no derivatives of include files, such as NAME_b.h\n"
    "  -json                      print the messages as JSON, and nothing else, on standard output\n"
    "  -msglevel N                0 shows errors, 1 warnings too, 5 all; it also writes NAME_b.msg\n",
    "\nNames, where % stands for the original's:\n"
    "  -tgtfuncname %_d, -adjfuncname %_b, -difffuncname       routines, files and COMMON blocks\n"
    "  -tgtvarname %d, -adjvarname %b, -diffvarname            variables\n"
    "  -tgtmodulename, -adjmodulename, -modulename %_diff      modules and types\n"
    "  -copyname %_nodiff                                      copies of routines\n",
    "\nReading:\n"
    "  -I DIR, -isystem DIR, -D NAME[=VALUE], -U NAME, -include FILE, -std=STANDARD\n"
    "                             as for a compiler\n"
    "  -cppoptions 'OPTION...'    the same, in one word\n"
    "  -ext FILE                  what routines without source read and write; repeatable\n"
    "  -openmp                    as a build with OpenMP does; directives are obeyed without it too\n"
    "  -inputlanguage LANGUAGE    read the files so, whatever their names\n"
    "  -i2, -i4, -i8, -r4, -r8, -dr4, -dr8, -dr16\n"
    "                             the bytes in an INTEGER, a REAL and a DOUBLE PRECISION: 4, 4 and 8\n"
    "  -cpp, -ffixed-form, -ffree-form, -ffixed-line-length-N, -fdefault-real-8 and its kin\n"
    "                             as for gfortran\n",
    "\nCompiling C++ that asks for derivatives through Clad's header:\n"
    "  -compile g++ ARGUMENT...   run this command, with the derivatives added; it may start with ccache\n"
    "  -sources FILE              a source that may define callees, or a compile_commands.json; repeatable\n"
    "  -O DIR                     keep the derivatives there, as SOURCE.answers.h\n",
    "\nBuilding the output:\n"
    "  -cflags                    print the options that compile it, for gcc, clang or gfortran\n"
    "  -fflags                    print those that every Fortran compiler needs\n"
    "  -libs                      print the options that link it\n"
    "  -matlabpath                print the folder to add to the path of MATLAB or Octave\n"
    "  -matlabrules               list the built-ins of MATLAB that have rules\n",
    "\nAbout adjoin:\n"
    "  -help, -version\n"
    "  -verify                    check the IR after every pass\n"
    "  -trace                     print the IR after every pass, on standard error\n"
    "  -outputlanguage ir         write IR text, which can be read back from a .ir file\n",
    NULL};

typedef struct {
    Command *command;
    const List *words;
    int position;
    const char *task_word; /* the option that chose the task, if one has */
    Diagnostics *diags;
} Reader;

/* One option as it was given. */
typedef struct {
    const char *word, *value;
    void *field; /* of the Command, as its row names it */
} Given;

typedef struct {
    const char *names; /* separated by spaces */
    void (*obey)(Reader *reader, Given given);
    size_t field;
    const char *value; /* what the next word is; NULL if it takes none */
} Option;

/* Any option may be written with two dashes. */
static const char *with_one_dash(const char *word)
{
    return g_str_has_prefix(word, "--") ? word + 1 : word;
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

/* ---- What options do ---- */

static void set_flag(Reader *reader, Given given)
{
    (void)reader;
    *(bool *)given.field = true;
}

static void choose_hessian(Reader *reader, Given given)
{
    HessianForm form = g_str_has_suffix(given.word, "vector")     ? HESSIAN_PRODUCT
                       : g_str_has_suffix(given.word, "diagonal") ? HESSIAN_DIAGONAL
                                                                  : HESSIAN_WHOLE;
    HessianForm *chosen = &reader->command->job.request.hessian;
    if (*chosen && *chosen != form) {
        diag_error(reader->diags, (Span){0}, "one form of the Hessian is written at a time");
        diag_help(reader->diags, "run adjoin once for each: the outputs link together");
    }
    *chosen = form;
}

static void set_text(Reader *reader, Given given)
{
    (void)reader;
    *(const char **)given.field = given.value;
}

static void add_text(Reader *reader, Given given)
{
    (void)reader;
    List **list = given.field;
    *list = *list ? *list : list_new();
    list_add(*list, given.value);
}

/* The value holds several, separated by blanks or commas. */
static void add_names(Reader *reader, Given given)
{
    g_auto(GStrv) names = g_strsplit_set(given.value, " \t\n,", -1);
    for (char **name = names; *name; name++)
        if (**name)
            add_text(reader, (Given){given.word, arena_format("%s", *name), given.field});
}

static void ignore(Reader *reader, Given given)
{
    (void)reader;
    (void)given;
}

static void refuse(Reader *reader, Given given)
{
    refuse_unsupported(given.word, reader->diags);
}

static void choose_task(Reader *reader, Task task, const char *word)
{
    Task earlier = reader->task_word ? reader->command->job.task : task;
    if ((earlier == TASK_PRIMAL) != (task == TASK_PRIMAL)) {
        diag_error(reader->diags, (Span){0}, "'%s' cannot be combined with '%s'", word, reader->task_word);
        diag_help(reader->diags, "run adjoin once for each");
    }
    reader->command->job.task = earlier == task ? task : TASK_BOTH;
    reader->command->job.has_task = true;
    reader->task_word = word;
}

static void choose_tangent(Reader *reader, Given given)
{
    choose_task(reader, TASK_TANGENT, given.word);
}

static void choose_reverse(Reader *reader, Given given)
{
    choose_task(reader, TASK_REVERSE, given.word);
}

static void choose_primal(Reader *reader, Given given)
{
    choose_task(reader, TASK_PRIMAL, given.word);
}

static void set_language(Reader *reader, Given given)
{
    static const char *const names[] = {[LANGUAGE_C] = "c",
                                        [LANGUAGE_CXX] = "c++ cpp",
                                        [LANGUAGE_FIXED_FORM] = "fortran fortran77",
                                        [LANGUAGE_FREE_FORM] = "fortran90 fortran95 fortran2003",
                                        [LANGUAGE_IR] = "ir"};
    g_autofree char *lowered = g_ascii_strdown(given.value, -1);
    for (Language language = LANGUAGE_C; language <= LANGUAGE_IR; language++)
        if (is_one_of(lowered, names[language])) {
            *(Language *)given.field = language;
            return;
        }
    diag_error(reader->diags, (Span){0}, "this version of adjoin does not support the language '%s'",
               given.value);
    diag_help(reader->diags, "the languages are C, c++, fortran, fortran90, fortran95 and ir");
}

static void add_cpp_options(Reader *reader, Given given)
{
    Diagnostics *diags = reader->diags;
    const List *words = split_command(given.value);
    if (!words) {
        diag_error(diags, (Span){0}, "a quote is left open in -cppoptions: %s", given.value);
        diag_help(diags, "quote as for the shell");
    }
    for (int i = 0; i < list_length(words); i++) {
        const char *word = list_at(words, i);
        COptionResult result = take_c_option(words, &i, NULL, reader->command->job.c_options);
        if (result == C_OPTION_LACKS_VALUE) {
            refuse_missing_value(word, "a value", diags);
        } else if (result == C_OPTION_UNKNOWN) {
            diag_error(diags, (Span){0}, "unknown option '%s' in -cppoptions", word);
            diag_help(diags, "keep to options such as -I, -isystem, -D, -U, -include and -std=");
        }
    }
}

static void set_most_directions(Reader *reader, Given given)
{
    Job *job = &reader->command->job;
    Directions *directions = &job->request.directions;
    gint64 count = 0;
    if (!g_ascii_string_to_signed(given.value, 10, 1, MOST_DIRECTIONS, &count, NULL)) {
        diag_error(reader->diags, (Span){0}, "'%s' cannot be '%s'", given.word, given.value);
        diag_help(reader->diags, "give a whole number from 1 to %d", MOST_DIRECTIONS);
    } else if (directions->stride && directions->stride != count) {
        diag_error(reader->diags, (Span){0}, "'%s %s' contradicts the %d directions given before it",
                   given.word, given.value, directions->stride);
        diag_help(reader->diags, "give one of -nbdirs and -nbdirsmax, once");
    }
    job->is_multi = true;
    directions->stride = (int)count;
}

static void set_directions(Reader *reader, Given given)
{
    set_most_directions(reader, given);
    reader->command->job.request.directions.is_fixed = true;
}

/* Without a `%`, the value is a suffix. */
static void set_pattern(Reader *reader, Given given)
{
    const char *pattern = strchr(given.value, '%') ? given.value : arena_format("%%%s", given.value);
    if (!g_regex_match_simple("^([A-Za-z]\\w*%\\w*|%\\w+)$", pattern, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY,
                              0) ||
        !g_str_is_ascii(pattern)) {
        diag_error(reader->diags, (Span){0}, "'%s %s' would not give a new name", given.word, given.value);
        diag_help(reader->diags, "put letters, digits and underscores around one %%, as in %%_b or ad_%%");
    }
    *(const char **)given.field = pattern;
}

static void set_error_model(Reader *reader, Given given)
{
    ErrorModel *model = given.field;
    *model = (ErrorModel){g_str_equal(given.value, "rounding") ? ERROR_ROUNDING
                          : g_str_equal(given.value, "single") ? ERROR_SINGLE
                                                               : ERROR_OWN,
                          .function = given.value};
    bool is_valid = g_regex_match_simple("^(?!input$)[A-Za-z_][A-Za-z0-9_]*$", given.value,
                                         G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
    if (g_str_has_prefix(given.value, "input=")) {
        const char *delta = given.value + strlen("input=");
        char *end = NULL;
        *model = (ErrorModel){ERROR_INPUT, g_ascii_strtod(delta, &end)};
        is_valid = end != delta && !*end && isfinite(model->delta) && model->delta >= 0;
    }
    if (!is_valid) {
        diag_error(reader->diags, (Span){0}, "'%s' is not a model of error", given.value);
        diag_help(reader->diags, "give rounding, single, input=1e-8 or the name of a function");
    }
}

static void debug(Reader *reader, Given given)
{
    (void)given;
    reader->command->job.request.has_context = reader->command->job.request.fixes_interface = true;
}

static void copy_callees(Reader *reader, Given given)
{
    (void)given;
    reader->command->job.copying = MAX(reader->command->job.copying, COPYING_CALLEES);
}

static void set_message_level(Reader *reader, Given given)
{
    gint64 level = 0;
    if (!g_ascii_string_to_signed(given.value, 10, G_MININT, G_MAXINT, &level, NULL)) {
        diag_error(reader->diags, (Span){0}, "'%s' cannot be '%s'", given.word, given.value);
        diag_help(reader->diags, "give a whole number: 0 shows only errors, and 5 or more everything");
    }
    reader->command->job.has_message_level = true;
    reader->command->job.message_level = (int)MAX(level, 0);
}

static void turn_off_optimisation(Reader *reader, Given given)
{
    /* These show in no signature and no result. */
    static const char invisible[] =
        "spareinit splitdiff mergediff saveonlyused tbr snapshot deadcontrol recomputeintermediates";
    Request *request = &reader->command->job.request;
    const struct {
        const char *names;
        bool *flag;
    } visible[] = {{"activity everyoptim", &request->is_all_active},
                   {"diffliveness adjointliveness everyoptim", &request->runs_in_full},
                   {"difftypes everyoptim", &request->keeps_types}};
    bool copies_all = g_str_equal(given.value, "stripprimalcode");
    bool is_known = copies_all || is_one_of(given.value, invisible);
    if (copies_all)
        reader->command->job.copying = COPYING_ALL;
    for (size_t i = 0; i < G_N_ELEMENTS(visible); i++)
        if (is_one_of(given.value, visible[i].names))
            is_known = *visible[i].flag = true;
    if (!is_known)
        refuse_unsupported(arena_format("%s %s", given.word, given.value), reader->diags);
}

/* The rest of the line is the compiler's. */
static void take_compiler(Reader *reader, Given given)
{
    *(const List **)given.field = list_rest(reader->words, reader->position);
    reader->position = list_length(reader->words);
}

/* ---- The table ---- */

#define COMMAND(field) offsetof(Command, field)
#define JOB(field) offsetof(Command, job.field)
#define REQUEST(field) offsetof(Command, job.request.field)

static const Option options[] = {
    {"-tangent -d -forward", choose_tangent},
    {"-reverse -b -backward", choose_reverse},
    {"-primal -p", choose_primal},
    {"-head -root", add_text, JOB(heads), "what to differentiate"},
    {"-vars", add_text, JOB(independents), "the independent variables"},
    {"-outvars", add_text, JOB(dependents), "the dependent variables"},
    {"-specializeactivity", add_names, REQUEST(specialised_routines), "the names of routines"},
    {"-fixinterface", set_flag, REQUEST(fixes_interface)},
    {"-jacobian", set_flag, REQUEST(is_matrix)},
    {"-hessian -hessian-vector -hessian-diagonal", choose_hessian},
    {"-estimate-error", set_flag, REQUEST(estimates_error)},
    {"-error-model", set_error_model, REQUEST(error_model),
     "rounding, single, input=DELTA or a function's name"},
    {"-sparse", set_flag, REQUEST(is_sparse)},
    {"-context", set_flag, REQUEST(has_context)},
    {"-debugTGT -debugADJ", debug},
    {"-sweeps", set_flag, REQUEST(is_recorded)},
    {"-with-value", set_flag, REQUEST(with_value)},
    {"-multi -vector", set_flag, JOB(is_multi)},
    {"-nbdirsmax", set_most_directions, 0, "a number of directions"},
    {"-nbdirs", set_directions, 0, "a number of directions"},
    {"-nooptim", turn_off_optimisation, 0, "the name of an optimisation"},

    {"-check", set_flag, COMMAND(checks)},
    {"-set", add_text, COMMAND(validation.settings), "a name and its values"},
    {"-setup", add_names, COMMAND(validation.setups), "a routine's name"},
    {"-seed", set_text, COMMAND(seed), "a number"},
    {"-tolerance", set_text, COMMAND(tolerance), "a relative error"},

    {"-tgtfuncname", set_pattern, JOB(patterns[MODE_TANGENT].routine), "a name pattern"},
    {"-adjfuncname", set_pattern, JOB(patterns[MODE_REVERSE].routine), "a name pattern"},
    {"-difffuncname", set_pattern, JOB(shared_patterns.routine), "a name pattern"},
    {"-tgtvarname", set_pattern, JOB(patterns[MODE_TANGENT].variable), "a name pattern"},
    {"-adjvarname", set_pattern, JOB(patterns[MODE_REVERSE].variable), "a name pattern"},
    {"-diffvarname", set_pattern, JOB(shared_patterns.variable), "a name pattern"},
    {"-tgtmodulename", set_pattern, JOB(patterns[MODE_TANGENT].module), "a name pattern"},
    {"-adjmodulename", set_pattern, JOB(patterns[MODE_REVERSE].module), "a name pattern"},
    {"-modulename", set_pattern, JOB(shared_patterns.module), "a name pattern"},
    {"-copyname", set_pattern, JOB(shared_patterns.copy), "a name pattern"},

    {"-plain", set_flag, REQUEST(is_plain)},
    {"-threads", set_flag, REQUEST(adds_threads)},
    {"-differences", set_flag, REQUEST(takes_differences)},
    {"-profile", set_flag, REQUEST(is_profiled)},
    {"-defaultnocheckpoint", set_flag, REQUEST(splits_calls)},
    {"-nocheckpoint", add_names, REQUEST(split_routines), "the names of routines"},
    {"-explain", set_flag, JOB(explain)},

    {"-outputdirectory -O", set_text, COMMAND(output_folder), "a folder"},
    {"-output -o", set_text, JOB(output_name), "a name"},
    {"-outputfullname", set_text, JOB(full_name), "a file's name"},
    {"-splitoutputfiles", set_flag, JOB(splits_files)},
    {"-noinclude", set_flag, JOB(omits_includes)},
    {"-standalonediff", copy_callees},
    {"-json", set_flag, JOB(wants_json)},
    {"-msglevel", set_message_level, 0, "a number"},
    {"-outputlanguage", set_language, JOB(output_language), "a language"},

    {"-ext", add_text, JOB(descriptions), "a file"},
    {"-cppoptions", add_cpp_options, 0, "the preprocessor's options"},
    {"-openmp -fopenmp", set_flag, JOB(has_openmp)},
    {"-inputlanguage", set_language, JOB(input_language), "a language"},

    {"-compile", take_compiler, COMMAND(compiler_words), "a compiler's command"},
    {"-sources", add_text, COMMAND(other_sources), "a source or a compilation database"},
    {"-cflags", set_flag, COMMAND(wants_cflags)},
    {"-fflags", set_flag, COMMAND(wants_fflags)},
    {"-libs", set_flag, COMMAND(wants_libs)},
    {"-matlabpath", set_flag, COMMAND(wants_matlab_path)},
    {"-matlabrules", set_flag, COMMAND(wants_matlab_rules)},
    {"-matlab-request", set_text, COMMAND(matlab_request), "a file"},
    {"-help -h", set_flag, COMMAND(wants_help)},
    {"-version", set_flag, COMMAND(wants_version)},
    {"-verify", set_flag, JOB(verify)},
    {"-trace", set_flag, JOB(trace)},

    {"-html -msginfile -nolib -noisize -noisize77 -p4 -p8", ignore},
    {"-java -tracelevel -dump -linelength", ignore, 0, "a value"},
    {"-associationbyaddress -complexstep -adolc -directvalid", refuse},

};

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

static void read_option(Reader *reader, const Option *option, const char *word)
{
    const char *value = option->value ? list_at(reader->words, ++reader->position) : "";
    /* A Makefile's empty variable is fine for -cppoptions; elsewhere it, or an option, is a forgotten value.
     */
    bool is_free_text = option->obey == add_cpp_options || option->obey == ignore;
    if (!value || (option->value && !is_free_text && (!*value || find_option(value))))
        refuse_missing_value(word, option->value, reader->diags);
    else
        option->obey(reader, (Given){word, value, (char *)reader->command + option->field});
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

static void settle_output(Command *command, Diagnostics *diags)
{
    Job *job = &command->job;
    if ((job->output_name != NULL) + (job->full_name != NULL) + job->splits_files > 1) {
        diag_error(diags, (Span){0},
                   "-o, -outputfullname and -splitoutputfiles each say how to name the output");
        diag_help(diags, "give one of them");
    }
    if (job->full_name && strchr(job->full_name, '/')) {
        command->output_folder =
            path_from(command->output_folder, arena_adopt(g_path_get_dirname(job->full_name), g_free));
        job->full_name = arena_adopt(g_path_get_basename(job->full_name), g_free);
    }
}

static void settle_jacobian(const Job *job, Diagnostics *diags)
{
    if (job->request.is_matrix && (job->task == TASK_PRIMAL || job->request.is_recorded)) {
        diag_error(diags, (Span){0}, "a Jacobian is one routine, and takes a run of its own");
        diag_help(diags, "leave out -primal and -sweeps");
    }
}

/* An estimate is a Jacobian's plain adjoint, a row at a time. */
static void settle_estimate(Job *job, Diagnostics *diags)
{
    Request *request = &job->request;
    if (!request->estimates_error) {
        if (request->error_model.kind) {
            diag_error(diags, (Span){0}, "-error-model is for an estimate of error");
            diag_help(diags, "add -estimate-error");
        }
        return;
    }
    if (request->is_matrix || request->is_sparse || job->is_multi ||
        (job->has_task && job->task != TASK_REVERSE)) {
        diag_error(diags, (Span){0}, "-estimate-error uses reverse mode, in one direction");
        diag_help(diags, "leave out -tangent, -primal, -jacobian, -sparse and -multi");
    }
    request->error_model.kind = request->error_model.kind ? request->error_model.kind : ERROR_ROUNDING;
    request->is_matrix = request->is_plain = job->has_task = true;
    request->directions.stride = 1;
    job->task = TASK_REVERSE;
}

static void settle_hessian(Job *job, Diagnostics *diags)
{
    Request *request = &job->request;
    if (!request->hessian)
        return;
    if (request->is_matrix || job->has_task || request->is_recorded) {
        diag_error(diags, (Span){0}, "a Hessian chooses its modes, and takes a run of its own");
        diag_help(diags, "leave out -tangent, -reverse, -primal, -sweeps, -jacobian and -estimate-error");
    } else if (request->is_sparse && request->hessian != HESSIAN_WHOLE) {
        diag_error(diags, (Span){0}, "-sparse is for a whole matrix");
        diag_help(diags, "leave it out, or ask for -hessian");
    } else if (job->is_multi && request->hessian == HESSIAN_PRODUCT) {
        diag_error(diags, (Span){0}, "-hessian-vector takes one vector at a time");
        diag_help(diags, "leave out -multi and -nbdirs");
    }
    request->is_matrix = true;
}

static void settle_check(const Command *command, Diagnostics *diags)
{
    const Job *job = &command->job;
    char *end = NULL;
    double tolerance = g_ascii_strtod(command->tolerance ? command->tolerance : "0.5", &end);
    if (!command->checks) {
        if (!command->validation.settings && !command->validation.setups && !command->seed &&
            !command->tolerance)
            return;
        diag_error(diags, (Span){0}, "-set, -setup, -seed and -tolerance are for a check");
        diag_help(diags, "add -check");
    } else if (job->task == TASK_PRIMAL || job->is_multi || job->request.is_matrix ||
               job->request.is_recorded || job->request.has_context || job->output_language ||
               job->wants_json || job->output_name || job->full_name || job->splits_files) {
        diag_error(diags, (Span){0}, "-check runs the ordinary tangent and adjoint, and writes no file");
        diag_help(diags,
                  "leave out the options that ask for other routines, or that name or shape the output");
    } else if (list_length(job->inputs) && language_of(job, list_at(job->inputs, 0)) == LANGUAGE_IR) {
        diag_error(diags, (Span){0}, "-check compiles the original, so it cannot take IR text");
        diag_help(diags, "name the source files");
    } else if (command->seed && !g_ascii_string_to_unsigned(command->seed, 10, 0, G_MAXUINT64, NULL, NULL)) {
        diag_error(diags, (Span){0}, "'-seed' cannot be '%s'", command->seed);
        diag_help(diags, "give a whole number, from 0");
    } else if (*end || !(tolerance > 0 && tolerance < 1)) {
        diag_error(diags, (Span){0}, "'-tolerance' cannot be '%s'", command->tolerance);
        diag_help(diags, "give a number between 0 and 1, such as 1e-6");
    }
}

static void settle_compile(const Command *command, Diagnostics *diags)
{
    const Job *job = &command->job;
    const Request *request = &job->request;
    if (!command->compiler_words) {
        if (!command->other_sources)
            return;
        diag_error(diags, (Span){0}, "-sources is for -compile");
        diag_help(diags, "name the files without it");
    } else if (list_length(job->inputs)) {
        diag_error(diags, (Span){0}, "'%s' stands before -compile", (const char *)list_at(job->inputs, 0));
        diag_help(diags, "put it in the compiler's command, or after -sources if it only defines callees");
    } else if (job->has_task || list_length(job->heads) || job->dependents || job->independents ||
               job->is_multi || request->is_matrix || request->is_recorded || request->has_context ||
               command->checks || job->input_language || job->output_language || job->wants_json ||
               job->output_name || job->full_name || job->splits_files) {
        diag_error(diags, (Span){0}, "with -compile, the source says which derivatives it wants");
        diag_help(diags,
                  "leave out the options that choose heads or modes, or that name or shape the output");
    }
    FOR_EACH (const char, path, command->other_sources)
        require_readable(path, diags);
}

Command *parse_command(const List *words, Diagnostics *diags)
{
    Command *command =
        NEW(Command, .job = {.inputs = list_new(), .c_options = list_new(), .heads = list_new()});
    Reader reader = {.command = command, .words = words, .diags = diags};
    for (; reader.position < list_length(words); reader.position++)
        read_word(&reader);
    settle_output(command, diags);
    settle_jacobian(&command->job, diags);
    settle_estimate(&command->job, diags);
    settle_hessian(&command->job, diags);
    settle_check(command, diags);
    settle_compile(command, diags);
    return diags->errors ? NULL : command;
}
