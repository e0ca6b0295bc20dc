/* The other sources of a build, and which of them a derivative needs. Only those whose text suggests it are
 * parsed. */
#ifndef ADJOIN_CLI_COMPILE_PROJECT_H
#define ADJOIN_CLI_COMPILE_PROJECT_H

#include "cli/compile/headers.h"
#include "driver/driver.h"
#include "front/c/read.h"

typedef struct {
    const Invocation *invocation;
    const Job *job;
    const List *named; /* the paths of the sources and databases that the user gives */
    Diagnostics *diags;
    List *members;     /* NULL until one is needed */
    bool has_database; /* known with the members */
} Project;

/* The sources that go into one source's derivatives, which is the first of them. */
typedef struct {
    List *inputs;  /* of SourceInput */
    List *headers; /* of Headers, for each of those */
} Selection;

/* Adds the sources that derive classes from those through which virtual calls are made. True if any. */
bool add_overriders(Project *project, Selection *selection);

/* Adds those that define the functions with these linker names. True if any. Faults that may be why there is
 * none go to `project->diags`. */
bool add_definitions(Project *project, Selection *selection, const List *labels);

#endif
