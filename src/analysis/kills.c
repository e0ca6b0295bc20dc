#include "analysis/kills.h"

#include "analysis/coverage.h"
#include "analysis/ruled.h"
#include "ir/arrays.h"

typedef struct {
    Kills kills;
    List *killed, *exposed; /* the same cells, in order */
    bool is_done;
} Summary;

typedef struct {
    const Analysis *analysis;
    Map *summaries;
    bool is_unsure; /* of the order of calls */
} Search;

typedef struct {
    Search *search;
    const Function *function;
    Summary *summary; /* its `killed` is for the statement at hand */
    Map *exits;       /* a block, or the function, to what every jump to its end has killed */
} Walk;

static bool is_followed(const Cell *cell)
{
    const Object *object = cell->object;
    return cell_is_floating(cell) &&
           (object->outlives || (object->kind == OBJECT_VARIABLE && type_is_floating(object->var->type)));
}

enum { MANY_LEVELS = 2 };

/* How many arrays lie on the way to a cell. With none, it is one number. */
static int array_levels(const Cell *cell)
{
    const Object *object = cell->object;
    int levels = 0;
    for (const Cell *above = cell->parent; above; above = above->parent)
        levels += above->is_merged ? MANY_LEVELS : above->field && above->field->type->kind == TYPE_ARRAY;
    if (object->kind == OBJECT_VARIABLE)
        return levels + (object->var->type->kind == TYPE_ARRAY);
    if (object->kind != OBJECT_ENTRY || object->via || object->is_linked || !object->var->type->element)
        return MANY_LEVELS;
    return levels + !object->var->type->is_single;
}

static void label_as_entry(Expr **slot, void *entries)
{
    if ((*slot)->kind == EXPR_VAR)
        expr_own(slot)->value = map_get(entries, (*slot)->var);
}

/* The number of elements in an array, or in a dummy of declared shape; NULL if it is not known. */
static Polynomial *whole_size(const Analysis *analysis, const Expr *array)
{
    if (array->type->kind == TYPE_ARRAY)
        return polynomial_constant(array->type->length);
    Polynomial *size = list_length(array->var->shape) ? polynomial_constant(1) : NULL;
    FOR_EACH (Expr, declared, array->var->shape) {
        Expr *extent = expr_copy(declared);
        expr_walk(&extent, label_as_entry, facts_of(analysis, analysis->head)->values->entries);
        size = size && !expr_is_number(extent, -1) ? polynomial_product(size, polynomial_of(extent)) : NULL;
    }
    return size;
}

/* `loops` has the innermost first. */
static bool covers_flat(const Expr *element, const List *loops, const Polynomial *size)
{
    Polynomial *offset = polynomial_constant(0);
    Polynomial *count = polynomial_constant(1);
    FOR_EACH (Stmt, loop, loops) {
        Polynomial *step = polynomial_product(
            count, polynomial_difference(counter_polynomial(loop), polynomial_of(loop->value)));
        count = polynomial_product(count, polynomial_of_trips(loop));
        if (!step || !count)
            return false;
        offset = polynomial_sum(offset, step);
    }
    return size && !polynomial_is_unsteady(count) && polynomial_equal(size, count) &&
           polynomial_equal(offset, polynomial_of(element->operands[1]));
}

static bool covers_described(const Expr *element, const List *loops)
{
    const Expr *subscripts = element->operands[1];
    bool is_covered = expr_is_op(subscripts, OP_SUBSCRIPTS) && subscripts->count == list_length(loops);
    FOR_EACH (Stmt, loop, is_covered ? loops : NULL) {
        Expr *extent = expr_bound(OP_EXTENT, expr_copy(element->operands[0]), loop_index);
        is_covered &=
            expr_is_number(loop->value, 1) &&
            polynomial_equal(polynomial_of_trips(loop), polynomial_of(extent)) &&
            polynomial_equal(counter_polynomial(loop), polynomial_of(subscripts->operands[loop_index]));
    }
    return is_covered;
}

/* The cell that the loops of an array assignment fill; NULL for any other statement. */
static Cell *filled_cell(const Walk *walk, const Stmt *stmt)
{
    List *loops = list_new();
    for (; stmt->kind == STMT_FOR && !stmt->var->span.line && list_length(stmt->body) == 1;
         stmt = list_last(stmt->body))
        list_insert(loops, 0, stmt);
    const Expr *element = stmt->kind == STMT_ASSIGN ? stmt->target : NULL;
    Cell *cell = element && element->kind == EXPR_ELEMENT && type_is_floating(element->type) &&
                         element->cells && element->cells->count == 1
                     ? cells_at(element->cells, 0)
                     : NULL;
    if (!cell || array_levels(cell) != 1)
        return NULL;
    const Expr *array = element->operands[0];
    bool is_dummy = array->kind == EXPR_VAR && array->value && array->value->kind == VALUE_ENTRY &&
                    walk->function == walk->search->analysis->head;
    if (!is_dummy && array->type->kind != TYPE_ARRAY)
        return NULL;
    bool is_filled = type_is_described(array->type)
                         ? covers_described(element, loops)
                         : covers_flat(element, loops, whole_size(walk->search->analysis, array));
    return is_filled ? cell : NULL;
}

static void kill_cell(Summary *summary, Cell *cell)
{
    if (cell && is_followed(cell) && map_add(summary->kills.killed, cell))
        list_add(summary->killed, cell);
}

static void expose(Summary *summary, const Cell *cell)
{
    if (!map_has(summary->kills.killed, cell) && map_add(summary->kills.exposed, cell))
        list_add(summary->exposed, cell);
}

static void read_cells(Summary *summary, const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells)
        FOR_EACH (Cell, overlapping, cell->parent ? cell->parent->children : NULL)
            if (is_followed(overlapping)) {
                map_add(summary->kills.read, overlapping);
                expose(summary, overlapping);
            }
}

static void note_read(Expr **slot, void *summary)
{
    read_cells(summary, (*slot)->value ? NULL : (*slot)->cells);
}

/* Takes back the kills after the first `kept`, and returns them. */
static List *revive(Summary *summary, int kept)
{
    List *revived = list_new();
    for (int i = kept; i < list_length(summary->killed); i++) {
        list_add(revived, list_at(summary->killed, i));
        map_remove(summary->kills.killed, list_last(revived));
    }
    list_truncate(summary->killed, kept);
    return revived;
}

/* Those of the cells that are killed here too. */
static List *also_killed(const Summary *summary, const List *cells)
{
    List *common = list_new();
    FOR_EACH (Cell, cell, cells)
        if (map_has(summary->kills.killed, cell))
            list_add(common, cell);
    return common;
}

/* Joins the way that has just been walked with another, which parted from it after `kept` kills. */
static void join(Summary *summary, int kept, const List *others)
{
    const List *common = others ? also_killed(summary, others) : NULL;
    if (common)
        revive(summary, kept);
    FOR_EACH (Cell, cell, common)
        kill_cell(summary, cell);
}

static const Summary *summarise(Search *search, const Function *function);

static void walk_call(const Walk *walk, const Stmt *call)
{
    Summary *summary = walk->summary;
    const StmtFacts *facts = call->facts;
    /* Only the arguments of a black box count, though it may look at any global. */
    const RuledCall *box = facts->ruled && facts->ruled->rule->solve ? facts->ruled : NULL;
    read_cells(summary, box ? NULL : facts->reads);
    for (int i = 0; box && i < box->rule->count; i++)
        read_cells(summary, box->rule->operands[i].is_read ? box->uses[i].place->cells : NULL);
    walk->search->is_unsure |= list_length(facts->callbacks) > 0;
    FOR_EACH (Function, callee, facts->callees) {
        const FunctionFacts *instance = facts_of(walk->search->analysis, callee);
        const Summary *inner = instance ? summarise(walk->search, callee) : NULL;
        if (!inner)
            continue;
        FOR_EACH (Cell, cell, inner->exposed)
            expose(summary, cell);
        FOR_EACH_CELL (cell, instance->writes)
            map_add(summary->kills.lent, cell);
        FOR_EACH (Cell, cell, stmt_callee(call) && inner->is_done ? inner->killed : NULL)
            kill_cell(summary, cell);
    }
}

static void walk_block(const Walk *walk, const Block *block);

static void walk_statement(const Walk *walk, Stmt *stmt)
{
    Summary *summary = walk->summary;
    stmt_walk_reads(stmt, note_read, summary);
    FOR_EACH (Copy, copy, stmt->facts->copies)
        read_cells(summary, copy->from);
    if (stmt->kind == STMT_CALL)
        walk_call(walk, stmt);
    const CellSet *stored = stmt->target && !stmt->target->value ? stmt->target->cells : NULL;
    if (stored && stored->count == 1 && type_is_floating(stmt->target->type) &&
        array_levels(cells_at(stored, 0)) == 0)
        kill_cell(summary, cells_at(stored, 0));
    const void *left = stmt->kind == STMT_RETURN  ? (const void *)walk->function
                       : stmt->kind == STMT_BREAK ? stmt->construct
                                                  : NULL;
    if (left)
        map_put(
            walk->exits, left,
            also_killed(summary, map_has(walk->exits, left) ? map_get(walk->exits, left) : summary->killed));
    if (!stmt->body)
        return;
    int kept = list_length(summary->killed);
    walk_block(walk, stmt->body);
    if (stmt->kind == STMT_BLOCK) {
        join(summary, kept, map_get(walk->exits, stmt));
        return;
    }
    const List *first = revive(summary, kept);
    walk_block(walk, stmt->other);
    join(summary, kept, stmt->kind == STMT_IF ? first : list_new());
    if (stmt->kind == STMT_FOR)
        kill_cell(summary, filled_cell(walk, stmt));
}

static void walk_block(const Walk *walk, const Block *block)
{
    FOR_EACH (Stmt, stmt, block)
        walk_statement(walk, stmt);
}

static const Summary *summarise(Search *search, const Function *function)
{
    Summary *summary = map_get(search->summaries, function);
    if (summary) {
        search->is_unsure |= !summary->is_done;
        return summary;
    }
    summary = NEW(Summary, {map_new(), map_new(), map_new(), map_new()}, list_new(), list_new());
    map_put(search->summaries, function, summary);
    Walk walk = {search, function, summary, map_new()};
    walk_block(&walk, function->body);
    join(summary, 0, map_get(walk.exits, function));
    summary->is_done = true;
    return summary;
}

Map *find_kills(const Analysis *analysis)
{
    Search search = {analysis, map_new(), false};
    summarise(&search, analysis->head);
    Map *found = map_new();
    FOR_EACH (Function, function, analysis->functions) {
        Summary *summary = map_get(search.summaries, function);
        if (!summary)
            continue;
        FOR_EACH (Cell, cell, search.is_unsure ? summary->killed : NULL)
            map_add(summary->kills.exposed, cell);
        map_put(found, function, &summary->kills);
    }
    return found;
}
