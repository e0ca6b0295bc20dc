/* Chooses the mode and the number of directions, from the shape as far as that is known. */
#include "diff/lookup.h"
#include "matrix/matrix.h"
#include "matrix/pinning.h"
#include "matrix/repeats.h"
#include "matrix/walk.h"

enum {
    DENSE_WIDTH = 16,
    SPARSE_WIDTH = 8, /* the colours of a stencil of seven points, and the direction that checks them */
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

/* A real has one derivative, which cannot serve two rows or columns. */
static void refuse_repeats(const Signature *signature, const List *listed, Diagnostics *diags)
{
    FOR_EACH (Listed, entry, listed)
        FOR_EACH (Listed, other, listed)
            if (entry != other && entry->port == other->port && is_within(entry->path, other->path)) {
                diag_error(diags, signature->head->span, "one of the head's lists has '%s%s' twice",
                           entry->port->name, entry->path);
                diag_help(diags, "list each variable or component once");
                return;
            }
}

static Signature *listed_ports(const Analysis *analysis, const Head *head, Diagnostics *diags)
{
    Signature *signature = signature_new(analysis->head);
    return lookup_ports(signature, analysis, head, diags) ? signature : NULL;
}

Head *head_with_lists(const Analysis *analysis, const Head *given, Diagnostics *diags)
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

/* The adjoint gives one gradient, and the tangent of that some columns of its Hessian. If the head cannot run
 * again, the adjoint of one dependent's gradient still gives every row. */
static void settle_hessian(Request *second, Request *adjoint, Head *head, Shape shape, bool can_repeat)
{
    long long directions = second->hessian == HESSIAN_PRODUCT ? 1 : shape.columns;
    Directions asked = second->directions;
    settle_request(second, head, (Shape){directions, directions}, true);
    if (second->is_repeated && !can_repeat && shape.rows == 1) {
        second->mode = MODE_REVERSE;
        second->directions = asked;
        settle_request(second, head, (Shape){directions, directions}, true);
    }
    second->is_repeated |= shape.rows > 1;
    adjoint->directions = (Directions){0};
    adjoint->is_sparse = false;
    adjoint->is_differentiated_again = true;
    settle_request(adjoint, head, (Shape){.rows = 1}, true);
    second->has_no_checkpoints = adjoint->has_no_checkpoints = true;
    second->omits_callees = adjoint->omits_callees = true;
}

/* Reverse mode runs the head once, and so is preferred to guarding its statements. */
static const List *worthy_requests(const List *requests, Shape shape, const Repeats *repeats)
{
    const Request *first = list_at(requests, 0);
    int widest = first->is_sparse           ? 0
                 : first->directions.stride ? first->directions.stride
                                            : WIDEST_SINGLE_PASS;
    bool is_hindered = shape.columns > widest && (repeats->obstacle || list_length(repeats->changed));
    List *chosen = list_new();
    FOR_EACH (Request, request, requests)
        if (list_length(requests) == 1 ||
            (is_hindered ? request->mode == MODE_REVERSE : is_worth_having(request->mode, shape)))
            list_add(chosen, request);
    return chosen;
}

const List *choose_matrix_modes(Program *program, const List *requests, Diagnostics *diags)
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
    Function *instance = function_copy(routine);
    Analysis *analysis = analyse(program, instance);
    Head *head = head_with_lists(analysis, list_at(first->heads, 0), diags);
    const Signature *signature = head ? listed_ports(analysis, head, diags) : NULL;
    if (signature && pin_listed_arrays(signature, analysis)) {
        analysis_release(analysis);
        analysis = analyse(program, instance);
    }
    if (signature) {
        refuse_repeats(signature, signature->dependents, diags);
        refuse_repeats(signature, signature->independents, diags);
        refuse_moving_arrays(signature, analysis, diags);
    }
    Shape shape = signature ? shape_of(signature, analysis, diags) : (Shape){0};
    if (diags->errors)
        return NULL;
    Repeats repeats = plan_repeats(analysis);
    analysis_release(analysis);
    const List *chosen = first->hessian ? requests : worthy_requests(requests, shape, &repeats);
    Request *tangent = list_at(chosen, 0);
    if (first->hessian)
        settle_hessian(tangent, list_last(chosen), head, shape, !repeats.obstacle);
    FOR_EACH (Request, request, first->hessian ? NULL : chosen)
        settle_request(request, head, shape, list_length(chosen) == 1);
    if (tangent->mode != MODE_TANGENT || !tangent->is_repeated)
        return chosen;
    if (repeats.obstacle) {
        diag_error(diags, repeats.span, "%s would run '%s' several times, but %s",
                   first->hessian ? "Hessians of several dependents" : "forward mode", routine->name,
                   repeats.obstacle);
        diag_help(diags, first->hessian
                             ? "list a single dependent, such as a weighted sum of these: it then runs once"
                             : "leave out -tangent: reverse mode runs it once");
        return NULL;
    }
    tangent->copied = repeats.copied;
    /* For a Hessian they go in before the adjoint is made. */
    ((Request *)list_at(chosen, first->hessian ? 1 : 0))->needs_guards = list_length(repeats.changed);
    return chosen;
}
