/* Flattens MPI's datatypes. Each derived one is taken apart once, and keeps the result as an attribute. */
#include "messages.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { PLAIN_BYTES = 1 }; /* in place of the size of a real, until the buffer's own is known */

void *adjoin_mpi_resize(Array *array, size_t size)
{
    if (size > array->capacity || !array->data) {
        array->capacity = size + array->capacity + sizeof(Piece);
        array->data = adjoin_resize(array->data, array->capacity);
    }
    array->size = size;
    return array->data;
}

void *adjoin_mpi_zeros(size_t count, size_t size)
{
    return memset(adjoin_resize(NULL, count * size), 0, count * size);
}

int adjoin_mpi_checked_count(size_t count)
{
    if (count > INT_MAX)
        adjoin_fail_with("%zu derivatives are too many for one call of MPI; send the data in parts", count);
    return (int)count;
}

/* False if the new piece does not carry on where the last ends. */
static bool lengthen(Piece *last, Piece piece)
{
    /* Plain bytes that are left over must not make a real with the next. */
    if (last->real != piece.real || (last->real && last->length % last->real))
        return false;
    if (last->count == 1 && piece.count == 1 && last->offset + (ptrdiff_t)last->length == piece.offset) {
        last->length += piece.length;
        return true;
    }
    ptrdiff_t stride = last->count == 1 ? piece.offset - last->offset : last->stride;
    if (last->length != piece.length || last->offset + last->count * stride != piece.offset ||
        (piece.count > 1 && piece.stride != stride) || piece.count > UINT32_MAX - last->count)
        return false;
    last->stride = stride;
    last->count += piece.count;
    return true;
}

static void add_piece(Layout *layout, Piece piece)
{
    size_t count = layout->size / sizeof piece;
    if (piece.stride == (ptrdiff_t)piece.length)
        piece = (Piece){piece.offset, 0, piece.length * piece.count, 1, piece.real};
    if (piece.length && piece.count && !(count && lengthen((Piece *)layout->data + count - 1, piece)))
        ((Piece *)adjoin_mpi_resize(layout, layout->size + sizeof piece))[count] = piece;
}

static void repeat(Layout *layout, const Layout *item, ptrdiff_t offset, ptrdiff_t count, ptrdiff_t stride)
{
    const Piece *only = item->size == sizeof(Piece) ? item->data : NULL;
    if (only && only->count == 1 && count > 0) {
        add_piece(layout, (Piece){offset + only->offset, stride, only->length, (uint32_t)count, only->real});
        return;
    }
    for (ptrdiff_t i = 0; i < count; i++)
        FOR_EACH_PIECE (piece, item)
            add_piece(layout, (Piece){offset + i * stride + piece->offset, piece->stride, piece->length,
                                      piece->count, piece->real});
}

/* Puts `count` copies of all that a layout holds in its place. */
static void multiply(Layout *layout, ptrdiff_t offset, ptrdiff_t count, ptrdiff_t stride)
{
    Layout item = *layout;
    *layout = (Layout){0};
    repeat(layout, &item, offset, count, stride);
    free(item.data);
}

static ptrdiff_t extent_of(MPI_Datatype type)
{
    MPI_Aint lower = 0, extent = 0;
    MPI_Type_get_extent(type, &lower, &extent);
    return extent;
}

typedef struct {
    int integers, addresses, types, combiner;
} Envelope;

static Envelope envelope_of(MPI_Datatype type)
{
    Envelope envelope = {0};
    MPI_Type_get_envelope(type, &envelope.integers, &envelope.addresses, &envelope.types, &envelope.combiner);
    return envelope;
}

static bool is_basic(MPI_Datatype type)
{
    int combiner = envelope_of(type).combiner;
    return combiner == MPI_COMBINER_NAMED || combiner == MPI_COMBINER_F90_REAL ||
           combiner == MPI_COMBINER_F90_COMPLEX || combiner == MPI_COMBINER_F90_INTEGER;
}

#define IS_AMONG(type, ...)                                                                                  \
    is_among(type, (MPI_Datatype[]){__VA_ARGS__}, sizeof(MPI_Datatype[]){__VA_ARGS__} / sizeof(MPI_Datatype))

static bool is_among(MPI_Datatype type, const MPI_Datatype *types, size_t count)
{
    while (count && types[count - 1] != type)
        count--;
    return count > 0;
}

bool adjoin_mpi_is_complex(MPI_Datatype type)
{
    return IS_AMONG(type, MPI_C_FLOAT_COMPLEX, MPI_C_DOUBLE_COMPLEX, MPI_C_LONG_DOUBLE_COMPLEX, MPI_COMPLEX,
                    MPI_DOUBLE_COMPLEX, MPI_COMPLEX8, MPI_COMPLEX16) ||
           envelope_of(type).combiner == MPI_COMBINER_F90_COMPLEX;
}

static void add_basic(Layout *layout, MPI_Datatype type)
{
    int size = 0;
    MPI_Type_size(type, &size);
    /* The second of a pair says where the first came from. */
    int place = IS_AMONG(type, MPI_FLOAT_INT, MPI_DOUBLE_INT)      ? (int)sizeof(int)
                : IS_AMONG(type, MPI_2REAL, MPI_2DOUBLE_PRECISION) ? size / 2
                                                                   : 0;
    bool is_real = IS_AMONG(type, MPI_DOUBLE, MPI_DOUBLE_PRECISION, MPI_REAL8, MPI_FLOAT, MPI_REAL, MPI_REAL4,
                            MPI_LONG_DOUBLE) ||
                   place || envelope_of(type).combiner == MPI_COMBINER_F90_REAL;
    int real = is_real                                                 ? size - place
               : adjoin_mpi_is_complex(type)                           ? size / 2
               : IS_AMONG(type, MPI_BYTE, MPI_CHAR, MPI_UNSIGNED_CHAR) ? PLAIN_BYTES
                                                                       : 0;
    add_piece(layout, (Piece){0, 0, (size_t)(size - place), 1, (uint32_t)real});
    add_piece(layout, (Piece){size - place, 0, (size_t)place, 1, 0});
}

static const Layout *layout_of(MPI_Datatype type);

static void add_items(Layout *layout, MPI_Datatype type, ptrdiff_t offset, ptrdiff_t count)
{
    repeat(layout, layout_of(type), offset, count, extent_of(type));
}

static void add_subarray(Layout *layout, const int *integers, MPI_Datatype type)
{
    int rank = integers[0];
    const int *sizes = integers + 1, *parts = sizes + rank, *starts = parts + rank;
    ptrdiff_t stride = extent_of(type);
    add_items(layout, type, 0, 1);
    for (int i = 0; i < rank; i++) {
        int dimension = starts[rank] == MPI_ORDER_FORTRAN ? i : rank - 1 - i;
        multiply(layout, starts[dimension] * stride, parts[dimension], stride);
        stride *= sizes[dimension];
    }
}

/* The five that list their blocks. */
static void add_blocks(Layout *layout, Envelope envelope, const int *integers, const MPI_Aint *addresses,
                       const MPI_Datatype *types)
{
    bool are_alike =
        envelope.combiner == MPI_COMBINER_INDEXED_BLOCK || envelope.combiner == MPI_COMBINER_HINDEXED_BLOCK;
    const int *lengths = integers + 1, *starts = lengths + (are_alike ? 1 : integers[0]);
    for (int i = 0; i < integers[0]; i++) {
        MPI_Datatype type = types[envelope.combiner == MPI_COMBINER_STRUCT ? i : 0];
        add_items(layout, type, envelope.addresses ? addresses[i] : starts[i] * extent_of(type),
                  lengths[are_alike ? 0 : i]);
    }
}

/* The layout starts empty. */
static void add_derived(Layout *layout, MPI_Datatype type)
{
    Envelope envelope = envelope_of(type);
    int *integers = adjoin_resize(NULL, (size_t)(envelope.integers + 1) * sizeof(int));
    MPI_Aint *addresses = adjoin_resize(NULL, (size_t)(envelope.addresses + 1) * sizeof(MPI_Aint));
    MPI_Datatype *types = adjoin_resize(NULL, (size_t)(envelope.types + 1) * sizeof(MPI_Datatype));
    MPI_Type_get_contents(type, envelope.integers, envelope.addresses, envelope.types, integers, addresses,
                          types);
    switch (envelope.combiner) {
    case MPI_COMBINER_DUP:
    case MPI_COMBINER_RESIZED:
    case MPI_COMBINER_CONTIGUOUS:
        add_items(layout, types[0], 0, envelope.integers ? integers[0] : 1);
        break;
    case MPI_COMBINER_VECTOR:
    case MPI_COMBINER_HVECTOR:
        add_items(layout, types[0], 0, integers[1]);
        multiply(layout, 0, integers[0],
                 envelope.addresses ? addresses[0] : integers[2] * extent_of(types[0]));
        break;
    case MPI_COMBINER_INDEXED:
    case MPI_COMBINER_HINDEXED:
    case MPI_COMBINER_INDEXED_BLOCK:
    case MPI_COMBINER_HINDEXED_BLOCK:
    case MPI_COMBINER_STRUCT:
        add_blocks(layout, envelope, integers, addresses, types);
        break;
    case MPI_COMBINER_SUBARRAY:
        add_subarray(layout, integers, types[0]);
        break;
    default:
        adjoin_fail("a derivative cannot pass through a datatype from MPI_Type_create_darray; make it with "
                    "MPI_Type_create_subarray or MPI_Type_indexed");
    }
    for (int i = 0; i < envelope.types; i++)
        if (!is_basic(types[i]))
            MPI_Type_free(&types[i]);
    free(integers);
    free(addresses);
    free(types);
}

static int forget_layout(MPI_Datatype type, int key, void *layout, void *unused)
{
    (void)type, (void)key, (void)unused;
    free(((Layout *)layout)->data);
    free(layout);
    return MPI_SUCCESS;
}

/* Valid until the next call. */
static const Layout *layout_of(MPI_Datatype type)
{
    static int key = MPI_KEYVAL_INVALID;
    static Layout basic;
    if (is_basic(type)) {
        basic.size = 0;
        add_basic(&basic, type);
        return &basic;
    }
    if (key == MPI_KEYVAL_INVALID)
        MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, forget_layout, &key, NULL);
    Layout *layout = NULL;
    int is_known = 0;
    MPI_Type_get_attr(type, key, (void *)&layout, &is_known);
    if (!is_known) {
        layout = adjoin_mpi_zeros(1, sizeof *layout);
        add_derived(layout, type);
        MPI_Type_set_attr(type, key, layout);
    }
    return layout;
}

size_t adjoin_mpi_lay_out(Layout *layout, MPI_Datatype type, ptrdiff_t first, int count, Numbers numbers)
{
    static Layout block;
    block.size = 0;
    if (count > 0)
        add_items(&block, type, first * extent_of(type), count);
    for (Piece *piece = block.data, *end = piece + block.size / sizeof *piece; piece < end; piece++) {
        if (piece->real == PLAIN_BYTES && numbers >= NUMBERS_MIXED)
            adjoin_fail("a derivative cannot pass through MPI_BYTE where a buffer has reals of two sizes; "
                        "describe it with MPI_Type_create_struct");
        if (piece->real > sizeof(double) && numbers != NUMBERS_MIXED)
            piece->real = 0;
        if (piece->real > sizeof(double))
            adjoin_fail("a derivative cannot pass through MPI in reals of more than 8 bytes; send doubles");
        if (piece->real == PLAIN_BYTES)
            piece->real =
                numbers == NUMBERS_FLOAT || numbers == NUMBERS_COMPLEX_FLOAT ? sizeof(float) : sizeof(double);
        add_piece(layout, *piece);
    }
    return adjoin_mpi_reals(&block);
}

void adjoin_mpi_truncate(Layout *layout, size_t bytes)
{
    FOR_EACH_PIECE (piece, layout) {
        if (piece->length * piece->count <= bytes) {
            bytes -= piece->length * piece->count;
            continue;
        }
        Piece cut = *piece;
        layout->size = (size_t)((const char *)piece - (char *)layout->data);
        cut.count = (uint32_t)(bytes / cut.length);
        add_piece(layout, cut);
        add_piece(layout, (Piece){cut.offset + cut.count * cut.stride, 0, bytes % cut.length, 1, cut.real});
        return;
    }
}

size_t adjoin_mpi_reals(const Layout *layout)
{
    size_t reals = 0;
    FOR_EACH_PIECE (piece, layout)
        reals += piece->real ? piece->length / piece->real * piece->count : 0;
    return reals;
}

bool adjoin_mpi_may_hold_reals(const Layout *layout)
{
    FOR_EACH_PIECE (piece, layout)
        if (piece->real)
            return true;
    return false;
}

size_t adjoin_mpi_bytes(const Layout *layout)
{
    size_t bytes = 0;
    FOR_EACH_PIECE (piece, layout)
        bytes += piece->length * piece->count;
    return bytes;
}
