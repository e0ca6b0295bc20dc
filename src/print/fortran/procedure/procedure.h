/* Procedures and declarations as Fortran text.
 *
 * Where each thing lives has been settled: a global is in a module or a COMMON block, a record is in a module
 * unless it is a sequence or interoperable type or one procedure alone mentions it, and a function is in a
 * module or external. Their names, and their modules', are final.
 */
#ifndef ADJOIN_PRINT_FORTRAN_PROCEDURE_PROCEDURE_H
#define ADJOIN_PRINT_FORTRAN_PROCEDURE_PROCEDURE_H

#include "lower/fortran/subset/subset.h"
#include "print/fortran/page.h"
#include "print/print.h"

/* The runtime's interfaces and the small helpers that one file's procedures use. They go in a module at the
 * top of that file. */
typedef struct Support Support;

Support *support_new(const char *module_name, const RuntimeUse *use);
/* Prints nothing if nothing was asked of it. */
void print_support(FortranPage *page, const Support *support);

/* All functions have been through lower_for_fortran. */
void print_procedure(FortranPage *page, Support *support, const Function *function);
/* An interface body, in the specification of `within`. */
void print_interface(FortranPage *page, const Function *function, const Module *within);

/* The parts of a module's specification: the USE statements that these records and globals need, and then
 * their definitions. */
void print_module_uses(FortranPage *page, const Module *module, const List *records, const List *globals);
void print_module_definitions(FortranPage *page, const Module *module, const List *records,
                              const List *globals);
/* Sets the initial values of a block's members. */
void print_block_data(FortranPage *page, const char *name, const SharedBlock *block);

#endif
