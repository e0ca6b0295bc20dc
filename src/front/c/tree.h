/* What the shim hands over: Clang's typed syntax tree of one file, as plain data that outlives Clang.
 *
 * Conversions are explicit, macros are expanded, and parentheses, _Generic and the like are resolved. Each
 * entity has one AstDecl, however often the file declares it. Of system headers, only what is used is there.
 *
 * C++ is spelt out as the C that the Itanium ABI makes of it: see shim/cxx/converter.hpp. What takes the
 * whole program or a function's flow to spell out has nodes of its own, at the end of AstKind.
 */
#ifndef ADJOIN_FRONT_C_TREE_H
#define ADJOIN_FRONT_C_TREE_H

#include "ir/containers.h"
#include "ir/cxx_signature.h"
#include "ir/given_rules.h"
#include "ir/ops.h"

#include <stdbool.h>
#include <stddef.h>

/* What is deeper or longer is refused, as it could exhaust a stack of 1 GiB. */
#define AST_MAX_DEPTH 20000
#define AST_MAX_EXPRESSION_TOKENS 200000

typedef struct AstType AstType;
typedef struct AstDecl AstDecl;
typedef struct AstNode AstNode;
typedef struct AstRequests AstRequests;

/* Where a macro was expanded, not where it was defined. */
typedef struct {
    const char *file;
    int line, column;
} AstPosition;

typedef enum {
    AST_TYPE_VOID,
    AST_TYPE_BOOL,
    AST_TYPE_INTEGER, /* enumerations too */
    AST_TYPE_REAL,
    AST_TYPE_COMPLEX,
    AST_TYPE_POINTER,
    AST_TYPE_ARRAY,
    AST_TYPE_RECORD,
    AST_TYPE_FUNCTION,
    AST_TYPE_VA_LIST,
    AST_TYPE_UNSUPPORTED,
} AstTypeKind;

/* A typedef name has all the members of the type that it stands for, and `alias`. */
struct AstType {
    AstTypeKind kind;
    const AstDecl *alias;
    const char *spelling; /* of an arithmetic or unsupported type */
    int bytes;            /* likewise */
    bool is_unsigned, is_const, is_volatile, is_restrict;
    const AstType *element; /* or a function's result */
    long length;            /* of an array; -1 if absent or variable */
    const AstNode *extent;  /* of a variable-length array; shared by all types that one evaluation serves */
    const AstDecl *record, *enumeration;
    const AstType **parameters;
    int count;
    bool is_variadic, has_prototype;
};

typedef enum {
    AST_DECL_FUNCTION,
    AST_DECL_GLOBAL, /* static locals too */
    AST_DECL_LOCAL,  /* parameters too */
    AST_DECL_RECORD,
    AST_DECL_FIELD,
    AST_DECL_TYPEDEF,
    AST_DECL_ENUMERATION,
    AST_DECL_ENUMERATOR,
    AST_DECL_LABEL,
} AstDeclKind;

/* In rising order of the claim to be the program's definition of a name. */
typedef enum { AST_DECLARED, AST_DEFINED_INLINE, AST_DEFINED_WEAKLY, AST_DEFINED } AstDefinition;

typedef struct {
    GivenRule given;
    const AstDecl *adapter;
    AstPosition position;
} AstRule;

struct AstDecl {
    AstDeclKind kind;
    const char *name; /* NULL if it has none */
    AstPosition position, start;
    int last_line;
    const AstType *type;
    const AstType *written;  /* of a parameter: its type before an array became a pointer */
    const AstNode *body;     /* or initialiser */
    const AstDecl **members; /* parameters, fields or enumerators */
    int count;
    AstDefinition definition;
    bool is_library, is_private, is_thread_local, is_noreturn, is_stateless;

    const char *typedef_name; /* of a record without a tag */
    bool is_union, is_anonymous_member;
    long size;
    int packing;   /* as in Record */
    int alignment; /* that the source asked for, else 0 */

    const AstDecl *owner; /* of an enumerator */
    long long value;      /* likewise */

    int index; /* of a member, in its owner */
    int bits;
    long offset;

    /* In C++, where `name` is a mere wish. */
    const char *label; /* the linker's name; NULL if it has none */
    /* A record's is different for each type. A global has one only if the output is to reach it by that. */
    const char *qualified_name;
    ContainerPart part;            /* of a field */
    const CxxSignature *signature; /* of a function that may be a head, unless it has C linkage */
    const AstDecl *starter;        /* the function that gives a private global its first value; may be NULL */
    bool is_inline;                /* a function that the linker need not have, though it has a label */
    bool is_from_header, is_weak, is_parent;
    bool is_reference, is_fresh; /* of a parameter or a field, as in Var */
    bool is_skipped;             /* a function that is only declared because its file was skimmed */
    const AstRule *rules;        /* one for each GivenKind; NULL if it has none */
    bool is_marked;              /* as in Function */
    /* A function that stands for the AstOverriders with its label. Its parameter `index` is the object, and
     * `body` that object's table pointer. A `value` other than 0 is its slot in other tables, from 1. */
    bool is_virtual;
};

/* What a virtual function is for the objects of one class. */
typedef struct {
    const char *label;
    const AstNode *table; /* what those objects hold in their first word */
    const AstDecl *function;
    long offset; /* in bytes, from the object that the caller has to the one that `function` takes */
    /* If the linker can't find the class's table: its name there, and where the caller's object is in it. */
    const char *hidden_name;
    long position;
} AstOverrider;

/* Children are listed in brackets. One marked `?` may be NULL. */
typedef enum {
    AST_CONSTANT,    /* `integer` or `real`, as in Expr; `text` spells it, or `decl` is its enumerator */
    AST_STRING,      /* `integer` many `units`; `text` spells it */
    AST_NAME,        /* `decl` */
    AST_DEREFERENCE, /* [pointer] */
    AST_SUBSCRIPT,   /* [pointer, index] */
    AST_MEMBER,      /* [record]: `decl` */
    AST_PART,        /* [number]: `op` is OP_CREAL or OP_CIMAG */
    AST_LITERAL,     /* [initialiser]: a compound literal */
    AST_LOAD,        /* [place] */
    AST_DECAY,       /* [array or function] */
    AST_ADDRESS,     /* [place] */
    AST_CAST,        /* [value]: `is_explicit` */
    AST_UNARY,       /* [value]: `op` */
    AST_BINARY,      /* [left, right]: `op` */
    AST_COMMA,       /* [left, right] */
    AST_CONDITIONAL, /* [condition, chosen?, otherwise] */
    AST_ASSIGN,      /* [place, value]: if `op` is set, applies it to the place as `operand_type` */
    AST_INCREMENT,   /* [place]: `op`, `is_postfix` */
    AST_CALL,        /* [callee, arguments...] */
    AST_VA_ARG,      /* [list] */
    AST_SIZEOF,      /* [value?]: of `operand_type` */
    AST_BLOCK_VALUE, /* [statements...]: GNU's statement expression */
    AST_LIST,        /* [initialisers...] of the leading elements or members; for a union, of `decl` */
    AST_ZERO,

    AST_EVALUATE,    /* [expression] */
    AST_DECLARATION, /* `decl`: a variable or typedef */
    AST_SEQUENCE,    /* [statements...] */
    AST_COMPOUND,    /* [statements...], as a scope */
    AST_IF,          /* [condition, then, else?] */
    AST_FOR,         /* [first?, condition?, step?, body]; `while` too */
    AST_DO,          /* [body, condition] */
    AST_SWITCH,      /* [value, body] */
    AST_CASE,        /* [lowest?, highest?, statement]; `default` too */
    AST_LABEL,       /* [statement]: `decl` */
    AST_GOTO,        /* `decl` */
    AST_BREAK,
    AST_CONTINUE,
    AST_RETURN, /* [value?] */

    AST_OPENMP, /* [statement?, clauses...]: `text` is the directive's name */
    AST_CLAUSE, /* [items or value...]: `text` is its name, then a reduction's operator, or "?" or "uneven" */
    AST_SECTION,     /* [array, first?, length?], in a clause */
    AST_UNSUPPORTED, /* `text` says what it is */

    /* [initialisation, destruction?]: the place of `decl`, a new local. It lives to the end of the AST_FULL
     * around it, or if it `is_explicit`, of the scope. */
    AST_TEMPORARY,
    AST_EFFECTS, /* [AST_EVALUATE...], which gives the last value, as a chain of commas does */
    AST_FULL,    /* [expression]: a full expression */
    /* [expression]: a statement, whose expression is evaluated when its scope is left; but not by a return,
     * if it `is_explicit`. */
    AST_AT_EXIT,
    AST_GUARDED, /* [effect, undoing]: the second is evaluated if an exception leaves the first */
    /* [object, type, destructor], or [] to throw again. `text` lists the types that catch it, and `integer`
     * is the object's size if it came from malloc. */
    AST_THROW,
    AST_TRY,     /* [body, handlers...] */
    AST_HANDLER, /* [body]: `text` is its type, or NULL for any; `decl` is a local that points to the object
                  */
} AstKind;

struct AstNode {
    AstKind kind;
    Op op;
    AstPosition position; /* of a statement's start, or of an expression's operator */
    int last_line;        /* of a statement that holds no other */
    int count;
    const AstNode **children;
    const AstType *type, *operand_type;
    const AstDecl *decl;
    const char *text;
    const unsigned *units;
    long long integer;
    long double real;
    bool is_explicit, is_postfix;
};

typedef struct {
    const char *text;       /* with its markers */
    const char *line_start; /* the first visible character before it on its line, or "" */
    AstPosition position;
    AstPosition next; /* of the token or comment that follows */
} AstComment;

typedef enum { AST_ERROR_SOURCE, AST_ERROR_HEADER, AST_ERROR_OPTION, AST_ERROR_LIMIT } AstErrorKind;

typedef struct {
    AstErrorKind kind;
    AstPosition position;
    const char *cause;
} AstError;

/* Each list ends with NULL. If there are errors, the others are absent. */
typedef struct AstFile {
    const AstError **errors;
    const AstDecl **symbols; /* functions and file-scope variables: the definitions first, in order */
    const AstDecl **records;
    const AstComment **comments;
    const char **prologue; /* as in SourceFile */
    const AstOverrider **overriders;
    const AstDecl **roots;       /* the functions that the source itself asks to have differentiated */
    const AstRequests *requests; /* for those: see requests.h. NULL if there are none. */
} AstFile;

typedef struct {
    const char *path;
    const char *const *options; /* Clang's, which end with NULL */
    bool is_cxx;
    bool is_attached, is_included; /* as in SourceInput */
    const char *const *heads; /* names that are wanted even if the file does not use them; end with NULL */
    bool is_skimmed;          /* as in SourceInput */
} AstSource;

/* Gives zeroed memory that the caller of the shim owns. */
typedef void *AstAllocator(size_t size);

/* The shim's one entry point. */
typedef const AstFile *AstParser(const AstSource *source, AstAllocator *allocate);
#define AST_PARSER_SYMBOL "adjoin_parse"

#endif
