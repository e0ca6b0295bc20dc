/* What the names of a Fortran program mean, and how its variables are used and stored. */
#ifndef ADJOIN_FRONT_FORTRAN_MEANING_SYMBOLS_H
#define ADJOIN_FRONT_FORTRAN_MEANING_SYMBOLS_H

#include "front/fortran/read.h"
#include "front/fortran/syntax/tree.h"

typedef struct Symbol Symbol;
typedef struct Scope Scope;

typedef enum {
    DATA_NONE, /* of a subroutine */
    DATA_INTEGER,
    DATA_REAL,
    DATA_COMPLEX,
    DATA_LOGICAL,
    DATA_CHARACTER,
    DATA_DERIVED,
    DATA_PROCEDURE,
    /* Has no translation but its `spelling`: CLASS(*), C_PTR, a type or a kind from a module without source.
     * The spelling is NULL for the value of a NODE_FOREIGN. */
    DATA_FOREIGN,
    DATA_ADDRESS, /* a TYPE(C_PTR) in adjoin's own output */
} DataClass;

enum { LENGTH_ASSUMED = -1, LENGTH_DEFERRED = -2, LENGTH_COMPUTED = -3 };

typedef struct DataType {
    DataClass class;
    int kind;             /* as gfortran numbers them */
    bool is_default_kind; /* as in Type */
    bool is_polymorphic;
    long length;                   /* of a character */
    Node *length_node;             /* of a declared one with LENGTH_COMPUTED */
    Symbol *derived;               /* a SYMBOL_TYPE */
    Scope *interface;              /* of a procedure; NULL if it is implicit */
    const struct DataType *result; /* of a procedure; NULL if it is not known to be a function */
    const char *spelling;
    const List *imports; /* of Import */
} DataType;

typedef enum {
    SHAPE_SCALAR,
    SHAPE_EXPLICIT,
    SHAPE_ASSUMED_SIZE,
    SHAPE_ASSUMED,
    SHAPE_DEFERRED,
    SHAPE_ASSUMED_RANK,
    SHAPE_ASSOCIATED, /* that of a selector */
} ShapeKind;

/* Resolved, so a constant is a NODE_INTEGER. `upper` is NULL where it is not declared, and so is the `lower`
 * of a deferred shape. */
typedef struct {
    Node *lower, *upper;
    bool is_literal; /* `upper` was written as a number */
} Dimension;

/* Variables that overlap, by EQUIVALENCE or by the layouts of a COMMON block. Where several layouts declare a
 * variable alike, all of those Symbols have the area, but only the first is a member; it has their initial
 * values. So an area with one member needs no overlay. */
typedef struct {
    const char *name; /* of its first member */
    long bytes;
    List *members;         /* of Symbol */
    struct Common *common; /* may be NULL */
    bool is_static;
} Area;

typedef struct Common {
    const char *name;
    const char *label;
    List *areas; /* in order; padding has one with no members */
    bool is_thread_local;
} Common;

/* A run of elements that DATA or an initialiser sets to one constant expression. */
typedef struct {
    long first, count;
    /* A literal of the variable's type, or a NODE_STRUCTURE of those and of flat NODE_ARRAYs of them. What
     * cannot be folded stays an expression, unconverted: a scalar, or an array of `count` elements. */
    Node *value;
} Initial;

typedef struct {
    const char *name;
    Symbol *procedure; /* NULL if it is deferred */
    Scope *interface;
    int passed; /* the dummy that takes the object; -1 for none */
} Binding;

typedef enum {
    SYMBOL_VARIABLE, /* a procedure pointer and a dummy procedure too, of DATA_PROCEDURE */
    SYMBOL_CONSTANT,
    SYMBOL_COMPONENT,
    SYMBOL_TYPE,
    SYMBOL_PROCEDURE, /* one Symbol in every scope that names it, and across files */
    SYMBOL_STATEMENT_FUNCTION,
    SYMBOL_GENERIC,
    SYMBOL_NAMELIST,
    SYMBOL_FOREIGN,
} SymbolKind;

struct Symbol {
    SymbolKind kind;
    const char *name; /* where it is declared; USE gives the same Symbol under any name */
    Span span;
    const char *comment;
    Scope *scope; /* that declares it; NULL for an external procedure */
    bool is_private;
    const char *label;               /* from BIND(C) */
    struct Declaration *declaration; /* private to meaning/ */

    /* Variables, constants and components. */
    const DataType *type;
    ShapeKind shape;
    int rank;
    Dimension *dimensions;
    Intent intent;
    bool is_dummy, is_result, is_optional, is_value, is_pointer, is_allocatable, is_target, is_contiguous;
    bool is_volatile, is_thread_local;
    bool has_false_bounds; /* that stand for ALLOCATABLE, in a lenient file */
    bool is_index;  /* of a FORALL, a DO CONCURRENT or an array constructor; the last is in no `symbols` */
    bool is_static; /* in a module or COMMON, or saved in any way */
    List *initial;  /* of Initial, in order */
    Area *area;     /* may be NULL */
    long offset;    /* in its area or its type, in bytes */
    Node *selector; /* of an associate name */

    /* How a variable is used, in the whole program. */
    bool is_used;
    bool is_written; /* perhaps: by its scope, an internal procedure, a callee, or through a pointer */
    /* An allocatable that is used as one by something other than its own scope's statements: passed to an
     * allocatable dummy, moved, captured, or handed to a routine without source. */
    bool is_shared_allocatable;

    /* Types. */
    Symbol *parent;
    List *extensions;
    List *components;          /* its own; an extension's first is its parent, named after it */
    List *bindings;            /* of Binding: the specific ones, inherited ones too */
    List *finals;              /* of Symbol */
    const Binding *assignment; /* that assigns one of this type to another; may be NULL */
    long bytes;
    bool is_abstract, is_sequence, is_interoperable;
    Symbol *same_as; /* an earlier sequence or interoperable type that is declared alike; may be NULL */

    /* Procedures. An ENTRY has a Symbol of its own, with the same `definition`. */
    Scope *definition; /* its body, else its interface; NULL if it has neither */
    const Statement *entry;
    List *dummies; /* of Symbol, without alternate returns; of a statement function too */
    Symbol *result;
    Interface interface;
    bool is_addressed; /* passed as an argument or assigned to a pointer */
    /* An intrinsic that is passed as an argument, under its specific name. Its `definition` is made up, and
     * has no lines in any file. */
    bool is_intrinsic;
    Node *expression; /* of a statement function */

    List *members;       /* of a generic or a namelist */
    bool is_missing;     /* a name that a USE asks of a module which lacks it */
    const List *imports; /* of a foreign name: the modules that it may come from */
};

struct Scope {
    ProgramUnit *unit; /* of a construct, the unit that it is in */
    ParsedFile *file;
    Scope *host;
    Module *module;    /* that it is, or is in */
    Symbol *procedure; /* that it defines or describes; NULL for a construct or any other unit */
    bool is_interface;
    /* What it declares, even implicitly, each after what its bounds and length mention. */
    List *symbols;
    List *entries;  /* of Symbol */
    List *children; /* of Scope: the procedures after CONTAINS */
    List *uses;     /* of Module */
    /* Of an internal procedure: the variables of its host, but static ones, that it or the internal
     * procedures that it calls use, with those that their bounds mention. */
    List *captured;
    List *borrowed; /* of Symbol: the external functions that a lenient file calls undeclared; may be NULL */
    struct Names *names;     /* private to meaning/ */
    const Diagnostic *fault; /* the first of the things in it that could not be resolved */
};

typedef struct {
    List *files;      /* of ParsedFile */
    List *scopes;     /* of program units, with modules first, each after those that it uses */
    List *modules;    /* of Module, in that order, those without source too */
    List *types;      /* of Symbol, each after its parent and those that it holds */
    List *procedures; /* of Symbol: all that are defined or mentioned */
    List *commons;
    DefaultKinds kinds;
} Meaning;

/* Resolves every declaration and statement in place. A defined assignment becomes a STATEMENT_CALL, and the
 * definition of a statement function a STATEMENT_DECLARE; a use of one is a NODE_CALL. Alternate returns
 * follow the other arguments of a call that has an interface. A fault in a procedure or a main program goes
 * in its scope. What a module declares wrongly is left out of every list, and is a fault of the procedures
 * that use it. Any other fault is reported. */
Meaning *resolve_program(List *files, DefaultKinds kinds, Diagnostics *diags);

/* What a name that is not generic means in a scope; NULL if nothing has declared or used it. */
Symbol *find_symbol(Scope *scope, const char *name);
/* NULL if the type has none of that name. */
const Binding *find_binding(const Symbol *type, const char *name);
/* Whether it names storage, rather than giving a value. */
bool node_is_designator(const Node *node);
/* The variable that a designator starts from, and the variable or component that it ends in. */
Symbol *designator_base(const Node *node);
Symbol *designator_last(const Node *node);
/* Whether an intrinsic is applied element by element. */
bool intrinsic_is_elemental(const char *name);
/* The keyword of one of an intrinsic's arguments. */
const char *intrinsic_keyword(const char *name, int index);

#endif
