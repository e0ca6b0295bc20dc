/* What the files of this folder share. */
#ifndef ADJOIN_VALIDATE_PARTS_H
#define ADJOIN_VALIDATE_PARTS_H

#include "matrix/caller.h"
#include "validate/validate.h"

/* As in adjoin.h. */
enum { CHECK_ORIGINAL, CHECK_TANGENT, CHECK_ADJOINT, CHECK_SINGLE = 4, CHECK_FORTRAN = 8, CHECK_PROBES = 16 };
enum { CHECK_REAL, CHECK_INTEGER, CHECK_SIZE, CHECK_MAY_CHANGE = 4 };

/* ---- settings.c ---- */

/* One -set. */
typedef struct {
    const char *text, *name; /* the second has the components, but no extents */
    Port *port;
    const char *path;
    const char *values; /* NULL if it only gives extents */
    bool has_extent;    /* at the end of its path */
    bool is_used;
} Setting;

/* Gives the signature their extents, and ports for further globals. Of Setting; NULL after errors. */
List *read_settings(const List *texts, Signature *signature, const Analysis *analysis, Diagnostics *diags);
/* Adds one if there is none. */
Port *port_of_global(Signature *signature, Var *global);
/* Rewrites the values as the runtime reads them; false after reporting that they do not suit this type. */
bool settle_numbers(Setting *setting, const Type *type, Diagnostics *diags);
int count_values(const Setting *setting);

/* ---- supply.c ---- */

typedef struct {
    Signature *signature;
    const Analysis *analysis;
    const Validation *validation;
    List *settings;
    Diagnostics *diags;
    Builder at;
    Map *primals, *arguments; /* as in Caller */
    Map *sizes;               /* the set of Vars and Fields that extents mention */
    Map *supplied;            /* the set of Ports that have their values */
    List *missing;            /* of strings: the -set that each unset integer needs */
} Supplier;

/* Finds the sizes, and declares the arguments. Returns those. */
List *open_supply(Supplier *supplier);
/* Allocates and fills it, after whatever its extents mention; once. What a port `is_for_setup` leads to in
 * turn is left to the set-up routine. */
void supply_port(Supplier *supplier, Port *port, bool is_for_setup);
/* Does so for the rest, and reports what is missing or unused. */
void close_supply(Supplier *supplier);

/* For a walk's `is_run`, which then takes the numbers one by one. */
bool is_one_number(const Place *place, const Type *element);
/* A new variable that holds what one of the runtime's routines returns. The arguments may be NULL. */
Expr *emit_asking(Builder *at, const char *routine, Expr *a, Expr *b, Expr *c);
/* Sets a number from one call of that routine, or a complex one from two. It may be const. */
void emit_fetch(Builder *at, Expr *place, const char *routine, Expr *a, Expr *b, Expr *c);

/* ---- setups.c ---- */

/* With a body, or one that could not be read; NULL after reporting an error. */
Function *routine_named(const Program *program, const char *name, const char *option, Diagnostics *diags);
/* Returns the routines. */
List *call_setups(Supplier *supplier);

/* ---- probes.c ---- */

/* The first two parameters of a head with probes, and the elements of the first. */
enum { PARAMETER_TALLY, PARAMETER_PROBES, PROBE_PARAMETERS };
enum { TALLY_LIMIT, TALLY_CALLS, TALLY_SITE, TALLY_LENGTH };

/* Adds a copy of the routine to the program, and returns the head for that; NULL if there are no suspects. */
Head *add_probes(Program *program, Function *routine, const Head *head, const List *requests, List *suspects);

#endif
