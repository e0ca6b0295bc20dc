/* The rules of MPI's routines, from the table in runtime/mpi/routines.h. */
#ifndef ADJOIN_RULES_MPI_H
#define ADJOIN_RULES_MPI_H

#include "ir/ir.h"

/* Gives a rule to each such routine that the program calls and does not define. */
void attach_mpi_rules(const Program *program);
/* Makes a call of one go to the runtime, with this `how` added to any that it has. */
void add_to_how(Stmt *call, int how);

#endif
