/* How derivatives pass between the ranks of an MPI program, which all run the same head.
 *
 * What is sent flows into a *wire*, and what is received flows out of one. A wire is a value without a time,
 * since another rank may be anywhere in the head. All point-to-point calls share one. A collective shares its
 * own with the calls that another rank may make in its place. Where a wire has a shadow, every call on it is
 * *followed*, whatever it holds; so the ranks agree on which messages have derivatives.
 *
 * A nonblocking call counts as reading or writing its buffer at once, since the program must leave that alone
 * until the wait.
 */
#ifndef ADJOIN_ANALYSIS_MESSAGES_H
#define ADJOIN_ANALYSIS_MESSAGES_H

#include "analysis/ruled.h"
#include "ir/messages.h"

/* NULL unless it is a call of a routine in the table, or was added for one. */
static inline const MessageRoutine *stmt_message(const Stmt *stmt)
{
    return stmt_ruled(stmt) ? stmt_ruled(stmt)->rule->message : NULL;
}

/* Takes the place of solve_ruled_call. */
void solve_message(Solver *solver, Stmt *call);
/* Once the timeline is built, gives each call its wire and its moves. */
void connect_messages(Analysis *analysis);
/* Once cells have their shadows, gives the wires theirs. */
void settle_wires(const Activity *activity);
bool has_followed_messages(const Analysis *analysis);

/* Of the buffer that a call sends, or that it receives; -1 if it has none. */
int buffer_position(const MessageRoutine *routine, bool is_received);
/* The last argument of a call of the runtime; 0 for one of MPI's own. */
int message_how(const Stmt *call);
/* Whether a collective may send what its receiving buffer holds. */
bool may_be_in_place(const Stmt *call);
/* A place for each type of floating number among the cells of a buffer. */
List *floating_places(const CellSet *cells);

/* Whether it is known to be MPI's own, and so to leave the program's globals alone. */
bool is_mpi_routine(const Function *callee);
/* Whether it is one that moves none of the program's data. */
bool is_inert_mpi_routine(const Function *callee);
/* Whether it reaches memory that it is not given, so that one end of a derivative's way is out of sight. */
bool reaches_unseen_memory(const Function *callee);

#endif
