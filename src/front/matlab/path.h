/* Finds the function that a name means, as the interpreter would, and reads each file once. */
#ifndef ADJOIN_FRONT_MATLAB_PATH_H
#define ADJOIN_FRONT_MATLAB_PATH_H

#include "front/matlab/file.h"

typedef struct {
    List *folders;     /* the user's, in order */
    List *library;     /* the interpreter's and adjoin's */
    const char *rules; /* the folder of the rules for built-ins */

    List *files;       /* of MatlabFile: those read so far */
    List *missing;     /* the names that were looked for in `folders`, and not found */
    Map *declarations; /* by name: see directives.h */
    Map *by_path, *listings, *rule_by_name;
    Map *answers[ORIGIN_RULES]; /* of Found, by name */
} Path;

typedef struct {
    MatlabFile *file; /* NULL if none was found */
    Routine *routine; /* NULL if the file has a fault, or is a script or a class without a constructor */
    bool is_local;    /* only its own file or folder can call it */
    bool is_compiled; /* a MEX, OCT or P file, which has no source */
} Found;

Path *path_new(const List *folders, const List *library, const char *rules);
/* A file that can't be read has a fault. */
MatlabFile *path_read(Path *path, const char *name, Origin origin);
/* The same, but it has no part in the program, and its directives don't count. */
MatlabFile *path_peek(const Path *path, const char *file);
/* Whether it is a source, and in none of the library's folders. */
bool is_user_file(const Path *path, const char *file);
/* Reads text that is in no file, as if it were at `span`. */
MatlabFile *path_read_text(Path *path, const char *text, Span span, Origin origin);
/* The names of the files in a folder, in order. */
const List *path_listing(Path *path, const char *folder);

/* Among the local functions of `scope`, which may be NULL, and in the user's folders. */
Found find_function(Path *path, const Routine *scope, const char *name);
Found find_in_library(Path *path, const char *name);
/* NULL if there is none. */
Routine *find_rule(Path *path, const char *name);
/* Through superclasses too. NULL if there is none. */
Routine *find_method(Path *path, const char *class_name, const char *name);

/* Whether any class that has been read has it. */
bool has_method(Path *path, const char *name);

/* Tells a file's local names from those of any other. */
const char *file_tag(const MatlabFile *file);

#endif
