/* The derivatives of LAPACK in double precision. Only a program that calls one of them links this. */
typedef double real;
#define NAMED(prefix, name) prefix##d##name
#define IS_CBLAS 0

#include "lapack.inc"
