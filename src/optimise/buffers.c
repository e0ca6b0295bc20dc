/* Moves what can't be done on several trips at once into loops of its own, which pass their data through
 * buffers small enough to stay in the first-level cache. */
#include "diff/shadows.h"
#include "optimise/vectoriser.h"

enum { ALL_BUFFERS_LENGTH = 2048, LONGEST_BUFFER = 256, SHORTEST_BUFFER = 32, FARTHEST_NEIGHBOUR = 4 };

/* Some consecutive trips of the loop. */
typedef struct {
    const Vectoriser *vectoriser;
    Builder at;
    Var *start, *end;
    int length;
    Builder opening, closing, after; /* in the loop, first and last; and after it */
} Stretch;

Var *redirect_increments(Builder *at, const Access *access)
{
    Var *sum = emit_let(at, "sum", expr_zero(access->place->type));
    FOR_EACH (Stmt, increment, access->increments) {
        *incremented_operand(increment) = expr_var(sum);
        increment->target = expr_var(sum);
    }
    sum->is_linear = is_shadow(access->place);
    return sum;
}

void emit_increment(Builder *at, const Access *access, Expr *address, Expr *amount, bool is_sure)
{
    Builder guarded =
        is_sure ? *at : inside(emit_if(at, expr_binary(OP_NE, expr_copy(amount), expr_zero(amount->type))));
    Expr *place = expr_element(address, expr_zero(&type_int));
    place->cells = access->place->cells;
    emit_assign(&guarded, place, expr_binary(OP_ADD, expr_copy(place), amount));
}

static void note_real(Expr **slot, void *found)
{
    *(bool *)found |= type_is_floating((*slot)->type);
}

/* Addresses are made of the loop's integers and pointers. */
static bool is_addressing(const Stmt *stmt)
{
    const Var *var = stmt->kind == STMT_DECLARE ? stmt->var : stmt_assigned(stmt);
    return var && !type_is_floating(var->type);
}

bool can_stage(const Vectoriser *vectoriser)
{
    /* The loops that repeat the address arithmetic have no reals, and must see the same integers. */
    bool is_barred = false;
    FOR_EACH (Var, sum, vectoriser->reductions)
        is_barred |= !type_is_floating(sum->type);
    FOR_EACH (Access, access, vectoriser->accesses) {
        is_barred |= access_writes(access) && !type_is_floating(access->place->type);
        if (access->is_regular)
            continue;
        is_barred |=
            access->is_ever_conditional || access->is_set || (access->is_read && access_writes(access));
        place_walk_reads((Expr *)access->place, note_real, &is_barred);
    }
    FOR_EACH (Stmt, outer, vectoriser->loop->body)
        FOR_EACH_STMT (stmt, list_of(outer))
            if (is_addressing(stmt)) {
                is_barred |= stmt != outer;
                stmt_walk_reads(stmt, note_real, &is_barred);
            }
    return !is_barred;
}

static Var *declare_buffer(Stretch *stretch, const char *name, const Type *element)
{
    Var *buffer = var_new(name, type_array(type_unqualified(element), stretch->length));
    emit_declare(&stretch->at, buffer);
    return buffer;
}

static Expr *buffer_slot(const Stretch *stretch, Var *buffer, Var *counter)
{
    return expr_element(expr_var(buffer), expr_binary(OP_SUB, expr_var(counter), expr_var(stretch->start)));
}

/* Collects the increments of an access in a buffer. */
static Var *buffer_increments(Stretch *stretch, const Access *access)
{
    Var *buffer = declare_buffer(stretch, "shares", access->place->type);
    emit_assign(&stretch->closing, buffer_slot(stretch, buffer, stretch->vectoriser->loop->var),
                expr_var(redirect_increments(&stretch->opening, access)));
    return buffer;
}

static void add_regular_buffer(Stretch *stretch, const Access *access)
{
    const Vectoriser *vectoriser = stretch->vectoriser;
    Stmt *addition = emit_for(&stretch->after, vectoriser->loop->var->name, expr_var(stretch->start),
                              expr_var(stretch->end));
    Expr *address = address_on_trip(&vectoriser->scope, access, expr_var(addition->var));
    Builder body = inside(addition);
    emit_increment(&body, access, address,
                   buffer_slot(stretch, buffer_increments(stretch, access), addition->var),
                   access->is_unconditional);
    addition->is_simd = true;
}

/* How many elements past `centre` an access is, if it is a neighbour in the same row; else 0. */
static int distance_from(const Access *centre, const Access *access)
{
    long long bytes = 0;
    long long size = type_bytes(access->place->type);
    bool is_near = access_distance(access, centre, &bytes) && access->stream.stride == size &&
                   bytes % size == 0 && ABS(bytes) <= FARTHEST_NEIGHBOUR * size &&
                   type_same(access->place->type, centre->place->type);
    return is_near ? (int)(bytes / size) : 0;
}

/* An access that every trip makes, and that has this one for a neighbour. */
static const Access *centre_of(const Vectoriser *vectoriser, const Access *access)
{
    FOR_EACH (Access, centre, vectoriser->accesses)
        if (!list_has(vectoriser->buffered, centre) && centre->is_unconditional &&
            distance_from(centre, access) && is_computable(&vectoriser->scope, centre))
            return centre;
    return NULL;
}

/* The slot for what goes to the centre's element of the trip whose counter is given. */
static Expr *padded_slot(const Stretch *stretch, Var *buffer, Expr *counter, int shift)
{
    return expr_element(expr_var(buffer), expr_plus(expr_binary(OP_SUB, counter, expr_var(stretch->start)),
                                                    FARTHEST_NEIGHBOUR + shift));
}

/* Returns the buffer. The few slots that no trip fills are zeroed, and those past the stretch are added
 * apart. */
static Var *buffer_neighbour(Stretch *stretch, const Access *centre, const Access *access, Builder *ends)
{
    const Vectoriser *vectoriser = stretch->vectoriser;
    int distance = distance_from(centre, access);
    Var *buffer = var_new("shares", type_array(type_unqualified(access->place->type),
                                               stretch->length + 2 * FARTHEST_NEIGHBOUR));
    emit_declare(&stretch->at, buffer);
    emit_assign(&stretch->closing, padded_slot(stretch, buffer, expr_var(vectoriser->loop->var), distance),
                expr_var(redirect_increments(&stretch->opening, access)));
    for (int i = MIN(distance, 0); i < MAX(distance, 0); i++) {
        Var *unfilled = distance > 0 ? stretch->start : stretch->end;
        Var *beyond = distance > 0 ? stretch->end : stretch->start;
        emit_assign(&stretch->at, padded_slot(stretch, buffer, expr_var(unfilled), i),
                    expr_zero(access->place->type));
        emit_increment(ends, centre,
                       address_on_trip(&vectoriser->scope, centre, expr_plus(expr_var(beyond), i)),
                       padded_slot(stretch, buffer, expr_var(beyond), i),
                       access->is_unconditional && ABS(distance) == 1);
    }
    return buffer;
}

/* The adjoint of a stencil as a stencil: each element gathers from its neighbours' trips, in one pass. */
static void gather_neighbours(Stretch *stretch, const Access *centre)
{
    const Vectoriser *vectoriser = stretch->vectoriser;
    Builder ends = {list_new(), stretch->at.span};
    Stmt *addition = emit_for(&(Builder){list_new(), ends.span}, vectoriser->loop->var->name,
                              expr_var(stretch->start), expr_var(stretch->end));
    Expr *total = NULL;
    FOR_EACH (Access, access, vectoriser->buffered) {
        if (centre_of(vectoriser, access) != centre)
            continue;
        Expr *share = padded_slot(stretch, buffer_neighbour(stretch, centre, access, &ends),
                                  expr_var(addition->var), 0);
        total = total ? expr_binary(OP_ADD, total, share) : share;
    }
    if (!total)
        return;
    emit_increment(&(Builder){addition->body, ends.span}, centre,
                   address_on_trip(&vectoriser->scope, centre, expr_var(addition->var)), total, true);
    addition->is_simd = true;
    list_add(stretch->after.block, addition);
    list_add_all(stretch->after.block, ends.block);
}

typedef struct {
    Stretch *stretch;
    Builder gather;
    Map *buffers; /* of each Access */
} Staging;

static void gather_read(Expr **slot, void *context)
{
    Staging *staging = context;
    const Vectoriser *vectoriser = staging->stretch->vectoriser;
    FOR_EACH (Access, access, vectoriser->staged) {
        if (!access->is_read || !expr_identical(access->place, *slot))
            continue;
        if (!map_has(staging->buffers, access)) {
            map_put(staging->buffers, access,
                    declare_buffer(staging->stretch, "gathered", access->place->type));
            emit_assign(
                &staging->gather,
                buffer_slot(staging->stretch, map_get(staging->buffers, access), vectoriser->loop->var),
                expr_copy(*slot));
        }
        *slot = buffer_slot(staging->stretch, map_get(staging->buffers, access), vectoriser->loop->var);
        return;
    }
}

static void emit_copy_of_loop(const Stretch *stretch, Builder *at, const Block *body)
{
    Var *counter = stretch->vectoriser->loop->var;
    Stmt *loop = emit_for(at, counter->name, expr_var(stretch->start), expr_var(stretch->end));
    Map *renamed = map_new();
    map_put(renamed, counter, loop->var);
    loop->body = block_copy(body, renamed);
    FOR_EACH (Stmt, stmt, loop->body)
        stmt->comment = NULL;
}

/* The loops before and after repeat the address arithmetic; what each does not need is dead. */
static void stage_irregular(Stretch *stretch)
{
    const Vectoriser *vectoriser = stretch->vectoriser;
    Staging staging = {stretch, {list_new(), stretch->at.span}, map_new()};
    Builder scatter = {list_new(), stretch->at.span};
    FOR_EACH (Stmt, stmt, vectoriser->loop->body) {
        if (is_addressing(stmt)) {
            list_add(staging.gather.block, stmt);
            list_add(scatter.block, stmt);
            continue;
        }
        FOR_EACH (Access, access, vectoriser->staged)
            if (list_at(access->increments, 0) == stmt) {
                Expr *address = expr_address(expr_copy(access->place));
                emit_increment(
                    &scatter, access, address,
                    buffer_slot(stretch, buffer_increments(stretch, access), vectoriser->loop->var), true);
            }
        stmt_walk_reads(stmt, gather_read, &staging);
    }
    emit_copy_of_loop(stretch, &stretch->at, staging.gather.block);
    emit_copy_of_loop(stretch, &stretch->after, scatter.block);
}

Var *emit_stretch_end(Builder *at, const Stmt *loop, Var *start, int length)
{
    Expr *is_last = expr_binary(OP_LT, expr_binary(OP_SUB, expr_copy(loop->limit), expr_var(start)),
                                expr_integer(&type_int, length));
    return emit_let(at, "end",
                    expr_convert(start->type, expr_select(is_last, expr_copy(loop->limit),
                                                          expr_plus(expr_var(start), length))));
}

void emit_buffered(const Vectoriser *vectoriser, Builder *at)
{
    Stmt *loop = vectoriser->loop;
    int length = LONGEST_BUFFER;
    while (length > SHORTEST_BUFFER &&
           length * (list_length(vectoriser->buffered) + list_length(vectoriser->staged)) >
               ALL_BUFFERS_LENGTH)
        length /= 2;
    Var *start = emit_let(at, "start", expr_copy(loop->value));
    Stmt *stretches = emit(at, STMT_LOOP);
    stretches->value = expr_binary(OP_LT, expr_var(start), expr_copy(loop->limit));
    Stretch stretch = {vectoriser,
                       inside(stretches),
                       start,
                       NULL,
                       length,
                       {list_new(), at->span},
                       {list_new(), at->span},
                       {list_new(), at->span}};
    stretch.end = emit_stretch_end(&stretch.at, loop, start, length);
    FOR_EACH (Access, access, vectoriser->accesses) {
        gather_neighbours(&stretch, access);
        if (list_has(vectoriser->buffered, access) && !centre_of(vectoriser, access))
            add_regular_buffer(&stretch, access);
    }
    if (list_length(vectoriser->staged))
        stage_irregular(&stretch);

    list_add_all(stretch.opening.block, loop->body);
    list_add_all(stretch.opening.block, stretch.closing.block);
    loop->body = stretch.opening.block;
    loop->value = expr_var(start);
    loop->limit = expr_var(stretch.end);
    list_add(stretch.at.block, loop);
    list_add_all(stretch.at.block, stretch.after.block);
    emit_assign(&stretch.at, expr_var(start), expr_var(stretch.end));
}
