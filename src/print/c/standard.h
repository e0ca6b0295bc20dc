/* The names that C and its common headers claim, with what POSIX and GNU add to those headers. */
#ifndef ADJOIN_PRINT_C_STANDARD_H
#define ADJOIN_PRINT_C_STANDARD_H

#include "base/containers.h"

/* In the order that they are included. */
typedef enum {
    HEADER_NONE, /* the language itself */
    HEADER_COMPLEX,
    HEADER_FLOAT,
    HEADER_LIMITS,
    HEADER_MATH,
    HEADER_STDARG,
    HEADER_STDBOOL,
    HEADER_STDDEF,
    HEADER_STDINT,
    HEADER_STDIO,
    HEADER_STDLIB,
    HEADER_STRING,
    HEADER_TIME,
    HEADER_COUNT,
} Header;

typedef enum {
    CLAIM_WORD,      /* a keyword or object-like macro: no scope can reuse it */
    CLAIM_NAME,      /* anything else that ISO C puts there */
    CLAIM_EXTENSION, /* a function that is declared only under some feature macros */
} ClaimKind;

typedef struct {
    Header header;
    ClaimKind kind;
} Claim;

/* From each name to its Claim. */
Map *standard_claims(void);
/* Adds to a set the further names that nothing can have in C++. */
void add_cxx_words(Map *words);
const char *header_file(Header header);

#endif
