/* What the translation of procedures, variables, control and calls shares within itself. */
#ifndef ADJOIN_FRONT_FORTRAN_TRANSLATE_PROCEDURES_H
#define ADJOIN_FRONT_FORTRAN_TRANSLATE_PROCEDURES_H

#include "front/fortran/translate/translator.h"

typedef struct Globals {
    Program *program;
    Map *numbers;    /* a code for a class and a kind, to its Type */
    Map *records;    /* the Symbol of a type, to its Type */
    Map *fields;     /* the Symbol of a component, to its Field */
    Map *statics;    /* Symbol to Var */
    Map *areas;      /* Area to Var */
    Map *faults;     /* the Symbol or Area of a global that has no translation, to its Diagnostic */
    Map *signatures; /* Symbol to Signature */
    Map *interfaces; /* likewise, for calls through a pointer or a binding */
    Map *implicit;   /* the Symbol of a procedure with no interface, to a List of Function */
    Map *surveys;    /* Scope to Survey */
    Map *sequenced;  /* the set of scalar dummies that are passed on as arrays or as another type */
    struct TextState *text;
    List *overrun;  /* of Common: those with a member that is used past its end */
    List *bodiless; /* of Signature */
} Globals;

/* ---- survey.c: what has to be known of statements before they are translated ---- */

typedef struct {
    Map *variables;        /* the set of those that may be written by name */
    bool has_calls;        /* other than of pure functions */
    bool has_shared_store; /* to memory that may have another name */
} Writes;

typedef struct {
    Writes all;      /* by the procedure or its internal ones */
    Writes internal; /* by the internal ones */
    Map *targets;    /* the set of labels that something jumps to */
    Map *holders;    /* a label, to a List of the constructs around it, outermost first */
    Map *entered;    /* the set of loops that a jump from outside lands in */
    List *assigned;  /* the labels of ASSIGN statements */
} Survey;

void survey_procedures(Globals *globals, const List *procedures);
const Survey *survey_of(Translator *t, const Scope *scope);
/* The caller releases `variables`. */
Writes statement_writes(const Statement *statement);
bool may_change(const Writes *writes, const Node *node);

/* ---- overruns.c: each gives the COMMON block in which a member runs on into its neighbours, or NULL ---- */

Common *common_overrun_by_call(const Node *call, const Node *actual, const Symbol *dummy);
/* `constructs` has the Statements around the node. */
Common *common_overrun_by_subscript(const Node *node, const List *constructs);

/* ---- data_types.c ---- */

/* NULL for a scalar. */
const Bounds *declared_bounds(const Symbol *symbol);
/* LENGTH_UNKNOWN unless it is a constant. */
long declared_length(const Symbol *symbol);
/* Whether it is reached through a POINTER or an ALLOCATABLE. */
bool has_holder(const Symbol *symbol);
/* `computed_length` stands in for a character's LENGTH_COMPUTED. */
const Type *declared_element(Translator *t, const Symbol *symbol, long computed_length);
const Type *holder_type(Translator *t, const Symbol *symbol);
/* Of a component, or of a variable that is not a dummy. */
const Type *stored_type(Translator *t, const Symbol *symbol);
/* Whether a new object of this type has owners to empty or components to initialise. */
bool needs_initialisation(const DataType *type);
/* Refuses to end the life of an object, if a FINAL procedure would do more than tidy it up. */
void check_finalisation(Translator *t, const DataType *type);

/* ---- globals.c, initial_values.c ---- */

/* Makes a block of numbers one area, in which every member has its neighbours. */
void join_areas(const Meaning *meaning, Common *common);
void define_common(Translator *t, const Common *common);
/* Without its bounds. */
Storage *static_storage(Translator *t, const Symbol *variable);
Var *private_global(Translator *t, const char *name, const Type *type);
/* Sets `initial` (of Initial) in `*value`, which is NULL while all zero, from element `first` on. */
void set_initial_values(Translator *t, Expr **value, const Type *type, long first, const List *initial);
/* The initial value of a variable or a component, of its stored type. NULL means zero. */
Expr *initial_value(Translator *t, const Symbol *symbol);
/* Fills the gaps that set_initial_values leaves. */
Expr *completed_value(Expr *value);
/* The elements (of Expr) of a constant array expression; NULL if they cannot be worked out. */
List *evaluate_elements(Translator *t, const Node *array);

/* ---- signatures.c ---- */

typedef enum { PASS_VALUE, PASS_REFERENCE, PASS_FLAT, PASS_DESCRIBED, PASS_HOLDER } Passing;

typedef enum { CAPTURE_VARIABLE, CAPTURE_LOWER, CAPTURE_EXTENT } CaptureKind;

/* Something of its host's that an internal procedure is given. */
typedef struct {
    CaptureKind kind;
    const Symbol *variable;
    int dimension;
    Passing passing;
    Var *var; /* a parameter; or a global, if the procedure is called through a pointer */
} Capture;

typedef struct {
    const Symbol *procedure;
    Function *function;
    Passing *passings; /* of each dummy */
    List *captures;
    Var *result;   /* the parameter that leads to the result; may be NULL */
    bool is_exact; /* calls run this very body, so what it does not write is only read */
} Signature;

bool has_body(const Symbol *procedure);
const Signature *signature_of(Translator *t, const Symbol *procedure);
/* That of every procedure with this one's interface whose address is taken. */
const Signature *interface_signature(Translator *t, const Symbol *procedure);
/* NULL unless it is the type of a procedure with an interface. */
const Function *procedure_model(Translator *t, const DataType *type);
/* The type of a pointer to a procedure. */
const Type *procedure_type(Translator *t, const DataType *type);
/* A routine with neither source nor interface, as called with these arguments (of Expr). */
Function *implicit_function(Translator *t, const Symbol *procedure, const Type *result,
                            const List *arguments);
/* Whether the IR has no way to pass it. */
bool has_unknown_layout(const Symbol *dummy);
Passing dummy_passing(const Symbol *dummy);
const Type *parameter_type(Translator *t, const Symbol *dummy, Passing passing);

/* ---- variables.c ---- */

/* Without its bounds. */
Storage *stored_in(const Symbol *symbol, Expr *place);
Storage *passed_in(const Symbol *symbol, Passing passing, Expr *passed);
/* Evaluates the bounds that the storage lacks. Those that `writes` (optional) may change are saved. */
void bind_bounds(Translator *t, const Symbol *symbol, Storage *storage, const Writes *writes);
/* Starts the lives of a scope's variables, and puts what ends them in the cleanup. */
void enter_scope(Translator *t, const Scope *scope);
/* Puts the release of the storage first in the cleanup. */
void release_later(Translator *t, const Storage *storage, bool is_allocatable);
Var *declare_variable(Translator *t, const char *name, const Type *type);

/* ---- procedure.c ---- */

/* A statement that is being translated. */
typedef struct Frame {
    const Statement *source; /* NULL for the procedure itself */
    Block *cleanup;
    Stmt *loop;
    Stmt *end;      /* the label before its cleanup; NULL until a jump needs it */
    Expr *variable; /* of a DO whose counter stands in for it; else NULL */
    struct Frame *outer;
} Frame;

typedef struct Control {
    const Survey *survey;
    const Signature *signature;
    Block *declarations; /* at the top of the procedure */
    Frame *frame;        /* the innermost */
    Map *labels;         /* a number, to its STMT_LABEL */
    List *final_values;  /* of Stmt: those that give a DO variable the value that its loop leaves */
    Var *alternative;    /* holds the number of an alternate return during the cleanup; may be NULL */
    Stmt *entry;         /* the label of the ENTRY that is being translated; may be NULL */
    const char *comment; /* waiting for a statement to go on */
    bool has_gotos;
} Control;

/* A translator whose statements and refusals go nowhere. */
Translator *scratch_translator(const Translator *t, Scope *scope);
void define_procedure(Translator *outer, const Symbol *procedure);
/* Gives the parameters of a function without a body their shapes. */
void describe_parameters(Translator *outer, const Signature *signature);
/* What a function returns at its end; may be NULL. */
Expr *returned_value(Translator *t);

/* ---- control.c, do_loops.c, jumps.c, pruning.c ---- */

void translate_statements(Translator *t, const List *statements, Block *into);
void translate_do(Translator *t, const Statement *statement);
void translate_concurrent(Translator *t, const Statement *statement);
/* Gives the DO variable of this frame, if it has one, its counter's value. */
void keep_counter(Translator *t, const Frame *frame);
/* Whether it is the counter of a loop that is being translated. */
bool is_counter(const Translator *t, const Expr *place);
/* Any kind of GOTO, EXIT, CYCLE, RETURN or ASSIGN. */
void translate_jump(Translator *t, const Statement *statement);
void emit_goto_if(Translator *t, Expr *condition, int label);
void place_label(Translator *t, int label);
Stmt *label_new(Translator *t, const char *name);

void drop_unreachable(Block *body);
/* Drops those of the assignments whose local is not read afterwards. */
void drop_unread(Block *body, const List *assignments);
void drop_unused_declarations(Block *body);

/* ---- openmp.c ---- */

void translate_openmp(Translator *t, const Statement *construct);
/* Between these two, statements run only in a build with OpenMP. The first returns the block to go back to.
 */
Block *enter_conditional(Translator *t);
void leave_conditional(Translator *t, Block *outer);

/* ---- arguments.c, procedure_calls.c ---- */

/* An actual argument; `element` stands for it in one element's call. */
typedef struct {
    const Node *node;
    Expr *element;
} Actual;

Expr *pass_argument(Translator *t, const Signature *signature, int index, Actual actual);
/* For a procedure that has no interface. */
Expr *pass_implicitly(Translator *t, const Node *actual);
Expr *pass_capture(Translator *t, const Capture *capture);

#endif
