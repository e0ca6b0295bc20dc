/* What a command of GCC's or Clang's reads and writes. */
#ifndef ADJOIN_CLI_COMPILE_INVOCATION_H
#define ADJOIN_CLI_COMPILE_INVOCATION_H

#include "base/containers.h"

/* Where it stops. Of several options, the earliest stop wins. */
typedef enum { STOPS_AT_DEPENDENCIES, STOPS_AT_TEXT, STOPS_AT_OBJECT, STOPS_AT_PROGRAM } Stop;

/* The lists hold strings, unless they say otherwise. Paths hold in the current folder. */
typedef struct {
    List *program;   /* any further launchers, then the compiler */
    List *given;     /* the words after those */
    List *arguments; /* the same, with the words of response files in their place */
    List *sources;   /* of Operand */
    List *settings;  /* the arguments, without those that name files or a place to stop */
    /* The options that change what a source means: those of driver/c_options.h, and the rest. */
    List *reading, *dialect;
    Stop stop;
    const char *output, *dependency_file; /* may be NULL */
    bool has_operands, has_responses, has_language, has_precompiled;
    bool lists_dependencies, lists_system_headers, adds_phony_rules;
    bool asks_for_differences; /* by an option of Clad's */
} Invocation;

/* A source in C or C++. */
typedef struct {
    const Invocation *invocation;
    const char *path;
    int position; /* among the arguments */
    bool is_cxx, is_header;
} Operand;

/* The command is run in `folder`, which is NULL for the current one. It has at least one word. */
Invocation *read_invocation(const List *words, const char *folder);

/* A file that is not in the command, to be read with its options. */
Operand *operand_like(const Invocation *invocation, const char *path);

/* What the compiler prints for these arguments; NULL if it fails. Its messages are dropped. */
const char *ask_compiler(const Invocation *invocation, const List *arguments);

#endif
