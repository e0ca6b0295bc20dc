#include "optimise/lanes/lanes.h"

#include "base/explanations.h"
#include "optimise/costs.h"
#include "optimise/lanes/nest.h"

enum { LARGEST_NEST = 1500 };

typedef struct {
    const Analysis *analysis;
    Map *backward; /* forward loop to its backward one */
    Map *chosen;   /* loop to its Nest */
    Map *assessed; /* loop to the Nest that assess_loop made of it */
    Map *vectorisable;
} Choice;

static bool is_tape_call(const Stmt *stmt, const char *prefix)
{
    return stmt_callee(stmt) && stmt_callee(stmt)->is_library &&
           g_str_has_prefix(stmt_callee(stmt)->name, prefix);
}

/* Whether every record that the loops make is taken back inside them. Notes the type of each. */
static bool is_balanced(const Nest *nest)
{
    Map *pushes = map_new();
    FOR_EACH_STMT (stmt, nest->loops) {
        if (is_tape_call(stmt, "adjoin_push_"))
            map_add(pushes, stmt);
        if (is_tape_call(stmt, "adjoin_pop_") && !(stmt->target && map_remove(pushes, stmt->partner)))
            return false;
        if (is_tape_call(stmt, "adjoin_pop_"))
            map_put(nest->popped, stmt->partner, type_unqualified(stmt->target->type));
    }
    return map_size(pushes) == 0;
}

/* Lanes gain only where some inner loop leaves vectors idle. */
static bool is_worth_a_look(const Stmt *loop)
{
    long long trips = LANES;
    const List *statements = loop->kind == STMT_FOR ? block_flatten(loop->body) : NULL;
    bool has_loop = false;
    FOR_EACH (Stmt, stmt, statements) {
        if ((stmt_callee(stmt) && !stmt_callee(stmt)->is_library) || stmt->update || stmt->is_threaded)
            return false;
        has_loop |= stmt->kind == STMT_FOR;
    }
    return has_loop && !loop->is_threaded && list_length(statements) <= LARGEST_NEST &&
           (!polynomial_is_constant(polynomial_of_trips(loop), &trips) || trips >= LANES);
}

/* NULL unless it would pay; else a nest, which may have an obstacle. */
static Nest *nest_of(const Choice *choice, Stmt *loop)
{
    if (!is_worth_a_look(loop))
        return NULL;
    Nest *nest = SCRATCH(Nest, choice->analysis, list_of(loop), map_new(), map_new(), map_new(), map_new(),
                         choice->vectorisable);
    Stmt *backward = map_get(choice->backward, loop);
    if (!is_balanced(nest) && backward && is_worth_a_look(backward))
        list_add(nest->loops, backward);
    if (!is_balanced(nest))
        return NULL;
    find_variation(nest);
    if (nest->obstacle)
        return nest;
    FOR_EACH (Stmt, member, nest->loops)
        check_independence(nest, member);
    /* Pricing is the dearer part, and an obstacle is worth a mention only if lanes would have paid. */
    if (nest->obstacle && !is_explaining())
        return NULL;
    nest->speedup = lanes_speedup(nest);
    if (nest->speedup <= WORTHWHILE_SPEEDUP)
        return NULL;
    return nest;
}

static Nest *assess_loop(const Choice *choice, Stmt *loop)
{
    if (loop->kind == STMT_FOR && !map_has(choice->assessed, loop))
        map_put(choice->assessed, loop, nest_of(choice, loop));
    return map_get(choice->assessed, loop);
}

/* Whether its body is just another loop, whose own trips would do clearly better in lanes. */
static bool is_better_within(const Choice *choice, const Stmt *loop, double speedup)
{
    const Nest *inner = list_length(loop->body) == 1 ? assess_loop(choice, list_at(loop->body, 0)) : NULL;
    return inner && !inner->obstacle && inner->speedup > speedup * WORTHWHILE_SPEEDUP;
}

static bool choose_loop(const Choice *choice, Stmt *loop)
{
    Nest *nest = assess_loop(choice, loop);
    if (nest && nest->obstacle)
        explain(loop->span, "its trips are not run in vector lanes: %s", nest->obstacle);
    if (!nest || nest->obstacle || is_better_within(choice, loop, nest->speedup))
        return false;
    explain(loop->span, "runs %d trips at once, in vector lanes", LANES);
    FOR_EACH (Stmt, member, nest->loops)
        map_put(choice->chosen, member, nest);
    return true;
}

static void choose_in_block(const Choice *choice, const Block *block)
{
    FOR_EACH (Stmt, stmt, block) {
        if (map_has(choice->chosen, stmt) || choose_loop(choice, stmt))
            continue;
        choose_in_block(choice, stmt->body);
        choose_in_block(choice, stmt->other);
    }
}

static void rewrite_chosen(const Choice *choice, Block *block)
{
    for (int i = 0; i < list_length(block); i++) {
        Stmt *stmt = list_at(block, i);
        if (!map_has(choice->chosen, stmt)) {
            rewrite_chosen(choice, stmt->body);
            rewrite_chosen(choice, stmt->other);
            continue;
        }
        Builder at = {list_new(), stmt->span};
        emit_strips(map_get(choice->chosen, stmt), &at, stmt);
        move_comment(stmt, list_at(at.block, 0));
        /* None of these loops is the user's any more, so nothing further is explained of them. */
        FOR_EACH_STMT (part, at.block)
            part->span.file = stmt_is_loop(part) ? NULL : part->span.file;
        list_remove_at(block, i--);
        FOR_EACH (Stmt, part, at.block)
            list_insert(block, ++i, part);
    }
}

void run_in_lanes(const Analysis *analysis, const List *functions)
{
    Choice choice = {analysis, map_new(), map_new(), map_new(), map_new()};
    FOR_EACH (Function, function, functions)
        FOR_EACH_STMT (stmt, function->body)
            if (stmt->kind == STMT_FOR && stmt->partner)
                map_put(choice.backward, stmt->partner, stmt);
    FOR_EACH (Function, function, functions)
        choose_in_block(&choice, function->body);
    FOR_EACH (Function, function, map_size(choice.chosen) ? functions : NULL) {
        rewrite_chosen(&choice, function->body);
        values_build(function);
    }
}
