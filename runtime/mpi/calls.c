/* What generated code calls, beside the routines in bindings.c. */
#include "messages.h"

#include <stdlib.h>
#include <string.h>

/* One run of a derivative routine. */
typedef struct Scope {
    struct Scope *outer;
    Array freed; /* of MPI_Comm: those that derivatives may still need */
} Scope;

static Scope *scope;
static Call current; /* between its halves */
static Step plan;

void adjoin_mpi_free_step(Step *step)
{
    for (int part = 0; part < PARTS; part++)
        free(step->parts[part].data);
}

static void end_scope(void *ending)
{
    Scope **link = &scope, *own = ending;
    adjoin_mpi_check_arrivals();
    adjoin_mpi_flush();
    adjoin_mpi_forget_records();
    /* A recording may outlast MPI. */
    int is_over = 0;
    MPI_Finalized(&is_over);
    for (size_t i = 0; !is_over && i < own->freed.size / sizeof(MPI_Comm); i++)
        MPI_Comm_free((MPI_Comm *)own->freed.data + i);
    while (*link != own)
        link = &(*link)->outer;
    *link = own->outer;
    free(own->freed.data);
    free(own);
}

void adjoin_mpi_begin(void)
{
    Scope *inner = adjoin_resize(NULL, sizeof *inner);
    *inner = (Scope){.outer = scope};
    scope = inner;
    adjoin_call_later(end_scope, inner);
}

static int run(Call *call)
{
    if (call->action != ACTION_FREE)
        return call->action < ACTION_BCAST ? adjoin_mpi_run_pair(call) : adjoin_mpi_run_collective(call);
    MPI_Comm comm = adjoin_mpi_take_comm(call);
    if (!is_followed(call))
        return MPI_Comm_free(&comm);
    size_t count = scope->freed.size / sizeof(MPI_Comm);
    ((MPI_Comm *)adjoin_mpi_resize(&scope->freed, (count + 1) * sizeof(MPI_Comm)))[count] = comm;
    return MPI_SUCCESS;
}

static void make_plan(const Call *call)
{
    memset(&plan.head, 0, sizeof plan.head);
    plan.head.action = (unsigned char)call->action;
    plan.head.comm = call->comm;
    for (int part = 0; part < PARTS; part++)
        plan.parts[part].size = 0;
    for (int side = SENT; side <= RECEIVED; side++)
        plan.head.numbers[side] =
            (unsigned char)((call->how >> (HOW_NUMBERS + side * NUMBERS_BITS)) % (1 << NUMBERS_BITS));
    if (adjoin_is_replaying())
        return;
    (call->action < ACTION_BCAST ? adjoin_mpi_plan_pair : adjoin_mpi_plan_collective)(call);
    if ((plan.parts[SENT].size && !call->sent.buffer) ||
        (plan.parts[RECEIVED].size && !call->received.buffer))
        adjoin_fail(
            "a derivative cannot pass through MPI_BOTTOM; pass the buffer, and a datatype of offsets");
}

int adjoin_mpi_enter(Call *call)
{
    if (call->variant & IS_ALIKE) {
        call->sent.count = call->received.count;
        call->sent.type = call->received.type;
    }
    if (call->how & HOW_IN_PLACE)
        (call->action == ACTION_SCATTER ? &call->received : &call->sent)->buffer = MPI_IN_PLACE;
    if (!is_followed(call))
        return run(call);
    current = *call;
    current.plan = &plan;
    make_plan(&current);
    if (call->how & HOW_FORWARD)
        adjoin_mpi_note_plan(&current);
    return MPI_SUCCESS;
}

/* The caller has already been told that all went well. */
static void run_current(void)
{
    int code = run(&current), length = 0;
    char text[MPI_MAX_ERROR_STRING];
    if (code != MPI_SUCCESS && MPI_Error_string(code, text, &length) == MPI_SUCCESS)
        adjoin_fail_with("a call of MPI that a derivative passes through has failed: %s", text);
}

void adjoin_mpi_tangent(const void *sent, void *received, int directions, int width)
{
    current.shadows[SENT] = (void *)sent;
    current.shadows[RECEIVED] = received;
    current.rows = (Rows){directions, abs(width), width < 0};
    run_current();
}

void adjoin_mpi_forward(void *received)
{
    current.shadows[RECEIVED] = received;
    if (!adjoin_is_replaying())
        run_current();
    adjoin_mpi_note_end(&current);
}

void adjoin_mpi_backward(void *sent, void *received, int directions, int width)
{
    static Step step;
    const Rows rows = {directions, abs(width), width < 0};
    adjoin_mpi_check_arrivals();
    for (long long left = adjoin_pop_integer(); left > 0; left--) {
        adjoin_mpi_pop_step(&step);
        adjoin_mpi_keep_company(step.head.comm);
        if (step.head.kind == STEP_COLLECTIVE)
            adjoin_mpi_reverse_collective(&step, (void *[]){sent, received}, rows);
        else if (step.head.has_derivative && step.head.kind == STEP_SEND)
            adjoin_mpi_collect(&step, MOVE_ADD, rows, sent);
        else if (step.head.has_derivative)
            adjoin_mpi_mail(&step, MOVE_TAKE, rows, step.head.id ? step.head.shadow : received);
    }
}

/* ---- The reals of the latest call, a run at a time ---- */

static struct {
    const Piece *piece;
    uint32_t run;
    ptrdiff_t unit, end;
    uint32_t real;
} cursor;

ptrdiff_t adjoin_mpi_runs(int direction, int unit)
{
    Numbers numbers = plan.head.numbers[direction];
    bool is_complex = numbers == NUMBERS_COMPLEX_FLOAT || numbers == NUMBERS_COMPLEX_DOUBLE;
    cursor.piece = plan.parts[direction].data;
    cursor.run = 0;
    cursor.unit = unit;
    cursor.real = (uint32_t)unit >> is_complex;
    ptrdiff_t runs = 0;
    FOR_EACH_PIECE (piece, &plan.parts[direction])
        runs += piece->real == cursor.real ? piece->count : 0;
    return direction == SENT && plan.head.is_in_place ? 0 : runs;
}

static ptrdiff_t in_units(ptrdiff_t bytes)
{
    return (bytes - (bytes & (cursor.unit - 1))) / cursor.unit;
}

ptrdiff_t adjoin_mpi_next_run(void)
{
    for (; cursor.piece->real != cursor.real || cursor.run == cursor.piece->count; cursor.piece++)
        cursor.run = 0;
    ptrdiff_t start = cursor.piece->offset + cursor.run++ * cursor.piece->stride;
    cursor.end = in_units(start + (ptrdiff_t)cursor.piece->length + cursor.unit - cursor.real);
    return in_units(start);
}

ptrdiff_t adjoin_mpi_run_end(void)
{
    return cursor.end;
}
