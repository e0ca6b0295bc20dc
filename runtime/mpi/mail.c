/* The derivative of a point-to-point message goes over the program's own communicator, with the largest tag.
 * A copy of that communicator could only be made by all of its ranks together.
 *
 * Both ends count the messages between them, tag by tag, and MPI keeps those in order. So the tag and the
 * count name a message, and its derivative carries that name. Derivatives may then be sent, and asked for, in
 * any order. No send waits, so their exchange is as free of deadlock as the program's own.
 */
#include "messages.h"

#include <math.h>
#include <stdlib.h>

enum { NAME_LENGTH = 2, FIRST_SLOTS = 16, SPREADING_ROUNDS = 4 };

typedef struct {
    uint64_t key; /* 0 in an empty slot */
    uint32_t next;
} Counter;

typedef struct Letter {
    struct Letter *next;
    int source, count;
    double numbers[];
} Letter;

/* An attribute of each communicator that derivatives have used. */
typedef struct Office {
    struct Office *next;
    MPI_Comm comm;
    Counter *counters;
    size_t slots, used;
    Letter *early, **early_end; /* those that came before they were asked for */
    uint64_t last_reversed;
} Office;

typedef struct Parcel {
    struct Parcel *next;
    MPI_Request request;
    void *block;
} Parcel;

static Office *offices;
static Parcel *parcels, **parcels_end = &parcels;

int adjoin_mpi_reserved_tag(void)
{
    static const int *largest;
    int is_known = 0;
    if (!largest)
        MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, (void *)&largest, &is_known);
    return *largest;
}

static int close_office(MPI_Comm comm, int key, void *closed, void *unused)
{
    (void)comm, (void)key, (void)unused;
    Office **link = &offices, *office = closed;
    while (*link != office)
        link = &(*link)->next;
    *link = office->next;
    free(office->counters);
    free(office);
    return MPI_SUCCESS;
}

static Office *office_of(MPI_Comm comm)
{
    static int key = MPI_KEYVAL_INVALID;
    if (key == MPI_KEYVAL_INVALID)
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, close_office, &key, NULL);
    Office *office = NULL;
    int is_open = 0;
    MPI_Comm_get_attr(comm, key, (void *)&office, &is_open);
    if (!is_open) {
        office = adjoin_resize(NULL, sizeof *office);
        *office = (Office){.next = offices, .comm = comm, .early_end = &office->early};
        offices = office;
        MPI_Comm_set_attr(comm, key, office);
    }
    return office;
}

static Counter *slot_for(Counter *counters, size_t slots, uint64_t key)
{
    size_t at = (size_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> 32) % slots;
    while (counters[at].key && counters[at].key != key)
        at = (at + 1) % slots;
    return &counters[at];
}

uint32_t adjoin_mpi_next_sequence(const Step *step, Direction direction)
{
    Office *office = office_of(step->head.comm);
    if (step->head.tag == adjoin_mpi_reserved_tag())
        adjoin_fail_with("derivatives need the tag %d for their own messages; use another", step->head.tag);
    if (2 * office->used >= office->slots) {
        size_t slots = office->slots ? 2 * office->slots : FIRST_SLOTS;
        Counter *counters = adjoin_mpi_zeros(slots, sizeof *counters);
        for (size_t i = 0; i < office->slots; i++)
            if (office->counters[i].key)
                *slot_for(counters, slots, office->counters[i].key) = office->counters[i];
        free(office->counters);
        office->counters = counters;
        office->slots = slots;
    }
    uint64_t key = ((uint64_t)step->head.peer + 1) << 32 | (uint64_t)step->head.tag << 1 | direction;
    Counter *counter = slot_for(office->counters, office->slots, key);
    office->used += !counter->key;
    counter->key = key;
    return counter->next++;
}

/* ---- Sending ---- */

static void release_parcels(bool waits)
{
    while (parcels) {
        Parcel *first = parcels;
        int has_gone = waits;
        if (waits)
            MPI_Wait(&first->request, MPI_STATUS_IGNORE);
        else
            MPI_Test(&first->request, &has_gone, MPI_STATUS_IGNORE);
        if (!has_gone)
            return;
        parcels = first->next;
        free(first->block);
        free(first);
    }
    parcels_end = &parcels;
}

void adjoin_mpi_flush(void)
{
    release_parcels(true);
}

int adjoin_mpi_dispatch(void *block, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm)
{
    release_parcels(false);
    Parcel *parcel = *parcels_end = adjoin_resize(NULL, sizeof *parcel);
    *parcel = (Parcel){NULL, MPI_REQUEST_NULL, block};
    parcels_end = &parcel->next;
    return MPI_Isend(block, count, type, peer, tag, comm, &parcel->request);
}

static Direction direction_of(const Step *step)
{
    return step->head.kind == STEP_SEND ? SENT : RECEIVED;
}

static size_t length_of(const Step *step, Rows rows)
{
    return adjoin_mpi_reals(&step->parts[direction_of(step)]) * (size_t)rows.count;
}

void adjoin_mpi_mail(const Step *step, Move move, Rows rows, void *shadow)
{
    Direction side = direction_of(step);
    int count = adjoin_mpi_checked_count(NAME_LENGTH + (shadow ? length_of(step, rows) : 0));
    double *numbers = adjoin_resize(NULL, (size_t)count * sizeof *numbers);
    numbers[0] = step->head.tag;
    numbers[1] = step->head.sequence;
    if (shadow)
        adjoin_mpi_move(move, &step->parts[side], step->head.numbers[side], rows, shadow,
                        numbers + NAME_LENGTH);
    adjoin_mpi_dispatch(numbers, count, MPI_DOUBLE, step->head.peer, adjoin_mpi_reserved_tag(),
                        step->head.comm);
}

/* ---- Receiving ---- */

static void take_in(Office *office, const MPI_Status *status)
{
    int count = 0;
    MPI_Get_count(status, MPI_DOUBLE, &count);
    Letter *letter = *office->early_end =
        adjoin_resize(NULL, sizeof *letter + (size_t)count * sizeof(double));
    *letter = (Letter){NULL, status->MPI_SOURCE, count};
    office->early_end = &letter->next;
    MPI_Recv(letter->numbers, count, MPI_DOUBLE, letter->source, status->MPI_TAG, office->comm,
             MPI_STATUS_IGNORE);
}

bool adjoin_mpi_peek(int source, int tag, MPI_Comm comm, MPI_Status *status)
{
    int is_there = 0;
    while (MPI_Iprobe(source, tag, comm, &is_there, status) == MPI_SUCCESS && is_there &&
           status->MPI_TAG == adjoin_mpi_reserved_tag())
        take_in(office_of(comm), status);
    return is_there;
}

static Letter *letter_for(const Step *step)
{
    Office *office = office_of(step->head.comm);
    for (Letter **link = &office->early;; link = &(*link)->next) {
        MPI_Status status;
        while (!*link) {
            MPI_Probe(step->head.peer, adjoin_mpi_reserved_tag(), office->comm, &status);
            take_in(office, &status);
        }
        Letter *letter = *link;
        if (letter->source != step->head.peer || letter->numbers[0] != step->head.tag ||
            letter->numbers[1] != step->head.sequence)
            continue;
        *link = letter->next;
        office->early_end = letter->next ? office->early_end : link;
        return letter;
    }
}

void adjoin_mpi_collect(const Step *step, Move move, Rows rows, void *shadow)
{
    Direction side = direction_of(step);
    Letter *letter = letter_for(step);
    size_t count = (size_t)letter->count - NAME_LENGTH;
    if (count && shadow && count != length_of(step, rows))
        adjoin_fail_with(
            "a message with tag %d has %zu derivatives at one end and %zu at the other; give both "
            "the same type of real, and the same number of directions",
            step->head.tag, count, length_of(step, rows));
    if (count || move == MOVE_PUT)
        adjoin_mpi_move(move, &step->parts[side], step->head.numbers[side], rows, shadow,
                        count ? letter->numbers + NAME_LENGTH : NULL);
    free(letter);
    release_parcels(false);
}

/* ---- Fixed points ---- */

typedef struct {
    MPI_Comm comm;
    double news[2]; /* the largest change, and the most communicators that a rank has used */
} Vote;

/* The largest over the communicators that have been used since then. Where rows and columns each have one,
 * that takes several rounds to spread. */
static double agree(double change, uint64_t since)
{
    int count = 0;
    for (const Office *office = offices; office; office = office->next)
        count += office->last_reversed > since;
    Vote *votes = adjoin_resize(NULL, (size_t)(count + 1) * sizeof *votes);
    MPI_Request *requests = adjoin_resize(NULL, (size_t)(count + 1) * sizeof(MPI_Request));
    Vote *next = votes;
    for (const Office *office = offices; office; office = office->next)
        if (office->last_reversed > since)
            *next++ = (Vote){office->comm, {0, count}};
    change = isnan(change) ? INFINITY : change;
    for (int round = 0; round < SPREADING_ROUNDS; round++) {
        for (int i = 0; i < count; i++) {
            votes[i].news[0] = change;
            requests[i] = MPI_REQUEST_NULL;
            if (round == 0 || votes[i].news[1] > 1)
                MPI_Iallreduce(MPI_IN_PLACE, votes[i].news, 2, MPI_DOUBLE, MPI_MAX, votes[i].comm,
                               &requests[i]);
        }
        MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
        for (int i = 0; i < count; i++)
            change = fmax(change, votes[i].news[0]);
    }
    free(votes);
    free(requests);
    return change;
}

void adjoin_mpi_keep_company(MPI_Comm comm)
{
    office_of(comm)->last_reversed = adjoin_note_company(agree);
}
