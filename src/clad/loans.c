/* Gives memory to the shadows that Clad's callers know nothing of. No array has a known extent there, so all
 * but small objects borrow from the runtime (runtime/loans.c). */
#include "clad/adapter.h"
#include "ir/runtime.h"
#include "lower/conventions.h"

enum { LOAN_SCRATCH, LOAN_SEEDS, LOAN_ZEROS }; /* as in adjoin.h */
enum { LARGEST_LOCAL = 1 << 12 };

typedef struct {
    Adapter *adapter;
    ShadowUse use;
    const Choice *choice;
    int loan;
    int borrower; /* 0 until it has borrowed */
} Lender;

static bool has_written_reals(const Caller *caller, const Port *port)
{
    FOR_EACH_OF (const Terminal, terminal,
                 signature_terminals(caller->mode->signature, caller->mode->analysis))
        if (terminal->port == port && cell_is_floating(terminal->cell) && terminal->cell->is_written &&
            !is_by_value(terminal->cell))
            return true;
    return false;
}

static Expr *bytes_of(Expr *count, const Type *element)
{
    return expr_binary(OP_MUL, count, expr_integer(&type_offset, type_bytes(element)));
}

static Expr *borrow(Lender *lender, Place *place, int loan, long first, Expr *end)
{
    const Type *element = place->primal->type->element;
    lender->borrower = lender->borrower ? lender->borrower : ++lender->adapter->borrowers;
    Var *block = emit_declare(&place->at, var_new("block", type_unqualified(place->shadow->type)))->var;
    block->is_linear = true;
    Function *lend = runtime_function("adjoin_lend");
    lend->result = block->type;
    emit_call(&place->at, expr_var(block), lend, expr_copy(place->primal),
              expr_integer(&type_int, lender->borrower), expr_integer(&type_int, loan),
              bytes_of(expr_integer(&type_offset, first), element), bytes_of(end, element),
              expr_integer(&type_size, 1), NULL);
    return expr_var(block);
}

static Expr *local_for(Place *place)
{
    Var *local = NEW(Var, "local", type_unqualified(place->shadow->type->element), VAR_LOCAL,
                     .is_linear = true, .starts_zero = true);
    emit_declare(&place->at, local);
    if (type_is_scalar(local->type))
        emit_assign(&place->at, expr_var(local), expr_zero(local->type));
    return expr_address(expr_var(local));
}

/* An object's bare pointers may lead into one array, so their own counts say nothing. */
static Expr *memory_for(Lender *lender, Place *place, Target target)
{
    const Choice *choice = lender->choice;
    const Type *element = place->primal->type->element;
    bool is_argument = !*place->path && !place->depth;
    if (choice && choice->is_indexed && type_is_floating(element) && !place->depth &&
        g_str_equal(place->path, choice_path(choice)))
        return borrow(lender, place, lender->loan, choice->first,
                      expr_integer(&type_offset, choice->first + choice->count));
    if (is_argument && target.count && expr_is_number(target.count, 1) && lender->use != SHADOW_OMITTED &&
        type_bytes(element) > 0 && type_bytes(element) <= LARGEST_LOCAL)
        return local_for(place);
    if (target.count && (is_argument || place->length || type_contains(element, type_is_data_pointer)))
        return borrow(lender, place, LOAN_SCRATCH, 0, expr_copy(target.count));
    return borrow(lender, place, lender->loan, 0, expr_integer(&type_offset, choice && is_argument));
}

static void provide_at(const Walk *walk, Place *place, Target target)
{
    Expr *memory = memory_for((Lender *)walk->context, place, target);
    emit_assign(&place->at, expr_copy(expr_uncast(place->shadow)), memory);
}

void provide_shadow(Adapter *adapter, Builder *at, const Caller *caller, const Port *port, ShadowUse use,
                    const Choice *choice)
{
    Lender lender = {adapter, use, choice, LOAN_SCRATCH};
    if (use == SHADOW_SEEDS || use == SHADOW_OMITTED)
        lender.loan = has_written_reals(caller, port) ? LOAN_ZEROS
                      : use == SHADOW_SEEDS           ? LOAN_SEEDS
                                                      : LOAN_SCRATCH;
    Walk walk = shadow_walk(caller);
    walk.enter = provide_at;
    walk.makes_shadows = true;
    walk.makes_shadows = true;
    walk.context = &lender;
    walk_port(&walk, at, port, map_get(caller->primals, port), map_get(caller->shadows, port));
}

void provide_workspaces(Adapter *adapter, const Caller *caller, const List *provided)
{
    FOR_EACH (const Port, port, caller->mode->signature->ports)
        if (port->var && map_has(caller->shadows, port) && !list_has(provided, port))
            provide_shadow(adapter, &adapter->at, caller, port, SHADOW_WORKSPACE, NULL);
}

Expr *chosen_shadow(const Caller *caller, const Port *port, const Choice *choice)
{
    Expr *place = expr_copy(map_get(caller->shadows, port));
    if (type_is_pointer(place->type) && !(choice->is_indexed && type_is_floating(place->type->element)))
        place = expr_dereference(place);
    FOR_EACH (const Field, field, choice->fields)
        place = expr_field(place, shadow_field(caller->mode->shadows, field));
    if (choice->is_indexed)
        place = expr_element(place, expr_integer(&type_offset, choice->first));
    /* A tangent's shadow is const where its primal is. */
    const Type *pointer = type_pointer(type_unqualified(place->type));
    return type_is_const(place->type) ? expr_op(OP_CONVERT, pointer, expr_address(place), NULL, NULL)
                                      : expr_address(place);
}

static Stmt *emit_settling(Builder *at, const Expr *condition)
{
    Builder when = condition ? inside(emit_if(at, expr_copy(condition))) : *at;
    emit_call(&when, NULL, runtime_function("adjoin_settle_loans"), NULL);
    return list_last(at->block);
}

void settle_loans(const Adapter *adapter, const Expr *condition)
{
    Builder opening = {list_new(), adapter->at.span}, closing = {list_new(), adapter->at.span};
    if (!adapter->borrowers)
        return;
    emit_settling(&opening, condition);
    bracket_function(adapter->routine, opening.block, emit_settling(&closing, condition));
}
