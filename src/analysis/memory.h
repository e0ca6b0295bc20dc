/* The model of memory: objects, the positions within them, and the cells at those positions.
 *
 * An object stands for a variable, for everything that one statement allocates, or for what the caller's
 * pointers lead to. Its positions form a tree, by field; all the elements of an array share one. Pointers
 * point to positions. A position holds one cell for each kind of scalar that is read or written there, and
 * the cells of one position overlap. Where fields can't be told apart (a union, a structure used as an array)
 * their position is merged: it stands for everything below it. A record shares its position with its parent,
 * so a pointer to it means the same as whichever ancestor or extension it is seen.
 */
#ifndef ADJOIN_ANALYSIS_MEMORY_H
#define ADJOIN_ANALYSIS_MEMORY_H

#include "ir/stmt.h"

typedef struct Cell Cell;

/* The name of the union by which memory of no one type is copied. */
#define MEMORY_WORD "memory_word"

/* Immutable and ordered; NULL is the empty set. */
typedef struct CellSet {
    int count;
    Cell *cells[];
} CellSet;

typedef enum {
    OBJECT_VARIABLE,
    OBJECT_ENTRY, /* there before the head is called, and reached through `via`, or through parameter `var` */
    OBJECT_HEAP,  /* allocated by `site` */
    OBJECT_FOREIGN, /* a string, a file, or what a routine without source returned at `site` */
    OBJECT_FUNCTION,
} ObjectKind;

typedef struct {
    ObjectKind kind;
    Var *var; /* for an entry object, the parameter or global that it is reached from */
    Stmt *site;
    Function *function;
    const char *text; /* a literal as it is spelt, or how the name of a file starts; may be NULL */
    Cell *via;
    const Expr *extent;  /* of an entry object: the number of elements that the head gives it; may be NULL */
    Cell *whole;         /* the root position */
    bool is_subscripted; /* so it may have any number of elements */
    bool has_inner_pointers; /* some pointer leads to other than its start */
    bool is_linked;          /* stands for those that it leads to as well */
    bool outlives;           /* the head's caller can see it afterwards */
    bool is_exposed;         /* to a routine without source, which might keep or free it */
} Object;

typedef enum {
    HOLDS_CELLS,
    HOLDS_FLOAT,
    HOLDS_DOUBLE,
    HOLDS_LONG_DOUBLE,
    HOLDS_INTEGER,
    HOLDS_POINTER
} Holds;

/* A position (HOLDS_CELLS) or a cell. */
struct Cell {
    int id;
    Holds holds;
    Object *object;
    Cell *parent;
    List *children;
    const Field *field; /* of a position below the root */
    const Type *type;   /* of a position's elements, without array dimensions; NULL until known */
    bool is_merged;
    List *views;            /* of Record: those that a merged position is seen as */
    const CellSet *targets; /* of a pointer cell */
    bool is_written;
    bool is_given;     /* a pointer that needs a shadow on entry, where adjoin makes those: matrix/given.h */
    bool is_contended; /* by the threads of a loop, in critical sections or atomically */
    const CellSet *alone; /* the set of just this, once made */

    /* Filled in by activity analysis. */
    bool is_stepped, is_guarded; /* by checkpointing: a time loop writes it, and a replay uses it */
    /* A black box writes it; and does so with a derivative, over an extent that is not known. */
    bool is_boxed, is_unmeasured;
    bool is_apart; /* from the caller's other arrays, since a black box is given it with no extent to copy */
    bool has_shadow;
    Cell *region;        /* the same for all cells that may overlap */
    Cell *shadow_region; /* the same for all cells whose shadows may overlap */
};

typedef struct {
    List *objects;
    List *cells; /* and positions, by id */
    Map *variables;
    bool has_changed;
} Memory;

const CellSet *cells_of(Cell *cell);
/* Returns `a` itself if `b` adds nothing. */
const CellSet *cells_union(const CellSet *a, const CellSet *b);
/* Of a List of CellSet, some of which may be NULL. */
const CellSet *cells_union_all(const List *sets);
const CellSet *cells_from_list(List *cells);
bool cells_have(const CellSet *set, const Cell *cell);
bool cells_may_overlap(const CellSet *a, const CellSet *b);

static inline Cell *cells_at(const CellSet *set, int index)
{
    return set && index < set->count ? set->cells[index] : NULL;
}

#define FOR_EACH_CELL(cell, set)                                                                             \
    for (const CellSet *cell##_set = (set); cell##_set; cell##_set = NULL)                                   \
        for (int cell##_index = 0, cell##_once = 1; cell##_once; cell##_once = 0)                            \
            for (Cell * cell; (cell = cells_at(cell##_set, cell##_index)); cell##_index++)

Memory *memory_new(void);
Object *memory_add_object(Memory *memory, ObjectKind kind, const Type *type);
Object *memory_variable(Memory *memory, Var *var);

/* The position that now stands for this one. */
Cell *position_current(Cell *position);
/* Gives up telling the fields of this position's object apart. */
void position_merge_object(Memory *memory, const Cell *position);
Cell *position_field(Memory *memory, Cell *position, const Field *field);
Cell *position_cell(Memory *memory, Cell *position, const Type *scalar);

/* Whether both are records with a common ancestor, or the same one. */
bool are_related_records(const Type *a, const Type *b);

bool cell_is_floating(const Cell *cell);
bool cell_is_owner(const Cell *cell);
/* False for what was made before a position above it was merged. */
bool cell_is_current(Cell *cell);

#endif
