/* clad::jacobian: the routine of -jacobian, for a copy of the function that is told its arrays' extents. They
 * are the numbers of rows of the matrices, of which each array has one, in a slot. */
#include "clad/adapter.h"
#include "ir/runtime.h"
#include "lower/conventions.h"

/* A parameter that has rows, columns or both. */
typedef struct {
    int position;
    int further; /* the position of the copy's parameter for its extent, or for an integer's column; else 0 */
    Var *matrix; /* its slot; NULL for a scalar */
    const Type *real; /* of the elements */
    bool is_independent, is_dependent;
    Expr *count, *first_column;
} Part;

static int add_parameter(Adapter *adapter, Function *copy, const char *name, Expr *value)
{
    list_add(copy->parameters, NEW(Var, name, value->type, VAR_PARAMETER, copy->span));
    list_add(adapter->passed, emit_let(&adapter->at, name, value));
    return list_length(copy->parameters) - 1;
}

static void measure_array(Adapter *adapter, Function *copy, Part *part, const char *name)
{
    Var *rows = emit_runtime_let(&adapter->at, "rows", &type_offset, "adjoin_rows_of", expr_var(part->matrix),
                                 expr_string(name), NULL);
    part->further = add_parameter(adapter, copy, arena_format("rows_of_%d", part->position), expr_var(rows));
    part->count = expr_var(rows);
}

static List *find_parts(Adapter *adapter, Function *copy)
{
    const CladRequest *request = adapter->request;
    List *parts = list_new();
    int slot = 0;
    FOR_EACH (const Var, parameter, request->function->parameters) {
        const Choice *choice = choice_at(request, parameter_index);
        Part *part =
            NEW(Part, parameter_index, .is_independent = choice, .count = expr_integer(&type_offset, 1));
        if (is_array_at(request, parameter_index)) {
            part->matrix = list_at(adapter->slots, slot++);
            part->real = parameter->type->element;
            if (part->real->kind != TYPE_REAL)
                continue;
            part->is_dependent = !type_is_const(part->real);
            if (part->is_dependent || part->is_independent)
                measure_array(adapter, copy, part, parameter->name);
        } else if (choice && type_is_integral(choice->type)) {
            part->further = add_parameter(adapter, copy, "unused", expr_zero(&type_float));
        }
        list_add(parts, part);
    }
    return parts;
}

static void list_part(const Head *head, List *listed, const Part *part)
{
    List *words =
        list_parameter(head, listed, part->further && !part->matrix ? part->further : part->position);
    if (part->matrix)
        list_add(words, arena_format(
                            "[%s", ((const Var *)list_at(head->function->parameters, part->further))->name));
}

static void emit_jacobian(Adapter *adapter, const List *parts, Function *routine)
{
    Builder *at = &adapter->at;
    Expr *rows = expr_zero(&type_offset), *columns = expr_zero(&type_offset);
    FOR_EACH (Part, part, parts) {
        part->first_column = part->is_independent ? expr_copy(columns) : expr_integer(&type_offset, -1);
        columns = part->is_independent ? expr_binary(OP_ADD, columns, expr_copy(part->count)) : columns;
        rows = part->is_dependent ? expr_binary(OP_ADD, rows, expr_copy(part->count)) : rows;
    }
    Var *width = emit_let(at, "columns", columns);
    const Type *entry = ((const Var *)list_last(routine->parameters))->type->element;
    Var *values = emit_runtime_let(
        at, "jacobian", type_pointer(entry), "adjoin_alloc",
        expr_binary(OP_MUL, expr_binary(OP_MUL, rows, expr_var(width)), expr_sizeof(entry)), NULL, NULL);
    Stmt *call = emit(at, STMT_CALL);
    call->value = expr_function(routine);
    call->arguments = list_new();
    FOR_EACH (Var, passed, adapter->passed)
        list_add(call->arguments, expr_var(passed));
    list_add(call->arguments, expr_var(values));
    Expr *row = expr_zero(&type_offset);
    FOR_EACH (const Part, part, parts) {
        if (part->is_dependent) {
            Expr *first =
                expr_element(expr_var(values), expr_binary(OP_MUL, expr_copy(row), expr_var(width)));
            emit_call(at, NULL, runtime_function("adjoin_give_matrix"), expr_var(part->matrix),
                      expr_sizeof(part->real), expr_var(width), expr_address(first), expr_sizeof(entry),
                      NULL);
            row = expr_binary(OP_ADD, row, expr_copy(part->count));
        } else if (part->matrix) {
            emit_call(at, NULL, runtime_function("adjoin_give_identity"), expr_var(part->matrix),
                      expr_sizeof(part->real), expr_var(width), part->first_column, NULL);
        }
    }
    bracket_workspace(adapter->routine, list_of(adapter->routine));
}

bool answer_jacobian(const CladRequest *request, const List *modes, LinkInput *output)
{
    int slots = list_length(request->function->parameters) - request->syntax->is_method;
    Adapter *adapter = adapter_new(request, slots, output->diags);
    Function *copy = function_copy(request->function);
    copy->origin = NULL;
    const List *parts = find_parts(adapter, copy);
    const Head *head = head_of(copy);
    FOR_EACH (const Part, part, parts) {
        if (part->is_independent)
            list_part(head, head->independents, part);
        if (part->is_dependent)
            list_part(head, head->dependents, part);
    }
    const List *both = LIST(options_for(modes, MODE_TANGENT, head), options_for(modes, MODE_REVERSE, head));
    FOR_EACH (PipelineOptions, options, both)
        options->request.is_matrix = true;
    if (!pipeline_derive(both, output))
        return false;
    Function *routine = list_at(output->heads, 0);
    emit_jacobian(adapter, parts, routine);
    map_put(output->head_shadows, adapter->routine, map_get(output->head_shadows, routine));
    output->heads = list_of(adapter->routine);
    list_add((List *)output->functions, adapter->routine);
    return true;
}
