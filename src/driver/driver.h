/* A job in, files and messages out.
 *
 * The driver reads the inputs but writes, prints and exits nothing, so any face of the tool can call it, from
 * any number of threads. The caller needs no open arena.
 */
#ifndef ADJOIN_DRIVER_DRIVER_H
#define ADJOIN_DRIVER_DRIVER_H

#include "base/containers.h"
#include "diff/request.h"
#include "ir/language.h"
#include "lower/copying.h"

typedef enum { TASK_TANGENT, TASK_REVERSE, TASK_BOTH, TASK_PRIMAL } Task;

/* The lists hold strings, and may be NULL. */
typedef struct {
    Task task;
    bool has_task;                   /* an option has chosen it */
    List *inputs;                    /* paths of source files and compilation databases */
    const List *parsed_inputs;       /* of SourceInput, in place of those: see parse_ahead */
    List *c_options;                 /* for every input: see driver/c_options.h */
    List *descriptions;              /* paths of -ext files */
    List *heads;                     /* each as given to -head */
    List *dependents, *independents; /* each as given to -outvars or -vars */
    Copying copying;
    const char *output_name; /* asks for one output file, named after this; may be NULL */
    const char *full_name;   /* the same, with exactly this name, which has no folder */
    bool splits_files;       /* one for each module and external routine */
    bool omits_includes;     /* has no derivatives of include files */
    bool has_message_level;
    int message_level;
    Language input_language, output_language;
    Request request; /* as far as the options give it: without its mode, heads and naming */
    Naming patterns[2], shared_patterns; /* for each Mode, and for either; NULL where none is given */
    bool is_multi, has_openmp, explain;
    /* The first input is C++, and what it asks for through Clad's header takes the place of heads. The one
     * output is to be compiled after it, in the same translation unit. There is none if it asks nothing. */
    bool answers_requests;
    int included_input;        /* set by the driver, from 1: a source in C++ that the output includes */
    const char *output_folder; /* only searched for DIFFSIZES; may be NULL */
    bool verify, trace, wants_json;
    const char *shim;                    /* the module that wraps Clang */
    const char *runtime_headers;         /* the folder of adjoin.h, which earlier output includes */
    const char *runtime_programs;        /* that of the runtime as IR text */
    const char *matlab_rules;            /* that of the rules for MATLAB's built-ins */
    const struct Validation *validation; /* asks for the harness of -check; may be NULL */
} Job;

typedef struct {
    char *name; /* without a folder; no two are the same */
    char *text;
    bool is_log; /* and so is not announced */
} OutputFile;

typedef struct {
    bool succeeded;
    List *files;     /* of OutputFile; empty unless it succeeded */
    List *sources;   /* of strings: the paths of the source files, which no output may replace */
    List *undefined; /* of strings: the linker's names of functions whose definitions a derivative lacked */
    char *folder;    /* where the source asks for the files, unless the user names a place; may be NULL */
    char *messages;  /* ready to show; as JSON if the job asked */
    char *explanations;      /* what was stored, recomputed and vectorised, if the job asked */
    GString *trace;          /* the IR after each pass, if the job asked for it */
    struct Recipes *recipes; /* for -check, once the harness is planned; else NULL */
} Outcome;

/* On a thread of its own, which it waits for. Gives 0, or the number of an error. */
int run_with_deep_stack(void *(*work)(void *), void *argument);

Outcome *driver_run(const Job *job);
OutputFile *outcome_add_file(Outcome *outcome, const char *name, const char *text);
void outcome_free(Outcome *outcome);

#endif
