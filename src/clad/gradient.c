/* clad::gradient, and what is an adjoint too: vector mode, for which the header clears the partials first,
 * and estimates of error. Each choice has a slot, in order, and an estimate's total has the last. */
#include "clad/adapter.h"
#include "clad/table.h"
#include "clad/terms.h"
#include "ir/runtime.h"

static bool has_adjoint(const CladRequest *request, const Choice *choice)
{
    return holds_reals(choice->type) && !(choice->position == 0 && request->syntax->borrows_variables);
}

static void check_pointer(const Walk *walk, Place *place, Target target)
{
    if (!target.object || !target.object->whole->has_shadow || !target.object->is_subscripted ||
        !*place->path)
        return;
    const Type *address = type_pointer(type_qualified(&type_void, QUALIFIER_CONST));
    Expr *is_shared = expr_binary(OP_EQ, expr_convert(address, expr_copy(place->shadow)),
                                  expr_convert(address, expr_copy(place->primal)));
    Builder unfit =
        inside(emit_if(&place->at, expr_binary(OP_OR, expr_not(expr_copy(place->shadow)), is_shared)));
    emit_failure(&unfit,
                 arena_format("the adjoint of '%s' needs arrays of its own, of the same sizes; make it with "
                              "clad::zero_like, or pass nullptr",
                              shown_name(walk->analysis, place->port, "")));
}

/* An object that was only default-constructed, or copied with its pointers, is a likely mistake. What the
 * walk cannot reach goes unchecked. */
static void check_arrays(const Caller *caller, Builder *at, const Port *port, Expr *adjoint)
{
    Walk walk = shadow_walk(caller);
    walk.enter = check_pointer;
    walk.diags = diagnostics_new();
    Builder checks = {list_new(), at->span};
    walk_port(&walk, &checks, port, map_get(caller->primals, port), adjoint);
    FOR_EACH_STMT (stmt, checks.block)
        if (stmt->kind == STMT_CALL) {
            list_add_all(at->block, checks.block);
            return;
        }
}

static void provide_omitted(Adapter *adapter, Builder *at, Caller caller, const Port *port)
{
    Builder provision = {list_new(), at->span};
    caller.diags = diagnostics_new();
    provide_shadow(adapter, &provision, &caller, port, SHADOW_OMITTED, NULL);
    if (caller.diags->errors)
        emit_failure(at, arena_format("the adjoint of '%s' must not be left out", port->name));
    else
        list_add_all(at->block, provision.block);
}

/* The derivative gets the user's adjoint of an array or an object as it is. */
static void take_adjoint(Adapter *adapter, const Caller *caller, int slot)
{
    const Port *port = port_at(caller, adapter->positions[slot]);
    Expr *own = map_get(caller->shadows, port);
    bool is_pointer = type_is_pointer(own->type);
    Var *adjoint = is_pointer ? own->var : emit_let(&adapter->at, "adjoint", expr_address(expr_copy(own)));
    Stmt *is_given = emit_if(&adapter->at, expr_var(list_at(adapter->slots, slot)));
    Builder given = inside(is_given), omitted = {is_given->other, is_given->span};
    emit_assign(&given, expr_var(adjoint), slot_as(adapter, slot, adjoint->type->element));
    check_arrays(caller, &given, port, is_pointer ? expr_var(adjoint) : expr_dereference(expr_var(adjoint)));
    provide_omitted(adapter, &omitted, *caller, port);
    map_put(caller->shadows, port, expr_var(adjoint));
}

static void add_to_slot(Adapter *adapter, int slot, Expr *amount)
{
    Builder given = inside(emit_if(&adapter->at, expr_var(list_at(adapter->slots, slot))));
    Expr *sum = expr_dereference(slot_as(adapter, slot, amount->type));
    emit_assign(&given, sum, expr_binary(OP_ADD, expr_copy(sum), amount));
}

static void begin_total(Adapter *adapter)
{
    Function *begin = runtime_function("adjoin_begin_total");
    const Type *pointer = ((const Var *)list_last(begin->parameters))->type;
    Var *model = NEW(Var, "model", pointer, VAR_GLOBAL, .qualified_name = ERROR_MODEL_VARIABLE);
    emit_call(&adapter->at, NULL, begin, expr_var(list_last(adapter->slots)),
              adapter->request->has_error_model ? expr_var(model) : expr_zero(pointer), NULL);
}

static Function *write_gradient(const MatrixMode *mode, Request *unused, void *context)
{
    (void)unused;
    Adapter *adapter = context;
    const CladRequest *request = adapter->request;
    Caller caller = adapter_caller(adapter, &adapter->at, mode);
    List *provided = list_new(), *scalars = list_new();
    Expr *lacks_adjoint = NULL;
    FOR_EACH (const Choice, choice, request->choices) {
        const Port *port = port_at(&caller, choice->position);
        if (!has_adjoint(request, choice))
            continue;
        list_add(provided, port);
        if (type_is_floating(port->var->type)) {
            list_add(scalars, choice);
            continue;
        }
        take_adjoint(adapter, &caller, choice_index);
        Expr *is_omitted = expr_not(expr_var(list_at(adapter->slots, choice_index)));
        lacks_adjoint = lacks_adjoint ? expr_binary(OP_OR, lacks_adjoint, is_omitted) : is_omitted;
    }
    int borrowers = adapter->borrowers;
    provide_workspaces(adapter, &caller, provided);
    Expr *seed = shadow_of_result(&caller);
    if (seed)
        emit_assign(&adapter->at, seed, expr_number(seed->type, 1));
    if (request->kind == CLAD_ESTIMATE)
        begin_total(adapter);
    emit_derivative(&caller, &adapter->at, mode->signature->head);
    if (request->kind == CLAD_ESTIMATE)
        emit_call(&adapter->at, NULL, runtime_function("adjoin_end_total"), NULL);
    FOR_EACH (const Choice, choice, scalars)
        add_to_slot(adapter, list_index(request->choices, choice), shadow_at(&caller, choice->position));
    settle_loans(adapter, adapter->borrowers == borrowers ? lacks_adjoint : NULL);
    return adapter->diags->errors ? NULL : adapter->routine;
}

bool answer_gradient(const CladRequest *request, const List *modes, LinkInput *output)
{
    bool is_estimate = request->kind == CLAD_ESTIMATE;
    const Head *head = head_of(is_estimate ? request->marked : request->function);
    if (request->function->result->kind == TYPE_REAL)
        list_result(head);
    FOR_EACH (const Choice, choice, request->choices) {
        if (!has_adjoint(request, choice))
            continue;
        list_parameter(head, head->independents, choice->position);
        /* What the caller can see afterwards has a seed. */
        if (passing_at(request, choice->position) == AST_BY_REFERENCE || type_is_pointer(choice->type))
            list_parameter(head, head->dependents, choice->position);
    }
    int slots = list_length(request->function->parameters) + is_estimate -
                (request->kind == CLAD_PARTIALS && request->syntax->is_method);
    PipelineOptions *options = options_for(modes, MODE_REVERSE, head);
    options->request.adds_to_adjoints = true;
    options->request.estimates_error = options->request.has_no_checkpoints = is_estimate;
    options->wrapping = (Wrapping){write_gradient, adapter_new(request, slots, output->diags)};
    return pipeline_derive(list_of(options), output);
}
