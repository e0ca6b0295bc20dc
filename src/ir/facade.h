/* The function that a user of C++ calls, which passes its arguments on to a head. The head has the mirrored
 * types of the IR, and the facade the user's own. */
#ifndef ADJOIN_IR_FACADE_H
#define ADJOIN_IR_FACADE_H

#include "ir/cxx_signature.h"
#include "ir/ir.h"

typedef struct {
    const char *name;
    const Function *head;
    const CxxSignature *signature; /* NULL if it has C linkage, and the head's own types */
    /* One for each of the head's parameters. Without a text, it has the same type as that. */
    CxxDeclarator *parameters;
    CxxDeclarator result; /* likewise */
    bool is_adjoint;
    bool is_guarded; /* an exception may leave the head while the runtime holds something for it */
} Facade;

#endif
