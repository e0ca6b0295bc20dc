/* What the parts of the Fortran linker share. */
#ifndef ADJOIN_LOWER_FORTRAN_LINK_LINKER_H
#define ADJOIN_LOWER_FORTRAN_LINK_LINKER_H

#include "ir/source.h"
#include "lower/ownership.h"

/* A place for output: a module of the source, or a file. A file holds external procedures, and a module of
 * its own that comes after its others. */
typedef struct Home Home;
struct Home {
    Passage *passage; /* NULL for a file */
    Module *module;
    Home *file, *root; /* `root` is itself, unless it is a submodule */
    List *earlier;     /* of Home: what is compiled before it, in any build */
    Map *visible;      /* the set of those at any remove; made on first use */
    Map *replicas;     /* a constant or a passive helper, to the copy that is kept here */
    List *additions;   /* of Addition */
    List *passed;      /* of Addition: see passed_derivatives */
    /* Nothing in it is private, and a module around it hides what the source did. */
    bool is_open;

    /* Of a file. */
    List *sources; /* of SourceFile */
    const char *support;
    const Passage *unit; /* the one that it is for, if the output is split; else NULL */
    const char *stem;    /* its name, in that case */
};

typedef enum {
    ACCESS_PUBLIC,
    ACCESS_AS_NEEDED, /* public only if another home uses it */
    ACCESS_PRIVATE,
} Access;

/* Something that is printed from the IR: one of the four. */
typedef struct {
    Function *function;
    Var *global;
    Record *record;
    SharedBlock *block;
    Home *home;
    Home *announcer;      /* the module that has an interface for it, since it could not stay there */
    const char *overlaid; /* the variable of the text that it is EQUIVALENCEd to; may be NULL */
    Access access;
    bool is_shared;   /* with another home */
    bool is_original; /* stands in for the text of a procedure */
} Addition;

static inline const char *name_of(const Addition *addition)
{
    return addition->function ? addition->function->name
           : addition->global ? addition->global->name
                              : addition->record->name;
}

/* That something needs what a home holds. */
typedef struct {
    Home *home;
    Addition *addition; /* NULL for what is in the source's text */
    bool is_restricted;
    const char *name;

} Need;

typedef enum {
    COPY_NONE,
    COPY_FOR_STATE,   /* for the derivatives alone, with whom it shares SAVE variables */
    COPY_FOR_CALLS,   /* so that the output links without the original */
    COPY_FOR_MODULES, /* for any caller that uses the copied modules */
} CopyKind;

typedef struct {
    const LinkInput *input;
    bool is_primal;
    Ownership state;
    List *files, *modules; /* of Home */
    Home *pool;            /* holds all the variables and types of a program that was C; else NULL */
    Map *homes;            /* Module, SourceFile or split Passage to Home */
    Map *passages;         /* a Function that text can call, to its Passage */
    Map *records;          /* the set of those that the source declares */
    Map *dependents;       /* Passage to the program units that are copied if it is */
    Map *copies;           /* a program unit's Passage to its CopyKind */
    Map *translated;       /* the set of Passages that are printed from the IR, if at all */
    Map *replaced;         /* SourceFile to the variable that forces it */
    Map *additions;        /* by what they hold */
    Map *sole_replicas;    /* an internal procedure whose address is taken, to its one copy */
    List *functions;       /* all that are printed */

    /* Left by naming. */
    Map *old_names;    /* of each Function and Module that has a new one */
    Map *module_names; /* a copied module's name, to that which its users know its copy by */
    Map *labels;       /* a binding label, to that of the procedure's copy */
    Map *bound;        /* a Module whose BIND(C) variables must be bound anew, to all of those */
} Linker;

/* ---- homes.c ---- */

void make_homes(Linker *linker);
/* NULL for a module without source. */
Home *home_of(const Linker *linker, const void *module_or_file);
Home *home_of_passage(const Linker *linker, const Passage *passage);
/* Whether code in `home` can use `other`, with no new order between files or modules. */
bool home_sees(Home *home, const Home *other);
/* Puts `home` after `other`; false if that cannot be. */
bool home_follow(Home *home, Home *other);
bool home_can_follow(const Home *home, const Home *other);
/* A file's modules, each after those that it needs. */
List *modules_in_order(const Linker *linker, const Home *file);

/* ---- copies.c ---- */

void index_passages(const Linker *linker);
/* The procedure that a function is, or is part of; NULL if there is none. */
Passage *passage_around(const Linker *linker, const Function *function);
CopyKind copy_kind(const Linker *linker, const Passage *passage);
/* Copies the program unit that a passage is or is in, and all that must follow. */
void copy_passage(Linker *linker, const Passage *passage, CopyKind kind);
/* Copies the external procedures among these, and those that their text calls. */
void copy_externals(Linker *linker, const List *functions);

/* ---- needs.c ---- */

/* Whether it has to be printed from the IR: it is generated, or no text can call it from outside its host. */
bool is_unnamed(const Linker *linker, const Function *function);
/* Whether it is a SAVE variable, or another that the output can neither name nor share. */
bool is_local_state(const Var *global);

/* For the memory that a module's EQUIVALENCE makes, the variable of the text that starts it; else NULL. */
const char *overlay_start(const Linker *linker, const Var *global);

/* What some code mentions. */
typedef struct {
    List *functions, *globals; /* that are printed from the IR */
    List *records;             /* that no module of the source declares */
    List *needs;               /* of Need: what the source's modules declare */
} Survey;

Survey survey_function(const Linker *linker, const Function *function);
Survey survey_definition(const Linker *linker, const Addition *addition);

/* ---- places.c ---- */

/* `user` is where the first function to mention it would like to be; may be NULL. */
Addition *place_function(Linker *linker, Function *function, Home *user);
void place_shadows(Linker *linker);

/* ---- names.c ---- */

/* Also tells each addition which module it is in. */
void name_everything(Linker *linker);

/* ---- edits.c: each List is of TextLine ---- */

const char *upper_case(const char *name);
/* Whether its text may name a head that has a harness. */
bool calls_checked_head(const Linker *linker, const Passage *passage);
/* The passage's lines as its copy has them. */
List *copied_lines(const Linker *linker, const Passage *passage);
/* A module's specification, with new labels for its BIND(C) variables, if they have any. */
List *rebound_lines(const Linker *linker, const Module *module, List *lines);
/* A module's specification, with nothing left private or protected. */
List *opened_lines(const List *lines);

/* ---- exports.c ---- */

/* Of Addition: those of other modules that this one's copy must pass on. Comes after naming. */
List *passed_derivatives(const Linker *linker, Home *home);

/* ---- layout.c ---- */

/* NULL if the file has nothing to say. */
Unit *lay_out(const Linker *linker, const Home *file);

#endif
