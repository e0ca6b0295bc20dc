/* clad::differentiate: a tangent with one seed of 1. For a higher order it is differentiated again in the
 * same direction, and the earlier seeds are constants. */
#include "clad/adapter.h"
#include "diff/lookup.h"

/* Each order may treble the code. */
enum { MOST_STATEMENTS = 100000 };

typedef struct {
    Adapter *adapter;
    int order; /* of the derivative at hand */
} Tower;

static void list_choice(const Adapter *adapter, const Head *head)
{
    List *words = list_parameter(head, head->independents, adapter->positions[0]);
    g_auto(GStrv) members = g_strsplit(choice_path(list_at(adapter->request->choices, 0)), ".", -1);
    for (guint i = 1; i < g_strv_length(members); i++)
        list_add(words, arena_format("%s", members[i]));
    list_result(head);
}

static Function *write_order(const MatrixMode *mode, Request *request, void *context)
{
    Tower *tower = context;
    Adapter *adapter = tower->adapter;
    const Choice *choice = list_at(adapter->request->choices, 0);
    Caller caller = adapter_caller(adapter, &adapter->at, mode);
    const Port *port = port_at(&caller, adapter->positions[0]);
    provide_shadow(adapter, &adapter->at, &caller, port, SHADOW_SEEDS, choice);
    provide_workspaces(adapter, &caller, LIST(port));
    Expr *seed = expr_dereference(chosen_shadow(&caller, port, choice));
    emit_assign(&adapter->at, seed, expr_number(seed->type, 1));
    if (tower->order == adapter->request->order) {
        emit_derivative(&caller, &adapter->at, mode->signature->head);
        Expr *result = emit(&adapter->at, STMT_RETURN)->value = shadow_of_result(&caller);
        adapter->routine->result = result->type;
        settle_loans(adapter, NULL);
    } else if (call_tree_size(mode->signature->head) > MOST_STATEMENTS) {
        diag_error(adapter->diags, adapter->request->span, "the derivative grows too large beyond order %d",
                   tower->order);
        diag_help(adapter->diags, "ask for a lower order");
    } else {
        list_choice(adapter, pass_on(adapter, &caller, request));
        request->is_differentiated_again = ++tower->order < adapter->request->order;
    }
    return adapter->diags->errors ? NULL : adapter->routine;
}

bool answer_tangent(const CladRequest *request, const List *modes, LinkInput *output)
{
    Tower tower = {adapter_new(request, 0, output->diags), 1};
    const Head *head = head_of(request->function);
    list_choice(tower.adapter, head);
    PipelineOptions *options = options_for(modes, MODE_TANGENT, head);
    options->request.is_differentiated_again = request->order > 1;
    options->wrapping = (Wrapping){write_order, &tower};
    return pipeline_derive(list_of(options), output);
}
