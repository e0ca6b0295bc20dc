/* A receive with MPI_ANY_TAG would take a derivative's message too. So it is held back, and matched here by
 * probing; the program gets a generalised request for it. To keep MPI's order, so are the receives after it.
 */
#include "messages.h"

#include <stdlib.h>

typedef struct Held {
    struct Held *next;
    Side side;
    MPI_Comm comm;
    MPI_Request request;
    MPI_Status status;
    bool is_cancelled;
} Held;

static Held *held;

static int give_status(void *state, MPI_Status *status)
{
    const Held *receive = state;
    *status = receive->status;
    return MPI_Status_set_cancelled(status, receive->is_cancelled);
}

static int forget(void *state)
{
    free(state);
    return MPI_SUCCESS;
}

static int cancel(void *state, int is_complete)
{
    ((Held *)state)->is_cancelled |= !is_complete;
    return MPI_SUCCESS;
}

int adjoin_mpi_post_safely(const Side *side, MPI_Comm comm, MPI_Request *request)
{
    Held **end = &held;
    bool is_held = side->tag == MPI_ANY_TAG;
    for (; *end; end = &(*end)->next)
        is_held |= (*end)->comm == comm;
    if (!is_held || side->peer == MPI_PROC_NULL)
        return MPI_Irecv(side->buffer, side->count, side->type, side->peer, side->tag, comm, request);
    Held *receive = *end = adjoin_resize(NULL, sizeof *receive);
    *receive = (Held){.side = *side, .comm = comm};
    /* The program may free its own before the message comes. */
    MPI_Type_dup(side->type, &receive->side.type);
    int code = MPI_Grequest_start(give_status, forget, cancel, receive, request);
    receive->request = *request;
    return code;
}

/* Whether a receive before `later` has a right to the message. */
static bool is_claimed(MPI_Comm comm, const MPI_Status *status, const Held *later)
{
    for (const Held *receive = held; receive != later; receive = receive->next)
        if (receive->comm == comm && is_match(receive->side.peer, receive->side.tag, status))
            return true;
    return false;
}

bool adjoin_mpi_progress(void)
{
    for (Held **link = &held; *link;) {
        Held *receive = *link;
        Side *side = &receive->side;
        MPI_Status found;
        if (!receive->is_cancelled) {
            bool is_there = adjoin_mpi_peek(side->peer, side->tag, receive->comm, &found);
            if (!is_there || is_claimed(receive->comm, &found, receive)) {
                link = is_there ? &held : &receive->next;
                continue;
            }
            MPI_Recv(side->buffer, side->count, side->type, found.MPI_SOURCE, found.MPI_TAG, receive->comm,
                     &receive->status);
        }
        *link = receive->next;
        MPI_Type_free(&side->type);
        MPI_Grequest_complete(receive->request);
    }
    return held != NULL;
}

bool adjoin_mpi_probe_safely(const Side *side, MPI_Comm comm, MPI_Status *status)
{
    adjoin_mpi_progress();
    return adjoin_mpi_peek(side->peer, side->tag, comm, status) && !is_claimed(comm, status, NULL);
}
