/* What the parts of the specialiser share. A *value* is an atom with its kind, or in a list a spread. */
#ifndef ADJOIN_DYNAMIC_SPECIALISE_SPECIALISER_H
#define ADJOIN_DYNAMIC_SPECIALISE_SPECIALISER_H

#include "dynamic/kinds/builtins.h"
#include "dynamic/kinds/links.h"
#include "dynamic/specialise/specialise.h"

/* A place in the tree of calls, which stays the same from one attempt at a loop to the next. */
typedef struct {
    Map *children;
    List *heads; /* of a loop: the kinds that its variables last settled on */
    bool is_decided, is_inlined;
} Site;

/* One run of a routine. The lists go by the number of the source's variable, and have gaps. */
typedef struct Frame {
    Routine *routine;
    List *values;
    List *own;     /* of Var: where it is kept once paths meet, or it is changed in place */
    List *globals; /* of Var */
    int arguments, results;
    Site *site;
    int branches;    /* that were open when it started */
    Expr *workspace; /* of an open routine; may be NULL */
    struct Frame *caller;
    int loops;             /* that were open when it started */
    struct Parser *parser; /* may be NULL */
} Frame;

/* What `end` refers to. */
typedef struct {
    Expr *array;
    int position, count;
} Subscripting;

/* What holds throughout the program. A run that adds to it is made again. */
typedef struct {
    List *active_globals;       /* of strings */
    List *written;              /* of strings: patterns for the files that get varied data */
    const Span *leak_to_file;   /* where varied data goes into a file; may be NULL */
    const Span *leak_to_object; /* likewise */
} Findings;

typedef struct {
    Specialisation *job;
    Path *path;
    Diagnostics *diags;
    Specialised *program;
    Findings *findings;
    bool must_restart;

    Builder at; /* its span is in the user's own source */
    struct {
        Block *code;
        Map *by_bounds;
    } ranges; /* the constant ones of the instance at hand */
    Frame *frame;
    const void *call; /* in the source: the one being made */
    Subscripting subscripting;
    int loops, branches, frames; /* how many are open */
    bool is_unreachable;
    bool is_attempting;  /* inside `try` */
    bool must_be_linear; /* a user's tangent is being transposed */

    int inlined;                  /* how many statements of the source have been */
    int deferred_calls, refusals; /* counts, by which a trial is judged */
    Map *globals, *kept_names, *copies, *reaches;
    Map *refused; /* the set of the Vars whose derivatives are errors */
} Specialiser;

/* ---- emit.c: statements and atoms ---- */

Expr *number(double value);
Expr *quoted(const char *text);
Expr *passive(const Expr *value);
List *all_passive(const List *values);
/* The constant that a kind says its value is; NULL if there is none. */
Expr *constant_of(const Kind *kind);
Expr *new_variable(const char *name, const Kind *kind);
/* Without a `step` it is passive, and may give a constant. */
Expr *let(Specialiser *s, Expr *value, const Kind *kind, Step *step);
Expr *as_variable(Specialiser *s, Expr *value);
/* With the derivative of `tangent`, which has the same shape. */
Expr *with_derivative(Specialiser *s, Expr *value, const Kind *kind, Expr *tangent);
/* A passive statement with `kinds` for its results, of which it asks for `wanted`. */
List *emit_passive(Specialiser *s, Expr *value, const List *kinds, int wanted, bool has_effects);
/* Calls a built-in, or whatever else has the name at run time, on values taken as passive. */
List *compute_all(Specialiser *s, const char *name, const List *arguments, int results);
#define COMPUTE(s, name, ...) ((Expr *)list_at(compute_all(s, name, LIST(__VA_ARGS__), 1), 0))
Expr *zeros_like(Specialiser *s, Expr *value);
/* With a derivative, which starts here as zero if it had none. */
Expr *as_varied(Specialiser *s, Expr *value);
/* Marks a value as the tangent of a passive one. */
Expr *as_zero(Specialiser *s, Expr *value);
Expr *spread_of(Expr *cells);
/* Results whose derivatives are errors if they are needed. `call` gives their values, and may be NULL. */
List *refuse_results(Specialiser *s, Expr *call, int results, const char *cause, const char *remedy);
/* An error whenever the run gets here. */
void refuse_outright(Specialiser *s, const Diagnostic *refusal);

/* Between these two, statements go to a map of the step that assigned `target`. */
typedef struct {
    LinearMap *map;
    List *inputs; /* values */
    Block *outer;
} Mapping;
Mapping map_open(Specialiser *s, Step *step, const Expr *target, const List *sources);
void map_close(Specialiser *s, const Mapping *mapping, Expr *result);
Step *step_new(StepForm form);
/* The same kind for a varied target. */
const Kind *kind_mapped(const Kind *kind);

/* ---- variables.c: what the source's variables hold ---- */

Site *site_child(Site *site, const void *key);
void frame_enter(Specialiser *s, Routine *routine, int arguments, int results);
void frame_leave(Specialiser *s);
void set_item(List *list, int index, const void *item);
/* NULL if it has none. */
Expr *read_variable(Specialiser *s, const Var *var);
void write_variable(Specialiser *s, const Var *var, Expr *value);
/* Moves its value to its own variable, which nothing else then stands for. */
Expr *make_own(Specialiser *s, int variable);
/* Says that the own variable now has this kind, and starts a derivative if it has become varied. */
void widen_own(Specialiser *s, int variable, const Kind *kind);
/* After it has been changed in place. */
void retype_own(Specialiser *s, int variable, const Kind *kind);
/* Of two values, either of which may be NULL for unset. */
const Kind *kind_of_either(const Kind *a, const Kind *b);
/* The kind of a value as a part, by which it can be found again. */
const Kind *kind_at_home(const Specialiser *s, const Expr *value);

typedef struct {
    Stmt *branch;
    Block *outer;
    List *before, *first;
    Expr *first_result;
    bool is_first_unreachable;
} Fork;
/* Each of the two arms may give a result, and then fork_close gives the one that was taken. */
Fork fork_open(Specialiser *s, Expr *condition);
void fork_else(Specialiser *s, Fork *fork, Expr *result);
Expr *fork_close(Specialiser *s, Fork *fork, Expr *result);

/* ---- globals.c ---- */

void declare_global(Specialiser *s, const Stmt *declaration);
/* Makes a copy of a routine use the globals that stand for its persistent variables where it is inlined. */
void share_persistents(Routine *copy, const Routine *source);
Var *global_named(Specialiser *s, const char *name);
bool is_active_global(const Specialiser *s, const Var *global);
/* A text, with a space before each. */
Expr *active_global_names(const Specialiser *s);
const char *global_suffix(const Specialiser *s);
Expr *read_global(Specialiser *s, Var *global);
void write_global(Specialiser *s, Var *global, Expr *value);
bool reaches_active_global(Specialiser *s, Routine *routine);
/* Whether one is or holds a handle to a routine that does. A handle from outside is passive even so. */
bool any_leads_to_active_global(Specialiser *s, const List *values);
/* A built-in's arguments, of which a function for it to call is varied if it may reach such a global. */
const List *with_callee_varied(Specialiser *s, const char *name, const List *arguments);

/* ---- leaks.c ---- */

/* Notes that varied data goes where it can't be followed. */
void note_leak(Specialiser *s, const Span **leak);
/* The same for the file that these arguments name, or for any if they name none. */
void note_written(Specialiser *s, const List *arguments);
bool may_be_written(const Specialiser *s, const List *arguments);
bool holds_taint(const Kind *kind);
bool any_tainted(const List *values);
/* Unchanged if it can hold no text. */
const Kind *kind_tainted(const Kind *kind);
/* Whether a passive call must be followed all the same. */
bool may_touch_leak(Specialiser *s, Routine *routine, const List *arguments);
List *refuse_object(Specialiser *s, Expr *call, int results);
List *refuse_file(Specialiser *s, Expr *call, int results);
/* Refuses at run time if this turns out to be a handle object. */
void require_value(Specialiser *s, Expr *container);
/* NULL if the call is not its business. */
List *call_on_leaks(Specialiser *s, const char *name, Found found, const List *arguments, int results);

/* ---- parsers.c ---- */

/* Starts to follow the inputParser, if this assignment makes one. */
void note_parser(Specialiser *s, const Expr *target, const Expr *source);
/* Whether this is a method of that parser, by which no derivative is lost. */
bool parser_takes(Specialiser *s, const Expr *object, const char *method, const List *arguments);
/* NULL unless this member is its `Results`, and those are varied. */
Expr *parsed_results(Specialiser *s, Expr *object, const Expr *key);

/* ---- expressions.c, chains.c and stores.c ---- */

typedef enum {
    WANT_ONE,
    WANT_LIKELY_ONE, /* an argument of a function that takes only a few */
    WANT_ALL,
} Wanted;

/* The results of a call, of which it is asked for `results`, or the values of a list. */
List *evaluate_all(Specialiser *s, const Expr *expr, int results, Wanted wanted);
Expr *evaluate_one(Specialiser *s, const Expr *expr);
List *evaluate_operands(Specialiser *s, const Expr *expr, int first, Wanted wanted);
/* As `if` does. */
Expr *evaluate_condition(Specialiser *s, const Expr *expr);
/* 1 or 0; -1 if only the run can tell. */
int decision(const Expr *condition);
Expr *first_of(Specialiser *s, const List *values);

List *evaluate_chain(Specialiser *s, const Expr *chain, int results, Wanted wanted);
/* The source's link after a *place*: a value, or a chain of atoms. */
Expr *link_after(Specialiser *s, Expr *place, const Expr *link);
Expr *linked(Op op, Expr *place, const List *operands);
Expr *fetch(Specialiser *s, Expr *place);
Expr *read_link(Specialiser *s, Op op, Expr *value, const List *operands);
/* The first `count` values of a list that may be one spread. */
List *unspread(Specialiser *s, const List *values, int count);
/* Reads every part of a value once, and makes that its home. */
Expr *unpack(Specialiser *s, Expr *value);
/* Notes that a guess at a parameter's class was wrong. */
void require_container(Specialiser *s, const Expr *value);

/* `ans`, if the routine mentions it and a statement that is only this expression sets it; else NULL. */
Expr *implied_target(Specialiser *s, const Expr *source);
void assign(Specialiser *s, const Expr *target, const Expr *source);

/* ---- statements.c, loops.c and structure.c ---- */

void run_block(Specialiser *s, const Block *block);
void run_loop(Specialiser *s, const Stmt *source);
/* The body without jumps. Each statement under `try` is guarded: on an error it sets the flag in its `limit`,
 * and puts the error in its `shadow`, if any. */
const Block *structured_body(Routine *routine);
Block *structure_block(Routine *routine, const Block *source);

/* ---- calls.c, instances.c and handles.c ---- */

List *call_named(Specialiser *s, const char *name, const List *arguments, int results);
/* Passes over the user's functions. */
List *call_builtin(Specialiser *s, const char *name, const List *arguments, int results);
#define CALL(s, name, ...) first_of(s, call_builtin(s, name, LIST(__VA_ARGS__), 1))
/* `captured` has a value or NULL for each of an anonymous function's. `first_result` may be NULL. */
List *inline_routine(Specialiser *s, Routine *routine, const List *captured, const List *arguments,
                     int results, Expr *first_result);
bool may_inline(Specialiser *s, Routine *routine);
bool is_running(const Specialiser *s, const Routine *routine);
bool in_rule(const Specialiser *s);
List *call_source(Specialiser *s, const char *name, Found found, const List *arguments, int results);

List *call_instance(Specialiser *s, Routine *routine, const List *arguments, int results);
void specialise_head(Specialiser *s);
/* Specialises at run time. */
List *call_deferred(Specialiser *s, Expr *handle, const List *arguments, int results);

Expr *make_handle(Specialiser *s, const char *name);
/* Whoever called the rule at hand; outside one, the routine at hand. */
const Routine *users_scope(const Specialiser *s);
/* The name means what it does there. */
Expr *handle_from_text(Specialiser *s, const char *name);
Expr *make_closure(Specialiser *s, const Expr *lambda);
List *call_value(Specialiser *s, Expr *handle, const List *arguments, int results);
/* The structure of what a handle captures. */
Expr *captured_by(Specialiser *s, Expr *handle);
/* The name by which the output calls a function. */
const char *output_name_of(Specialiser *s, const char *name, Found found);

/* ---- The derivatives that are not written in MATLAB ---- */

/* Each of these gives NULL if the call is not its business. */
List *call_intrinsic(Specialiser *s, const Expr *call, int results);
List *call_in_workspace(Specialiser *s, const Expr *call, int results);
List *call_transposed_product(Specialiser *s, const Expr *call, int results);
List *call_user_rule(Specialiser *s, const char *name, Found found, const List *arguments, int results);
List *call_on_objects(Specialiser *s, const char *name, Found found, const List *arguments, int results);
Expr *call_elementwise(Specialiser *s, const char *name, const List *arguments);
Expr *call_constructor(Specialiser *s, const char *name, const List *arguments);

/* Whether the user has a function or a rule for this call of a built-in. */
bool is_overridden(Specialiser *s, const char *name, const List *arguments);
/* What an object's member calls, with a prefix such as "get."; NULL if it is a plain property. */
Routine *method_of(Specialiser *s, const Kind *object, const char *prefix, const Expr *key);
List *call_method(Specialiser *s, Routine *method, const List *arguments, int results);

Expr *make_cell(Specialiser *s, const List *values);
/* A varied container that `value` builds from its parts. */
Expr *build_container(Specialiser *s, Expr *value, const Kind *kind, const List *parts);
/* An adjoint of a result, summed to the shape of an operand that was expanded; and the reverse. */
Expr *reduce_to(Specialiser *s, Expr *adjoint, Expr *operand);
Expr *expand_to(Specialiser *s, Expr *tangent, Expr *result);
/* Zero wherever `linear` is, even if the other factor of `product` was not finite. */
Expr *masked(Specialiser *s, Expr *product, Expr *linear);

#endif
