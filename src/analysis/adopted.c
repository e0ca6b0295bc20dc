#include "analysis/adopted.h"

#include "ir/runtime.h"

typedef struct {
    AdoptedKind kind;
    const void *object;
} Adopted;

/* By their lists of parameters, which copies with another result share. */
static Map *registry(void)
{
    static const char owner;
    return map_cache(&owner);
}

Function *adopted_routine(const char *name, AdoptedKind kind, const void *object)
{
    Function *routine = runtime_function(name);
    routine->is_passive = true;
    routine->parameters = list_lasting(list_copy(routine->parameters));
    map_put(registry(), routine->parameters, NEW(Adopted, kind, object));
    return routine;
}

static const Adopted *adoption_of(const Stmt *stmt)
{
    const Function *callee = stmt ? stmt_callee(stmt) : NULL;
    return callee && callee->is_passive ? map_get(registry(), callee->parameters) : NULL;
}

bool stmt_is_adopted(const Stmt *stmt)
{
    return adoption_of(stmt) != NULL;
}

AdoptedKind stmt_adopted(const Stmt *stmt)
{
    return adoption_of(stmt) ? adoption_of(stmt)->kind : ADOPTED_NONE;
}

bool stmt_uses_shelf(const Stmt *stmt)
{
    return stmt_adopted(stmt) == ADOPTED_STOW || stmt_adopted(stmt) == ADOPTED_UNSTOW;
}

bool stmt_gives_mirror(const Stmt *stmt)
{
    return stmt_adopted(stmt) == ADOPTED_PROVIDE &&
           g_str_has_prefix(stmt_callee(stmt)->name, "adjoin_mirror");
}

const CellSet *solve_adopted(Solver *solver, Stmt *call)
{
    const Adopted *adopted = adoption_of(call);
    StmtFacts *facts = call->facts;
    if (adopted->kind == ADOPTED_RELEASE || adopted->kind == ADOPTED_MEASURE) {
        /* The block must stay one of malloc's. */
        const CellSet *block = solver_evaluate(solver, call_argument(call, 0));
        FOR_EACH_CELL (position, block)
            position->object->is_exposed = true;
        facts->block = adopted->kind == ADOPTED_RELEASE ? block : NULL;
        return NULL;
    }
    Object *object =
        solver_object(solver, adopted->object ? (void *)adopted->object : call, OBJECT_HEAP, NULL);
    object->site = call;
    facts->block = cells_of(object->whole);
    if (adopted->kind == ADOPTED_PROVIDE)
        return cells_union(facts->block, solver_evaluate(solver, call_argument(call, 1)));
    solver_cells(solver, facts->block, call_argument(call, 2)->measured);
    return facts->block;
}
