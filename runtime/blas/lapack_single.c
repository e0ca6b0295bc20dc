/* The derivatives of LAPACK in single precision. Only a program that calls one of them links this. */
typedef float real;
#define NAMED(prefix, name) prefix##s##name
#define IS_CBLAS 0

#include "lapack.inc"
