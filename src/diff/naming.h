/* What derivatives and copies are called. In a pattern, `%` stands for the original's name. */
#ifndef ADJOIN_DIFF_NAMING_H
#define ADJOIN_DIFF_NAMING_H

#include <stdbool.h>

/* The patterns of one mode. */
typedef struct {
    const char *routine; /* also for files, generics and COMMON blocks */
    const char *variable;
    const char *module; /* also for types */
    const char *copy;   /* of a routine, without derivatives */
} Naming;

const char *named_by(const char *pattern, const char *name);
bool is_named_by(const char *pattern, const char *name);
/* The same name, if it is one that the pattern makes. */
const char *named_once_by(const char *pattern, const char *name);

#endif
