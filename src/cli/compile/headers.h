/* The files that a source may read, found without a preprocessor, in a few milliseconds.
 *
 * Every #include counts, whatever conditions or comments surround it, so there may be too many. The
 * compiler's private folders, which hold the standard library, are not searched.
 */
#ifndef ADJOIN_CLI_COMPILE_HEADERS_H
#define ADJOIN_CLI_COMPILE_HEADERS_H

#include "cli/compile/invocation.h"

/* There is one for each file, however it is reached. */
typedef struct {
    const char *text;
    List *directives;
} TextFile;

typedef struct {
    TextFile *file;
    const char *path;
    bool is_system, is_adjoins;
} Reached;

/* An #include "..." that is not found beside its file, or that is in the source itself. */
typedef struct {
    const char *name;
    const TextFile *file; /* NULL if it is not found */
} Quoted;

typedef struct {
    const Operand *source;
    List *files;      /* of Reached, the source first; empty if that is not a file that can be read */
    List *quoted;     /* of Quoted */
    bool is_complete; /* no header is named by a macro */
} Headers;

/* `own_folder` holds adjoin's headers, and is searched first. */
Headers *find_headers(const Operand *source, const char *own_folder);
/* Adds those that macros name, for which `compiler` must preprocess the source. */
void complete_headers(Headers *headers, const Invocation *compiler, const char *own_folder);

/* NULL unless it is a regular file that can be read. */
TextFile *text_file(const char *path);

#endif
