/* Fortran's program units as text. A copy of a module is its own text with a few words changed, so whatever
 * has no translation still passes through. */
#ifndef ADJOIN_IR_SOURCE_H
#define ADJOIN_IR_SOURCE_H

#include "ir/ir.h"

/* The names that a procedure declares. They hide those of a host, but collide with any that a USE brings. */
typedef struct {
    Map *names;
    List *modules; /* the names of those that it uses without ONLY */
} Shelter;

/* One statement in free-form spelling, or one directive. */
typedef struct {
    const char *text;
    const char *comment; /* may be NULL */
    const char *binding; /* the label, if it heads a BIND(C) procedure or an interface body for one */
    int label;           /* 0 if none */
    int depth;           /* of indentation */
    bool is_directive;
    bool is_conditional;      /* only for a build with OpenMP */
    bool declares_components; /* that hold data, whose names are the type's own */
    const Shelter *shelter;   /* of its procedure; may be NULL */
} TextLine;

typedef enum {
    PASSAGE_PROGRAM,
    PASSAGE_BLOCK_DATA,
    PASSAGE_MODULE, /* or submodule */
    PASSAGE_PROCEDURE,
} PassageKind;

typedef struct {
    const char *name;
    List *specifics; /* of Function */
} Generic;

/* A program unit, or a procedure of a module. Names are in lower case. */
typedef struct Passage {
    PassageKind kind;
    Span span;
    SourceFile *file;
    Module *module;  /* that it is, or is in; may be NULL */
    List *lines;     /* of TextLine. A module's stop before its CONTAINS or END. */
    List *uses;      /* of Module */
    List *functions; /* that its callers can name: the procedure and its entries */
    List *externals; /* of Function: the external procedures with source that it names */
    /* Its functions are not all there is to it: it gives initial values to COMMON, or is a separate module
     * procedure. */
    bool is_only_text;

    /* Of a module. */
    List *inner;      /* of Passage: its procedures */
    List *generics;   /* of Generic: those that have names */
    List *names;      /* that it declares */
    Map *declared;    /* the set of those */
    bool is_private;  /* by default */
    List *exceptions; /* of strings: what has the other accessibility */
    /* The set of what other modules cannot freely use: a private or protected name, or "type%component". */
    Map *restricted;
    Map *overlays; /* a variable in an EQUIVALENCE, to the one that starts their memory */
} Passage;

enum { LONGEST_NAME = 63 };

/* A name or keyword of a statement, outside its character constants. */
typedef struct {
    const char *text;
    int start, end;
    int depth;                                               /* of brackets */
    int index;                                               /* counts words, from 1 */
    char before, after;                                      /* the nearest characters that are not blanks */
    char name[LONGEST_NAME + 1], previous[LONGEST_NAME + 1]; /* in lower case */
} Word;

bool next_word(Word *word);
#define FOR_EACH_WORD(word, statement) for (Word word = {.text = (statement)}; next_word(&word);)

bool word_is(const Word *word, const char *name);
bool line_starts_with(const TextLine *line, const char *keyword);
/* Whether it is the first of its statement, or of the one that a logical IF guards. */
bool word_starts_action(const Word *word);
/* Whether a procedure's name can stand where the word does, in a line that may_hold_names. */
bool word_may_be_procedure(const Word *word);
bool line_may_hold_names(const TextLine *line);

#endif
