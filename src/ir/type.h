/* The types of the IR. They are immutable once built, and compared with type_same, never by address. */
#ifndef ADJOIN_IR_TYPE_H
#define ADJOIN_IR_TYPE_H

#include "base/diagnostics.h"
#include "ir/containers.h"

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
    TYPE_OPAQUE,  /* known by its spelling alone, such as va_list */
    TYPE_DYNAMIC, /* carried by the value: see ir/dynamic.h */
} TypeKind;

enum {
    QUALIFIER_CONST = 1,
    QUALIFIER_VOLATILE = 2,
    QUALIFIER_RESTRICT = 4,
    /* A place that owns what it points to, such as an ALLOCATABLE. Only the calls of ir/allocation.h change
     * it, but for an assignment of null, which says that it holds nothing yet. */
    QUALIFIER_OWNER = 8,
};
enum { LENGTH_UNKNOWN = -1, MOST_DIMENSIONS = 15 };

typedef struct Type Type;
typedef struct Record Record;
typedef struct Module Module;

/* How the source divides a flat array into dimensions, the fastest first. */
typedef struct {
    int rank;
    struct {
        long lower;  /* 1 where it is not a constant */
        long extent; /* LENGTH_UNKNOWN where it is not a constant */
    } dimensions[];
} Bounds;

/* A name that verbatim text takes from a module. */
typedef struct {
    Module *module;
    const char *name;  /* in the module; NULL stands for all of its names */
    const char *local; /* in the text */
} Import;

typedef struct {
    const char *name; /* NULL for an anonymous member or padding */
    const Type *type;
    Record *owner;
    long offset;         /* in bytes */
    int bits;            /* the width of a bit-field, else 0 */
    int alignment;       /* that the source asked for, else 0 */
    bool is_parent;      /* the first field of an extension, which holds the record that it extends */
    bool is_reference;   /* a pointer that always leads to an object */
    bool is_from_header; /* a member of a class of a C++ library's */
    const struct Function *model; /* as in Var */
    ContainerPart part;
} Field;

/* A structure or union. One that several files declare alike is one Record, with the same Fields. */
struct Record {
    const char *name; /* its tag; NULL if it has none */
    List *fields;     /* of Field; NULL while incomplete */
    long size;
    int packing;   /* the cap on its fields' alignment (1 if packed), else 0 */
    int alignment; /* that the source asked for, else 0 */
    bool is_union;
    bool may_alias;  /* is laid over memory of any type */
    bool is_library; /* declared by a system header, so never printed */
    Span span;

    Module *module;   /* that defines it; may be NULL */
    List *extensions; /* of Record: those whose parent it is */
    bool is_private;  /* to its module */
    bool is_abstract;
    bool is_sequence, is_interoperable; /* either makes it the same type wherever it is declared alike */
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

    /* A pointer with a rank, or a polymorphic one, is *described*: its value holds bounds, strides and a
     * dynamic type beside the address. ir/arrays.h has the operations on it. Any other pointer is *bare*. */
    unsigned char rank;
    bool is_polymorphic;

    /* These change nothing in type_same. */
    bool is_contiguous;   /* a pointer with a rank, whose elements are known to follow each other */
    bool is_single;       /* a bare pointer that the source declares to lead to one element */
    bool is_default_kind; /* spelt INTEGER, REAL, DOUBLE PRECISION, COMPLEX or LOGICAL, with no kind */
    bool is_verbatim;     /* an opaque type that only verbatim text handles, and that holds no address */
    const Bounds *bounds; /* of an array, or of what a bare pointer leads to; may be NULL */
    const List *imports;  /* of Import: what an opaque type's spelling needs */
    const struct Function *model; /* has the interface that the source gave a function type; may be NULL */
};

extern const Type type_void, type_bool, type_char, type_byte, type_int, type_long_long;
extern const Type type_size, type_offset; /* size_t and ptrdiff_t */
extern const Type type_float, type_double, type_long_double;

const Type *type_pointer(const Type *target);
/* With rank 0 and not polymorphic, it is a bare pointer to a single element. */
const Type *type_described(const Type *target, int rank, bool is_polymorphic);
const Type *type_contiguous(const Type *described);
const Type *type_array(const Type *element, long length);
const Type *type_bounded(const Type *array_or_pointer, const Bounds *bounds);
/* The same with one dimension that counts from 1. `extent` may be LENGTH_UNKNOWN. */
const Type *type_counted_from_one(const Type *array_or_pointer, long extent);
/* The same array or pointer in every other respect, without qualifiers of its own. */
const Type *type_with_element(const Type *type, const Type *element);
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
/* What a value needs when nothing is packed. */
long type_alignment(const Type *type);
long aligned_to(long offset, long alignment);
/* What is left when every array dimension is taken away. */
const Type *type_innermost(const Type *type);
/* The type in which C does arithmetic on the two. */
const Type *type_common(const Type *a, const Type *b);
/* Whether a value of this type is, or directly contains, a scalar that satisfies the test. */
bool type_contains(const Type *type, bool (*test)(const Type *));
bool type_has_union(const Type *type);

/* Real or complex. */
static inline bool type_is_floating(const Type *type)
{
    return type->kind == TYPE_REAL || type->kind == TYPE_COMPLEX;
}

/* Integer or bool. */
static inline bool type_is_integral(const Type *type)
{
    return type->kind == TYPE_INTEGER || type->kind == TYPE_BOOL;
}

static inline bool type_is_pointer(const Type *type)
{
    return type->kind == TYPE_POINTER;
}

static inline bool type_is_data_pointer(const Type *type)
{
    return type->kind == TYPE_POINTER && type->element->kind != TYPE_FUNCTION;
}

static inline bool type_is_described(const Type *type)
{
    return type->rank || type->is_polymorphic;
}

static inline bool type_is_owner(const Type *type)
{
    return type->qualifiers & QUALIFIER_OWNER;
}

static inline bool type_is_scalar(const Type *type)
{
    return type_is_floating(type) || type_is_integral(type) || type_is_pointer(type);
}

static inline bool type_is_aggregate(const Type *type)
{
    return type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD;
}

bool type_may_have_shadow(const Type *type); /* floating, or a pointer to data */
bool type_is_const(const Type *type);

void record_add_extension(Record *parent, const Record *extension);
/* NULL if it extends none. */
Record *record_parent(const Record *record);
/* The ancestor that extends nothing, or the record itself. */
Record *record_root(const Record *record);
/* The records that one polymorphic pointer may lead to, ancestors first. */
List *record_family(const Record *record);
/* Whether it is `ancestor`, or descends from it. */
bool record_extends(const Record *record, const Record *ancestor);

#endif
