#ifndef ADJOIN_BASE_WORDS_H
#define ADJOIN_BASE_WORDS_H

#include <stdbool.h>

/* Whether a word is among those of a text, which spaces separate. */
bool is_one_of(const char *word, const char *words);

#endif
