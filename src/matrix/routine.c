/* Writes the routine that the user calls:
 *
 *     plan = adjoin_matrix(...);  make the shadows;
 *     while (adjoin_next_pass(plan)) { seed one list;  call the derivative;  collect from the other; }
 */
#include "ir/runtime.h"
#include "matrix/caller.h"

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
    const Type *entry;
    List *passed; /* a variable for each parameter of the derivative's head */
    Var *which;   /* for a Hessian: see Gradient */
} Writer;

/* One mode's part of the routine. */
typedef struct {
    const Writer *writer;
    Caller caller;
    Var *plan;
    const char *transfer; /* the runtime's routine that the walk at hand calls */
} Branch;

static Walk walk_for(const Branch *branch)
{
    Walk walk = caller_walk(&branch->caller);
    walk.context = branch;
    return walk;
}

static Branch branch_new(const Writer *writer, const MatrixMode *mode)
{
    return (Branch){writer, caller_new(mode, writer->passed, writer->value, writer->diags)};
}

static Expr *number(long long value)
{
    return expr_integer(&type_int, value);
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
    FOR_EACH (Port, port, branch->caller.mode->signature->ports)
        if (port->var)
            walk_port(&walk, at, port, map_get(branch->caller.primals, port), NULL);
}

/* ---- The passes ---- */

int kind_of_run(const Type *element)
{
    return element->kind == TYPE_COMPLEX ? element->element->bytes * SIZE_UNIT + IS_COMPLEX
                                         : element->bytes * SIZE_UNIT;
}

void emit_run(Builder *at, const char *name, Var *plan, Expr *first, const Type *element, Expr *count,
              bool must_be_cleared)
{
    Function *routine = runtime_function(name);
    routine->is_rule_part = true;
    emit_call(at, NULL, routine, expr_var(plan), first,
              number(kind_of_run(element) + (must_be_cleared ? MUST_BE_CLEARED : 0)), count, number(1),
              number(1), NULL);
}

Var *emit_pass_loop(Builder *at, Var *plan, Builder *pass)
{
    Stmt *passes = emit(at, STMT_LOOP);
    *pass = inside(passes);
    Var *goes_on =
        emit_runtime_let(pass, "goes_on", &type_int, "adjoin_next_pass", expr_var(plan), NULL, NULL);
    Builder done = inside(emit_if(pass, expr_not(expr_var(goes_on))));
    emit_jump(&done, STMT_BREAK, passes);
    return goes_on;
}

static void transfer(const Walk *walk, Place *place, const Type *element, Expr *count)
{
    const Branch *branch = walk->context;
    emit_run(&place->at, branch->transfer, branch->plan, first_shadow(place, element), element, count,
             !clears_itself(place->position));
}

static void emit_transfer(Branch branch, Builder *at, const char *routine, const List *listed)
{
    branch.transfer = routine;
    Walk walk = walk_for(&branch);
    walk.take = transfer;
    walk_listed(walk, at, listed, branch.caller.primals, branch.caller.shadows);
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
    walk_listed(walk, at, branch->caller.mode->signature->independents, branch->caller.primals, NULL);
}

/* The three further arguments of the routine that was differentiated. */
static void provide_for_gradient(const Writer *writer, Builder *at)
{
    Var *room = list_at(writer->passed, list_index(writer->passed, writer->which) + 2);
    emit_declare(at, writer->which);
    emit_assign(at, expr_var(writer->which), expr_zero(&type_offset));
    emit_declare(at, room);
    Var *block = emit_runtime_let(at, "block", room->type, "adjoin_alloc",
                                  expr_binary(OP_MUL, expr_var(writer->columns), expr_sizeof(writer->entry)),
                                  NULL, NULL);
    emit_assign(at, expr_var(room), expr_var(block));
}

static void emit_branch(const Writer *writer, Builder *at, const MatrixMode *mode)
{
    const Signature *signature = mode->signature;
    bool is_reverse = signature->mode == MODE_REVERSE, is_sparse = writer->request->is_sparse;
    Branch branch = branch_new(writer, mode);
    HessianForm hessian = writer->request->hessian;
    branch.plan = emit_declare(at, var_new("plan", type_pointer(&type_void)))->var;
    Expr *vector = hessian == HESSIAN_PRODUCT ? expr_var(list_at(writer->outputs, 0))
                   : hessian                  ? expr_zero(type_pointer(&type_void))
                                              : NULL;
    emit_call(at, expr_var(branch.plan), runtime_function(hessian ? "adjoin_hessian" : "adjoin_matrix"),
              expr_string(writer->routine->name), number(writer->how | (is_reverse ? IS_REVERSE : 0)),
              expr_var(writer->rows), expr_var(writer->columns),
              number(MAX(writer->request->directions.stride, 1)), expr_var(list_last(writer->outputs)),
              vector, NULL);
    if (hessian)
        provide_for_gradient(writer, at);
    if (signature->counts_roundings)
        begin_estimate(&branch, at);
    branch.caller.sparse_plan = is_sparse && !is_reverse ? branch.plan : NULL;
    make_shadows_for(&branch.caller, at);
    remember_state(&branch, at, mode->carried);
    if (signature->backward)
        emit_derivative(&branch.caller, at, signature->head);
    Builder pass;
    Var *goes_on = emit_pass_loop(at, branch.plan, &pass);
    if (hessian && !is_reverse)
        emit_assign(&pass, expr_var(writer->which), expr_plus(expr_var(goes_on), -1));
    emit_transfer(branch, &pass, hessian == HESSIAN_PRODUCT ? "adjoin_seed_vector" : "adjoin_seed",
                  is_reverse ? signature->dependents : signature->independents);
    emit_derivative(&branch.caller, &pass, signature->backward ? signature->backward : signature->head);
    emit_transfer(branch, &pass,
                  signature->counts_roundings   ? "adjoin_collect_errors"
                  : hessian == HESSIAN_DIAGONAL ? "adjoin_collect_diagonal"
                                                : "adjoin_collect",
                  is_reverse ? signature->independents : signature->dependents);
    if (is_sparse)
        emit_call(at, NULL, runtime_function("adjoin_give_rows"), expr_var(branch.plan),
                  expr_var(list_at(writer->outputs, 0)), expr_var(list_at(writer->outputs, 1)),
                  expr_var(list_at(writer->outputs, 2)), NULL);
    if (signature->counts_roundings)
        emit_call(at, NULL, runtime_function("adjoin_end_estimate"), NULL);
    release_shadows_of(&branch.caller, at);
}

/* ---- The routine ---- */

/* In Fortran it is of assumed size, so that an array of any rank may be passed. */
static Var *output_array(const Writer *writer, const char *name, const Type *element)
{
    Var *array = NEW(Var, name, type_pointer(element), VAR_PARAMETER, writer->routine->span);
    if (writer->routine->interface) {
        array->type = type_counted_from_one(array->type, LENGTH_UNKNOWN);
        array->shape = list_of(number(LENGTH_UNKNOWN));
    }
    return array;
}

static void add_outputs(Writer *writer)
{
    static const char *const names[] = {"jacobian", "hessian", "product", "diagonal"};
    const Request *request = writer->request;
    if (request->is_sparse) {
        list_add(writer->outputs, NEW(Var, "capacity", &type_int, VAR_PARAMETER, .intent = INTENT_IN));
        list_add(writer->outputs, output_array(writer, "starts", &type_int));
        list_add(writer->outputs, output_array(writer, "columns", &type_int));
    }
    if (request->hessian == HESSIAN_PRODUCT)
        list_add(writer->outputs,
                 output_array(writer, "vector", type_qualified(writer->entry, QUALIFIER_CONST)));
    const char *name = request->estimates_error ? "error"
                       : request->is_sparse     ? "values"
                                                : names[request->hessian];
    list_add(writer->outputs, output_array(writer, name, writer->entry));
    writer->how |= writer->entry->bytes * SIZE_UNIT;
}

static const char *names_of(const List *listed)
{
    GString *text = text_new();
    FOR_EACH (Listed, entry, listed)
        g_string_append_printf(text, "%s%s%s", entry_index ? ", " : "", entry->port->name, entry->path);
    return text->str;
}

static const char *describe_layout(const Request *request, bool is_fortran)
{
    static const char *const layouts[][2] = {
        {"jacobian, one row after another", "jacobian(rows, columns)"},
        {"hessian, one square matrix after another", "hessian(unknowns, unknowns, dependents)"},
        {"product with each of those times vector, one after another",
         "product(unknowns, dependents) with each of those times vector"},
        {"diagonal with their diagonals, one after another",
         "diagonal(unknowns, dependents) with their diagonals"}};
    if (!request->is_sparse)
        return arena_format("It overwrites %s.", layouts[request->hessian][is_fortran]);
    return arena_format("%sRow i has the entries from starts(i) up to starts(i + 1), which count from %d, as "
                        "columns do.\nIf they outnumber capacity, only starts is set.",
                        request->hessian ? "The rows of each follow those of the last.\n" : "", is_fortran);
}

static const char *describe(const Writer *writer, const Signature *signature, bool is_fortran)
{
    if (writer->request->estimates_error)
        return arena_format(
            "Does what %s does, and overwrites error with an estimate for each real of: %s\n\n"
            "The inputs that count are: %s\nWhat it writes must not overlap another argument.",
            writer->routine->origin->name, names_of(signature->dependents),
            names_of(signature->independents));
    const char *subject =
        writer->request->hessian
            ? arena_format("the Hessian of each dependent.\n\n  dependents: %s\n  unknowns: %s",
                           names_of(signature->dependents), names_of(signature->independents))
            : arena_format("its Jacobian.\n\n  rows: %s\n  columns: %s", names_of(signature->dependents),
                           names_of(signature->independents));
    return arena_format(
        "Does what %s does, and works out %s\n\n%s\nWhat it writes must not overlap another argument.",
        writer->routine->origin->name, subject, describe_layout(writer->request, is_fortran));
}

Function *matrix_routine(const List *modes, const Gradient *gradient, const Request *request, bool is_fortran,
                         Diagnostics *diags)
{
    const MatrixMode *first = gradient ? &gradient->adjoint : list_at(modes, 0);
    const Signature *signature = first->signature;
    const Function *original = gradient ? gradient->original : signature->head->origin;
    const char *tag = ((const Head *)list_at(request->heads, 0))->tag;
    Writer writer = {
        request, diags,
        routine_like(original, arena_format("%s%s", named_by(wrapper_pattern(request), original->name),
                                            tag ? tag : "")),
        list_new(), .how = request->is_sparse ? IS_SPARSE : 0};
    /* A dense Hessian is symmetric, and so the same in either order. */
    writer.how |= is_fortran && (request->is_sparse || !gradient) ? IS_FOR_FORTRAN : 0;
    writer.passed = list_copy(writer.routine->parameters);
    Builder at = {writer.routine->body, original->span};
    writer.value = declare_value(&at, original);
    Caller counting = branch_new(&writer, first).caller;
    writer.entry = request->estimates_error ? &type_double : widest_listed(&counting);
    add_outputs(&writer);
    Expr *formula = NULL;
    writer.rows = emit_count(first, &at, gradient ? "dependents" : "rows", signature->dependents,
                             counting.primals, counting.arguments, &formula, diags);
    writer.columns =
        emit_count(first, &at, request->is_sparse || gradient ? "unknowns" : "columns",
                   signature->independents, counting.primals, counting.arguments, &formula, diags);
    if (gradient) {
        writer.which = var_new("which", &type_offset);
        List *further = list_of(writer.which);
        list_add(further, writer.columns);
        list_add(further, var_new("gradient", type_pointer(writer.entry)));
        add_before_result(writer.passed, further);
    }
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
    add_before_result(writer.routine->parameters, writer.outputs);
    writer.routine->comment = describe(&writer, signature, is_fortran);
    return diags->errors ? NULL : writer.routine;
}
