/* What the files of this folder share. */
#ifndef ADJOIN_RULES_BOXES_SITES_H
#define ADJOIN_RULES_BOXES_SITES_H

#include "analysis/ruled.h"
#include "rules/boxes/boxes.h"

/* ---- descriptions.c ---- */

typedef enum { SLOT_ARGUMENT, SLOT_RESULT, SLOT_COMMON } SlotKind;

typedef struct {
    SlotKind kind;
    int position;      /* of an argument, from 0 */
    const char *block; /* in lower case */
    long start, end;   /* in bytes */
    bool is_read, is_written;
    bool is_scalar;
    bool is_unchanged; /* its row of `deps` is `id` */
    List *sources;     /* of Slot; NULL without `deps` */
} Slot;

typedef struct {
    const char *name;
    Span span;
    bool is_function;
    List *slots;
} Description;

/* ---- Boxes and their calls ---- */

/* The user's routines. */
typedef enum {
    PART_TANGENT_OF_BOX,
    PART_ADJOINT_OF_BOX,
    PART_FORWARD_OF_BOX,
    PART_BACKWARD_OF_BOX,
    BOX_PARTS
} BoxPart;

/* One routine, however many ways it is called. */
typedef struct {
    const char *name;
    const Description *description; /* may be NULL */
    const Request *requests[2];     /* by Mode; NULL for one that is not asked for */
    const char *names[BOX_PARTS];
    Function *supplied[BOX_PARTS]; /* those among the inputs; NULL for the rest */
    List *sites;
    /* By Mode, the set of Operand.key that some call needs a derivative for. */
    Map *needed[2];
    /* Nothing says what it does, and the build expects Tapenade's guess where an extent is unknown. */
    bool is_guessed;
    List *declared; /* of Function: what has been declared for the parts that are not supplied */
} Box;

typedef enum { ROLE_ARGUMENT, ROLE_RESULT, ROLE_GLOBAL, ROLE_EXTENT } Role;

typedef struct {
    Role role;
    const char *name;
    const void *key;   /* the same in every call of the box */
    const Slot *slot;  /* may be NULL */
    const Type *given; /* as the routine takes it */
    const Type *held;  /* one of its elements; NULL for a procedure or other plain value */
    Expr *constant;    /* a literal, a procedure or null, which can be written again; may be NULL */
    Var *global;
    bool is_read, is_written;
    bool has_reals;
    bool is_deep;     /* it leads to further pointers, or to nothing that has a size */
    bool is_lone;     /* one element */
    bool is_string;   /* a lone one whose length travels with it */
    bool is_whole;    /* its extent is what the routine is given, rather than the rest of an array */
    bool is_optional; /* it may be absent */
    bool is_unread_by_adjoint;
    int first_extent, extents; /* the operands whose product is its number of elements; there may be none */
} Operand;

/* One call in the source. */
typedef struct {
    CallRule rule;
    Box *box;
    Function *routine, *caller;
    Span span;
    List *operands; /* the routine's arguments first, in order */
    int arguments;  /* how many those are */
    bool is_split;
} Site;

List *all_boxes(void);
/* NULL unless it is what a rewritten call goes to. */
const Site *site_of(const Function *callee);
/* A copy of `model` for a call at this site to go to. */
Function *routine_of_site(Site *site, const Function *model, bool has_rule);
/* Whether what `output` becomes may depend on what `input` was. */
bool depends_on(const Operand *output, const Operand *input);

/* ---- extents.c ---- */

/* Finds how many elements the pointers of one function lead to. */
typedef struct {
    Function *function;
    Block *opening; /* to go before its body */
    Map *before;    /* a statement, to the Block that goes before it */
} Measurer;

/* The elements of `unit` bytes from there to the end of the array, as an expression that holds at the call;
 * NULL if they are not known. */
Expr *measure_rest(Measurer *measurer, const Expr *pointer, long unit, bool *is_whole);
/* The extent that a routine declares for a parameter, given the arguments (Var to Expr); may be NULL. */
Expr *declared_elements(const Var *parameter, long unit, Map *arguments);
void finish_measuring(const Measurer *measurer);

/* ---- operands.c ---- */

/* Fills in the site's operands and rule, and emits the call with whatever goes round it. */
void rewrite_site(Program *program, Measurer *measurer, Site *site, Builder *at, Stmt *call);
bool has_real_output(const Site *site);

/* ---- signatures.c ---- */

/* Where a supplied routine takes an operand. */
typedef struct {
    Var *value, *derivative; /* either may be NULL */
} Taken;

/* A Taken for each of the site's arguments and its result; NULL if the routine can't be that part. `needed`
 * settles what names and numbers leave open, and may be NULL. */
List *match_supplied(const Site *site, BoxPart part, Map *needed);
Mode part_mode(BoxPart part);
BoxPart derivative_part(const Site *site, Mode mode);
bool takes_directions(const Site *site, BoxPart part);
bool may_be_paired(const Site *site, BoxPart part, const Operand *operand);
/* Whether the user's routine has a derivative for it. */
bool is_paired(const Site *site, BoxPart part, int index);
/* Says what is wanted of one that is missing, or reports where a supplied one differs. False after errors. */
bool report_part(const Site *site, BoxPart part, Diagnostics *diags);
/* Reports a supplied one whose structure for a derivative is not laid out as ours is. */
void check_members(const Site *site, BoxPart part, int index, const Record *wanted, Diagnostics *diags);

/* ---- effects.c ---- */

/* What one analysis has found of an operand. */
typedef struct {
    Expr *reals; /* a place that stands for all of those in it; NULL if it has none */
    long count;  /* of its elements, where only the analysis knows that; else 0 */
} Found;

typedef struct {
    RuledCall ruled;
    const Site *site;
    const Stmt *call;
    Found *found;
    Shadows *shadows; /* once it is linearised */
} BoxCall;

void solve_box_call(Solver *solver, Stmt *call);
/* Whether the operand is read with a derivative, and whether it is written with one. */
bool is_varied_input(const Activity *activity, const BoxCall *call, int index);
bool is_active_output(const Activity *activity, const BoxCall *call, int index);
/* Whether a derivative is needed for it, either way. */
bool is_crossed_operand(const Activity *activity, const BoxCall *call, int index);

/* ---- placeholders.c ---- */

/* How the user's adjoint gets an operand's value. */
typedef enum {
    VALUE_NONE,
    VALUE_PASSED, /* the placeholder has it, or its address */
    VALUE_KEPT_ON_ENTRY,
    VALUE_KEPT_ON_EXIT,
    /* The placeholder in the forward sweep pushes these two itself. */
    VALUE_STRING,
    VALUE_FIRST_SAVED, /* by address, with its first element put back */
    VALUE_PARTS_SAVED, /* passed, with the contents of its components put back: see has_known_parts */
} Keeping;

typedef struct {
    Keeping keeping;
    long count;              /* as in Found */
    const Type *shadow_held; /* the type of an element's derivative */
    bool has_shadow, may_be_null;
} Handling;

/* A placeholder's arguments are its operands, then a shadow for each, and then as for any `is_rule_part`. */
typedef struct {
    const Site *site;
    BoxPart part; /* PART_FORWARD_OF_BOX also for the original call in a forward sweep */
    Handling *handlings;
} Placeholder;

/* NULL for any other routine. */
const Placeholder *placeholder_of(const Function *callee);

bool box_extent(const RuledCall *ruled, int index, Runs *runs);
Stmt *derive_box(Builder *at, const RuledCall *ruled, bool is_reverse);
void redirect_box(Stmt *stmt, const RuledCall *ruled, bool is_reverse);

/* ---- parts.c ---- */

/* A stretch of memory. `address` is null where `bytes` is 0. */
typedef struct {
    Expr *address, *bytes;
} Stretch;

/* Whether it is one structure, whose only pointers are allocatable components with none of their own. */
bool has_known_parts(const Operand *operand);
/* A Stretch for each number and array in such a structure, as it is now. */
List *emit_stretches(Builder *at, const Expr *record);

#endif
