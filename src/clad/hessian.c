/* clad::hessian: the tangent of an adjoint, in a direction for each selected real.
 *
 * The routine of -hessian needs every array's extent. Here only the selected range is known, so the adapter
 * owns all the shadows, and gives the runtime's plan just those ranges.
 */
#include "clad/adapter.h"
#include "ir/runtime.h"
#include "matrix/repeats.h"

enum { WIDEST_SINGLE_PASS = 32, PASS_WIDTH = 16 };

typedef struct {
    Adapter *adapter;
    const Request *tangent; /* to start from */
    long unknowns;
    int width;
} Hessian;

/* An integer only gets a row and a column of zeros. */
static bool is_real(const Choice *choice)
{
    return holds_reals(choice->type);
}

static void ask_for_tangent(const Hessian *hessian, const Caller *caller, Request *request)
{
    Adapter *adapter = hessian->adapter;
    provide_workspaces(adapter, caller, NULL);
    Expr *seed = shadow_of_result(caller);
    emit_assign(&adapter->at, seed, expr_number(seed->type, 1));
    *request = *hessian->tangent;
    request->directions = (Directions){hessian->width > 1 ? hessian->width : 0, .is_fixed = true};
    const Head *head = pass_on(adapter, caller, request);
    /* Each adjoint follows its argument. As an independent, it has a tangent that needs no clearing. */
    FOR_EACH (const Choice, choice, adapter->request->choices) {
        int position = adapter->positions[choice_index];
        if (!is_real(choice))
            continue;
        list_parameter(head, head->independents, position);
        list_parameter(head, head->independents, position + 1);
        list_parameter(head, head->dependents, position + 1);
    }
}

/* Gives the runs of the independents' tangents, or with `is_adjoint` those of their adjoints'. Of Expr. */
static List *provide_runs(Adapter *adapter, const Caller *caller, bool is_adjoint, List *provided)
{
    List *runs = list_new();
    FOR_EACH (const Choice, choice, adapter->request->choices) {
        if (is_real(choice)) {
            const Port *port = port_at(caller, adapter->positions[choice_index] + is_adjoint);
            provide_shadow(adapter, &adapter->at, caller, port, is_adjoint ? SHADOW_SUMS : SHADOW_SEEDS,
                           choice);
            list_add(provided, port);
            list_add(runs, chosen_shadow(caller, port, choice));
        } else {
            Var *zeros = NEW(Var, "zeros", type_array(&type_double, choice->count), VAR_LOCAL,
                             .is_linear = true, .starts_zero = true);
            emit_declare(&adapter->at, zeros);
            list_add(runs, expr_address(expr_element(expr_var(zeros), expr_zero(&type_int))));
        }
    }
    return runs;
}

static void emit_runs(const Adapter *adapter, Builder *at, Var *plan, const char *routine, const List *runs)
{
    FOR_EACH (const Choice, choice, adapter->request->choices) {
        Expr *run = list_at(runs, choice_index);
        emit_run(at, routine, plan, run, run->type->element, expr_integer(&type_offset, choice->count), true);
    }
}

static void add_entries(Adapter *adapter, Var *values, long count)
{
    Stmt *loop = emit_for(&adapter->at, "i", expr_zero(&type_offset), expr_integer(&type_offset, count));
    Builder each = inside(loop);
    Expr *entry = expr_element(slot_as(adapter, 0, values->type->element), expr_var(loop->var));
    emit_assign(&each, entry,
                expr_binary(OP_ADD, expr_copy(entry), expr_element(expr_var(values), expr_var(loop->var))));
}

static void emit_passes(const Hessian *hessian, const Caller *caller)
{
    Adapter *adapter = hessian->adapter;
    Builder *at = &adapter->at;
    List *provided = list_new();
    const List *seeds = provide_runs(adapter, caller, false, provided);
    const List *sums = provide_runs(adapter, caller, true, provided);
    provide_workspaces(adapter, caller, provided);
    const Type *entry = adapter->request->function->result;
    bool is_diagonal = adapter->request->syntax->options & CLAD_DIAGONAL_ONLY;
    long count = hessian->unknowns * hessian->unknowns;
    Var *values = is_diagonal ? emit_let(at, "diagonal", slot_as(adapter, 0, entry))
                              : emit_runtime_let(at, "hessian", type_pointer(entry), "adjoin_alloc",
                                                 expr_integer(&type_size, count * entry->bytes), NULL, NULL);
    Var *plan = emit_declare(at, var_new("plan", type_pointer(&type_void)))->var;
    emit_call(at, expr_var(plan), runtime_function("adjoin_hessian"), expr_string(adapter->routine->name),
              expr_integer(&type_int, kind_of_run(entry)), expr_integer(&type_offset, 1),
              expr_integer(&type_offset, hessian->unknowns), expr_integer(&type_int, hessian->width),
              expr_var(values), expr_zero(plan->type), NULL);
    Builder pass;
    emit_pass_loop(at, plan, &pass);
    emit_runs(adapter, &pass, plan, "adjoin_seed", seeds);
    emit_derivative(caller, &pass, caller->mode->signature->head);
    emit_runs(adapter, &pass, plan, is_diagonal ? "adjoin_collect_diagonal" : "adjoin_collect", sums);
    if (!is_diagonal)
        add_entries(adapter, values, count);
    settle_loans(adapter, NULL);
}

static Function *write_hessian(const MatrixMode *mode, Request *request, void *context)
{
    const Hessian *hessian = context;
    Adapter *adapter = hessian->adapter;
    Caller caller = adapter_caller(adapter, &adapter->at, mode);
    if (mode->signature->mode == MODE_REVERSE)
        ask_for_tangent(hessian, &caller, request);
    else
        emit_passes(hessian, &caller);
    return adapter->diags->errors ? NULL : adapter->routine;
}

static bool can_run_again(Program *program, const Function *function)
{
    Analysis *analysis = analyse(program, function_copy(function));
    Repeats repeats = plan_repeats(analysis);
    bool is_repeatable = !repeats.obstacle && !list_length(repeats.copied) && !list_length(repeats.changed);
    analysis_release(analysis);
    return is_repeatable;
}

bool answer_hessian(const CladRequest *request, const List *modes, LinkInput *output)
{
    const Head *head = head_of(request->function);
    list_result(head);
    PipelineOptions *tangent = options_for(modes, MODE_TANGENT, head),
                    *adjoint = options_for(modes, MODE_REVERSE, head);
    Hessian hessian = {adapter_new(request, 1, output->diags), &tangent->request};
    FOR_EACH (const Choice, choice, request->choices) {
        hessian.unknowns += choice->count;
        if (is_real(choice))
            list_parameter(head, head->independents, choice->position);
    }
    if (hessian.unknowns > MOST_DIRECTIONS) {
        diag_error(output->diags, request->span, "a dense Hessian of order %ld is too large",
                   hessian.unknowns);
        diag_help(output->diags, "select at most %d reals, or run adjoin -hessian -sparse", MOST_DIRECTIONS);
        return false;
    }
    hessian.width = hessian.unknowns > WIDEST_SINGLE_PASS && can_run_again(output->program, request->function)
                        ? PASS_WIDTH
                        : (int)hessian.unknowns;
    tangent->request.has_no_checkpoints = adjoint->request.has_no_checkpoints = true;
    adjoint->request.is_differentiated_again = true;
    adjoint->wrapping = (Wrapping){write_hessian, &hessian};
    return pipeline_derive(list_of(adjoint), output);
}
