/* MPI's routines, by name. runtime/mpi/routines.h lists those that derivatives pass through. */
#ifndef ADJOIN_IR_MESSAGES_H
#define ADJOIN_IR_MESSAGES_H

#include "../../runtime/mpi/routines.h"
#include "ir/stmt.h"

typedef struct {
    ArgumentKind kind;
    const char *field, *keyword;
} MessageArgument;

typedef struct MessageRoutine {
    const char *name;
    Action action;
    int variant;
    const MessageArgument *arguments;
} MessageRoutine;

/* What follows MPI_, PMPI_, AMPI_ or the runtime's prefix, in lower case; NULL for any other name. */
const char *mpi_stem(const char *name);
/* The same for a routine without source; `callee` may be NULL. */
const char *mpi_routine_stem(const Function *callee);
/* NULL if the table has none with this stem, which may be NULL. */
const MessageRoutine *message_routine(const char *stem);
int message_arity(const MessageRoutine *routine);
/* Where Adjoinable MPI's form has a further argument, which says what the call is paired with; else -1. */
int pairing_position(const MessageRoutine *routine);
const char *message_runtime_name(const MessageRoutine *routine, bool is_fortran);

static inline bool is_buffer_kind(ArgumentKind kind)
{
    return kind == ARGUMENT_SENT || kind == ARGUMENT_RECEIVED || kind == ARGUMENT_BUFFER;
}

static inline bool is_address_kind(ArgumentKind kind)
{
    return kind <= ARGUMENT_INTS;
}

#endif
