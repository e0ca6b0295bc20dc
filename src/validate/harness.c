/* Writes the harness, in the form that runtime/adjoin.h shows. */
#include "analysis/state.h"
#include "diff/lookup.h"
#include "ir/runtime.h"
#include "validate/parts.h"

static const char harness_name[] = "adjoin_check_harness";

static Expr *number(int value)
{
    return expr_integer(&type_int, value);
}

/* ---- Before the head is differentiated ---- */

static Function *empty_harness(Function *routine)
{
    return NEW(Function, harness_name, &type_void, list_new(), list_new(), routine->span,
               .file = routine->file, .origin = routine, .module = routine->module,
               .interface = routine->interface ? NEW(Interface, harness_name, .passed = -1) : NULL);
}

/* The linker would copy a function of C from the IR. The user's own object code is the better witness, unless
 * it has private state which the set-up or the derivatives would not share. */
static Function *as_compiled(Function *routine, List *setups)
{
    list_add(setups, routine);
    const List *globals = mentions_from(setups, NULL, NULL).globals;
    FOR_EACH (Var, global, globals)
        if (global->is_private && !type_is_const(global->type))
            return routine;
    if (routine->interface || routine->is_private)
        return routine;
    Function *compiled = external_function(routine->name, function_type(routine));
    compiled->label = routine->label;
    return compiled;
}

static bool holds_pointer_in_record(const Type *type)
{
    return type->record ? type_contains(type, type_is_pointer)
                        : type->element && holds_pointer_in_record(type->element);
}

/* Only its constructors know what the pointers in an object must be. */
static bool can_make_arguments(const Function *routine, Diagnostics *diags)
{
    FOR_EACH (const Var, parameter, routine->cxx_signature ? routine->parameters : NULL) {
        if (!holds_pointer_in_record(parameter->type))
            continue;
        diag_error(diags, parameter->span.line ? parameter->span : routine->span,
                   "-check cannot make '%s', whose class holds pointers",
                   parameter->name ? parameter->name : "an argument");
        diag_help(diags, "check a function that takes numbers and arrays, builds the objects and calls '%s'",
                  routine->qualified_name);
        return false;
    }
    return true;
}

static bool supply_arguments(Trial *trial, Program *program, Function *routine, const Head *head,
                             Diagnostics *diags)
{
    const Validation *validation = trial->validation;
    Analysis *analysis = analyse(program, function_copy(routine));
    Signature *signature = signature_new(analysis->head);
    trial->harness = empty_harness(routine);
    trial->settings = list_new();
    Supplier supplier = {
        signature, analysis,  validation, NULL,      diags,     {trial->harness->body, routine->span},
        map_new(), map_new(), map_new(),  map_new(), list_new()};
    if (lookup_ports(signature, analysis, head, diags))
        supplier.settings = read_settings(validation->settings, signature, analysis, diags);
    if (!supplier.settings)
        return false;
    trial->arguments = open_supply(&supplier);
    List *setups = call_setups(&supplier);
    close_supply(&supplier);
    trial->original = validation->has_probes ? routine : as_compiled(routine, setups);
    FOR_EACH (Setting, setting, supplier.settings)
        list_add(trial->settings,
                 arena_format("%s=%s", setting->name, setting->values ? setting->values : ""));
    analysis_release(analysis);
    return !diags->errors;
}

bool plan_trial(Trial *trial, Program *program, const List *requests, Diagnostics *diags)
{
    const Request *first = list_at(requests, 0);
    if (list_length(first->heads) > 1) {
        diag_error(diags, (Span){0}, "-check takes one head at a time");
        diag_help(diags, "run adjoin once for each");
        return false;
    }
    Function *routine = lookup_routine(program, list_at(first->heads, 0), diags);
    if (!routine || !can_make_arguments(routine, diags))
        return false;
    Analysis *analysis = analyse(program, function_copy(routine));
    Head *head = head_with_lists(analysis, list_at(first->heads, 0), diags);
    if (!head)
        return false;
    analysis_release(analysis);
    trial->how =
        (routine->interface ? CHECK_FORTRAN : 0) | (trial->validation->has_probes ? CHECK_PROBES : 0);
    FOR_EACH (Request, request, requests) {
        request->fixes_interface = true;
        trial->how |= request->mode == MODE_TANGENT ? CHECK_TANGENT : CHECK_ADJOINT;
    }
    const Var *last = list_last(routine->parameters);
    trial->takes_result = last && last->is_result;
    trial->suspects = list_new();
    if (trial->validation->has_probes) {
        head = add_probes(program, routine, head, requests, trial->suspects);
        if (!head)
            return false;
        routine = lookup_routine(program, head, diags);
    }
    FOR_EACH (Request, request, requests)
        request->heads = list_of(head);
    return routine && supply_arguments(trial, program, routine, head, diags);
}

/* ---- The runs ---- */

typedef enum { LIST_INPUT, LIST_OUTPUT, TAKE_INPUT, GIVE_VALUE, CLEAR, TAKE_SEED, GIVE_DERIVATIVE } Action;

static void act(const Walk *walk, Place *place, const Type *element, Expr *count)
{
    (void)count;
    Action action = *(const Action *)walk->context;
    Expr *value = expr_dereference(action >= CLEAR ? place->shadow : place->primal);
    if (action == CLEAR) {
        emit_assign(&place->at, value, expr_zero(type_unqualified(element)));
        return;
    }
    if (action == TAKE_INPUT || action == TAKE_SEED) {
        emit_fetch(&place->at, value, action == TAKE_INPUT ? "adjoin_check_input" : "adjoin_check_seed", NULL,
                   NULL, NULL);
        return;
    }
    const char *name = shown_name(walk->analysis, place->port, walk->wanted);
    const List *reals = reals_of(value);
    FOR_EACH (Expr, real, reals)
        if (action == LIST_INPUT || action == LIST_OUTPUT)
            emit_call(&place->at, NULL, runtime_function("adjoin_check_list"), expr_string(name),
                      number(action == LIST_OUTPUT), action == LIST_INPUT ? real : expr_zero(&type_double),
                      NULL);
        else
            emit_call(
                &place->at, NULL,
                runtime_function(action == GIVE_VALUE ? "adjoin_check_output" : "adjoin_check_derivative"),
                real, NULL);
}

static void for_each_real(const Caller *caller, Builder *at, const List *listed, Action action)
{
    Walk walk = caller_walk(caller);
    walk.is_run = is_one_number;
    walk.take = act;
    walk.context = &action;
    walk_listed(walk, at, listed, caller->primals, action >= CLEAR ? caller->shadows : NULL);
}

/* A head with probes keeps its other dependents, so that it needs the same rules, but they do not count. */
static const List *outputs_of(const Trial *trial, const Caller *caller)
{
    const List *dependents = caller->mode->signature->dependents;
    return trial->how & CHECK_PROBES ? list_of(list_last(dependents)) : dependents;
}

static Expr *in_tally(const Trial *trial, int index)
{
    return expr_element(expr_var(list_at(trial->arguments, PARAMETER_TALLY)), number(index));
}

static void emit_signal(Builder *at, const char *routine)
{
    emit_call(at, NULL, runtime_function(routine), NULL);
}

static void run_original(const Trial *trial, const Caller *caller, Builder *at, Var *value)
{
    emit_signal(at, "adjoin_check_start");
    Stmt *call = emit_call(at, value ? expr_var(value) : NULL, trial->original, NULL);
    FOR_EACH (Var, parameter, trial->original->parameters)
        list_add(call->arguments,
                 fitted_argument(parameter, expr_var(list_at(trial->arguments, parameter_index))));
    emit_signal(at, "adjoin_check_stop");
    for_each_real(caller, at, outputs_of(trial, caller), GIVE_VALUE);
    if (trial->how & CHECK_PROBES)
        emit_call(at, NULL, runtime_function("adjoin_check_reached"), in_tally(trial, TALLY_CALLS),
                  in_tally(trial, TALLY_SITE), NULL);
}

static void run_derivative(const Trial *trial, const Caller *caller, Builder *at)
{
    const Signature *signature = caller->mode->signature;
    bool is_tangent = signature->mode == MODE_TANGENT;
    const List *outputs = outputs_of(trial, caller);
    for_each_real(caller, at, signature->dependents, CLEAR);
    for_each_real(caller, at, is_tangent ? NULL : signature->independents, CLEAR);
    for_each_real(caller, at, is_tangent ? signature->independents : outputs, TAKE_SEED);
    emit_signal(at, "adjoin_check_start");
    emit_derivative(caller, at, signature->head);
    emit_signal(at, "adjoin_check_stop");
    for_each_real(caller, at, is_tangent ? outputs : NULL, GIVE_VALUE);
    for_each_real(caller, at, is_tangent ? outputs : signature->independents, GIVE_DERIVATIVE);
}

static bool is_single_precision(const Type *type)
{
    return type_is_floating(type) &&
           (type->kind == TYPE_COMPLEX ? type->element : type)->bytes < type_double.bytes;
}

static void note_single(Expr **slot, void *has_single)
{
    const Expr *expr = *slot;
    *(bool *)has_single |=
        expr->kind == EXPR_VAR && expr->var->is_linear && type_reaches(expr->type, is_single_precision);
}

/* Whether any derivative is kept in single precision. */
static bool has_single_precision(Function *derivative)
{
    bool has_single = false;
    const List *tree = mentions_from(list_of(derivative), NULL, NULL).functions;
    FOR_EACH (Function, function, tree)
        block_walk(function->body, note_single, &has_single);
    return has_single;
}

Function *finish_harness(const Trial *trial, const List *modes, Diagnostics *diags)
{
    Builder at = {trial->harness->body, trial->harness->span};
    Var *value = declare_value(&at, trial->original);
    List *callers = list_new();
    FOR_EACH (MatrixMode, mode, modes) {
        Caller caller = caller_new(mode, trial->arguments, value, diags);
        list_add(callers, arena_copy(&caller, sizeof caller));
    }
    const Caller *first = list_at(callers, 0);
    const Signature *signature = first->mode->signature;
    for_each_real(first, &at, signature->independents, LIST_INPUT);
    for_each_real(first, &at, outputs_of(trial, first), LIST_OUTPUT);
    FOR_EACH (Caller, caller, callers)
        make_shadows_for(caller, &at);
    emit_call(&at, NULL, runtime_function("adjoin_check_begin"),
              number(trial->how | (has_single_precision(signature->head) ? CHECK_SINGLE : 0)), NULL);
    Builder run = inside(emit(&at, STMT_LOOP));
    const Expr *task = emit_asking(&run, "adjoin_check_next", NULL, NULL, NULL);
    for_each_real(first, &run, signature->independents, TAKE_INPUT);
    if (trial->how & CHECK_PROBES)
        emit_assign(&run, in_tally(trial, TALLY_LIMIT),
                    emit_asking(&run, "adjoin_check_limit", NULL, NULL, NULL));
    FOR_EACH (Caller, caller, callers) {
        int own = caller->mode->signature->mode == MODE_TANGENT ? CHECK_TANGENT : CHECK_ADJOINT;
        Stmt *test = emit_if(&run, expr_binary(OP_EQ, expr_copy(task), number(own)));
        run_derivative(trial, caller, &(Builder){test->body, run.span});
        run.block = test->other;
    }
    run_original(trial, first, &run, value);
    return diags->errors ? NULL : trial->harness;
}
