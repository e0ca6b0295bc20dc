/* Takes out of a translated body what its source never asked for. It still has its labels and gotos. */
#include "front/fortran/translate/procedures.h"

#include <stdint.h>

static bool is_in_set(Builder *at, Stmt *stmt, void *set)
{
    (void)at;
    return map_has(set, stmt);
}

static bool is_unreached(Builder *at, Stmt *stmt, void *reached)
{
    (void)at;
    return !map_has(reached, stmt) && (stmt->kind != STMT_DECLARE || stmt->value);
}

/* Adds what control can reach to the set, and returns whether it can reach the end. */
static bool mark_reached(Map *reached, const Block *block, bool is_reached)
{
    FOR_EACH (Stmt, stmt, block) {
        is_reached |= map_has(reached, stmt);
        int before = map_size(reached);
        bool body_ends = mark_reached(reached, stmt->body, is_reached);
        bool other_ends = mark_reached(reached, stmt->other, is_reached);
        is_reached |= map_size(reached) > before;
        if (!is_reached)
            continue;
        map_add(reached, stmt);
        if (stmt->kind == STMT_GOTO)
            map_add(reached, stmt->construct);
        is_reached =
            stmt->kind == STMT_IF ? body_ends || other_ends : !stmt->construct && stmt->kind != STMT_RETURN;
    }
    return is_reached;
}

void drop_unreachable(Block *body)
{
    Map *reached = map_new();
    for (int before = -1; before != map_size(reached);) {
        before = map_size(reached);
        mark_reached(reached, body, true);
    }
    block_rewrite(body, is_unreached, reached);
}

typedef uint64_t Live; /* a bit for each variable that is followed */
enum { MOST_FOLLOWED = 64 };

typedef struct {
    Live at_start; /* of a label, or of a loop's next trip */
    Live at_end;   /* of a construct */
} Edges;

typedef struct {
    Map *bits;   /* Var to its bit's number, plus 1 */
    Map *edges;  /* Stmt to Edges */
    Map *unread; /* the set of assignments not yet seen to be read */
    Live read;
    bool has_changed;
} Liveness;

static Live bit_of(const Liveness *liveness, const Var *var)
{
    int number = var ? GPOINTER_TO_INT(map_get(liveness->bits, var)) : 0;
    return number ? (Live)1 << (number - 1) : 0;
}

static void note_read(Expr **slot, void *context)
{
    Liveness *liveness = context;
    if ((*slot)->kind == EXPR_VAR)
        liveness->read |= bit_of(liveness, (*slot)->var);
}

static Live reads_of(Liveness *liveness, Stmt *stmt)
{
    Expr *target = stmt->target;
    liveness->read = 0;
    if (stmt_assigned(stmt))
        stmt->target = NULL;
    stmt_walk(stmt, note_read, liveness);
    stmt->target = target;
    return liveness->read;
}

static Edges *edges_of(Liveness *liveness, const Stmt *stmt)
{
    if (!map_has(liveness->edges, stmt))
        map_put(liveness->edges, stmt, NEW_ARRAY(Edges, 1));
    return map_get(liveness->edges, stmt);
}

static void widen(Liveness *liveness, Live *known, Live live)
{
    liveness->has_changed |= (live & ~*known) != 0;
    *known |= live;
}

static Live live_before(Liveness *liveness, const Block *block, Live live);

static Live live_before_loop(Liveness *liveness, Stmt *loop, Live after)
{
    Edges *edges = edges_of(liveness, loop);
    edges->at_end = after;
    edges->at_start |= after | reads_of(liveness, loop);
    edges->at_start |= live_before(liveness, loop->other, edges->at_start);
    widen(liveness, &edges->at_start, live_before(liveness, loop->body, edges->at_start));
    return edges->at_start;
}

static Live live_before_statement(Liveness *liveness, Stmt *stmt, Live live)
{
    switch (stmt->kind) {
    case STMT_IF:
        return live_before(liveness, stmt->body, live) | live_before(liveness, stmt->other, live) |
               reads_of(liveness, stmt);
    case STMT_LOOP:
    case STMT_FOR:
        return live_before_loop(liveness, stmt, live);
    case STMT_BLOCK:
        edges_of(liveness, stmt)->at_end = live;
        return live_before(liveness, stmt->body, live);
    case STMT_LABEL:
        widen(liveness, &edges_of(liveness, stmt)->at_start, live);
        return live;
    case STMT_BREAK:
        return edges_of(liveness, stmt->construct)->at_end;
    case STMT_CONTINUE:
    case STMT_GOTO:
        return edges_of(liveness, stmt->construct)->at_start;
    case STMT_RETURN:
        return reads_of(liveness, stmt);
    default:
        break;
    }
    Live assigned = bit_of(liveness, stmt_assigned(stmt));
    if (live & assigned)
        map_remove(liveness->unread, stmt);
    return assigned && map_has(liveness->unread, stmt) ? live : (live & ~assigned) | reads_of(liveness, stmt);
}

static Live live_before(Liveness *liveness, const Block *block, Live live)
{
    FOR_EACH_REVERSED (Stmt, stmt, block)
        live = live_before_statement(liveness, stmt, live);
    return live;
}

void drop_unread(Block *body, const List *assignments)
{
    if (!list_length(assignments))
        return;
    g_autoptr(Map) bits = map_on_heap();
    g_autoptr(Map) edges = map_on_heap();
    g_autoptr(Map) unread = map_on_heap();
    FOR_EACH (const Stmt, assignment, assignments) {
        const Var *var = stmt_assigned(assignment);
        if (!map_has(bits, var) && map_size(bits) < MOST_FOLLOWED)
            map_put(bits, var, GINT_TO_POINTER(map_size(bits) + 1));
        if (map_has(bits, var) && !assignment->comment)
            map_add(unread, assignment);
    }
    Liveness liveness = {bits, edges, unread, .has_changed = true};
    while (liveness.has_changed) {
        liveness.has_changed = false;
        live_before(&liveness, body, 0);
    }
    block_rewrite(body, is_in_set, unread);
}

static void note_mentioned(Expr **slot, void *mentioned)
{
    if ((*slot)->kind == EXPR_VAR)
        map_add(mentioned, (*slot)->var);
}

void drop_unused_declarations(Block *body)
{
    g_autoptr(Map) mentioned = map_on_heap();
    block_walk(body, note_mentioned, mentioned);
    int kept = 0;
    FOR_EACH (Stmt, stmt, body)
        if (stmt->kind != STMT_DECLARE || map_has(mentioned, stmt->var))
            body->pdata[kept++] = stmt;
    list_truncate(body, kept);
}
