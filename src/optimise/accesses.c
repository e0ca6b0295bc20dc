#include "optimise/accesses.h"

#include "analysis/coverage.h"
#include "diff/shadows.h"

Expr **incremented_operand(const Stmt *stmt)
{
    if (stmt->kind != STMT_ASSIGN)
        return NULL;
    for (Expr *sum = stmt->value; expr_is_op(sum, OP_ADD) || expr_is_op(sum, OP_SUB); sum = sum->operands[0])
        for (int side = 0; side <= (sum->op == OP_ADD); side++)
            if (expr_equal(sum->operands[side], stmt->target))
                return &sum->operands[side];
    return NULL;
}

bool may_be_approximate(const Stmt *stmt)
{
    return !stmt->facts || !stmt->facts->steers || (stmt->target && is_shadow(stmt->target));
}

typedef struct {
    const LoopScope *scope;
    List *accesses;
    Expr **skipped;
    bool is_unconditional;
} Collection;

bool access_distance(const Access *a, const Access *b, long long *bytes)
{
    return a->is_regular && b->is_regular && streams_share_base(&a->stream, &b->stream) &&
           a->stream.stride == b->stream.stride &&
           polynomial_is_constant(polynomial_difference(a->stream.offset, b->stream.offset), bytes);
}

static Access *find_access(const Collection *collection, const Expr *place)
{
    FOR_EACH (Access, known, collection->accesses)
        if (expr_identical(known->place, place))
            return known;
    Access *access = SCRATCH(Access, place, .increments = list_new());
    access->is_regular = stream_of(collection->scope, place, &access->stream);
    FOR_EACH (Access, known, collection->accesses) {
        long long bytes = 0;
        if (access_distance(known, access, &bytes) && bytes == 0 &&
            type_same(known->place->type, place->type))
            return known;
    }
    list_add(collection->accesses, access);
    return access;
}

static Access *access_of(const Collection *collection, const Expr *place)
{
    Access *access = find_access(collection, place);
    access->is_unconditional |= collection->is_unconditional;
    access->is_ever_conditional |= !collection->is_unconditional;
    return access;
}

static void collect_read(Expr **slot, void *context)
{
    const Collection *collection = context;
    if (!(*slot)->value && slot != collection->skipped)
        access_of(collection, *slot)->is_read = true;
}

/* Whether an operation may skip a load. */
static bool may_skip_load(const Expr *node, const void *unused)
{
    (void)unused;
    bool may_skip = expr_is_op(node, OP_SELECT) || expr_is_op(node, OP_AND) || expr_is_op(node, OP_OR);
    return may_skip && (reads_memory(node->operands[1]) || reads_memory(node->operands[node->count - 1]));
}

static void collect(Collection *collection, const Block *block, bool is_unconditional)
{
    FOR_EACH (Stmt, stmt, block) {
        bool is_store = stmt->kind == STMT_ASSIGN && !stmt->target->value;
        collection->skipped = is_store && type_is_floating(stmt->target->type) && may_be_approximate(stmt)
                                  ? incremented_operand(stmt)
                                  : NULL;
        collection->is_unconditional = is_unconditional && !expr_any(stmt->value, may_skip_load, NULL);
        stmt_walk_reads(stmt, collect_read, collection);
        collection->is_unconditional = is_unconditional;
        if (is_store) {
            Access *access = access_of(collection, stmt->target);
            access->is_set |= !collection->skipped;
            if (collection->skipped)
                list_add(access->increments, stmt);
        }
        collect(collection, stmt->body, false);
        collect(collection, stmt->other, false);
    }
}

List *loop_accesses(const LoopScope *scope)
{
    Collection collection = {scope, list_new(), NULL};
    collect(&collection, scope->loop->body, true);
    return collection.accesses;
}

bool access_writes(const Access *access)
{
    return access->is_set || list_length(access->increments);
}

/* The variable that holds or points to the place; may be NULL. */
static const Var *holder_of(const Expr *place)
{
    Expr **pointer = place_pointer(place);
    return !pointer ? place_variable(place) : (*pointer)->kind == EXPR_VAR ? (*pointer)->var : NULL;
}

static const Var *tape_of(const Expr *place)
{
    const Var *var = holder_of(place);
    return var && var->is_tape ? var : NULL;
}

/* Whether `other` goes through a pointer that may have been set into the lanes' array that `own` names. */
static bool may_be_view_of(const Expr *other, const Expr *own)
{
    const Var *array = tape_of(own);
    const Var *view = holder_of(other);
    return array && array->is_in_lanes && view && view->is_in_lanes && !view->is_tape &&
           is_shadow(other) == is_shadow(own) &&
           (!other->cells || !own->cells || cells_may_overlap(other->cells, own->cells));
}

bool may_meet_within_trip(const Access *a, const Access *b)
{
    long long bytes = 0;
    if (a == b || access_distance(a, b, &bytes))
        return false;
    return (tape_of(a->place) && tape_of(a->place) == tape_of(b->place)) ||
           may_be_view_of(a->place, b->place) || may_be_view_of(b->place, a->place);
}

/* LIKELY if they may be the same cell, UNKNOWN if only the caller could have made them overlap. */
static Meeting cell_meeting(const Expr *a, const Expr *b)
{
    if (tape_of(a) || tape_of(b) || is_shadow(a) != is_shadow(b))
        return MEETING_NEVER;
    if (place_variable(a) && place_variable(b) && place_variable(a) != place_variable(b))
        return MEETING_NEVER;
    Meeting meeting = a->cells && b->cells ? MEETING_NEVER : MEETING_UNKNOWN;
    FOR_EACH_CELL (one, a->cells)
        FOR_EACH_CELL (other, b->cells) {
            if (one == other)
                return MEETING_LIKELY;
            if (is_shadow(a) ? one->shadow_region == other->shadow_region : one->region == other->region)
                meeting = MEETING_UNKNOWN;
        }
    return meeting;
}

bool places_may_meet(const Expr *a, const Expr *b)
{
    return cell_meeting(a, b) != MEETING_NEVER;
}

const char *meeting_text(const Expr *written, const Expr *other)
{
    const char *name = place_name(written);
    return scratch_format(
        "one trip may write an element of '%s' that another uses%s", name,
        g_str_equal(name, place_name(other)) ? "" : scratch_format(" as '%s'", place_name(other)));
}

/* Rows of one array, each longer than the loop. */
static bool are_far_apart(const LoopScope *scope, const Polynomial *apart, const Polynomial *trips,
                          long long stride, long long size)
{
    const Polynomial *span = polynomial_product(trips, polynomial_constant(ABS(stride)));
    if (!span || !scope->nest || ABS(stride) < size || polynomial_is_unsteady(apart))
        return false;
    return is_nonnegative_in(polynomial_difference(apart, span), scope->nest) ||
           is_nonnegative_in(polynomial_difference(polynomial_difference(list_new(), apart), span),
                             scope->nest);
}

Meeting access_meeting(const LoopScope *scope, const Access *a, const Access *b)
{
    Meeting meeting = cell_meeting(a->place, b->place);
    long long stride = a->stream.stride;
    if (meeting && a->is_regular && b->is_regular && are_in_different_rows(scope, a->place, b->place))
        return MEETING_NEVER;
    if (!meeting || !a->is_regular || !b->is_regular || !streams_share_base(&a->stream, &b->stream) ||
        stride != b->stream.stride)
        return meeting;
    Polynomial *apart = polynomial_difference(a->stream.offset, b->stream.offset);
    Polynomial *trips = polynomial_of_trips(scope->loop);
    long long size = MAX(type_bytes(a->place->type), type_bytes(b->place->type));
    long long bytes = 0;
    long long factor = 0;
    /* Rows of one array, each as long as the loop. */
    if (stride && polynomial_is_multiple(apart, trips, &factor) && ABS(factor) >= ABS(stride))
        return MEETING_NEVER;
    if (!polynomial_is_constant(apart, &bytes))
        return are_far_apart(scope, apart, trips, stride, size) ? MEETING_NEVER : meeting;
    long long phase = stride ? ABS(bytes) % ABS(stride) : ABS(bytes);
    return phase >= size && (!stride || ABS(stride) - phase >= size) ? MEETING_NEVER : MEETING_LIKELY;
}

Expr *address_on_trip(const LoopScope *scope, const Access *access, const Expr *counter)
{
    return expr_on_trip(scope, expr_address(expr_copy(access->place)), counter);
}

bool is_computable(const LoopScope *scope, const Access *access)
{
    Expr *address = access->is_regular ? address_on_trip(scope, access, scope->loop->value) : NULL;
    return address && (access->is_unconditional || !may_trap(address));
}
