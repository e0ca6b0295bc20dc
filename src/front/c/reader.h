/* What the parts of the C front end share. Together they lower the shim's trees to the IR:
 *
 *     link.c, types.c    one Function, Var or Record for what the files declare alike
 *     survey.c           facts about every body, found before any is lowered
 *     reach.c            what the heads need of C++ and its libraries
 *     statements.c ...   the bodies, with the effects inside expressions taken out as statements
 */
#ifndef ADJOIN_FRONT_C_READER_H
#define ADJOIN_FRONT_C_READER_H

#include "front/c/tree.h"
#include "ir/stmt.h"

/* Where a jump goes, and how many cleanups are pending there. */
typedef struct {
    Stmt *construct;
    int cleanups;
} Exit;

typedef enum { LEAVES_PLAINLY = 1, LEAVES_BY_RETURN = 2, LEAVES_BY_THROW = 4 } Leaving;

/* What must be done when a scope or a full expression is left. */
typedef struct {
    const AstNode *destruction;
    const struct Exception *caught; /* to let go of instead */
    Var *condition;                 /* may be NULL */
    bool outlasts_expression;
    unsigned spared; /* the ways of Leaving that skip it */
} Cleanup;

/* The function, or the initialiser of a global, being lowered. */
typedef struct {
    SourceFile *file;
    Function *function;
    Builder at;
    Exit on_break, on_continue, on_throw;
    List *cleanups;                 /* of Cleanup, the oldest first */
    struct FullExpression *full;    /* may be NULL */
    const struct Exception *caught; /* by the innermost handler; may be NULL */
    struct Switch *cases;
    List *increments;    /* of Stmt: postfix increments that wait for the next sequence point */
    Block *scope;        /* where the source's current statement began */
    Block *literals;     /* declarations that must move there, to live as long as the source's block */
    bool is_static;      /* within the initialiser of a static object */
    const char *comment; /* that waits for a statement */
} Frame;

typedef struct {
    Program *program;
    Diagnostics *diags;
    Frame frame;

    Map *symbols;  /* linkable name to Symbol */
    Map *homes;    /* AstDecl of a function or global to its SourceFile */
    Map *entities; /* AstDecl to what it became */
    Map *types;    /* AstType to Type */
    Map *tagged;   /* name to the AstDecls of the distinct records, enumerations and typedefs that have it */
    Map *extents;  /* AstNode of a variable length to the Expr that holds it */
    Map *standard; /* name of a macro of C to the Functions that stand for it */

    /* Sets of Var. */
    Map *exposed;         /* locals that a pointer may reach */
    Map *modified;        /* locals assigned after their initialisation */
    Map *partly_assigned; /* complex locals assigned a part at a time */
    Map *temporaries;
    Map *writers; /* the set of defined functions that may write what their callers can see */
    Map *left;    /* the set of constructs that some STMT_BREAK leaves */

    Map *comments; /* by position */

    Map *declared;   /* the set of AstDecls of the locals whose declarations have been lowered */
    Map *labels;     /* AstDecl to the number of cleanups that are pending there, plus 1 */
    Map *overriders; /* label to a List of AstOverrider */
    Map *tangents;   /* a qualified name that ends in _d, to a List of AstDecl */
    List *roots;     /* of AstDecl: the heads in C++ */
    List *starters;  /* of AstDecl, in the order in which each of those calls them first */
    struct Exceptions *exceptions;
} Reader;

static inline Span span_of(AstPosition position)
{
    return (Span){position.file, position.line, position.column};
}

/* link.c */

/* Chooses among the declarations of each linkable name. Call it for every file before anything else. */
void link_file(Reader *reader, const AstFile *tree, SourceFile *file);
/* The declaration, in any file, that says the most. */
const AstDecl *chosen_declaration(Reader *reader, const AstDecl *decl);
/* Whether this is the program's definition of a function or global. */
bool is_chosen_definition(Reader *reader, const AstDecl *decl);
Function *function_of(Reader *reader, const AstDecl *decl);
Var *variable_of(Reader *reader, const AstDecl *decl);
void rebind_variable(Reader *reader, const AstDecl *decl, Var *var);
/* The AstDecls of a function's adapters, and of those that are named as its tangent. */
List *derivatives_given(Reader *reader, const AstDecl *decl);
/* Whether some input defines the function. */
bool is_defined(Reader *reader, const AstDecl *decl);
/* Gives a function that has neither prototype nor definition the parameters that a call implies. */
void infer_parameters(Reader *reader, const AstDecl *decl, const AstNode *call);
/* Makes the function being lowered unreadable; outside one, reports an error. */
void refuse_code(Reader *reader, AstPosition position, const char *cause, const char *remedy);

/* types.c */

void link_records(Reader *reader, const AstFile *tree);
/* An array of variable size becomes one of unknown length, and a pointer to it a pointer to its first cell.
 * The cells are the largest parts whose size is fixed. */
const Type *lower_type(Reader *reader, const AstType *type);
const Enumerator *enumerator_of(Reader *reader, const AstDecl *decl);
bool has_variable_size(const AstType *type);
const AstType *cell_type(const AstType *type);

/* survey.c */

/* Fills in the sets of variables and writers, and marks the functions that can't be represented. */
void survey_program(Reader *reader, const List *definitions);
/* The first thing in an initialiser that can't be represented, or NULL. */
const Diagnostic *survey_initialiser(Reader *reader, const AstNode *initialiser);

/* reach.c */

/* Calls `visit` on each node, and on those in the initialisers of what it declares. */
void walk_tree(const AstNode *node, void (*visit)(const AstNode *, void *), void *context);
/* The AstDecls of the functions and globals that a node mentions. */
List *mentioned_in(Reader *reader, const AstNode *node);
/* The same for a function or global, with its overriders or its starter. */
List *mentioned_by(Reader *reader, const AstDecl *decl);
/* These AstDecls, and all that they lead to. */
List *reached_from(Reader *reader, const List *decls);
bool is_named_head(const AstDecl *decl, const List *heads);
/* Fills in the roots and starters, and gives what those need. `definitions` has all those in C++. */
List *find_needed(Reader *reader, const List *definitions, const List *heads);
/* A List of Reached, for the chains of calls in errors. */
List *trace_calls(Reader *reader);
/* Emits what a head must do before its own code. */
void start_head(Reader *reader);

/* lifetimes.c */

/* The variable for a declaration that is being lowered, which is new each time. */
Var *declared_variable(Reader *reader, const AstDecl *decl);
int pending_cleanups(const Reader *reader);
void add_cleanup(Reader *reader, Cleanup cleanup);
/* Emits all but the oldest `kept`, for a jump. */
void run_cleanups(Reader *reader, int kept, Leaving how);
void lower_guarded(Reader *reader, const AstNode *node);
/* The same at the end of their scope. */
void close_scope(Reader *reader, int kept);
void emit_exit(Reader *reader, StmtKind kind, Exit to);
/* A variable with the value, if the cleanups above `kept` could change it. */
Expr *keep_past_cleanups(Reader *reader, int kept, Expr *value);
Expr *lower_temporary(Reader *reader, const AstNode *node);
/* The result is NULL unless `is_used`. */
Expr *lower_full_expression(Reader *reader, const AstNode *node, Var *hint, bool is_used);

/* exceptions.c */

/* `needed` is from find_needed. */
void survey_exceptions(Reader *reader, const List *needed, SourceFile *file);
void clear_exception(Reader *reader);
void lower_throw(Reader *reader, const AstNode *node);
void lower_try(Reader *reader, const AstNode *node);
/* To follow a call. `callee` is NULL if it is through a pointer. */
void pass_exception_on(Reader *reader, const Function *callee);
void release_exception(Reader *reader, const struct Exception *caught);

/* dispatch.c */

/* Emits the body of a virtual function. */
void lower_dispatch(Reader *reader, const AstDecl *decl);

/* effects.c: the order of evaluation */

/* Declares a variable that the source does not have. */
Var *declare_temporary(Reader *reader, const char *name, const Type *type);
Expr *save_value(Reader *reader, const char *name, Expr *value);
/* A name for a variable that keeps the earlier value of an expression. */
const char *earlier_name(const Expr *value);
/* The position of the next statement, for keep_value. */
int next_statement(const Reader *reader);
/* Saves a value ahead of the statements from `mark` on, if they could change it. */
void keep_value(Reader *reader, int mark, Expr **value);
/* The same for where a place is. */
void keep_location(Reader *reader, int mark, Expr *place);
bool is_exposed(Reader *reader, const Var *var);
/* Whether an expression has the same value for as long as its variables are in scope. */
bool is_invariant(Reader *reader, Expr *value);
/* An assignment to the variable makes its waiting increment dead. */
void cancel_increment(Reader *reader, const Var *var);
/* lower_into and lower_effects, up to and including a sequence point. */
Expr *lower_sequenced(Reader *reader, const AstNode *node, Var *hint);
void lower_sequenced_effects(Reader *reader, const AstNode *node);
/* Assigns a whole initialiser to its place, up to and including the sequence point. */
void lower_initialisation(Reader *reader, Expr *target, const AstNode *node);
/* Sends further statements to another block; returns the previous one. */
Block *divert(Reader *reader, Block *block);

/* expressions.c: each of these emits the effects, and returns what is left. */

Expr *lower_value(Reader *reader, const AstNode *node);
/* If a statement computes the value, and `hint` (optional) has its type, it may go straight there. */
Expr *lower_into(Reader *reader, const AstNode *node, Var *hint);
void lower_effects(Reader *reader, const AstNode *node);
/* As by assignment. */
Expr *converted(const Type *type, Expr *value);
/* Assigns, unless the value is the variable already. */
void assign_variable(Reader *reader, Var *var, Expr *value);
/* `left op right`, where `left_type` is the source's type of `left`. */
Expr *apply_operator(Reader *reader, Op op, const AstType *left_type, Expr *left, Expr *right);
const AstNode *without_conversions(const AstNode *node);

/* branches.c: the operators that evaluate an operand only sometimes */

Expr *lower_logical(Reader *reader, const AstNode *node);
Expr *lower_conditional(Reader *reader, const AstNode *node, Var *hint);
void lower_branch_effects(Reader *reader, const AstNode *node);

/* places.c */

Expr *lower_place(Reader *reader, const AstNode *node);
Expr *lower_address(Reader *reader, const AstNode *node);
Expr *lower_decay(Reader *reader, const AstNode *array);
typedef enum { FOR_EFFECT, FOR_VALUE, FOR_PLACE } Purpose;
/* The result is NULL for an effect. */
Expr *lower_assignment(Reader *reader, const AstNode *node, Purpose purpose);
Expr *lower_increment(Reader *reader, const AstNode *node, Purpose purpose);

/* extents.c: variable lengths, and the pointer arithmetic that they scale */

/* The AstNodes of the variable lengths that a type spells out. */
List *type_extents(const AstType *type);
/* Evaluates those that have not been yet. */
void bind_extents(Reader *reader, const AstType *type);
Expr *cell_count(Reader *reader, const AstType *type);
Expr *lower_sizeof(Reader *reader, const AstNode *node);
/* Var.shape of a parameter. */
List *lower_shape(Reader *reader, const AstDecl *parameter);
/* `target` is the source's type of what the pointers point to. */
Expr *pointer_plus(Reader *reader, const AstType *target, Expr *pointer, Expr *offset);
Expr *pointer_distance(Reader *reader, const AstType *target, Expr *to, Expr *from);
Expr *subscripted(const AstNode *base, Expr *pointer, Expr *index);

/* calls.c */

/* The function that a call names, or NULL. */
const AstDecl *named_callee(const AstNode *call);
bool is_call_through_pointer(const AstNode *node);
/* The values of the arguments, in order. */
List *lower_arguments(Reader *reader, const AstNode *call);
/* The result is NULL unless `is_used`. */
Expr *lower_call(Reader *reader, const AstNode *node, Var *hint, bool is_used);
/* The variable for a statement's result: `hint` if it will do, else a new one. */
Var *result_variable(Reader *reader, Var *hint, const char *name, const Type *type);

/* builtins.c: the functions that are not what they seem */

/* The operation that a function of this name and type computes, if no input defines it. */
Op library_op(const char *name, const AstType *type);
/* Whether the call leaves memory as it is, though no input defines its function. */
bool is_pure_builtin(Reader *reader, const AstNode *call);
/* Why no function can call this one, or NULL. */
const char *unsupported_builtin(const char *name);
/* False if it is an ordinary call. `*value` stays NULL if there is none. */
bool lower_builtin(Reader *reader, const AstNode *call, Expr **value);
Expr *lower_va_arg(Reader *reader, const AstNode *node, Var *hint);
bool is_tgmath_helper(const AstDecl *function);
/* The function that does the work of a helper of tgmath.h; any other is its own. */
const AstDecl *behind_helper(const AstDecl *function);

/* initialisers.c */

void initialise_local(Reader *reader, Var *var, const AstNode *initialiser);
void define_global(Reader *reader, const AstDecl *decl);
Expr *lower_literal(Reader *reader, const AstNode *node);
Expr *lower_string(Reader *reader, const AstNode *node);

/* statements.c and switch.c */

void define_function(Reader *reader, const AstDecl *decl, SourceFile *file);
void lower_statement(Reader *reader, const AstNode *node);
/* A statement whose scope is the block that it goes to. */
void lower_body(Reader *reader, const AstNode *node, Block *block);
/* The result is NULL unless `is_used`. */
Expr *lower_block_value(Reader *reader, const AstNode *node, bool is_used);
/* Replaces the latest statement, a STMT_BLOCK, with its body, unless it is left or declares something. */
void dissolve_if_needless(Reader *reader, const Stmt *block);
/* `value` may be NULL, and is then left undefined. */
void emit_return(Reader *reader, Expr *value);
void lower_loop_body(Reader *reader, const AstNode *body, Stmt *loop);
void lower_switch(Reader *reader, const AstNode *node);
void lower_case(Reader *reader, const AstNode *node);

/* openmp.c */

void lower_directive(Reader *reader, const AstNode *node);

/* comments.c */

void index_comments(Reader *reader, const AstFile *tree, SourceFile *file);
/* The comments just before `start`, and those that end its lines up to `last_line`; NULL if there are none.
 */
const char *take_comments(Reader *reader, AstPosition start, int last_line);
/* Either may be NULL. */
const char *join_comments(const char *first, const char *second);

#endif
