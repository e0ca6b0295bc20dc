/* Choosing identifiers, so that each means what it should wherever it is printed.
 *
 * Printing first notes what it mentions and where each local is in scope, while every name is still a wish.
 * names_choose then settles them all, in linear time. A name that can't be had gets a number, from 0.
 */
#ifndef ADJOIN_PRINT_C_NAMES_H
#define ADJOIN_PRINT_C_NAMES_H

#include "print/c/standard.h"

/* The earlier kinds choose first. */
typedef enum {
    SYMBOL_LIBRARY,  /* keeps its name */
    SYMBOL_LINKABLE, /* likewise */
    SYMBOL_PRIVATE,  /* a function or variable */
    SYMBOL_TYPE,     /* a typedef or enumerator */
    SYMBOL_HOISTED,  /* a static local at file scope, which gives way to any local */
    SYMBOL_LIBRARY_TAG,
    SYMBOL_TAG,
    SYMBOL_KIND_COUNT,
} SymbolKind;

typedef struct Frame Frame;

/* Something named at file scope. */
typedef struct {
    const char *name;
    SymbolKind kind;
    const Frame *latest_user;
} Symbol;

/* A local keeps its wish against those of a later rank. */
typedef enum { RANK_PARAMETER, RANK_USER, RANK_GENERATED } Rank;

typedef struct {
    const char *name;
    Rank rank;
    int start, end; /* of its scope, counted in declarations */
} LocalName;

/* The names of one function. */
struct Frame {
    Map *by_key;   /* of LocalName */
    List *locals;  /* of LocalName, as declared */
    List *visible; /* those whose scope is open */
    List *symbols; /* that it mentions */
};

typedef struct {
    Map *claims;                   /* see standard_claims */
    bool has_header[HEADER_COUNT]; /* whose claims hold in this unit */
    Map *macros;                   /* that the unit itself defines */
    Map *fields;                   /* the set of their names, which no type may have in C++; NULL for C */
    Map *by_key, *library;         /* of Symbol */
    List *symbols, *frames;
    Frame *frame; /* being printed; NULL at file scope */
} Names;

/* Numbers the names in one name space that has no inner scopes. */
typedef struct {
    Map *taken, *next_numbers;
} NameSpace;

Names *names_new(void);
void names_choose(Names *names);

/* Each notes a mention, and returns the name. `key` stands for the thing named. */
const char *name_symbol(Names *names, const void *key, const char *wish, SymbolKind kind);
const char *name_library(Names *names, const char *name);

Frame *frame_new(Names *names);
/* Starts the scope of a local of the current frame. */
const char *name_declare(Names *names, const void *key, const char *wish, Rank rank);
/* NULL if the current frame does not declare it. */
const char *name_local(const Names *names, const void *key);
/* Closing a scope ends that of every local declared since it was opened. */
int scope_open(const Names *names);
void scope_close(Names *names, int scope);

NameSpace name_space_new(void);
const char *name_unique(const Names *names, NameSpace *space, const char *wish);
const char *name_field(const Names *names, const char *wish);

#endif
