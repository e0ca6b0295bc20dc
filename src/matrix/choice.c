/* Chooses the mode and the number of directions, from the shape as far as that is known. */
#include "analysis/ruled.h"
#include "analysis/state.h"
#include "diff/cursor.h"
#include "diff/lookup.h"
#include "matrix/matrix.h"
#include "matrix/walk.h"

enum {
    DENSE_WIDTH = 8,
    SPARSE_WIDTH = 4, /* the three colours of a band, and the direction that checks them */
    WIDEST_SINGLE_PASS = 32,
};

static void add_to_count(const Walk *walk, Place *place, const Type *element, Expr *count)
{
    Var *total = (Var *)walk->context;
    if (element->kind == TYPE_COMPLEX)
        count = expr_binary(OP_MUL, count, expr_integer(&type_offset, 2));
    emit_assign(&place->at, expr_var(total), expr_binary(OP_ADD, expr_var(total), count));
}

Var *emit_count(const MatrixMode *mode, Builder *at, const char *name, const List *listed, Map *primals,
                Map *arguments, Expr **formula, Diagnostics *diags)
{
    Var *total = emit_declare(at, var_new(name, &type_offset))->var;
    Builder sums = {list_new(), at->span};
    Walk walk = {mode->analysis, mode->shadows, arguments, diags, .take = add_to_count, .context = total};
    walk_listed(walk, &sums, listed, primals, NULL);
    *formula = expr_zero(&type_offset);
    FOR_EACH (Stmt, sum, sums.block)
        *formula = *formula && sum->kind == STMT_ASSIGN
                       ? expr_binary(OP_ADD, *formula, expr_copy(sum->value->operands[1]))
                       : NULL;
    emit_assign(at, expr_var(total), *formula ? expr_copy(*formula) : expr_zero(&type_offset));
    list_add_all(at->block, *formula ? NULL : sums.block);
    return total;
}

/* ---- Whether the head can run again ---- */

static void add_cells(Map *set, const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells)
        map_add(set, cell);
}

static void note_read(Expr **slot, void *read)
{
    add_cells(read, (*slot)->value ? NULL : (*slot)->cells);
}

List *carried_cells(const Analysis *analysis)
{
    Map *read = map_new();
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements) {
            stmt_walk_reads(stmt, note_read, read);
            add_cells(read, stmt->facts->reads);
            FOR_EACH (Copy, copy, stmt->facts->copies)
                add_cells(read, copy->from);
        }
    List *carried = list_new();
    FOR_EACH (Cell, cell, analysis->memory->cells) {
        const Object *object = cell->object;
        if (cell->holds != HOLDS_CELLS && object->outlives && cell->is_written && map_has(read, cell) &&
            (object->kind == OBJECT_ENTRY ||
             (object->kind == OBJECT_VARIABLE && !ignores_entry_value(analysis->head->origin, object->var))))
            list_add(carried, cell);
    }
    return carried;
}

static bool has_effect(const Stmt *call)
{
    if (call->facts->ruled)
        return !call->facts->ruled->rule->is_pure;
    bool is_effect = call->facts->may_call_unknown;
    FOR_EACH (Function, callee, call->facts->callees) {
        CallKind kind = call_kind(callee);
        is_effect |=
            (kind == CALL_UNKNOWN || kind >= CALL_OPEN) && !callee->is_stateless && !callee->is_noreturn;
    }
    return is_effect;
}

/* What comes just before the program ends happens once anyway. */
static const Stmt *find_effect(const Block *block)
{
    const Stmt *last = list_last(block);
    FOR_EACH (Stmt, stmt, last && stmt_callee(last) && stmt_callee(last)->is_noreturn ? NULL : block) {
        const Stmt *inner = find_effect(stmt->body);
        inner = inner ? inner : find_effect(stmt->other);
        if (inner || (stmt->kind == STMT_CALL && stmt->facts && has_effect(stmt)))
            return inner ? inner : stmt;
    }
    return NULL;
}

typedef struct {
    const char *cause; /* NULL if there is none */
    Span span;
} Obstacle;

static Obstacle obstacle_to_repeating(const Analysis *analysis)
{
    FOR_EACH (Function, function, analysis->functions) {
        const Stmt *effect = find_effect(function->body);
        if (effect)
            return (Obstacle){"this call has effects", effect->span};
    }
    FOR_EACH (Cell, cell, carried_cells(analysis)) {
        const Var *var = cell->object->var;
        bool is_plain = cell->holds != HOLDS_POINTER && cell->parent->type && type_bytes(cell->parent->type);
        if (!is_plain || !has_known_extent(cell) || (var->kind == VAR_GLOBAL && var->is_private) ||
            var->enclosing)
            return (Obstacle){arena_format("'%s' is read and written, and cannot be put back", var->name),
                              var->span};
    }
    return (Obstacle){NULL};
}

/* ---- The choice ---- */

static bool has_listed(const Head *head, bool is_dependent)
{
    return head && list_length(is_dependent ? head->dependents : head->independents);
}

/* An empty list takes the result and the arguments whose reals are written, or else those that are only read.
 */
static List *default_list(const Signature *signature, const Analysis *analysis, bool is_dependent)
{
    Map *written = map_new();
    FOR_EACH (Terminal, terminal, signature_terminals(signature, analysis))
        if (cell_is_floating(terminal->cell) && terminal->cell->is_written && !is_by_value(terminal->cell))
            map_add(written, terminal->port);
    List *names = list_new();
    FOR_EACH (Port, port, signature->ports) {
        const Var *var = port->var;
        bool is_output = !var || var->is_result || map_has(written, port);
        if ((!var || var->kind == VAR_PARAMETER) && is_output == is_dependent &&
            type_reaches(var ? var->type : signature->head->result, type_is_floating))
            list_add(names, list_of((void *)port->name));
    }
    return names;
}

static Signature *listed_ports(const Analysis *analysis, const Head *head, Diagnostics *diags)
{
    Signature *signature = signature_new(analysis->head);
    return lookup_ports(signature, analysis, head, diags) ? signature : NULL;
}

static Head *with_lists(const Analysis *analysis, const Head *given, Diagnostics *diags)
{
    const Signature *signature = listed_ports(analysis, given, diags);
    if (!signature)
        return NULL;
    Head *head = given ? arena_copy(given, sizeof *given) : NEW(Head, NULL);
    head->routine = head->routine ? head->routine : analysis->head->name;
    if (!has_listed(given, true))
        head->dependents = default_list(signature, analysis, true);
    if (!has_listed(given, false))
        head->independents = default_list(signature, analysis, false);
    if (has_listed(head, true) && has_listed(head, false))
        return head;
    diag_error(diags, analysis->head->span, "'%s' has no argument that is plainly its %s",
               analysis->head->name, has_listed(head, true) ? "input" : "output");
    diag_help(diags, "list both, as in -head '%s(y[m])/(x[n])'", analysis->head->name);
    return NULL;
}

/* More than any constant, if it is none. */
static long long size_from(const Expr *formula)
{
    return formula && formula->kind == EXPR_INTEGER ? formula->integer : G_MAXINT64 / 2;
}

typedef struct {
    long long rows, columns;
    bool is_square;
} Shape;

static Shape shape_of(const Signature *signature, const Analysis *analysis, Diagnostics *diags)
{
    Map *primals = map_new();
    FOR_EACH (Port, port, signature->ports)
        map_put(primals, port, expr_var(port->var ? port->var : var_new("", signature->head->result)));
    /* This gives the objects their extents. */
    signature_terminals(signature, analysis);
    const MatrixMode mode = {signature, analysis};
    Builder nowhere = {list_new()};
    Expr *rows = NULL, *columns = NULL;
    emit_count(&mode, &nowhere, "", signature->dependents, primals, map_new(), &rows, diags);
    emit_count(&mode, &nowhere, "", signature->independents, primals, map_new(), &columns, diags);
    return (Shape){size_from(rows), size_from(columns), rows && columns && expr_equal(rows, columns)};
}

/* A pass in reverse costs about as much as two forward. */
static bool is_worth_having(Mode mode, Shape shape)
{
    bool is_settled = shape.is_square || MIN(shape.rows, shape.columns) <= WIDEST_SINGLE_PASS ||
                      MAX(shape.rows, shape.columns) < size_from(NULL);
    return !is_settled || (mode == MODE_TANGENT) == (shape.columns <= 2 * shape.rows);
}

static void settle_request(Request *request, Head *head, Shape shape, bool is_alone)
{
    long long directions = request->mode == MODE_TANGENT ? shape.columns : shape.rows;
    int width = request->directions.stride;
    if (request->is_sparse)
        width = width ? CLAMP(width, 2, 64) : SPARSE_WIDTH;
    else if (!width)
        width = is_alone && directions <= WIDEST_SINGLE_PASS ? (int)MAX(directions, 1) : DENSE_WIDTH;
    request->directions = (Directions){width > 1 ? width : 0, .is_fixed = true};
    request->heads = list_of(head);
    request->fixes_interface = true;
    request->with_value = request->mode == MODE_REVERSE;
    request->is_repeated = request->is_sparse || directions > width;
    request->is_recorded = request->with_value && request->is_repeated;
}

List *choose_matrix_modes(Program *program, const List *requests, Diagnostics *diags)
{
    const Request *first = list_at(requests, 0);
    if (list_length(first->heads) > 1) {
        diag_error(diags, (Span){0}, "a matrix is written for one head at a time");
        diag_help(diags, "run adjoin once for each, with -o NAME");
        return NULL;
    }
    Function *routine = lookup_routine(program, list_at(first->heads, 0), diags);
    if (!routine)
        return NULL;
    Analysis *analysis = analyse(program, function_copy(routine));
    Head *head = with_lists(analysis, list_at(first->heads, 0), diags);
    const Signature *signature = head ? listed_ports(analysis, head, diags) : NULL;
    Shape shape = signature ? shape_of(signature, analysis, diags) : (Shape){0};
    if (diags->errors)
        return NULL;
    int widest = first->is_sparse           ? 0
                 : first->directions.stride ? first->directions.stride
                                            : WIDEST_SINGLE_PASS;
    Obstacle obstacle = shape.columns <= widest ? (Obstacle){NULL} : obstacle_to_repeating(analysis);
    analysis_release(analysis);
    List *chosen = list_new();
    FOR_EACH (Request, request, requests)
        if (obstacle.cause ? request->mode == MODE_REVERSE
                           : list_length(requests) == 1 || is_worth_having(request->mode, shape))
            list_add(chosen, request);
    if (!list_length(chosen)) {
        diag_error(diags, obstacle.span, "forward mode would run '%s' several times, but %s", routine->name,
                   obstacle.cause);
        diag_help(diags, "leave out -tangent: reverse mode runs it once");
        return NULL;
    }
    FOR_EACH (Request, request, chosen)
        settle_request(request, head, shape, list_length(chosen) == 1);
    return chosen;
}
