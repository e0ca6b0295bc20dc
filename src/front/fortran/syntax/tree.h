/* The syntax tree of Fortran. The parser builds it without knowing what any name is; meaning/ then resolves
 * its expressions in place. Names and keywords are in lower case. What a kind does not mention is NULL. */
#ifndef ADJOIN_FRONT_FORTRAN_SYNTAX_TREE_H
#define ADJOIN_FRONT_FORTRAN_SYNTAX_TREE_H

#include "ir/ir.h"

typedef struct Node Node;
typedef struct Statement Statement;
typedef struct ProgramUnit ProgramUnit;
typedef struct TypeSpec TypeSpec;

typedef enum {
    /* `text` is the digits of a number, without its kind, which is `a`. */
    NODE_INTEGER, /* also holds `integer` */
    NODE_REAL,
    NODE_BOZ,     /* `integer` */
    NODE_LOGICAL, /* `integer`, with its kind in `a` */
    NODE_STRING,  /* `text` is the value, of a Hollerith constant too; its kind is `a` */
    NODE_COMPLEX, /* (`a`, `b`) */
    NODE_NAME,    /* `text` */
    NODE_APPLY,   /* `a`(`items`) */
    NODE_MEMBER,  /* `a`%`text` */
    NODE_RANGE,   /* `a`:`b`:`c`, each optional */
    NODE_KEYWORD, /* `text` = `a`, in a list of arguments or specifiers */
    NODE_STAR,
    NODE_LABEL, /* `integer`; among arguments, an alternate return */
    /* `text` is the operator: one of + - * / ** // == /= < <= > >=, or a name between dots. */
    NODE_UNARY,
    NODE_BINARY,
    NODE_PARENTHESES,
    NODE_ARRAY,   /* [`spec` :: `items`] */
    NODE_CONTROL, /* `d` = `a`, `b`, `c` of a DO, or the triplet of a FORALL; `d` is the variable */
    NODE_IMPLIED, /* (`items`, `a`), where `a` is a NODE_CONTROL */
    NODE_COINDEX, /* `a`[`items`] */

    /* Resolving replaces every NODE_NAME, NODE_APPLY, NODE_MEMBER and overloaded operator with these. */
    NODE_VARIABLE,  /* `symbol`: a variable, a named array or record constant, or a procedure pointer */
    NODE_PROCEDURE, /* `symbol`, as an argument or a target */
    NODE_SUBSCRIPT, /* `a`(`items`): integers, NODE_RANGEs and vectors */
    NODE_SUBSTRING, /* `a`(`b`:`c`), each bound optional */
    NODE_COMPONENT, /* `a`%`symbol`, which may belong to an ancestor of `a`'s type */
    NODE_PART,      /* `a`%re if `integer` is 0, else `a`%im */
    /* Of the specific procedure `symbol`, or through the procedure pointer or dummy `a`. `items` has one for
     * each dummy, in order, the passed object among them; with no interface, they are as written. A
     * type-bound call on a polymorphic object has the binding's name in `text`, and the object in `b`. */
    NODE_CALL,
    /* `text` is the generic name, so dsqrt is sqrt and dble is real, with the result's kind in `type`.
     * `items` has one for each argument in the standard's order. */
    NODE_INTRINSIC,
    NODE_ABSENT,    /* in place of an optional argument or a component that is left out */
    NODE_STRUCTURE, /* a constructor, with one of `items` for each component, the ancestors' first */
    /* Comes from a module without source, so only its text is known: the name `symbol`, or `a`%`text`, or
     * `a`(`items`) with any NODE_KEYWORDs left in. */
    NODE_FOREIGN,
} NodeKind;

struct Node {
    NodeKind kind;
    int rank; /* once resolved */
    Span span;
    const char *text;
    Node *a, *b, *c, *d;
    List *items; /* of Node */
    union {
        long long integer;
        long double real; /* once resolved */
        TypeSpec *spec;
    };

    /* Once resolved. A scalar constant expression has become a literal, as far as that is exact: `symbol` is
     * then the named constant, if it was just that, and a computed NODE_REAL has no `text`. Operands are not
     * converted: `type` is that of the result. */
    const struct DataType *type;
    struct Symbol *symbol;
};

struct TypeSpec {
    /* integer, real, doubleprecision, complex, doublecomplex, logical, character, byte, type, class or
     * procedure */
    const char *keyword;
    Node *kind;
    int bytes;        /* as in REAL*8; else 0 */
    Node *length;     /* of a character: an expression, a NODE_STAR, or an empty NODE_RANGE */
    const char *name; /* of a derived type or an interface; "*" in CLASS(*) and TYPE(*) */
    List *parameters; /* of Node: those of a parameterised type */
    TypeSpec *result; /* as in PROCEDURE(REAL) */

    const struct DataType *type; /* once resolved, in an ALLOCATE or a guard of a SELECT TYPE */
};

/* Something that a statement declares or names. */
typedef struct {
    const char *name; /* "operator(+)" or "assignment(=)" for those; "/c/" for a COMMON block */
    Span span;
    /* Of Node. Each is a NODE_RANGE whose `b` may be a NODE_STAR; a lone upper bound has no `a`. An assumed
     * rank is one NODE_STAR. */
    List *dimensions;
    Node *length;
    Node *initial;      /* after = or =>; values between slashes come as a STATEMENT_DATA that follows */
    const char *target; /* the name after => in a USE or a binding */
    bool is_coarray;
} Entity;

/* As in INTENT(IN), DIMENSION(n), BIND(C, NAME='f'), EXTENDS(t), PASS(self), PURE or RESULT(r). */
typedef struct {
    const char *name;
    const char *word; /* "in", "inout", or a name between the brackets */
    Node *value;      /* a binding label */
    List *dimensions;
} Attribute;

typedef enum {
    STATEMENT_USE,      /* `name`, `attributes` (intrinsic, non_intrinsic, only), `entities` */
    STATEMENT_IMPORT,   /* `entities` */
    STATEMENT_IMPLICIT, /* `spec`, NULL for NONE, for the letters in `name`. A list gives several of these. */
    /* `spec`, `attributes`, `entities`. Statements such as DIMENSION, SAVE, PUBLIC, PARAMETER, EXTERNAL,
     * SEQUENCE and !$OMP THREADPRIVATE are these too, with no `spec` and one attribute. */
    STATEMENT_DECLARE,
    STATEMENT_COMMON,      /* the block `name`, "" if blank, holds `entities`. A list gives several. */
    STATEMENT_NAMELIST,    /* likewise */
    STATEMENT_EQUIVALENCE, /* one set, in `items` */
    STATEMENT_DATA,        /* one set: `items` get `values`, where `3*v` is a NODE_BINARY */
    STATEMENT_TYPE,        /* `name`, `attributes`; components in `body`, bindings in `other` */
    /* In a type, or GENERIC anywhere: `name` is procedure, generic or final; `attributes`, `entities`, and
     * the interface of a deferred one in `spec`. A generic has one entity for each specific, in `target`. */
    STATEMENT_BINDING,
    /* Generic if it has a `name`; `attributes` (abstract), bodies in `units`, and the names after PROCEDURE
     * in `entities`. */
    STATEMENT_INTERFACE,
    STATEMENT_ENUM,   /* `entities` */
    STATEMENT_FORMAT, /* `name` is the specification, with its brackets, and Holleriths made strings */
    STATEMENT_ENTRY,  /* `name`, the dummies in `entities`, `attributes` */

    STATEMENT_ASSIGN,      /* `a` = `b`; before resolving, perhaps a statement function */
    STATEMENT_POINT,       /* `a` => `b` */
    STATEMENT_CALL,        /* `a` */
    STATEMENT_IF,          /* on `a`: `body`, else `other`, where an ELSE IF stands alone */
    STATEMENT_DO,          /* `body`, under the NODE_CONTROL `a`, or while `b`, or for ever */
    STATEMENT_CONCURRENT,  /* `body`, under the NODE_CONTROLs in `items`, the mask `a`, and `spec` */
    STATEMENT_FORALL,      /* likewise */
    STATEMENT_WHERE,       /* on `a`: `body`, else `other`, where a masked ELSEWHERE stands alone */
    STATEMENT_SELECT_CASE, /* on `a`, among the STATEMENT_CASEs in `body` */
    STATEMENT_SELECT_TYPE, /* likewise; `a` is a NODE_KEYWORD if it names its selector */
    STATEMENT_SELECT_RANK, /* likewise */
    /* `body`, for the values or NODE_RANGEs in `items`, or for `spec`, whose keyword is type or class as the
     * guard's is unless it is intrinsic; the default has neither. */
    STATEMENT_CASE,
    STATEMENT_ASSOCIATE,     /* `body`, with the NODE_KEYWORDs in `items` */
    STATEMENT_BLOCK,         /* `body`, which starts with its declarations */
    STATEMENT_CONTINUE,      /* also stands last in a block whose END statement has a label */
    STATEMENT_EXIT,          /* `name` (optional) */
    STATEMENT_CYCLE,         /* likewise */
    STATEMENT_GOTO,          /* to the NODE_LABEL `a` */
    STATEMENT_COMPUTED_GOTO, /* on `a`, to `items` */
    STATEMENT_ARITHMETIC_IF, /* likewise */
    STATEMENT_ASSIGNED_GOTO, /* likewise, where `items` may be NULL */
    STATEMENT_ASSIGN_LABEL,  /* the NODE_LABEL `b`, to `a` */
    STATEMENT_RETURN,        /* `a` (optional) */
    STATEMENT_STOP,          /* `name` is stop, error stop or pause; `a` (optional) */
    STATEMENT_ALLOCATE,      /* `spec`, the objects in `items`, the NODE_KEYWORDs in `values` */
    STATEMENT_DEALLOCATE,    /* likewise */
    STATEMENT_NULLIFY,       /* `items` */
    /* `name` is read, write, open and so on; PRINT is a write. The specifiers are the NODE_KEYWORDs in
     * `values`, with unit and fmt named too, and a label as a NODE_LABEL. The list is `items`. */
    STATEMENT_IO,
    /* `name` has the words of a directive, and `values` its clauses. Once resolved, it has a `body` and a
     * `scope` in their place, and a region has its IF in `a` and its NUM_THREADS in `b`. */
    STATEMENT_OPENMP,
    STATEMENT_UNSUPPORTED, /* valid, but of a kind that has no translation; `name` says which */
} StatementKind;

struct Statement {
    StatementKind kind;
    int label; /* 0 if none */
    Span span;
    const char *comment;   /* the lines above it and the end of its own, without comment markers */
    const char *construct; /* its construct name */
    const char *name;
    Node *a, *b;
    TypeSpec *spec;
    List *items, *values; /* of Node */
    List *entities, *attributes;
    List *body, *other; /* of Statement */
    List *units;
    int line;                /* its first among the file's `lines` */
    bool is_conditional : 1; /* only a build with OpenMP has it, or any statement inside it */
    bool is_shared_out : 1;  /* a DO that a directive governs */
    bool is_nowait : 1, is_balanced : 1, is_doubted : 1; /* of a resolved STATEMENT_OPENMP, as in Directive */

    /* Once resolved, for a construct or a guard of a SELECT TYPE that has names of its own. */
    struct Scope *scope;
    List *imports; /* of Import, once resolved: the generics that define the input or output of its items */
};

typedef enum {
    UNIT_PROGRAM,
    UNIT_MODULE,
    UNIT_SUBMODULE,
    UNIT_BLOCK_DATA,
    UNIT_SUBROUTINE,
    UNIT_FUNCTION,
    UNIT_MODULE_PROCEDURE, /* takes its characteristics from its interface */
} UnitKind;

struct ProgramUnit {
    UnitKind kind;
    const char *name; /* "" if it has none */
    Span span;
    const char *comment;
    const char *ancestor, *parent; /* of a submodule; the parent is optional */
    List *dummies;                 /* of Entity; an alternate return is named "*" */
    TypeSpec *spec;                /* before FUNCTION */
    List *attributes;              /* prefixes and suffixes */
    List *body;                    /* of Statement: declarations too, in the order written */
    List *units;                   /* after CONTAINS */
    /* Among the file's `lines`. `contains_line` is -1 if there is none. */
    int first_line, contains_line, end_line;
};

/* One statement as text, after preprocessing and INCLUDE: on one line, without its label, and with blanks as
 * free form needs them. Letter case is the source's. A directive is a line of its own. */
typedef struct {
    int label;
    const char *text;
    const char *comment;
    Span span;
    bool is_directive; /* `text` starts with its sentinel, as in "$omp" */
    bool is_conditional;
} SourceLine;

typedef struct {
    SourceFile *file;
    List *lines; /* of SourceLine */
    List *units; /* of ProgramUnit */
    /* It may be a version that only Tapenade ever reads, with declarations that a compiler would refuse. */
    bool is_lenient;
    bool follows_messages; /* as in FortranInput */
} ParsedFile;

#endif
