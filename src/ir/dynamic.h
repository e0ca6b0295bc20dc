/* The IR of a language whose values carry their own class and shape, and are never shared: MATLAB.
 *
 * Operators are functions under their usual names, so `a .* b` applies "times", and `[a; b]` "vertcat".
 *
 *     OP_APPLY     name(operands...)
 *     OP_INDEX     operand 0 (rest...), which is a call if operand 0 turns out to be a handle
 *     OP_CONTENT   operand 0 {rest...}
 *     OP_MEMBER    operand 0 .(operand 1)
 *     OP_WHOLE     `:` as a subscript; OP_END is `end`
 *     OP_CELL      {operands...}
 *     OP_HANDLE    @name
 *     OP_LAMBDA    `routine`, with an operand for each variable that it captures
 *     OP_NAME      the name of `var` as a string, whatever it turns out to be
 *     OP_TARGETS   [operands...] on the left of `=`, where OP_IGNORED is `~`
 *     OP_ASSIGNED  operand 0 = operand 1, as an expression
 *
 * OP_AND, OP_OR and OP_NOT take their operands as `if` does. An EXPR_INTEGER is a logical constant. Unlike
 * typed expressions, these may have effects, and may stand for any number of values.
 *
 *     STMT_ASSIGN   may lack a target
 *     STMT_LOOP     with a `limit`, gives its `target` each column of that in turn
 *     STMT_BLOCK    with an `other`, is try and catch; `target`, if any, gets the error
 *     STMT_IF       on OP_ATTEMPT is the same: `other` runs if `body` fails, and operand 0 gets the error
 *     STMT_DECLARE  makes `target` what its `name` says, "global" or "persistent"
 */
#ifndef ADJOIN_IR_DYNAMIC_H
#define ADJOIN_IR_DYNAMIC_H

#include "ir/stmt.h"

extern const Type type_dynamic;

typedef struct Routine Routine;

/* A function, a script or an anonymous function. A last `varargin` or `varargout` takes the rest. */
struct Routine {
    const char *name; /* NULL if it is anonymous */
    Span span;
    const char *comment;
    List *parameters, *results; /* of Var */
    Block *body;
    Expr *expression; /* in place of the body and results of an anonymous one */
    List *captured;   /* of Var: what an anonymous or nested one takes from `parent` */
    Routine *parent;
    List *variables; /* every Var, at its `number` */
    Map *by_name;

    struct MatlabFile *file; /* NULL if generated */
    List *imports;           /* of strings, such as "pack.*" */
    Map *assigned;           /* the set of the names that are variables, rather than functions */
    bool is_method;
    bool is_static;    /* a method that takes no object */
    bool shares_state; /* with nested routines, through globals, so it must not run twice at once */
    bool is_open;      /* may get variables from `load` or `eval` */
};

Routine *routine_new(const char *name, Span span);
/* The one with this name, made on first use. */
Var *routine_variable(Routine *routine, const char *name);
/* One that no source can mention. */
Var *routine_temporary(Routine *routine, const char *name);
bool ends_with_rest(const List *variables);

Expr *expr_node(Op op, const List *operands);
Expr *expr_named(Op op, const char *name, const List *operands);
#define APPLY(name, ...) expr_named(OP_APPLY, name, LIST(__VA_ARGS__))
Expr *expr_constant(double number);
/* `[]` */
Expr *expr_blank(void);
/* `cells{:}` */
Expr *expr_contents(Expr *cells);
/* Whether it is a string that could name a variable or a field. */
bool expr_is_plain_name(const Expr *expr);
Expr *expr_text(const char *text);
/* `base` with subscripts, by OP_INDEX or OP_CONTENT. */
Expr *expr_link(Op op, Expr *base, const List *subscripts);
Expr *expr_dotted(Expr *base, const char *name);
/* The operands from `first` on. */
List *expr_operands(const Expr *expr, int first);
bool expr_applies(const Expr *expr, const char *name);

/* A *chain* is a root followed by links: subscripts, braces and members. */
bool expr_is_link(const Expr *expr);
Expr *chain_root(const Expr *chain);
/* The links from the root outwards. Each is the chain up to there. */
List *chain_links(const Expr *chain);
/* The same links, copied, after another root. */
Expr *chain_rerooted(const Expr *chain, Expr *root);
/* The operands of a link after its base, as arguments for a function, where `:` is a string. */
List *link_subscripts(const Expr *link);
/* A chain as the arguments of adjoin_zeros_at: its root, then each link's type and a cell of its subscripts.
 */
List *chain_path(const Expr *chain);
/* The chains that a target stands for: none, itself, or the operands of OP_TARGETS. */
List *target_chains(const Expr *target);

#endif
