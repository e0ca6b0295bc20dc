/* The options of a C or Fortran compiler that change what a source file means, wherever they were written: on
 * our command line, in -cppoptions or in a compilation database. */
#ifndef ADJOIN_DRIVER_C_OPTIONS_H
#define ADJOIN_DRIVER_C_OPTIONS_H

#include "base/containers.h"

typedef enum { C_OPTION_TAKEN, C_OPTION_UNKNOWN, C_OPTION_LACKS_VALUE } COptionResult;

/* If word `*position` of `words` starts such an option, appends it to `options` and moves `*position` to its
 * last word. Relative paths are taken to start in `folder`, unless that is NULL. */
COptionResult take_c_option(const List *words, int *position, const char *folder, List *options);

/* Whether an option that was taken is followed by its value, as a word of its own. */
bool c_option_has_value(const char *name);
/* Those of the options taken that a C compiler knows. */
List *options_for_c(const List *options, bool is_cxx);

/* The options' names, for suggestions. */
List *c_option_names(void);

/* The words of a shell command; NULL if its quotes don't match. */
List *split_command(const char *command);

/* The words, with those in each response file in place of its `@FILE`. */
List *expand_responses(const List *words, const char *folder);

/* `path` as seen from outside `folder`, which may be NULL for the current one. */
const char *path_from(const char *folder, const char *path);

#endif
