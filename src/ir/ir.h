/* The program as every pass sees it: structured statements over pure, typed expression trees.
 *
 * Expressions have no effects, so any may be dropped, repeated or moved while its operands stand. Each node
 * has one parent: copy it to use it twice. Every conversion is explicit. A front end has already fixed the
 * order of evaluation, by spilling to temporaries.
 */
#ifndef ADJOIN_IR_IR_H
#define ADJOIN_IR_IR_H

#include "ir/ops.h"
#include "ir/type.h"

typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef struct Var Var;
typedef struct Function Function;
typedef List Block; /* of Stmt */

typedef struct {
    const char *path;
    List *prologue; /* of strings: the lines that give its code the same system headers and feature macros */
    List
        *functions; /* that it defines, in order; one defined in a header belongs to each file that uses it */
    List *globals;  /* that it defines, in order, static locals among them */
} SourceFile;

typedef enum { VAR_LOCAL, VAR_PARAMETER, VAR_GLOBAL } VarKind;

struct Var {
    const char *name; /* a wish: the printer appends a number where names would clash */
    const Type *type;
    VarKind kind;
    Span span;
    /* The extents, outermost first, of a parameter declared as an array: `a[n][m]` has type `double *` and
     * shape n, m; `b[3][4]` has type `double (*)[4]` and shape 3. Of Expr; an absent extent is the constant
     * -1. */
    List *shape;
    int alignment;    /* that the source asked for, else 0 */
    bool is_linear;   /* holds derivatives, or points to them */
    bool starts_zero; /* lowering sets it to zero where it is declared */
    bool is_tape;     /* points to recorded values, which overlap nothing else */

    /* For globals. */
    SourceFile *file;    /* where it is defined; NULL if in no input */
    Expr *initial;       /* constants, addresses and aggregates of them; NULL means zero */
    Function *enclosing; /* of a static local */
    bool is_private;     /* not linkable from other files */
    bool is_library;     /* declared by a system header */
    bool is_thread_local;
    const char *comment;
};

typedef enum {
    EXPR_INTEGER,   /* `integer`; of a pointer type, it is 0: the null pointer */
    EXPR_REAL,      /* `real`; of a complex type, it is `real` times the imaginary unit */
    EXPR_STRING,    /* the address of a literal's first character; `spelling` is the literal */
    EXPR_SIZEOF,    /* the size of `measured` */
    EXPR_AGGREGATE, /* an operand for each leading element or field (for a union, one for `field`); the rest
                       is zero */
    EXPR_FUNCTION,  /* the address of `function` */
    /* The three kinds of place. As an operand, a place gives the value that it holds. */
    EXPR_VAR,
    EXPR_ELEMENT, /* operand 0, a pointer or an array place, subscripted by operand 1, of any integer type */
    EXPR_FIELD,   /* `field` of operand 0, a record place */
    EXPR_ADDRESS, /* of operand 0, a place. `p + k` is the address of `p[k]`; an array decays to `&a[0]`. */
    EXPR_OP,
} ExprKind;

struct Expr {
    ExprKind kind;
    Op op;
    const Type *type; /* a place keeps its qualifiers */
    int count;
    bool is_dereference; /* an element 0 that the source wrote as `*p` or `p->f` */
    /* A math operation that may come from a vector library, or a test whose operands may be off by rounding.
     */
    bool is_approximate;
    Expr **operands;
    union {
        long long integer;
        long double real;
        const Type *measured;
        Function *function;
        Var *var;
        const Field *field;
    };
    const char *spelling;         /* of a constant, as the source wrote it; may be NULL */
    const Enumerator *enumerator; /* that an integer constant was written as; may be NULL */

    /* Left by the latest analysis, and carried along by copies. */
    struct Value *value;         /* which definition a variable has here: analysis/values.h */
    const struct CellSet *cells; /* what memory a place may be: analysis/memory.h */
};

typedef enum {
    /* Starts the life of `var`, undefined, until the end of the enclosing block. An array of unknown length
     * has `value` elements. */
    STMT_DECLARE,
    /* `target` = `value`, of the same type: a scalar or a record. An EXPR_AGGREGATE here holds no address and
     * reads no variable, and may also be assigned to an array. */
    STMT_ASSIGN,
    /* `target` (optional, a variable of the result's type) = `value`(`arguments`). */
    STMT_CALL,
    STMT_IF,   /* on `value`, any scalar: `body`, else `other` */
    STMT_LOOP, /* while `value` (optional) holds: `body`, then `other`, where STMT_CONTINUE goes */
    /* `body` once for each `var` from `value` up to but excluding `limit`, last first if `is_reversed`. The
     * loop declares `var`; the body changes neither it nor the bounds, which have its type. */
    STMT_FOR,
    STMT_BLOCK,    /* `body`, as a scope that STMT_BREAK can leave */
    STMT_BREAK,    /* leaves `construct`, an enclosing loop or block */
    STMT_CONTINUE, /* ends this trip of `construct`, an enclosing loop */
    STMT_RETURN,   /* with `value` (optional) */
    /* Between a front end and structure_gotos only. */
    STMT_LABEL,
    STMT_GOTO, /* to `construct`, a label */
} StmtKind;

struct Stmt {
    StmtKind kind;
    Span span;
    const char *comment; /* the user's words, without comment markers; may span lines */
    const char *name;    /* of a label, or of the label that a block's end had */
    Var *var;
    Expr *target, *value, *limit;
    List *arguments; /* of Expr */
    Block *body, *other;
    Stmt *construct;

    bool is_reversed;
    bool is_simd;     /* a STMT_FOR whose trips are independent, but for `reductions` */
    List *reductions; /* of Var: scalars that the loop only adds to */

    /* Between linearising and lowering. */
    bool is_linear; /* an assignment to a derivative, linear in derivatives */
    Expr *shadow;   /* the derivative of a call's target, or of a returned value */
    bool is_undo;   /* runs in the backward sweep only, when it passes this point */

    struct StmtFacts *facts; /* left by the latest analysis: analysis/analysis.h */
};

struct Function {
    const char *name;
    const Type *result;
    List *parameters; /* of Var */
    Block *body;      /* NULL if no input defines it */
    Span span;
    const char *comment;
    SourceFile *file;
    bool is_variadic;
    bool is_private; /* not linkable from other files */
    bool is_library; /* declared by a system header, the compiler or our runtime, so never printed */
    bool is_noreturn;
    bool is_stateless;  /* declared to depend on its arguments alone */
    bool runs_at_start; /* by itself, before main */
    Op op;              /* the operation that a library function computes, if it is one */

    /* What kept the front end from reading the body, which is then NULL. An error only if the body is needed.
     */
    const Diagnostic *unreadable;

    Function *origin; /* the source's function that this one was made from; NULL for that one itself */
    /* Between linearising and lowering, the type of the derivative that it returns too; NULL if none. */
    const Type *shadow_result;
};

typedef struct {
    List *files; /* of SourceFile, in the order given */
    List
        *functions; /* every one defined or mentioned; a linkable name stands for one Function in all files */
    List *globals;  /* likewise */
} Program;

#endif
