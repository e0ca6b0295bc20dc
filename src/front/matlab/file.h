/* A MATLAB source file as routines of the dynamic IR. Octave's additions to the syntax are read too. */
#ifndef ADJOIN_FRONT_MATLAB_FILE_H
#define ADJOIN_FRONT_MATLAB_FILE_H

#include "ir/dynamic.h"

typedef enum {
    ORIGIN_USER,
    ORIGIN_LIBRARY, /* comes with the interpreter or with adjoin, and so yields to a rule */
    ORIGIN_RULES,
} Origin;

/* The calls that a file of rules is for, besides those with a varied argument. */
typedef enum {
    SERVES_VARIED,
    SERVES_USERS_TANGENTS, /* passive ones in a user's tangent that is being transposed */
    SERVES_ALL,
} Service;

/* What follows `%ADiMat ` in a comment. */
typedef struct {
    const char *text;
    Span span;
} Remark;

typedef struct {
    const char *name;
    Expr *initial;  /* may be NULL */
    bool is_stored; /* neither Constant nor Dependent */
} Property;

typedef struct MatlabFile {
    const char *path, *folder;
    const char *text;
    Origin origin;
    Service service;
    List *routines;  /* the main one first, nested ones and methods too */
    Routine *script; /* the statements outside any function; NULL if it starts with one */
    List *remarks;
    const Diagnostic *fault; /* what kept it from being read; it then has no routines */

    /* Of a rule made from a user's directive, where its names are looked up; otherwise NULL. */
    const Routine *users_scope;

    const char *class_name; /* NULL unless it is a classdef */
    List *superclasses;     /* of strings */
    List *properties;       /* whose initial values belong to `script` */
} MatlabFile;

/* Fills in the rest from the path and text. Every name is left a variable: see names.h. */
void parse_matlab_file(MatlabFile *file);
/* Reads statements that share the variables of a routine. NULL if that sets `fault`. */
Block *parse_matlab_statements(const char *text, Span span, Routine *routine, const Diagnostic **fault);

#endif
