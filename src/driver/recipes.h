/* What the command needs in order to build and run the program of -check. It outlasts the job's arena. */
#ifndef ADJOIN_DRIVER_RECIPES_H
#define ADJOIN_DRIVER_RECIPES_H

#include "ir/ir.h"
#include "validate/validate.h"

typedef enum { TOOLCHAIN_C, TOOLCHAIN_CXX, TOOLCHAIN_FORTRAN, TOOLCHAIN_COUNT } Toolchain;

/* How one file is compiled. */
typedef struct {
    const char *path; /* NULL for generated files, which have one for each language */
    Toolchain toolchain;
    char **options;
} Recipe;

typedef struct Recipes {
    GArray *files;                     /* of Recipe: the user's, in the order that modules need */
    Recipe generated[TOOLCHAIN_COUNT]; /* with no options for a language that no input is in */
    char **settings;                   /* for the program's command line */
    GArray *suspects;                  /* of Suspect */
    const char *head;
    GStringChunk *texts;
} Recipes;

/* `inputs` is of SourceInput. */
Recipes *recipes_new(const Program *program, const List *inputs, const Trial *trial);
/* It may be NULL. */
void recipes_free(Recipes *recipes);

#endif
