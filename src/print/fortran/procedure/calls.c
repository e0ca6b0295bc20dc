/* Calls of procedures, of verbatim text and of the allocation routines. */
#include "print/fortran/procedure/printer.h"

#include <string.h>

enum { LABEL_STEP = 10 };

/* ---- Allocation ---- */

static void print_allocate(Printer *p, const Stmt *call, const char *object, const Type *holder, int first)
{
    const Type *type = ((const Expr *)list_at(call->arguments, first))->measured;
    g_autoptr(List) bounds = list_on_heap();
    for (int i = first + 1; i < list_length(call->arguments); i += 2) {
        const Expr *lower = list_at(call->arguments, i);
        const char *last = loose_text(p, list_at(call->arguments, i + 1));
        list_add(bounds,
                 expr_is_number(lower, 1) ? last : scratch_format("%s:%s", loose_text(p, lower), last));
    }
    bool is_deferred = holder->element->is_verbatim && !type_same(holder->element, type);
    const char *dynamic =
        !holder->is_polymorphic && !is_deferred
            ? ""
            : scratch_format("%s :: ", type->kind == TYPE_RECORD ? name_of_record(p, type->record)
                                                                 : type_text(p, type));
    put_code(p, "ALLOCATE (%s%s%s)", dynamic, object,
             list_length(bounds) ? scratch_format("(%s)", joined(bounds)) : "");
}

static const char *scratch_name(Printer *p, const char *wish, const Type *type)
{
    Var *var = var_new(wish, type);
    const char *key = scratch_format("scratch %s", declaration_of(p, var).head);
    if (!map_has(p->keyed, key))
        map_put(p->keyed, key, var);
    const char *name = name_of_variable(p, map_get(p->keyed, key));
    if (p->privates && !list_has_text(p->privates, name))
        list_add(p->privates, name);
    return name;
}

/* Has what a POINTER leads to deallocated at adjoin_leave. */
static void print_keeping(Printer *p, const char *pointer, int rank)
{
    const char *keep = support_keeping(p, rank);
    const char *spelling = scratch_format("TYPE(%s)", support_entity(p, "ADJOIN_KEPT"));
    const char *kept = scratch_name(
        p, "kept", type_pointer(NEW(Type, TYPE_OPAQUE, .spelling = spelling, .is_verbatim = true)));
    put_code(p, "%s => %s()", kept, keep);
    put_code(p, "%s%%rank%d => %s", kept, rank, pointer);
}

static void print_deallocate(Printer *p, const char *object, const Type *holder, Allocation allocation,
                             bool may_be_null)
{
    bool is_owner = allocation.kind == ALLOCATION_DEALLOCATE;
    const char *test =
        may_be_null ? scratch_format("IF (%s(%s)) ", is_owner ? "ALLOCATED" : "ASSOCIATED", object) : "";
    if (!allocation.is_deferred) {
        put_code(p, "%sDEALLOCATE (%s)", test, object);
        return;
    }
    if (may_be_null)
        put_code(p, "%sTHEN", test);
    p->page->depth += may_be_null;
    if (is_owner) {
        const char *box = scratch_name(
            p, "keeper", type_described(box_of(p, type_qualified(holder, QUALIFIER_OWNER)), 0, false));
        put_code(p, "ALLOCATE (%s)", box);
        put_code(p, "CALL MOVE_ALLOC(%s, %s%%p)", object, box);
        object = box;
    }
    print_keeping(p, object, is_owner ? 0 : holder->rank);
    p->page->depth -= may_be_null;
    if (may_be_null)
        put_code(p, "END IF");
}

static void print_allocation(Printer *p, const Stmt *call, Allocation allocation)
{
    const Expr *first = list_at(call->arguments, 0);
    switch (allocation.kind) {
    case ALLOCATION_NEW:
        print_allocate(p, call, place_text(p, call->target), call->target->type, 0);
        break;
    case ALLOCATION_ALLOCATE:
        print_allocate(p, call, target_text(p, first), first->type->element, 1);
        break;
    case ALLOCATION_DELETE:
        print_deallocate(p, place_text(p, first), first->type, allocation,
                         first->kind != EXPR_VAR || first->var->is_optional ||
                             first->var->kind == VAR_GLOBAL);
        break;
    case ALLOCATION_DEALLOCATE:
        print_deallocate(p, target_text(p, first), first->type->element, allocation, true);
        break;
    default:
        put_code(p, "CALL MOVE_ALLOC(%s, %s)", target_text(p, first),
                 target_text(p, list_at(call->arguments, 1)));
    }
}

/* ---- Verbatim text ---- */

static const char *hole_text(Printer *p, const Expr *argument)
{
    if (!type_is_pointer(argument->type))
        return at_level(value_phrase(p, argument), LEVEL_PRIMARY);
    const char *text = target_text(p, argument);
    return argument->kind == EXPR_STRING && strstr(text, "//ACHAR(") ? scratch_format("(%s)", text) : text;
}

static void print_verbatim(Printer *p, const Stmt *call, const Verbatim *verbatim)
{
    add_imports(p, verbatim->imports);
    GString *text = text_new();
    for (const char *c = verbatim->text; *c; c++) {
        bool is_brace = *c == '{';
        c += is_brace;
        if (!is_brace || *c == '{') {
            g_string_append_c(text, *c);
            continue;
        }
        char *end = NULL;
        g_string_append(
            text, hole_text(p, list_at(call->arguments, (int)g_ascii_strtoll(c + (*c == '&'), &end, 10))));
        c = end;
    }
    if (call->target)
        g_string_prepend(text, scratch_format("%s %s ", place_text(p, call->target),
                                              is_holder(call->target->type) ? "=>" : "="));
    if (verbatim->subroutine)
        put_code(p, "CALL %s(%s)", verbatim_helper(p, verbatim), text->str);
    else
        put_lines(p, g_strchomp(text->str));
}

/* ---- Procedures ---- */

/* Whether the callee might change a variable that it is meant to have a copy of. */
static bool needs_copy(const Expr *argument, const Function *callee)
{
    if (!expr_is_place(argument) || type_is_const(argument->type) ||
        (callee &&
         (is_c_routine(callee) || (callee->interface->is_pure && callee->result->kind != TYPE_VOID))))
        return false;
    return argument->kind != EXPR_VAR || argument->var->kind == VAR_GLOBAL || argument->var->is_target ||
           type_is_aggregate(argument->type);
}

static bool is_designated(const Expr *node, const void *var)
{
    return node->kind == EXPR_ADDRESS && place_variable(node->operands[0]) == var;
}

static const char *argument_text(Printer *p, const Stmt *call, const Expr *argument, const Var *parameter)
{
    if (parameter && parameter->is_value && !type_is_pointer(argument->type))
        return value_text(p, argument);
    if (type_is_pointer(argument->type) && !is_c_pointer(argument->type))
        return target_text(p, argument);
    const char *text = type_is_pointer(argument->type) ? address_text(p, argument) : value_text(p, argument);
    bool is_copied = needs_copy(expr_uncast(argument), stmt_callee(call)) &&
                     (!type_is_pointer(argument->type) || place_form(expr_uncast(argument)) == AS_ADDRESS);
    /* gfortran's run-time checks take a POINTER to a null TYPE(C_PTR) for one that is not associated. */
    const Expr *held = expr_uncast(argument);
    is_copied |= is_c_pointer(argument->type) && held->kind == EXPR_ELEMENT &&
                 place_form(held) == AS_ADDRESS && held->operands[0]->kind == EXPR_VAR &&
                 held->operands[0]->var->kind == VAR_LOCAL;
    FOR_EACH (const Expr, other, argument->kind == EXPR_VAR ? call->arguments : NULL)
        is_copied |= expr_any(other, is_designated, argument->var);
    return is_copied ? scratch_format("(%s)", text) : text;
}

/* Each with its keyword, once one has been left out. `skipped` is the position of one not to pass, or -1. */
static List *argument_texts(Printer *p, const Stmt *call, int skipped)
{
    const Function *callee = called_model(call);
    List *texts = list_new();
    bool needs_keyword = false;
    FOR_EACH (const Expr, argument, call->arguments) {
        const Var *parameter = list_at(callee->parameters, argument_index);
        bool is_absent = is_null(argument) && !is_c_pointer(argument->type);
        needs_keyword |= is_absent;
        if (is_absent || argument_index == skipped || (parameter && parameter == result_parameter(callee)))
            continue;
        const char *text = argument_text(p, call, argument, parameter);
        list_add(texts, needs_keyword && parameter ? scratch_format("%s=%s", parameter->name, text) : text);
    }
    return texts;
}

static RouteKind route_of(const Printer *p, const Function *callee)
{
    bool is_hidden = callee && callee->interface && callee->is_private && !callee->origin && callee->module &&
                     callee->module != p->module;
    return is_hidden ? callee->interface->route : ROUTE_NAME;
}

static void use_generic(Printer *p, const Function *callee, const char *specification)
{
    const Module *module = callee->interface->route_module ? callee->interface->route_module : callee->module;
    if (module != p->module)
        add_use(p, (Use){module->name, specification, specification});
}

/* The call without CALL. */
static const char *reference_text(Printer *p, const Stmt *call, RouteKind route)
{
    const Function *callee = stmt_callee(call);
    const Interface *interface = callee ? callee->interface : NULL;
    route = interface ? route : ROUTE_NAME;
    List *arguments = argument_texts(p, call, route == ROUTE_BINDING ? interface->passed : -1);
    const char *name = NULL;
    switch (route) {
    case ROUTE_NAME:
        name = target_text(p, call->value);
        break;
    case ROUTE_GENERIC:
        name = module_entity(p, callee, interface->route_module ? interface->route_module : callee->module,
                             upper(interface->route_name));
        break;
    case ROUTE_BINDING:
        name = scratch_format("%s%%%s", target_text(p, list_at(call->arguments, MAX(interface->passed, 0))),
                              upper(interface->route_name));
        break;
    case ROUTE_ASSIGNMENT:
        use_generic(p, callee, "ASSIGNMENT(=)");
        return scratch_format("%s = %s", (char *)list_at(arguments, 0), (char *)list_at(arguments, 1));
    case ROUTE_OPERATOR:
        use_generic(p, callee, scratch_format("OPERATOR(%s)", interface->route_name));
        return scratch_format(
            "%s%s (%s)",
            list_length(arguments) > 1 ? scratch_format("(%s) ", (char *)list_at(arguments, 0)) : "",
            interface->route_name, (char *)list_last(arguments));
    }
    FOR_EACH (const void, position, interface ? interface->alternate_returns : NULL)
        list_insert(arguments, MIN(GPOINTER_TO_INT(position) - 1, list_length(arguments)),
                    scratch_format("*%d", p->labels += LABEL_STEP));
    return scratch_format("%s(%s)", name, joined(arguments));
}

/* Each label sets the result to its number. */
static void print_alternate_returns(Printer *p, const Stmt *call, const char *reference, int count)
{
    const char *taken = place_text(p, call->target);
    int end = p->labels += LABEL_STEP;
    put_code(p, "CALL %s", reference);
    put_code(p, "%s = 0", taken);
    for (int i = 1; i <= count; i++) {
        put_code(p, "GO TO %d", end);
        put_labelled(p->page, end - (count + 1 - i) * LABEL_STEP, scratch_format("%s = %d", taken, i));
    }
    put_labelled(p->page, end, "CONTINUE");
}

static void print_delivery(Printer *p, const Var *result, const Expr *destination, const char *reference)
{
    const Type *type = result->type;
    const char *place = target_text(p, destination);
    if (variable_form(result) == AS_FLAT)
        put_code(p, "CALL %s(%s, %s)", storing_helper(p, type->element, type->bounds->rank), place,
                 reference);
    else if (type->element->is_polymorphic && !type->element->rank)
        put_code(p, "ALLOCATE (%s, SOURCE=%s)", place, reference);
    else
        put_code(p, "%s = %s", place, reference);
}

static void declare_result_type(Printer *p, const Stmt *call)
{
    const Function *callee = stmt_callee(call);
    if (callee && is_typed_by_caller(callee))
        name_of_function(p, NEW(Function, callee->name,
                                ((const Expr *)list_last(call->arguments))->type->element, list_new(),
                                .interface = NEW(Interface, .is_implicit = true)));
}

void print_call_statement(Printer *p, const Stmt *call)
{
    const Function *callee = stmt_callee(call);
    if (function_allocation(callee).kind) {
        print_allocation(p, call, function_allocation(callee));
        return;
    }
    if (callee && callee->verbatim) {
        print_verbatim(p, call, callee->verbatim);
        return;
    }
    declare_result_type(p, call);
    RouteKind route = route_of(p, callee);
    const char *reference = reference_text(p, call, route);
    const Type *result = callee ? callee->result : call->value->type->element->element;
    int exits = callee && callee->interface ? list_length(callee->interface->alternate_returns) : 0;
    if (exits)
        print_alternate_returns(p, call, reference, exits);
    else if (result_parameter(called_model(call)))
        print_delivery(p, result_parameter(called_model(call)), list_last(call->arguments), reference);
    else if (!call->target)
        put_code(p, "%s%s", route == ROUTE_ASSIGNMENT ? "" : "CALL ", reference);
    else if (type_is_pointer(result) && (!is_holder(result) || (callee && is_c_routine(callee))))
        print_aiming(p, call->target, reference, NULL);
    else
        put_code(p, "%s %s %s", place_text(p, call->target), type_is_pointer(result) ? "=>" : "=", reference);
}
