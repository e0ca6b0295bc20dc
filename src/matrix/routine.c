/* Writes the routine that the user calls:
 *
 *     plan = adjoin_matrix(...);  make the shadows;
 *     while (adjoin_next_pass(plan)) { seed one list;  call the derivative;  collect from the other; }
 */
#include "diff/cursor.h"
#include "diff/provision.h"
#include "ir/allocation.h"
#include "ir/runtime.h"
#include "matrix/matrix.h"
#include "matrix/walk.h"

/* As in adjoin.h. */
enum { IS_COMPLEX = 1, MUST_BE_CLEARED = 2 };
enum { IS_REVERSE = 1, IS_SPARSE = 2, IS_FOR_FORTRAN = 4, SIZE_UNIT = 8 };

typedef struct {
    const Request *request;
    Diagnostics *diags;
    Function *routine;
    List *outputs; /* its parameters beyond the original's */
    Var *value;    /* the original's result; may be NULL */
    Var *rows, *columns;
    int how;
} Writer;

/* One mode's part of the routine. */
typedef struct {
    const Writer *writer;
    const MatrixMode *mode;
    Map *arguments;         /* the derivative's parameters to the routine's */
    Map *primals, *shadows; /* by Port */
    Var *plan;
    const char *transfer; /* the runtime's routine that the walk at hand calls */
} Branch;

static Expr *number(long long value)
{
    return expr_integer(&type_int, value);
}

static Walk walk_for(const Branch *branch)
{
    return (Walk){branch->mode->analysis, branch->mode->shadows, branch->arguments, branch->writer->diags,
                  .context = branch};
}

static Branch branch_new(const Writer *writer, const MatrixMode *mode)
{
    Branch branch = {writer, mode, map_new(), map_new(), map_new()};
    FOR_EACH (Port, port, mode->signature->ports) {
        Var *own = !port->var                      ? writer->value
                   : port->var->kind == VAR_GLOBAL ? port->var
                                                   : list_at(writer->routine->parameters, port_index);
        map_put(branch.primals, port, expr_var(own));
        if (port->var && own != port->var)
            map_put(branch.arguments, port->var, expr_var(own));
    }
    return branch;
}

/* ---- Shadows ---- */

static bool is_listed_at(const Place *place)
{
    for (int side = 0; side < 2; side++)
        FOR_EACH (const char, path, side ? place->port->dependent : place->port->independent)
            if (is_on_path(place, path))
                return type_reaches(place->primal->type, type_is_floating);
    return false;
}

/* What the head points somewhere itself may be undefined until then. */
static bool has_given_pointer(const Cell *cell)
{
    FOR_EACH (Cell, child, cell->children)
        if (has_given_pointer(child))
            return true;
    return cell->holds == HOLDS_POINTER && cell->has_shadow && !cell->is_written;
}

static bool needs_memory(const Walk *walk, const Place *place)
{
    (void)walk;
    bool is_argument = !*place->path && !place->depth && type_is_pointer(place->primal->type);
    return type_contains(place->primal->type, type_is_data_pointer) &&
           (is_argument || is_listed_at(place) || (place->position && has_given_pointer(place->position)));
}

static bool holds_no_pointer(const Place *place, const Type *element)
{
    (void)place;
    return !type_contains(element, type_is_data_pointer);
}

static bool is_typed(const Type *pointer)
{
    return type_is_described(pointer) || type_is_owner(pointer);
}

static bool fits_workspace(const Type *pointer)
{
    return !is_typed(pointer) || (!type_is_owner(pointer) && type_is_floating(pointer->element));
}

/* Whether the derivative starts by clearing the shadows there, unless they are seeds. */
static bool clears_itself(const Cell *position)
{
    FOR_EACH (Cell, cell, position ? position->children : NULL)
        if (cell_is_floating(cell))
            return cell->has_shadow && has_known_extent(cell);
    return false;
}

static void allocate_shadow(const Walk *walk, Place *place, Target target)
{
    (void)walk;
    const Type *type = place->shadow->type;
    if (is_typed(type)) {
        emit_allocate_like(&place->at, place->shadow, type_unqualified(type->element), place->primal);
        FOR_EACH_REVERSED (Stmt, call, fits_workspace(type) ? place->at.block : NULL)
            if (stmt_allocation(call).kind) {
                set_allocation(call,
                               (Allocation){ALLOCATION_NEW, .is_zeroed = true, .is_in_workspace = true});
                break;
            }
        return;
    }
    bool is_set_later = target.object && clears_itself(target.object->whole) && is_listed_at(place);
    Var *block =
        target.count
            ? emit_runtime_let(&place->at, "block", type_unqualified(type),
                               is_set_later ? "adjoin_alloc" : "adjoin_alloc_zeroed",
                               expr_binary(OP_MUL, expr_copy(target.count), expr_sizeof(type->element)), NULL,
                               NULL)
            : emit_runtime_let(&place->at, "block", type_unqualified(type), "adjoin_mirror",
                               expr_copy(place->primal), expr_zero(type_pointer(&type_void)), NULL);
    block->is_linear = true;
    emit_assign(&place->at, expr_copy(place->shadow), expr_var(block));
}

static void release_shadow(const Walk *walk, Place *place, Target target)
{
    (void)walk;
    (void)target;
    if (!fits_workspace(place->shadow->type))
        emit_deallocate(&place->at, expr_copy(place->shadow));
}

static const Type *writable(const Type *type)
{
    if (!type_is_data_pointer(type))
        return type_unqualified(type);
    const Type *element = type->element;
    type = type_with_element(
        type, type_qualified(type_unqualified(element), element->qualifiers & QUALIFIER_OWNER));
    return type->rank ? type_contiguous(type) : type;
}

static void declare_shadows(const Branch *branch, Builder *at)
{
    Shadows *shadows = branch->mode->shadows;
    FOR_EACH (Port, port, branch->mode->signature->ports) {
        Var *primal = ((Expr *)map_get(branch->primals, port))->var;
        if (!port->has_derivative || (primal->kind == VAR_GLOBAL && !port->is_named))
            continue;
        Var *shadow = primal->kind == VAR_GLOBAL
                          ? shadow_variable(shadows, primal)
                          : emit_declare(at, NEW(Var, shadow_name(shadows, primal->name),
                                                 writable(shadow_type(shadows, primal->type)), VAR_LOCAL,
                                                 .is_linear = true, .starts_zero = true))
                                ->var;
        if (primal->kind != VAR_GLOBAL && type_is_scalar(shadow->type))
            emit_assign(at, expr_var(shadow), expr_zero(shadow->type));
        map_put(branch->shadows, port, expr_var(shadow));
    }
}

static void walk_shadows(const Branch *branch, Builder *at, bool is_release)
{
    Walk walk = walk_for(branch);
    walk.wants = needs_memory;
    walk.is_run = holds_no_pointer;
    walk.enter = is_release ? NULL : allocate_shadow;
    walk.leave = is_release ? release_shadow : NULL;
    FOR_EACH (Port, port, branch->mode->signature->ports)
        if (map_has(branch->shadows, port))
            walk_port(&walk, at, port, map_get(branch->primals, port), map_get(branch->shadows, port));
}

/* ---- What each pass must find as the first did ---- */

static bool leads_to_carried(const Walk *walk, const Place *place)
{
    bool is_argument = !*place->path && !place->depth;
    return map_has((Map *)walk->wanted, is_argument ? (const void *)place->port->var : place->position);
}

static bool is_one_block(const Place *place, const Type *element)
{
    return holds_no_pointer(place, element) &&
           (!place->primal->type->rank || place->primal->type->is_contiguous);
}

static void remember(const Walk *walk, Place *place, const Type *element, Expr *count)
{
    const Branch *branch = walk->context;
    emit_call(&place->at, NULL, runtime_function("adjoin_remember"), expr_var(branch->plan), place->primal,
              count, expr_sizeof(element), NULL);
}

static void remember_state(const Branch *branch, Builder *at, const List *carried)
{
    Map *on_the_way = map_new();
    FOR_EACH (Cell, cell, carried) {
        map_add(on_the_way, cell->object->var);
        for (const Cell *above = cell; above; above = above->parent ? above->parent : above->object->via)
            map_add(on_the_way, above);
    }
    Walk walk = walk_for(branch);
    walk.wants = leads_to_carried;
    walk.is_run = is_one_block;
    walk.take = remember;
    walk.wanted = on_the_way;
    FOR_EACH (Port, port, branch->mode->signature->ports)
        if (port->var)
            walk_port(&walk, at, port, map_get(branch->primals, port), NULL);
}

/* ---- The passes ---- */

static int kind_of_run(const Type *element)
{
    return element->kind == TYPE_COMPLEX ? element->element->bytes * SIZE_UNIT + IS_COMPLEX
                                         : element->bytes * SIZE_UNIT;
}

static void transfer(const Walk *walk, Place *place, const Type *element, Expr *count)
{
    const Branch *branch = walk->context;
    Function *routine = runtime_function(branch->transfer);
    routine->is_rule_part = true;
    int kind = kind_of_run(element) + (clears_itself(place->position) ? 0 : MUST_BE_CLEARED);
    Expr *first =
        place->shadow->type->rank ? expr_convert(type_pointer(element), place->shadow) : place->shadow;
    emit_call(&place->at, NULL, routine, expr_var(branch->plan), first, number(kind), count, number(1),
              number(1), NULL);
}

static void emit_transfer(Branch branch, Builder *at, const char *routine, const List *listed)
{
    branch.transfer = routine;
    Walk walk = walk_for(&branch);
    walk.take = transfer;
    walk_listed(walk, at, listed, branch.primals, branch.shadows);
}

static Expr *fitted(const Var *parameter, const Expr *own)
{
    bool is_by_address = type_is_pointer(parameter->type) && !type_is_pointer(own->type);
    Expr *argument = is_by_address ? expr_address(expr_copy(own)) : expr_copy(own);
    return type_is_scalar(parameter->type) ? expr_convert(type_unqualified(parameter->type), argument)
                                           : argument;
}

/* Each derivative follows its argument, if the routine takes it at all, and a result's seed comes last. */
static void emit_derivative(const Branch *branch, Builder *at, Function *derivative)
{
    const Signature *signature = branch->mode->signature;
    Stmt *call = emit(at, STMT_CALL);
    call->value = expr_function(derivative);
    call->arguments = list_new();
    FOR_EACH (Port, port, signature->ports) {
        const Expr *primal = map_get(branch->primals, port), *shadow = map_get(branch->shadows, port);
        if (port->var && port->var->kind == VAR_GLOBAL)
            continue;
        if (port->var)
            list_add(call->arguments,
                     fitted(list_at(derivative->parameters, list_length(call->arguments)), primal));
        const Var *next = list_at(derivative->parameters, list_length(call->arguments));
        bool is_of_value = port->var && type_is_floating(port->var->type);
        if (shadow && next && next->is_linear &&
            !(is_of_value && signature->backward && derivative == signature->head))
            list_add(call->arguments, fitted(next, shadow));
        if (!port->var && derivative->result->kind != TYPE_VOID)
            call->target = expr_copy(primal);
        if (!port->var && derivative->shadow_result)
            call->shadow = expr_copy(shadow);
    }
}

static bool is_block_of_numbers(const Place *place, const Type *element)
{
    return type_is_floating(element) && is_one_block(place, element);
}

static void note_inputs(const Walk *walk, Place *place, const Type *element, Expr *count)
{
    (void)walk;
    emit_call(&place->at, NULL, runtime_function("adjoin_note_inputs"),
              expr_string(arena_format("%s%s", place->port->name, place->path)), place->primal,
              number(kind_of_run(element)), count, NULL);
}

static void begin_estimate(const Branch *branch, Builder *at)
{
    const ErrorModel *model = &branch->writer->request->error_model;
    Function *begin = runtime_function("adjoin_estimate");
    const Type *pointer = ((const Var *)list_last(begin->parameters))->type;
    emit_call(at, NULL, begin, expr_var(branch->plan), number(model->kind),
              expr_number(&type_double, model->delta),
              model->kind == ERROR_OWN ? expr_function(external_function(model->function, pointer->element))
                                       : expr_zero(pointer),
              NULL);
    Walk walk = walk_for(branch);
    walk.is_run = is_block_of_numbers;
    walk.take = note_inputs;
    walk_listed(walk, at, branch->mode->signature->independents, branch->primals, NULL);
}

static void emit_branch(const Writer *writer, Builder *at, const MatrixMode *mode)
{
    const Signature *signature = mode->signature;
    bool is_reverse = signature->mode == MODE_REVERSE, is_sparse = writer->request->is_sparse;
    Branch branch = branch_new(writer, mode);
    branch.plan = emit_declare(at, var_new("plan", type_pointer(&type_void)))->var;
    emit_call(at, expr_var(branch.plan), runtime_function("adjoin_matrix"),
              expr_string(writer->routine->name), number(writer->how | (is_reverse ? IS_REVERSE : 0)),
              expr_var(writer->rows), expr_var(writer->columns),
              number(MAX(writer->request->directions.stride, 1)), expr_var(list_last(writer->outputs)), NULL);
    if (signature->counts_roundings)
        begin_estimate(&branch, at);
    declare_shadows(&branch, at);
    walk_shadows(&branch, at, false);
    remember_state(&branch, at, mode->carried);
    if (signature->backward)
        emit_derivative(&branch, at, signature->head);
    Stmt *passes = emit(at, STMT_LOOP);
    Builder pass = inside(passes);
    Var *goes_on =
        emit_runtime_let(&pass, "goes_on", &type_int, "adjoin_next_pass", expr_var(branch.plan), NULL, NULL);
    Builder done = inside(emit_if(&pass, expr_not(expr_var(goes_on))));
    emit_jump(&done, STMT_BREAK, passes);
    emit_transfer(branch, &pass, "adjoin_seed", is_reverse ? signature->dependents : signature->independents);
    emit_derivative(&branch, &pass, signature->backward ? signature->backward : signature->head);
    emit_transfer(branch, &pass, signature->counts_roundings ? "adjoin_collect_errors" : "adjoin_collect",
                  is_reverse ? signature->independents : signature->dependents);
    if (is_sparse)
        emit_call(at, NULL, runtime_function("adjoin_give_rows"), expr_var(branch.plan),
                  expr_var(list_at(writer->outputs, 0)), expr_var(list_at(writer->outputs, 1)),
                  expr_var(list_at(writer->outputs, 2)), NULL);
    if (signature->counts_roundings)
        emit_call(at, NULL, runtime_function("adjoin_end_estimate"), NULL);
    walk_shadows(&branch, at, true);
}

/* ---- The routine ---- */

static void note_widest(const Walk *walk, Place *place, const Type *element, Expr *count)
{
    (void)place;
    (void)count;
    const Type **widest = (const Type **)walk->context;
    const Type *real = type_unqualified(element->kind == TYPE_COMPLEX ? element->element : element);
    *widest = !*widest || real->bytes > (*widest)->bytes ? real : *widest;
}

static const Type *entry_type(const Branch *branch)
{
    const Type *widest = NULL;
    Walk walk = walk_for(branch);
    walk.take = note_widest;
    walk.context = (const void *)&widest;
    walk_listed(walk, &(Builder){list_new()}, branch->mode->signature->dependents, branch->primals, NULL);
    walk_listed(walk, &(Builder){list_new()}, branch->mode->signature->independents, branch->primals, NULL);
    return widest ? widest : &type_double;
}

/* In Fortran it is of assumed size, so that an array of any rank may be passed. */
static Var *output_array(const Writer *writer, const char *name, const Type *element)
{
    Var *array = NEW(Var, name, type_pointer(element), VAR_PARAMETER, writer->routine->span);
    if (writer->routine->interface) {
        Bounds *bounds = arena_alloc(sizeof *bounds + sizeof bounds->dimensions[0]);
        bounds->rank = 1;
        bounds->dimensions[0].lower = 1;
        bounds->dimensions[0].extent = LENGTH_UNKNOWN;
        array->type = type_bounded(array->type, bounds);
        array->shape = list_of(number(LENGTH_UNKNOWN));
    }
    return array;
}

static void add_outputs(Writer *writer, const Type *entry)
{
    if (writer->request->is_sparse) {
        list_add(writer->outputs, NEW(Var, "capacity", &type_int, VAR_PARAMETER, .intent = INTENT_IN));
        list_add(writer->outputs, output_array(writer, "starts", &type_int));
        list_add(writer->outputs, output_array(writer, "columns", &type_int));
    }
    const char *name = writer->request->estimates_error ? "error"
                       : writer->request->is_sparse     ? "values"
                                                        : "jacobian";
    list_add(writer->outputs, output_array(writer, name, entry));
    writer->how |= entry->bytes * SIZE_UNIT;
}

static void append_outputs(const Writer *writer)
{
    List *parameters = writer->routine->parameters;
    const Var *last = list_last(parameters);
    Var *result = last && last->is_result ? list_pop(parameters) : NULL;
    list_add_all(parameters, writer->outputs);
    if (result)
        list_add(parameters, result);
}

static const char *names_of(const List *listed)
{
    GString *text = text_new();
    FOR_EACH (Listed, entry, listed)
        g_string_append_printf(text, "%s%s%s", entry_index ? ", " : "", entry->port->name, entry->path);
    return text->str;
}

static const char *describe(const Writer *writer, const Signature *signature)
{
    if (writer->request->estimates_error)
        return arena_format(
            "Does what %s does, and overwrites error with an estimate for each real of: %s\n\n"
            "The inputs that count are: %s\nWhat it writes must not overlap another argument.",
            signature->head->origin->name, names_of(signature->dependents),
            names_of(signature->independents));
    bool is_fortran = writer->how & IS_FOR_FORTRAN;
    const char *layout = writer->request->is_sparse
                             ? arena_format("Row i has the entries from starts(i) up to starts(i + 1), which "
                                            "count from %d, as columns do.\n"
                                            "If they outnumber capacity, only starts is set.",
                                            is_fortran)
                         : is_fortran ? "It overwrites jacobian(rows, columns)."
                                      : "It overwrites jacobian, one row after another.";
    return arena_format("Does what %s does, and gives its Jacobian.\n\n  rows: %s\n  columns: %s\n\n%s\n"
                        "What it writes must not overlap another argument.",
                        signature->head->origin->name, names_of(signature->dependents),
                        names_of(signature->independents), layout);
}

static Function *routine_like(const Function *original, const char *name)
{
    Function hollow = *original;
    hollow.body = list_new();
    Function *routine = function_copy(&hollow);
    routine->origin = (Function *)original;
    routine->name = name;
    routine->is_private = original->is_private && original->module;
    routine->has_directives = routine->is_stateless = false;
    const Interface *old = original->interface;
    if (old)
        routine->interface = NEW(Interface, .label = old->label, .is_recursive = old->is_recursive,
                                 .alternate_returns = old->alternate_returns, .passed = -1);
    return routine;
}

Function *matrix_routine(const List *modes, const Request *request, bool is_fortran, Diagnostics *diags)
{
    const MatrixMode *first = list_at(modes, 0);
    const Signature *signature = first->signature;
    const Function *original = signature->head->origin;
    const char *tag = ((const Head *)list_at(request->heads, 0))->tag;
    Writer writer = {
        request, diags,
        routine_like(original, arena_format("%s%s", named_by(wrapper_pattern(request), original->name),
                                            tag ? tag : "")),
        list_new(), .how = (request->is_sparse ? IS_SPARSE : 0) | (is_fortran ? IS_FOR_FORTRAN : 0)};
    Builder at = {writer.routine->body, original->span};
    if (original->result->kind != TYPE_VOID) {
        writer.value = emit_declare(&at, var_new("value", type_unqualified(original->result)))->var;
        emit_assign(&at, expr_var(writer.value), expr_zero(writer.value->type));
    }
    Branch counting = branch_new(&writer, first);
    add_outputs(&writer, request->estimates_error ? &type_double : entry_type(&counting));
    Expr *formula = NULL;
    writer.rows = emit_count(first, &at, "rows", signature->dependents, counting.primals, counting.arguments,
                             &formula, diags);
    writer.columns =
        emit_count(first, &at, request->is_sparse ? "unknowns" : "columns", signature->independents,
                   counting.primals, counting.arguments, &formula, diags);
    Builder sides[] = {at, at};
    if (list_length(modes) > 1) {
        Expr *is_narrow = expr_binary(OP_LE, expr_var(writer.columns), number(request->directions.stride));
        Expr *is_tall = expr_binary(OP_LE, expr_var(writer.columns),
                                    expr_binary(OP_MUL, number(2), expr_var(writer.rows)));
        Stmt *choice = emit_if(&at, expr_binary(OP_OR, is_narrow, is_tall));
        choice->comment = "Forward mode takes a few columns in each pass, and reverse mode a few rows.";
        sides[0].block = choice->body;
        sides[1].block = choice->other;
    }
    FOR_EACH (MatrixMode, mode, modes)
        emit_branch(&writer, &sides[mode_index], mode);
    if (writer.value)
        emit(&at, STMT_RETURN)->value = expr_var(writer.value);
    append_outputs(&writer);
    writer.routine->comment = describe(&writer, signature);
    return diags->errors ? NULL : writer.routine;
}
