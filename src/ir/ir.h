/* The program as every pass sees it: structured statements over pure, typed expression trees.
 *
 * Expressions have no effects, so any may be dropped, repeated or moved while its operands stand. Each node
 * has one parent, unless it `is_shared`: copy it to use it twice. Every conversion is explicit. A front end
 * has already fixed the order of evaluation, by spilling to temporaries.
 */
#ifndef ADJOIN_IR_IR_H
#define ADJOIN_IR_IR_H

#include "ir/given_rules.h"
#include "ir/ops.h"
#include "ir/type.h"

typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef struct Var Var;
typedef struct Function Function;
typedef List Block; /* of Stmt */

typedef enum { SOURCE_C, SOURCE_FIXED_FORM, SOURCE_FREE_FORM } SourceForm;

/* In bytes. */
typedef struct {
    int integer, real, double_precision;
} DefaultKinds;

typedef struct {
    const char *path;
    List *prologue; /* of strings: the lines that give its code the same system headers and feature macros */
    List
        *functions; /* that it defines, in order; one defined in a header belongs to each file that uses it */
    List *globals;  /* that it defines, in order, static locals among them */
    SourceForm form;
    bool is_cxx;        /* its form is then SOURCE_C */
    DefaultKinds kinds; /* of a Fortran file */
    List *passages; /* of Passage: a Fortran file's program units as text, for copying. See ir/source.h. */
    List *hints;    /* of Hint, in order; may be NULL. See ir/hints.h. */
    bool assumes_openmp; /* the user has said that the output is built with it */
    bool hides_openmp;   /* lines that only a build with OpenMP has were left out */
} SourceFile;

struct Module {
    const char *name;
    SourceFile *file; /* NULL if it has no source */
    Module *parent;   /* of a submodule */
    List *uses;       /* of Module: those that it, or anything in it, uses directly */
    List *type_names; /* of the derived types that it defines; may be NULL */
    bool is_intrinsic;
    bool has_any_names; /* it has no source, and is no library whose names are known by their start */
};

/* A COMMON block. */
typedef struct {
    const char *name;  /* "" for the blank one */
    const char *label; /* from BIND(C); may be NULL */
    List *members;     /* of Var, in order and with no gaps between them */
} SharedBlock;

typedef enum { INTENT_UNSTATED, INTENT_IN, INTENT_OUT, INTENT_INOUT } Intent;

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
    struct Value *current; /* NULL but while analysis/values.c is at work */
    unsigned mark;         /* see var_mark */
    int number;            /* for any pass to index its own tables by */
    bool is_linear : 1;    /* holds derivatives, or points to them */
    bool starts_zero : 1;  /* lowering sets it to zero where it is declared */
    bool is_scratch : 1;   /* an array that may be too large for the stack, and that no pointer outlasts */
    bool is_partial : 1;   /* an entry of a preaccumulated Jacobian, which is meant to be recorded */
    bool is_rounded : 1;   /* holds a value whose rounding error counts: see diff/roundings.h */
    bool is_mutable : 1;   /* a dynamic one that is assigned more than once: see dynamic/step.h */
    bool keeps_name : 1;   /* a dynamic one whose name is no mere wish */
    bool is_tape : 1;     /* holds or points to values that overlap nothing else, nor another vector lane's */
    bool is_in_lanes : 1; /* holds or points to an array of which each vector lane has its own copy */
    bool is_per_thread : 1; /* an array of which each trip of a loop over threads has a part to itself */
    bool is_reference : 1;  /* a pointer parameter that always leads to an object, as C++'s `this` does */
    bool is_fresh : 1;      /* a pointer parameter that leads to the result, which no other reaches */

    /* What Fortran declares. It passes a scalar parameter by reference unless `is_value`, but the function
     * still has a copy of its own. A parameter with a rank has lower bounds of 1. */
    Intent intent : 2;
    bool is_value : 1;
    bool is_optional : 1; /* a pointer, null when absent */
    bool is_target : 1;
    bool is_overlay : 1;   /* a global whose memory and initial value are another's, by EQUIVALENCE */
    bool is_result : 1;    /* the last parameter, which leads to a result that is not a number or a pointer */
    bool may_overlap : 1;  /* a parameter that may lead to the same memory as another, or as a global */
    const Function *model; /* a procedure with the interface of the one that it points to; may be NULL */
    int alignment;         /* that the source asked for, else 0 */

    /* For globals. */
    bool is_private; /* not linkable from other files */
    bool is_library; /* declared by a system header */
    bool is_thread_local;
    SourceFile *file;    /* where it is defined; NULL if in no input */
    Expr *initial;       /* constants, addresses and aggregates of them; NULL means zero */
    Function *enclosing; /* of a static local */
    const char *comment;
    Module *module;     /* may be NULL; `is_private` then means private to it */
    SharedBlock *block; /* may be NULL */
    const char *label;  /* from BIND(C), or the name by which the linker knows one of C++; may be NULL */
    bool is_weak;       /* no part of the program need define it, and then its address is null */
    /* C++ that names it, in an output that is compiled as part of its source. May be NULL. */
    const char *qualified_name;
};

typedef enum {
    EXPR_INTEGER,   /* `integer`; of a pointer type, it is 0: the null pointer */
    EXPR_REAL,      /* expr_real; of a complex type, it is that times the imaginary unit */
    EXPR_STRING,    /* the address of a literal's first character; expr_spelling is the literal */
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

/* A large program has millions of nodes, so they do without the padding that a long double asks for. */
typedef long double PackedReal __attribute__((aligned(sizeof(void *))));

/* What a constant or an aggregate has after its operands. Only as much is there as its kind uses. */
typedef struct {
    const char *spelling; /* as the source wrote it; may be NULL */
    union {
        const Enumerator *enumerator; /* that an integer was written as; may be NULL */
        PackedReal real;
    };
} Literal;

/* Made only by expr_new and expr_shallow_copy, which leave room for the operands and any Literal. */
struct Expr {
    ExprKind kind : 8;
    Op op : 8;
    bool is_dereference : 1; /* an element 0 that the source wrote as `*p` or `p->f` */
    /* A math operation that may come from a vector library, or a test whose operands may be off by rounding.
     */
    bool is_approximate : 1;
    bool is_final : 1;         /* a load of an element that nothing overwrites afterwards */
    bool is_eager : 1;         /* a logical operation or choice whose operands may all be evaluated */
    bool is_parenthesised : 1; /* in the source, which forbids a Fortran compiler to regroup it */
    bool is_named : 1;         /* a constant whose spelling is its name in the source */
    bool is_scratch : 1;       /* lives in a pool: see analysis/keep.h */
    bool is_shared : 1;        /* may have many parents, and so never changes: likewise */
    bool is_lodged : 1;        /* in a pool that outlasts a pass: likewise */
    int count;
    const Type *type; /* a place keeps its qualifiers */

    /* Left by the latest analysis, and carried along by copies. */
    struct Value *value;         /* which definition a variable has here: analysis/values.h */
    const struct CellSet *cells; /* what memory a place may be: analysis/memory.h */

    union {
        long long integer;
        const Type *measured;
        Function *function;
        Var *var;
        const Field *field;
        const char *name;        /* in ir/dynamic.h: of a function, or a string's characters */
        struct Routine *routine; /* likewise */
        const char
            *macro; /* of a conversion: the system header's name for this constant address; may be NULL */
    };
    Expr *operands[];
};

typedef enum {
    /* Starts the life of `var`, undefined, until the end of the enclosing block. An array of unknown length
     * has `value` elements. */
    STMT_DECLARE,
    /* `target` = `value`, of the same type: a scalar or a record. An EXPR_AGGREGATE here holds no address and
     * reads no variable, and may also be assigned to an array. */
    STMT_ASSIGN,
    /* `target` (optional, of the result's type) = `value`(`arguments`). The target is a variable, except in
     * finished derivative code. */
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

/* How an assignment `place = place + amount` is made while other threads may add to the same place. */
typedef enum { UPDATE_PLAIN, UPDATE_ATOMIC, UPDATE_DEFERRED } Update;

/* What every walk reads comes first, to fit a line of the cache. */
struct Stmt {
    StmtKind kind : 8;
    bool is_reversed : 1;
    bool is_first_store : 1; /* to its element of a local array, since that array was declared */
    bool is_along_row : 1;   /* a STMT_FOR over the directions of a derivative */
    bool is_simd : 1;        /* a STMT_FOR whose trips are independent, but for `reductions` */
    /* These two and `shadow` are used between linearising and lowering. */
    bool is_linear : 1;    /* an assignment to a derivative, linear in derivatives */
    bool is_undo : 1;      /* runs in the backward sweep only, when it passes this point */
    bool is_frozen : 1;    /* a call through which no derivative passes: see rules/own.h */
    bool thaws : 1;        /* that holds only for a first derivative, whose own derivative passes through */
    bool is_guarded : 1;   /* the source runs it in a critical section, or atomically */
    bool is_fused : 1;     /* a backward loop whose trips each start with the forward one */
    bool is_threaded : 1;  /* a STMT_FOR whose trips run at once, on as many threads as its argument says */
    bool is_time_loop : 1; /* may get checkpoints: see checkpoint/checkpoint.h */
    bool is_refit : 1;     /* reallocates an array, but only if that lacks the shape of its new value */
    Update update : 2;
    int number; /* for any pass to index its own tables by */

    Expr *target, *value, *limit;
    Expr *shadow;    /* the derivative of a call's target, or of a returned value */
    List *arguments; /* of Expr */
    Block *body, *other;
    Var *var;
    Stmt *construct;
    List *reductions; /* of Var: scalars that the loop only adds to */

    Span span;
    const char *comment; /* the user's words, without comment markers; may span lines */
    const char *name;    /* of a label, or of the label that a block's end had */

    Stmt *partner; /* of a loop or a pop in the backward sweep: its loop or push in the forward one */

    const struct Directive *directive; /* of OpenMP, on a block or a STMT_FOR: ir/openmp.h. May be NULL. */

    union {
        struct StmtFacts *facts; /* left by the latest analysis: analysis/analysis.h */
        struct Step *step;       /* or how the derivative of a dynamic value passes: dynamic/step.h */
    };
};

typedef enum { ROUTE_NAME, ROUTE_GENERIC, ROUTE_OPERATOR, ROUTE_ASSIGNMENT, ROUTE_BINDING } RouteKind;

/* What a Fortran procedure's callers rely on, beside its parameters. */
typedef struct {
    const char *label; /* from BIND(C); may be NULL */
    bool is_pure, is_elemental, is_recursive;
    const char *result_name; /* from a RESULT clause; may be NULL */
    bool is_implicit;        /* has no source or interface, so its parameters are those of one call */
    /* Where each `*` stands among the dummies, as GINT_TO_POINTER(position + 1). The function returns the
     * number of the one taken, or 0. */
    List *alternate_returns;

    /* A public way to call it, if its own name is private to its module. */
    RouteKind route;
    const char *route_name; /* of the generic, operator or binding */
    Module *route_module;
    int passed; /* the parameter that holds a binding; -1 for none */
} Interface;

/* Source text that stands for a routine without a body: passive code that the IR has no form for. In `text`,
 * `{2}` stands for argument 2, and `{{` for a brace. It is an expression if the routine has a result, and
 * otherwise statements, one on each line. The routine reads what its arguments lead to, writes what they do
 * not lead to as const, and keeps no address.
 *
 * A bare pointer stands for the one element that it points to, and a described pointer for its array. Where
 * the text goes on with `(`, that array is a name with the pointer's own bounds. `{&2}` stands for the
 * pointer or owner that the argument points to. An argument need not be mentioned, and one
 * whose parameter is INTENT_OUT is not read. */
typedef struct {
    const char *text;
    const List *imports; /* of Import */
    /* The text of an internal subroutine, with `@` for its name. `text` is then the arguments to call it
     * with. */
    const char *subroutine;
    const struct Transfer *transfer; /* what it does to an unformatted file: ir/files.h. May be NULL. */
} Verbatim;

/* When a library's own allocator is the same as the C routine that stands in for it: diff/crossings.h. */
typedef struct {
    const char *condition; /* for the preprocessor */
    const char *failure;   /* what is wrong otherwise, and the remedy */
} Proviso;

typedef struct Adapters {
    struct {
        GivenRule given;
        Function *adapter; /* may be NULL */
        Span span;
    } of[GIVEN_KINDS];
} Adapters;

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
    bool is_stateless;   /* declared to depend on its arguments alone */
    bool has_no_effects; /* a generated one, whose calls may be dropped if their results are not used */
    bool runs_at_start;  /* by itself, before main */
    bool is_bridge;      /* a declaration, whose body only calls the definition in another language */
    bool is_separate;    /* defined in a submodule, with an interface in its module */
    bool is_passive;     /* has no source, and nothing that it writes or returns has a derivative */
    bool has_directives; /* of OpenMP, so that it is written anew even if it is passive */
    /* A library routine that is called only where the output is built with OpenMP. Elsewhere its result is 0,
     * or 1 if it `counts_threads`. */
    bool needs_openmp, counts_threads;
    Op op; /* the operation that a library function computes, if it is one */

    /* One of C++ has a `name` that is a mere wish, made from its classes' and its own. */
    const char *label;          /* the name by which the linker knows it; NULL if it is private */
    const char *qualified_name; /* as -head and messages have it: "gas::Mixture::density" */
    const struct CxxSignature *cxx_signature; /* see ir/cxx_signature.h; NULL if it has C linkage */
    bool is_from_header;                      /* its body is a system header's, or a model of that */
    const Proviso *proviso;                   /* NULL unless it stands in for a library's allocator */
    bool stops_early; /* an iteration whose derivative need not have converged when its value has */

    const struct Adapters *adapters; /* NULL unless it has rules under Clad's conventions */
    bool is_marked;   /* nothing that it writes or returns has a derivative: see rules/marks.c */
    bool stays_whole; /* its calls are not dissolved into its callers: it has a rule, say */

    /* What kept the front end from reading the body, which is then NULL. An error only if the body is needed.
     */
    const Diagnostic *unreadable;

    Function *origin; /* the source's function that this one was made from; NULL for that one itself */
    /* Between linearising and lowering, the type of the derivative that it returns too; NULL if none. */
    const Type *shadow_result;

    Module *module;             /* may be NULL; `is_private` then means private to it */
    Function *host;             /* of an internal procedure, whose variables it takes as further parameters */
    const Interface *interface; /* NULL for a function of C, and for a generated one that is not a head */
    const Verbatim *verbatim;   /* may be NULL */

    const struct CallRule *rule; /* of one without source: see analysis/ruled.h. May be NULL. */
    /* A derivative routine of such a rule. It keeps no address, and its last two parameters are the number of
     * directions and the length of a row, which are both 1 until the directions are widened. */
    bool is_rule_part;
    /* What is differentiated in this one's place, and the other way round: see rules/own.h. May be NULL. */
    Function *stand_in, *stands_for;
};

typedef struct {
    List *files; /* of SourceFile, in the order given */
    List
        *functions; /* every one defined or mentioned; a linkable name stands for one Function in all files */
    List *globals;  /* likewise */
    List *modules;  /* of Module, each after those that it uses */
    List *records;  /* those that modules and Fortran procedures define, each after those that it holds */
} Program;

#endif
