/* Derivatives of MPI's routines: what the files of this folder share. One thread at a time uses them.
 *
 * A call that a derivative may pass through comes in two halves:
 *
 *     tangent    adjoin_mpi_NAME(...);  adjoin_mpi_tangent(shadows)
 *     forward    adjoin_mpi_NAME(...);  adjoin_mpi_forward(shadow)
 *     backward   adjoin_mpi_backward(shadows);  and perhaps adjoin_mpi_restore(buffer)
 *
 * The first works out which memory is concerned, so that generated code can ready its shadows. The second
 * communicates. Derivatives travel as doubles, in messages of their own. A null shadow sends zeros and takes
 * nothing, so the two ends of a message need not agree on what is active.
 *
 * A replay communicates nothing: it finds in the journal what the first run received. So each rank has its
 * own schedule of checkpoints.
 */
#ifndef ADJOIN_MPI_MESSAGES_H
#define ADJOIN_MPI_MESSAGES_H

#include "../checkpoint.h"
#include "routines.h"

#include <mpi.h>

typedef enum { SENT, RECEIVED } Direction;

/* ---- layouts.c: where a message lies in its buffer ---- */

typedef struct {
    void *data;
    size_t size, capacity; /* in bytes */
} Array;

/* Makes it this long, and returns its data. */
void *adjoin_mpi_resize(Array *array, size_t size);
/* From calloc, and never NULL. */
void *adjoin_mpi_zeros(size_t count, size_t size);
/* Ends the program if MPI can't count so far. */
int adjoin_mpi_checked_count(size_t count);

/* `count` runs of `length` bytes, whose starts are `stride` apart. */
typedef struct {
    ptrdiff_t offset, stride;
    size_t length;
    uint32_t count;
    uint32_t real; /* the size of each, if they are reals; else 0 */
} Piece;

typedef Array Layout; /* of Piece, in the order of the message */

#define FOR_EACH_PIECE(piece, layout)                                                                        \
    for (const Piece *piece = (layout)->data;                                                                \
         piece && piece < (Piece *)(layout)->data + (layout)->size / sizeof(Piece); piece++)

/* Adds `count` items of a datatype, from item `first` on. Plain bytes are taken for `numbers`. Returns how
 * many reals that is. */
size_t adjoin_mpi_lay_out(Layout *layout, MPI_Datatype type, ptrdiff_t first, int count, Numbers numbers);
void adjoin_mpi_truncate(Layout *layout, size_t bytes);
size_t adjoin_mpi_reals(const Layout *layout);
/* The two ends of a message agree on this, whatever they take plain bytes for. */
bool adjoin_mpi_may_hold_reals(const Layout *layout);
size_t adjoin_mpi_bytes(const Layout *layout);
bool adjoin_mpi_is_complex(MPI_Datatype type);

/* ---- packing.c: between a buffer and a dense copy ---- */

/* Each number's derivatives are `count` of the `width` in its row. */
typedef struct {
    int count, width;
    bool is_split; /* each part of a complex number has a row of its own */
} Rows;

typedef enum { MOVE_GET, MOVE_TAKE, MOVE_PUT, MOVE_ADD } Move; /* taking leaves zeros */

/* Moves the reals of a message. A null `buffer` holds zeros; so does a null `dense`, which can be put. */
void adjoin_mpi_move(Move move, const Layout *layout, Numbers numbers, Rows rows, void *buffer,
                     double *dense);
/* Gets or puts all of its bytes. */
void adjoin_mpi_move_bytes(Move move, const Layout *layout, char *buffer, char *dense);

/* ---- calls.c: the halves of a call ---- */

typedef struct {
    void *buffer;
    int count;
    MPI_Datatype type;
    const int *counts, *offsets;
    int peer, tag;
} Side;

typedef enum { STEP_POST, STEP_SEND, STEP_ARRIVAL, STEP_COLLECTIVE } StepKind;
enum { PART_WEIGHTS = RECEIVED + 1, PART_COUNTS, PARTS };

/* One event, with all that its derivative needs: that asks MPI about no datatype, which may be gone. */
typedef struct {
    struct {
        unsigned char kind, action, numbers[2];
        bool has_derivative, is_in_place, is_complex;
        int peer, tag;     /* a collective's peer is its root */
        uint32_t sequence; /* among the messages with derivatives that have this peer and tag */
        uint32_t id;       /* of a receive that an earlier call posted, which has these addresses; else 0 */
        MPI_Comm comm;
        void *buffer, *shadow;
    } head;
    /* The two layouts. For a reduction, the derivative of each result by this rank's term. The reals that go
     * to each rank, and then those that come from each. */
    Array parts[PARTS];
} Step;

typedef struct {
    Action action;
    int variant, how;
    bool is_fortran;
    Side sent, received;
    int root, requests;
    MPI_Op op;
    MPI_Comm comm;
    void *outputs[OUTPUT_KINDS]; /* in the caller's form; NULL for what is ignored */

    /* Only if it is followed. */
    Step *plan;
    void *shadows[2];
    Rows rows;
    int steps; /* that it has pushed */
} Call;

static inline bool is_followed(const Call *call)
{
    return call->how & (HOW_TANGENT | HOW_FORWARD);
}

/* The first half, or all of a call that is not followed. Returns MPI's code. */
int adjoin_mpi_enter(Call *call);
void adjoin_mpi_free_step(Step *step);

/* ---- records.c: the stack and the journal ---- */

/* These two take the place of a forward call's halves, or go with them. */
void adjoin_mpi_note_plan(Call *call);
void adjoin_mpi_note_end(Call *call);
void adjoin_mpi_record(Call *call, Step *step);
void adjoin_mpi_pop_step(Step *step);
void adjoin_mpi_forget_records(void);

/* ---- outputs.c: what C and Fortran hold differently ---- */

MPI_Request adjoin_mpi_request(const Call *call, int index);
void adjoin_mpi_set_request(const Call *call, int index, MPI_Request request);
void adjoin_mpi_set_status(const Call *call, int index, const MPI_Status *status);
/* Returns the communicator that is to be freed, and makes the caller's handle null. */
MPI_Comm adjoin_mpi_take_comm(const Call *call);
size_t adjoin_mpi_output_size(const Call *call, ArgumentKind kind);

/* ---- mail.c: the messages that hold derivatives ---- */

int adjoin_mpi_reserved_tag(void);
uint32_t adjoin_mpi_next_sequence(const Step *step, Direction direction);
/* Sends a block from malloc without waiting, and frees it in time. */
int adjoin_mpi_dispatch(void *block, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm);
/* The derivative of a step's message, in either direction. Only the second waits. */
void adjoin_mpi_mail(const Step *step, Move move, Rows rows, void *shadow);
void adjoin_mpi_collect(const Step *step, Move move, Rows rows, void *shadow);
/* MPI_Iprobe, for the program's own messages. */
bool adjoin_mpi_peek(int source, int tag, MPI_Comm comm, MPI_Status *status);
/* Makes the ranks of a communicator agree on when a fixed point that is being reversed has converged. */
void adjoin_mpi_keep_company(MPI_Comm comm);

/* ---- wildcards.c: receives that could take a derivative's message for their own ---- */

static inline bool is_match(int source, int tag, const MPI_Status *status)
{
    return (source == MPI_ANY_SOURCE || source == status->MPI_SOURCE) &&
           (tag == MPI_ANY_TAG || tag == status->MPI_TAG);
}

int adjoin_mpi_post_safely(const Side *side, MPI_Comm comm, MPI_Request *request);
/* Matches those that are held back. True if any is left, so that nothing may block. */
bool adjoin_mpi_progress(void);
bool adjoin_mpi_probe_safely(const Side *side, MPI_Comm comm, MPI_Status *status);

/* ---- pairs.c and collectives.c: each action ---- */

void adjoin_mpi_plan_pair(const Call *call);
int adjoin_mpi_run_pair(Call *call);
/* Ends the program if a receive that may have a derivative has not been waited for. */
void adjoin_mpi_check_arrivals(void);

void adjoin_mpi_plan_collective(const Call *call);
int adjoin_mpi_run_collective(Call *call);
void adjoin_mpi_reverse_collective(const Step *step, void *const shadows[2], Rows rows);

#endif
