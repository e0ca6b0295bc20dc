/* A collective is linear in what is sent, once a reduction's terms have their weights. So a tangent is the
 * same collective, and an adjoint is its transpose:
 *
 *     bcast <-> reduce        gather <-> scatter        allgather <-> reduce and scatter
 *     allreduce and alltoall are their own
 */
#include "messages.h"

#include <complex.h>
#include <stdlib.h>

typedef struct {
    int rank, size;
} Place;

static Place place_in(MPI_Comm comm)
{
    Place place = {0};
    MPI_Comm_rank(comm, &place.rank);
    MPI_Comm_size(comm, &place.size);
    return place;
}

/* ---- Layouts ---- */

static void lay_out_block(const Call *call, Direction direction)
{
    const Side *side = direction == SENT ? &call->sent : &call->received;
    adjoin_mpi_lay_out(&call->plan->parts[direction], side->type, 0, side->count,
                       call->plan->head.numbers[direction]);
}

/* Lays out the blocks that `side` has for the ranks from `first` up to `end`, but for one. */
static void lay_out_blocks(const Call *call, Direction direction, const Side *side, int first, int end,
                           int but)
{
    Step *plan = call->plan;
    size_t size = (size_t)place_in(call->comm).size;
    bool is_new = !plan->parts[PART_COUNTS].size, is_varying = call->variant & IS_VARYING;
    int *counts = adjoin_mpi_resize(&plan->parts[PART_COUNTS], 2 * size * sizeof(int));
    for (size_t i = 0; is_new && i < 2 * size; i++)
        counts[i] = 0;
    for (int rank = first; rank < end; rank++)
        if (rank != but)
            counts[direction * size + (size_t)rank] = adjoin_mpi_checked_count(adjoin_mpi_lay_out(
                &plan->parts[direction], side->type,
                is_varying ? side->offsets[rank] : (ptrdiff_t)rank * side->count,
                is_varying ? side->counts[rank] : side->count, plan->head.numbers[direction]));
}

/* With MPI_IN_PLACE, the root's own block takes no part. */
static void lay_out_rooted(const Call *call, Place place, Direction spread)
{
    const Side *sides[] = {&call->sent, &call->received};
    bool is_in_place = sides[!spread]->buffer == MPI_IN_PLACE;
    if (place.rank == call->root)
        lay_out_blocks(call, spread, sides[spread], 0, place.size, is_in_place ? place.rank : -1);
    if (!is_in_place)
        lay_out_block(call, !spread);
}

void adjoin_mpi_plan_collective(const Call *call)
{
    Step *plan = call->plan;
    Place place = place_in(call->comm);
    int is_between_groups = 0;
    MPI_Comm_test_inter(call->comm, &is_between_groups);
    if (is_between_groups)
        adjoin_fail("a derivative cannot pass through a collective of MPI on an intercommunicator; merge its "
                    "groups with MPI_Intercomm_merge");
    plan->head.kind = STEP_COLLECTIVE;
    plan->head.peer = call->root;
    if (call->action == ACTION_GATHER || call->action == ACTION_SCATTER) {
        lay_out_rooted(call, place, call->action == ACTION_GATHER ? RECEIVED : SENT);
        return;
    }
    bool is_in_place = plan->head.is_in_place = call->sent.buffer == MPI_IN_PLACE;
    bool is_root = place.rank == call->root;
    plan->head.numbers[SENT] = plan->head.numbers[is_in_place];
    if (call->action == ACTION_ALLTOALL)
        lay_out_blocks(call, SENT, is_in_place ? &call->received : &call->sent, 0, place.size, -1);
    else if (call->action == ACTION_ALLGATHER && is_in_place)
        lay_out_blocks(call, SENT, &call->received, place.rank, place.rank + 1, -1);
    else if (call->action != ACTION_BCAST || is_root)
        lay_out_block(call, SENT);
    if (call->action >= ACTION_ALLGATHER)
        lay_out_blocks(call, RECEIVED, &call->received, 0, place.size, -1);
    else if (call->action == ACTION_ALLREDUCE || is_root == (call->action == ACTION_REDUCE))
        lay_out_block(call, RECEIVED);
}

/* ---- The weights of a reduction ---- */

static double complex complex_of(double real, double imaginary)
{
    return real + imaginary * I;
}

/* In a tie, the lowest rank wins. */
static void weigh_extremes(const Call *call, double *terms, int count, MPI_Op op)
{
    struct {
        double value;
        int rank;
    } *best = adjoin_resize(NULL, (size_t)(count + 1) * sizeof *best);
    int rank = place_in(call->comm).rank;
    for (int i = 0; i < count; i++) {
        best[i].value = terms[i];
        best[i].rank = rank;
    }
    MPI_Allreduce(MPI_IN_PLACE, best, count, MPI_DOUBLE_INT, op, call->comm);
    for (int i = 0; i < count; i++)
        terms[i] = best[i].rank == rank;
    free(best);
}

/* The product of the others' factors. Zeros are counted apart, so that none is divided by. */
static void weigh_factors(const Call *call, double *terms, int reals)
{
    size_t parts = (call->plan->head.is_complex = adjoin_mpi_is_complex(call->sent.type)) ? 2 : 1;
    size_t count = (size_t)reals / parts;
    double complex *products = adjoin_resize(NULL, (count + 1) * sizeof *products);
    int *zeros = adjoin_resize(NULL, (count + 1) * sizeof *zeros);
    for (size_t i = 0; i < count; i++) {
        double complex factor = parts == 1 ? terms[i] : complex_of(terms[2 * i], terms[2 * i + 1]);
        zeros[i] = factor == 0;
        products[i] = factor == 0 ? 1 : factor;
    }
    MPI_Allreduce(MPI_IN_PLACE, products, (int)count, MPI_C_DOUBLE_COMPLEX, MPI_PROD, call->comm);
    MPI_Allreduce(MPI_IN_PLACE, zeros, (int)count, MPI_INT, MPI_SUM, call->comm);
    for (size_t i = 0; i < count; i++) {
        double complex factor = parts == 1 ? terms[i] : complex_of(terms[2 * i], terms[2 * i + 1]);
        double complex others = zeros[i] > (factor == 0) ? 0
                                : factor == 0            ? products[i]
                                                         : products[i] / factor;
        terms[parts * i + parts - 1] = cimag(others);
        terms[parts * i] = creal(others);
    }
    free(products);
    free(zeros);
}

static void weigh(const Call *call)
{
    Step *plan = call->plan;
    int count = adjoin_mpi_checked_count(adjoin_mpi_reals(&plan->parts[SENT]));
    if (call->op == MPI_SUM || !count)
        return;
    double *terms = adjoin_mpi_resize(&plan->parts[PART_WEIGHTS], (size_t)count * sizeof *terms);
    adjoin_mpi_move(MOVE_GET, &plan->parts[SENT], NUMBERS_NONE, (Rows){1, 1, false},
                    plan->head.is_in_place ? call->received.buffer : call->sent.buffer, terms);
    if (call->op == MPI_PROD)
        weigh_factors(call, terms, count);
    else if (call->op == MPI_MIN || call->op == MPI_MINLOC)
        weigh_extremes(call, terms, count, MPI_MINLOC);
    else if (call->op == MPI_MAX || call->op == MPI_MAXLOC)
        weigh_extremes(call, terms, count, MPI_MAXLOC);
    else
        adjoin_fail("a derivative cannot pass through a reduction whose operation is from MPI_Op_create, or "
                    "works on bits; use MPI_SUM, MPI_PROD, MPI_MIN or MPI_MAX, or gather the terms");
}

static void apply_weights(const Step *step, double *terms, size_t row, bool is_transposed)
{
    const double *weights = step->parts[PART_WEIGHTS].data;
    size_t count = step->parts[PART_WEIGHTS].size / sizeof *weights;
    for (size_t i = 0; i < count; i += 1U + step->head.is_complex)
        for (double *term = terms + i * row; term < terms + (i + 1) * row; term++) {
            if (!step->head.is_complex) {
                *term = weights[i] == 0 ? 0 : *term * weights[i];
                continue;
            }
            double complex product = complex_of(*term, term[row]) *
                                     complex_of(weights[i], is_transposed ? -weights[i + 1] : weights[i + 1]);
            *term = creal(product);
            term[row] = cimag(product);
        }
}

/* ---- Derivatives ---- */

/* One side's derivatives, and how they are shared among the ranks. */
typedef struct {
    double *numbers;
    int count, *counts, *offsets;
} Dense;

static Dense dense_new(const Step *step, Direction side, Rows rows, size_t room)
{
    size_t ranks = step->parts[PART_COUNTS].size / sizeof(int) / 2, row = (size_t)rows.count;
    Dense dense = {adjoin_mpi_zeros(room * row + 1, sizeof(double)), adjoin_mpi_checked_count(room * row),
                   adjoin_resize(NULL, (2 * ranks + 1) * sizeof(int)), NULL};
    dense.offsets = dense.counts + ranks;
    for (size_t i = 0; i < ranks; i++) {
        dense.counts[i] = ((const int *)step->parts[PART_COUNTS].data)[side * ranks + i] * rows.count;
        dense.offsets[i] = i ? dense.offsets[i - 1] + dense.counts[i - 1] : 0;
    }
    return dense;
}

/* Returns where the results are. */
static double *exchange(const Step *step, const Dense *in, const Dense *out, bool is_transposed)
{
    MPI_Comm comm = step->head.comm;
    int root = step->head.peer;
    Action action = step->head.action;
    if (action == ACTION_ALLREDUCE)
        MPI_Allreduce(MPI_IN_PLACE, in->numbers, in->count, MPI_DOUBLE, MPI_SUM, comm);
    else if (action == (is_transposed ? ACTION_REDUCE : ACTION_BCAST))
        MPI_Bcast(in->numbers, in->count, MPI_DOUBLE, root, comm);
    else if (action <= ACTION_REDUCE)
        MPI_Reduce(place_in(comm).rank == root ? MPI_IN_PLACE : in->numbers, in->numbers, in->count,
                   MPI_DOUBLE, MPI_SUM, root, comm);
    else if (action == (is_transposed ? ACTION_SCATTER : ACTION_GATHER))
        MPI_Gatherv(in->numbers, in->count, MPI_DOUBLE, out->numbers, out->counts, out->offsets, MPI_DOUBLE,
                    root, comm);
    else if (action <= ACTION_SCATTER)
        MPI_Scatterv(in->numbers, in->counts, in->offsets, MPI_DOUBLE, out->numbers, out->count, MPI_DOUBLE,
                     root, comm);
    else if (action == ACTION_ALLTOALL)
        MPI_Alltoallv(in->numbers, in->counts, in->offsets, MPI_DOUBLE, out->numbers, out->counts,
                      out->offsets, MPI_DOUBLE, comm);
    else if (is_transposed)
        MPI_Reduce_scatter(in->numbers, out->numbers, in->counts, MPI_DOUBLE, MPI_SUM, comm);
    else
        MPI_Allgatherv(in->numbers, in->count, MPI_DOUBLE, out->numbers, out->counts, out->offsets,
                       MPI_DOUBLE, comm);
    return action <= ACTION_ALLREDUCE ? in->numbers : out->numbers;
}

static void differentiate(const Step *step, void *const shadows[2], Rows rows, bool is_transposed)
{
    Direction from = is_transposed ? RECEIVED : SENT, to = !from;
    void *own[] = {shadows[step->head.is_in_place], shadows[RECEIVED]};
    size_t given = adjoin_mpi_reals(&step->parts[from]), taken = adjoin_mpi_reals(&step->parts[to]);
    /* These work in one array, whichever side this rank has. */
    bool is_summed = step->head.action <= ACTION_ALLREDUCE;
    Dense in = dense_new(step, from, rows, is_summed && taken > given ? taken : given);
    Dense out = dense_new(step, to, rows, is_summed ? 0 : taken);
    adjoin_mpi_move(is_transposed ? MOVE_TAKE : MOVE_GET, &step->parts[from], step->head.numbers[from], rows,
                    own[from], in.numbers);
    if (!is_transposed)
        apply_weights(step, in.numbers, (size_t)rows.count, false);
    double *results = exchange(step, &in, &out, is_transposed);
    if (is_transposed)
        apply_weights(step, results, (size_t)rows.count, true);
    adjoin_mpi_move(is_transposed ? MOVE_ADD : MOVE_PUT, &step->parts[to], step->head.numbers[to], rows,
                    own[to], results);
    free(in.numbers);
    free(in.counts);
    free(out.numbers);
    free(out.counts);
}

void adjoin_mpi_reverse_collective(const Step *step, void *const shadows[2], Rows rows)
{
    differentiate(step, shadows, rows, true);
}

/* ---- The call itself ---- */

static int run_original(const Call *call)
{
    const Side s = call->sent, r = call->received;
    bool is_varying = call->variant & IS_VARYING;
    MPI_Comm comm = call->comm;
    switch (call->action) {
    case ACTION_BCAST:
        return MPI_Bcast(r.buffer, r.count, r.type, call->root, comm);
    case ACTION_REDUCE:
        return MPI_Reduce(s.buffer, r.buffer, r.count, r.type, call->op, call->root, comm);
    case ACTION_ALLREDUCE:
        return MPI_Allreduce(s.buffer, r.buffer, r.count, r.type, call->op, comm);
    case ACTION_GATHER:
        return is_varying
                   ? MPI_Gatherv(s.buffer, s.count, s.type, r.buffer, r.counts, r.offsets, r.type, call->root,
                                 comm)
                   : MPI_Gather(s.buffer, s.count, s.type, r.buffer, r.count, r.type, call->root, comm);
    case ACTION_SCATTER:
        return is_varying
                   ? MPI_Scatterv(s.buffer, s.counts, s.offsets, s.type, r.buffer, r.count, r.type,
                                  call->root, comm)
                   : MPI_Scatter(s.buffer, s.count, s.type, r.buffer, r.count, r.type, call->root, comm);
    case ACTION_ALLGATHER:
        return is_varying
                   ? MPI_Allgatherv(s.buffer, s.count, s.type, r.buffer, r.counts, r.offsets, r.type, comm)
                   : MPI_Allgather(s.buffer, s.count, s.type, r.buffer, r.count, r.type, comm);
    default:
        return is_varying ? MPI_Alltoallv(s.buffer, s.counts, s.offsets, s.type, r.buffer, r.counts,
                                          r.offsets, r.type, comm)
                          : MPI_Alltoall(s.buffer, s.count, s.type, r.buffer, r.count, r.type, comm);
    }
}

int adjoin_mpi_run_collective(Call *call)
{
    if (is_followed(call) && (call->action == ACTION_REDUCE || call->action == ACTION_ALLREDUCE))
        weigh(call);
    int code = run_original(call);
    if (code == MPI_SUCCESS && call->how & HOW_FORWARD)
        adjoin_mpi_record(call, call->plan);
    else if (code == MPI_SUCCESS && call->how & HOW_TANGENT)
        differentiate(call->plan, call->shadows, call->rows, false);
    return code;
}
