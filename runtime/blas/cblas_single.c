/* The derivatives of CBLAS in single precision. Only a program that calls one of them links this. */
typedef float real;
#define NAMED(prefix, name) prefix##s##name
#define IS_CBLAS 1

#include "blas.inc"
