/* How C++ declares a function, as far as the declaration of a derivative needs it. The shim includes this. */
#ifndef ADJOIN_IR_CXX_SIGNATURE_H
#define ADJOIN_IR_CXX_SIGNATURE_H

#include <stdbool.h>

/* How something stands to the parameter or result that the IR has for it. */
typedef enum {
    CXX_NUMBER,     /* the same type */
    CXX_BITS,       /* the same bytes: a pointer, an enumeration or a class that is trivial for calls */
    CXX_BY_ADDRESS, /* the IR has its address: a reference, or any other class by value */
    CXX_BUILT,      /* such a class as a result, which is built where the first parameter points */
} CxxPassing;

/* A declaration with `@` where the name goes: "const std::vector<double> &@". */
typedef struct {
    const char *text;
    CxxPassing passing;
} CxxDeclarator;

typedef struct {
    CxxDeclarator own, tangent, adjoint;
    bool is_copied; /* by a constructor, for each call */
} CxxParameter;

typedef struct CxxSignature {
    const char *obstacle;           /* why another file cannot declare it; if not NULL, nothing else is set */
    const char *opening, *closing;  /* of its namespaces */
    const char **preamble;          /* the lines that declare its types; ends with NULL */
    const CxxParameter *parameters; /* a method's object comes first */
    int count;
    CxxDeclarator result; /* a reference counts as a pointer */
    CxxDeclarator result_pointer;
} CxxSignature;

#endif
