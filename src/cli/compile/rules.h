/* The rules for make that a compiler writes when it lists dependencies. */
#ifndef ADJOIN_CLI_COMPILE_RULES_H
#define ADJOIN_CLI_COMPILE_RULES_H

#include "base/containers.h"

/* Every word, as a path. A target keeps its colon. */
List *paths_in_rules(const char *rules);

/* Takes out every path that has `mark` in it. The first of `paths` stands in for the first of those, and is
 * followed by the rest, which may be given empty rules of their own as by -MP. */
const char *replace_in_rules(const char *rules, const char *mark, const List *paths, bool adds_phony_rules);

#endif
