/* What a file of C++ seems to hold, going by its text. These answers save parsing, and may be a false yes. */
#ifndef ADJOIN_CLI_COMPILE_OUTLINE_H
#define ADJOIN_CLI_COMPILE_OUTLINE_H

#include "cli/compile/headers.h"

/* Whether it reaches Clad's header, and has the name of a request somewhere outside that. */
bool may_ask(const Headers *headers);

/* Outside comments and literals. */
bool has_word(const TextFile *file, const char *word);

/* Followed by template arguments. */
bool has_instance(const TextFile *file, const char *name);

/* `name` has no scope or template arguments, and is "operator" for all of those. */
bool may_define(const TextFile *file, const char *name);

/* The names of its classes that have this one among their bases, and its other names for it. */
List *classes_from(const TextFile *file, const char *base);

/* The names in one such as `shapes::Box<double>::volume`, outermost first, as the others here take them. */
List *plain_names(const char *qualified);

#endif
