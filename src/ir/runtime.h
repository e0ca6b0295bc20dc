/* The routines of our runtime and of the C library that generated code calls. runtime/adjoin.h describes
 * them. */
#ifndef ADJOIN_IR_RUNTIME_H
#define ADJOIN_IR_RUNTIME_H

#include "ir/stmt.h"

bool runtime_has(const char *name);
Function *runtime_function(const char *name);
bool stmt_calls(const Stmt *stmt, const char *name);

/* Declares a variable of the given type that holds the result of a call with up to three arguments. */
Var *emit_runtime_let(Builder *at, const char *name, const Type *type, const char *function, Expr *a, Expr *b,
                      Expr *c);
/* Ends the program with a message that starts with the builder's position. */
void emit_failure(Builder *at, const char *message);

void emit_push(Builder *at, Expr *scalar);
Var *emit_pop(Builder *at, const char *name, const Type *type);
/* The same for the variable that `push` has pushed. */
Expr *emit_pop_of(Builder *at, const char *name, Stmt *push, const Expr *pushed);

/* Declares a routine in C that the user is to link. */
Function *external_function(const char *name, const Type *type);

/* As the runtime's messages give it: the file without its folder, and the line. */
const char *position_in_file(Span span);

#endif
