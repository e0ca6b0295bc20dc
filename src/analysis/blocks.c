/* The points-to solver's knowledge of calls that allocate, copy, fill and sort blocks of memory. */
#include "analysis/pointers.h"

/* A double, an address or an integer: whichever is there. */
static const Type *word_type(Solver *solver)
{
    if (!solver->word) {
        Record *word = NEW(Record, MEMORY_WORD, list_lasting(list_new()), type_double.bytes, .is_union = true,
                           .may_alias = true);
        list_add(word->fields, NEW(Field, "real", &type_double, word));
        list_add(word->fields, NEW(Field, "pointer", type_pointer(&type_void), word));
        list_add(word->fields, NEW(Field, "integer", &type_long_long, word));
        solver->word = type_record(word);
    }
    return solver->word;
}

/* An array at the end of a structure, with no length or a token one, runs on to the end of its block. */
static bool is_open_ended(const Type *type)
{
    const Field *last = type->record && !type->record->is_union ? list_last(type->record->fields) : NULL;
    return last && last->type->kind == TYPE_ARRAY && last->type->length <= 1 &&
           type_contains(type_innermost(last->type), type_may_have_shadow);
}

/* Where a block is laid out in several ways, no one type describes it, and it is handled a word at a time.
 * That can't serve reals of several precisions. */
static const Type *mixed_element(Solver *solver, const Cell *position, const Type *element)
{
    const Type *real = NULL;
    bool has_pointer = false;
    FOR_EACH (Cell, cell, position->children) {
        if (cell_is_floating(cell) && real)
            return element;
        real = cell_is_floating(cell) ? cell->type : real;
        has_pointer |= cell->holds == HOLDS_POINTER;
    }
    real = real && real->kind == TYPE_COMPLEX ? real->element : real;
    if (has_pointer)
        return !real || real->bytes == type_double.bytes ? word_type(solver) : element;
    return real ? real : element;
}

/* Whether a copy or a fill stays within one element of an object. */
static bool is_within_element(const Stmt *call, const Cell *position)
{
    CallKind kind = stmt_call_kind(call);
    const Expr *bytes = list_last(call->arguments);
    return kind >= CALL_COPY && kind <= CALL_FILL &&
           (position->field ||
            (bytes->kind == EXPR_SIZEOF && position->type &&
             type_same(type_unqualified(bytes->measured), type_unqualified(position->type))));
}

/* What a block of memory holds, by the type of a pointer to it or else by what is known of its positions. */
static const Type *block_element(Solver *solver, const Stmt *call, int index)
{
    Expr *pointer = call_argument(call, index);
    const Type *element = type_is_pointer(expr_uncast(pointer)->type)
                              ? type_innermost(expr_uncast(pointer)->type->element)
                              : &type_void;
    bool is_untyped = type_bytes(element) <= 1;
    const Type *mixed = NULL;
    FOR_EACH_CELL (position, solver_evaluate(solver, pointer)) {
        const Type *held = position_current(position)->type;
        if (held && type_bytes(element) <= 1)
            element = held;
        FOR_EACH (Cell, cell, position_current(position)->children)
            if (cell_is_floating(cell) && type_bytes(element) <= 1)
                element = cell->type;
        position->object->is_subscripted |= !is_within_element(call, position_current(position));
        if (is_open_ended(element))
            position_merge_object(solver->memory, position);
        const Cell *current = position_current(position);
        if ((is_untyped || element->record) && mixed != word_type(solver) &&
            (current->is_merged || (is_untyped && list_length(current->children) > 1)))
            mixed = mixed_element(solver, current, element);
    }
    element = mixed ? mixed : element;
    return type_bytes(element) <= 1 ? &type_char : element->qualifiers ? type_unqualified(element) : element;
}

/* 0 where it is not a constant. */
static long long constant_bytes(const Expr *size)
{
    if (expr_is_op(size, OP_CONVERT))
        return constant_bytes(size->operands[0]);
    if (expr_is_op(size, OP_MUL))
        return (long long)((unsigned long long)constant_bytes(size->operands[0]) *
                           (unsigned long long)constant_bytes(size->operands[1]));
    return size->kind == EXPR_SIZEOF    ? type_bytes(size->measured)
           : size->kind == EXPR_INTEGER ? size->integer
                                        : 0;
}

/* The positions of a block. One that starts at a field may run on into the next. */
static const CellSet *block_positions(Solver *solver, const Stmt *call, int index)
{
    const CellSet *positions = solver_evaluate(solver, call_argument(call, index));
    const Expr *bytes = list_last(call->arguments);
    FOR_EACH_CELL (target, positions) {
        const Field *field = position_current(target)->field;
        bool is_field_alone =
            field && bytes->kind == EXPR_SIZEOF && type_bytes(bytes->measured) <= type_bytes(field->type);
        bool is_past_field = field && type_bytes(field->type) && stmt_call_kind(call) != CALL_SORT &&
                             constant_bytes(bytes) > type_bytes(field->type);
        if (is_past_field || (field && field->type->kind != TYPE_ARRAY && !is_field_alone))
            position_merge_object(solver->memory, target);
    }
    return positions;
}

void solve_block_operation(Solver *solver, const Stmt *call, CallKind kind)
{
    StmtFacts *facts = call->facts;
    const CellSet *to = block_positions(solver, call, 0);
    facts->element = block_element(solver, call, 0);
    if (kind == CALL_COPY || kind == CALL_MOVE) {
        const Type *source = block_element(solver, call, 1);
        if ((!type_contains(facts->element, type_may_have_shadow) && type_bytes(source) > 1) ||
            source == word_type(solver))
            facts->element = source;
        solver_copy(solver, facts, to, block_positions(solver, call, 1), facts->element);
    } else if (kind == CALL_SORT) {
        solver_copy(solver, facts, to, to, facts->element);
    }
    facts->writes = solver_cells(solver, to, facts->element);
    solver_store(solver, facts->writes, NULL);
}

const CellSet *block_cells(const CellSet *positions)
{
    List *below = list_new();
    FOR_EACH_CELL (position, positions)
        list_add(below, position->object->whole);
    FOR_EACH (Cell, cell, below)
        list_add_all(below, cell->children);
    List *cells = list_new();
    FOR_EACH (Cell, cell, below)
        if (cell->holds != HOLDS_CELLS)
            list_add(cells, cell);
    return cells_from_list(cells);
}

const CellSet *solve_allocation(Solver *solver, Stmt *call, CallKind kind)
{
    StmtFacts *facts = call->facts;
    Object *object = solver_object(solver, call, OBJECT_HEAP, NULL);
    /* A call through a pointer counts as unknown until the solver finds where the pointer leads. */
    object->kind = OBJECT_HEAP;
    facts->block = cells_of(object->whole);
    if (stmt_allocation(call).kind)
        solver_cells(solver, facts->block, call_argument(call, kind == CALL_ALLOCATE_THROUGH)->measured);
    if (kind == CALL_ALLOCATE_THROUGH) {
        facts->writes =
            solver_cells(solver, solver_evaluate(solver, call_argument(call, 0)), type_pointer(&type_void));
        solver_store(solver, facts->writes, facts->block);
    } else if (kind == CALL_REALLOCATE) {
        facts->old_block = solver_evaluate(solver, call_argument(call, 0));
        facts->clobbers = block_cells(facts->old_block);
        facts->element = block_element(solver, call, 0);
        if (type_bytes(facts->element) > 1)
            solver_copy(solver, facts, facts->block, facts->old_block, facts->element);
    }
    return facts->block;
}

void solve_release(Solver *solver, const Stmt *call, CallKind kind)
{
    StmtFacts *facts = call->facts;
    const CellSet *first = solver_evaluate(solver, call_argument(call, 0));
    if (kind != CALL_FREE) {
        const Type *owner = call_argument(call, 0)->type->element;
        facts->reads = facts->writes = solver_cells(solver, first, owner);
        solver_store(solver, facts->writes, NULL);
        if (kind == CALL_HAND_OVER) {
            const CellSet *to = solver_evaluate(solver, call_argument(call, 1));
            solver_copy(solver, facts, to, first, owner);
            facts->writes = cells_union(facts->writes, solver_cells(solver, to, owner));
            return;
        }
    }
    facts->block = kind == CALL_FREE ? first : solver_load(solver, facts->reads);
    facts->clobbers = block_cells(facts->block);
}
