#ifndef ADJOIN_BASE_WORDS_H
#define ADJOIN_BASE_WORDS_H

#include <stdbool.h>

/* Whether a word is among those of a text, which spaces separate. */
bool is_one_of(const char *word, const char *words);

/* Whether a name is the end of a qualified one of C++, with or without its template arguments. `qualified`
 * may be NULL. */
bool ends_qualified_name(const char *name, const char *qualified);

#endif
