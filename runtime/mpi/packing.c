#include "messages.h"

#include <string.h>

static inline double moved(Move move, double held, double *dense)
{
    if (move == MOVE_PUT || move == MOVE_ADD)
        return (move == MOVE_ADD ? held : 0) + *dense;
    *dense = held;
    return 0;
}

/* A structure may be packed, so nothing is taken to be aligned. */
#define MOVE_RUN(Real)                                                                                       \
    for (size_t i = 0; i < count; i++) {                                                                     \
        Real real;                                                                                           \
        memcpy(&real, start + i * step, sizeof real);                                                        \
        real = (Real)moved(move, real, dense ? &dense[i] : &(double){0});                                    \
        if (move != MOVE_GET)                                                                                \
            memcpy(start + i * step, &real, sizeof real);                                                    \
    }

static void move_run(Move move, uint32_t size, char *start, size_t step, size_t count, double *dense)
{
    if (size == sizeof(float))
        MOVE_RUN(float)
    else
        MOVE_RUN(double)
}

void adjoin_mpi_move(Move move, const Layout *layout, Numbers numbers, Rows rows, void *buffer, double *dense)
{
    if (!buffer) {
        if (move == MOVE_GET || move == MOVE_TAKE)
            memset(dense, 0, adjoin_mpi_reals(layout) * (size_t)rows.count * sizeof *dense);
        return;
    }
    if (numbers == NUMBERS_PARTLY_COMPLEX && rows.width > 1 && !rows.is_split)
        adjoin_fail(
            "with -multi, a buffer of MPI cannot hold complex numbers among others; send them by themselves");
    bool is_complex =
        !rows.is_split && (numbers == NUMBERS_COMPLEX_FLOAT || numbers == NUMBERS_COMPLEX_DOUBLE);
    FOR_EACH_PIECE (piece, layout)
        for (uint32_t run = 0; piece->real && run < piece->count; run++) {
            ptrdiff_t offset = piece->offset + run * piece->stride;
            size_t count = piece->length / piece->real, unit = (size_t)piece->real << is_complex;
            if (rows.width == 1)
                move_run(move, piece->real, (char *)buffer + offset, piece->real, count, dense);
            /* A row holds whole complex numbers, so their parts take turns. */
            for (size_t i = 0; rows.width > 1 && i < count; i++, offset += piece->real) {
                ptrdiff_t part = is_complex ? offset & (ptrdiff_t)(unit - 1) : 0;
                move_run(move, piece->real, (char *)buffer + (offset - part) * rows.width + part, unit,
                         (size_t)rows.count, dense ? dense + i * (size_t)rows.count : NULL);
            }
            dense = dense ? dense + count * (size_t)rows.count : NULL;
        }
}

void adjoin_mpi_move_bytes(Move move, const Layout *layout, char *buffer, char *dense)
{
    FOR_EACH_PIECE (piece, layout)
        for (uint32_t run = 0; run < piece->count; run++, dense += piece->length) {
            char *start = buffer + piece->offset + run * piece->stride;
            memcpy(move == MOVE_PUT ? start : dense, move == MOVE_PUT ? dense : start, piece->length);
        }
}
