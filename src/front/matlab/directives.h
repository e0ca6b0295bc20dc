/* ADiMat's directives: the comments that start with `%ADiMat `. */
#ifndef ADJOIN_FRONT_MATLAB_DIRECTIVES_H
#define ADJOIN_FRONT_MATLAB_DIRECTIVES_H

#include "front/matlab/path.h"

typedef enum {
    ACTION_NONE,
    ACTION_DIFFTO,
    ACTION_NODIFF,
    ACTION_IGNORE,
    ACTION_ERROR,
    ACTION_WARNING
} Action;

/* `BMFUNC $$ = name($1, $2) ACTION text` */
typedef struct {
    const char *name;
    int arguments; /* that it names */
    bool takes_more;
    Action action;
    const char *text;
    Span span;
} Declaration;

/* Adds a file's to the path's, or gives the file a fault. */
void read_declarations(Path *path, MatlabFile *file);
/* The last one that fits a call with this many arguments; NULL if none does. */
const Declaration *find_declaration(const Path *path, const char *name, int arguments);
/* The message of an ERROR or WARNING, for a call at `span`. */
const char *declared_message(const Declaration *declaration, Span span);

/* The values of a file's `NAME=a,b` directives, for any of the names in a list such as " AD_IVARS AD_IVAR ".
 */
List *directive_values(const MatlabFile *file, const char *names);

#endif
