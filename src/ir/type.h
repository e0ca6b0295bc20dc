/* The types of the IR. They are immutable once built, and compared with type_same, never by address. */
#ifndef ADJOIN_IR_TYPE_H
#define ADJOIN_IR_TYPE_H

#include "base/diagnostics.h"

typedef enum {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INTEGER,
    TYPE_REAL,
    TYPE_COMPLEX,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_RECORD,
    TYPE_FUNCTION,
    TYPE_OPAQUE, /* known by its spelling alone, such as va_list */
} TypeKind;

enum { QUALIFIER_CONST = 1, QUALIFIER_VOLATILE = 2, QUALIFIER_RESTRICT = 4 };
enum { LENGTH_UNKNOWN = -1 };

typedef struct Type Type;
typedef struct Record Record;

typedef struct {
    const char *name; /* NULL for an anonymous member or padding */
    const Type *type;
    Record *owner;
    long offset;   /* in bytes */
    int bits;      /* the width of a bit-field, else 0 */
    int alignment; /* that the source asked for, else 0 */
} Field;

/* A structure or union. One that several files declare alike is one Record, with the same Fields. */
struct Record {
    const char *name; /* its tag; NULL if it has none */
    List *fields;     /* of Field; NULL while incomplete */
    long size;
    int packing;   /* the cap on its fields' alignment (1 if packed), else 0 */
    int alignment; /* that the source asked for, else 0 */
    bool is_union;
    bool is_library; /* declared by a system header, so never printed */
    Span span;
};

/* An enumeration only lends names to an integer type and its constants. */
typedef struct {
    const char *name;  /* its tag; NULL if it has none */
    List *enumerators; /* of Enumerator */
    bool is_library;
} Enumeration;

typedef struct {
    const char *name;
    long long value;
    const Enumeration *owner;
} Enumerator;

/* A name that the source gave to a type. */
typedef struct {
    const char *name;
    const Type *type;
    bool is_library;
} Alias;

struct Type {
    TypeKind kind;
    int bytes; /* of a scalar or an opaque type */
    bool is_unsigned;
    unsigned qualifiers;
    const char *spelling;           /* of an arithmetic or opaque type: "unsigned long" */
    const Alias *alias;             /* how the source spelt it; changes nothing else */
    const Enumeration *enumeration; /* likewise, of an integer type; `spelling` is the underlying type's */

    const Type
        *element; /* what a pointer points to, an array holds, a complex is made of, or a function gives */
    long length;  /* of an array. Only the outermost can be LENGTH_UNKNOWN: see STMT_DECLARE. */
    Record *record;
    List *parameters; /* of Type */
    bool is_variadic;
};

extern const Type type_void, type_bool, type_char, type_byte, type_int, type_long_long;
extern const Type type_size, type_offset; /* size_t and ptrdiff_t */
extern const Type type_float, type_double, type_long_double;

const Type *type_pointer(const Type *target);
const Type *type_array(const Type *element, long length);
const Type *type_complex(const Type *part);
const Type *type_record(Record *record);
const Type *type_function(const Type *result, List *parameters, bool is_variadic);
/* An array's qualifiers are those of its elements. */
const Type *type_qualified(const Type *type, unsigned qualifiers);
const Type *type_unqualified(const Type *type);

/* Equality, ignoring aliases and qualifiers at every level. */
bool type_same(const Type *a, const Type *b);
/* In bytes; 0 where it is not known. */
long type_bytes(const Type *type);
/* What is left when every array dimension is taken away. */
const Type *type_innermost(const Type *type);
/* The type in which C does arithmetic on the two. */
const Type *type_common(const Type *a, const Type *b);
/* Whether a value of this type is, or directly contains, a scalar that satisfies the test. */
bool type_contains(const Type *type, bool (*test)(const Type *));
bool type_has_union(const Type *type);

bool type_is_floating(const Type *type); /* real or complex */
bool type_is_integral(const Type *type); /* integer or bool */
bool type_is_pointer(const Type *type);
bool type_is_data_pointer(const Type *type);
bool type_may_have_shadow(const Type *type); /* floating, or a pointer to data */
bool type_is_scalar(const Type *type);
bool type_is_aggregate(const Type *type);
bool type_is_const(const Type *type);

#endif
