/* Chooses the specific procedure behind a generic name, an operator or an assignment. */
#include "front/fortran/meaning/resolver.h"

/* Worse to better. */
typedef enum { FIT_NONE, FIT_ELEMENTAL, FIT_EXACT } Fit;

static const DataType *result_type(Scope *scope, const DataType *procedure)
{
    Symbol *interface = procedure->interface ? procedure->interface->procedure : NULL;
    if (!interface)
        return procedure->result;
    complete(scope, interface);
    return interface->type;
}

static bool takes(Scope *scope, const Symbol *dummy, const Node *actual)
{
    if (!type_accepts(dummy->type, actual->type))
        return false;
    if (dummy->type->class != DATA_PROCEDURE || actual->type->class != DATA_PROCEDURE)
        return true;
    const DataType *wanted = result_type(scope, dummy->type), *given = result_type(scope, actual->type);
    return !wanted || !given || (wanted->class == given->class && type_accepts(wanted, given));
}

static bool has_known_rank(const Node *actual)
{
    return !is_unknown(actual->type) && actual->type->class != DATA_NONE;
}

/* An allocatable dummy and a pointer one can be all that tells two procedures apart. */
static bool suits_attributes(const Symbol *dummy, const Node *actual)
{
    const Symbol *last = designator_last(actual);
    if (!last || (!dummy->is_allocatable && !dummy->is_pointer))
        return true;
    return dummy->is_allocatable ? !last->is_pointer : !last->is_allocatable || dummy->intent == INTENT_IN;
}

static Fit fit(Scope *scope, Symbol *interface, const List *arguments, Node *object, int passed)
{
    /* A fault in a specific procedure matters only if it is chosen. */
    Resolver *resolver = scope->names->resolver;
    const Diagnostic **outer = resolver->blame, *spared = NULL;
    resolver->blame = &spared;
    complete(scope, interface);
    const List *paired = pair_arguments(interface, arguments, object, passed);
    Fit result = paired ? FIT_EXACT : FIT_NONE;
    FOR_EACH (Symbol, dummy, paired ? interface->dummies : NULL) {
        const Node *actual = list_at(paired, dummy_index);
        if (!takes(scope, dummy, actual) || !suits_attributes(dummy, actual))
            result = FIT_NONE;
        else if (has_known_rank(actual) && dummy->rank != actual->rank && dummy->shape != SHAPE_ASSUMED_RANK)
            result = MIN(result, interface->interface.is_elemental ? FIT_ELEMENTAL : FIT_NONE);
    }
    resolver->blame = outer;
    /* Its types are then only guesses, so it may have been the one. */
    if (paired)
        share_fault(scope, interface->declaration->fault);
    return result;
}

const List *generic_members(Symbol *generic)
{
    if (generic->members)
        return generic->members;
    generic->members = list_new();
    FOR_EACH (Symbol, part, generic->declaration->parts)
        if (part->kind == SYMBOL_GENERIC)
            list_add_all(generic->members, generic_members(part));
    FOR_EACH (const char, name, generic->declaration->specifics) {
        Symbol *specific = specific_meaning(lookup(generic->scope, name));
        if (specific && specific->kind == SYMBOL_VARIABLE)
            complete(generic->scope, specific);
        if (specific && (specific->kind == SYMBOL_PROCEDURE || specific->type->class == DATA_PROCEDURE) &&
            characteristics(specific))
            list_add(generic->members, specific);
    }
    return generic->members;
}

static void fault_ambiguous(Scope *scope, Span span, const char *name, const List *arguments)
{
    FOR_EACH (Node, argument, arguments) {
        const List *imports = is_unknown(argument->type) ? foreign_imports(argument) : NULL;
        if (imports)
            fault_missing_module(scope, span, imports, arena_format("choosing the procedure for '%s'", name));
    }
}

static Symbol *choose_member(Scope *scope, Symbol *generic, const List *arguments, Span span)
{
    Symbol *best = NULL;
    Fit best_fit = FIT_NONE;
    const List *members = generic_members(generic);
    FOR_EACH (Symbol, member, members) {
        Fit member_fit = fit(scope, characteristics(member), arguments, NULL, -1);
        if (member_fit > best_fit) {
            best = member;
            best_fit = member_fit;
        } else if (member_fit != FIT_NONE && member != best) {
            fault_ambiguous(scope, span, generic->name, arguments);
        }
    }
    return best;
}

Symbol *choose_specific(Scope *scope, const char *name, const List *arguments, Span span)
{
    for (Scope *around = scope; around; around = host_for(around, name)) {
        Symbol *generic = lookup_here(around, name);
        Symbol *specific = generic && generic->kind == SYMBOL_GENERIC
                               ? choose_member(scope, generic, arguments, span)
                               : NULL;
        if (specific)
            return specific;
    }
    return NULL;
}

/* With no `object`, it is the argument at `position`, and a binding must pass that one. */
static const Binding *best_binding(Scope *scope, const List *bindings, Node *object, const List *arguments,
                                   int position)
{
    const Binding *best = NULL;
    Fit best_fit = FIT_NONE;
    FOR_EACH (Binding, binding, bindings) {
        if (!object && binding->passed != position)
            continue;
        Fit binding_fit = fit(scope, binding->interface->procedure, arguments, object, binding->passed);
        if (binding_fit > best_fit) {
            best = binding;
            best_fit = binding_fit;
        } else if (binding_fit != FIT_NONE) {
            fault_ambiguous(scope, ((const Node *)(object ? object : list_at(arguments, 0)))->span,
                            binding->name, arguments);
        }
    }
    return best;
}

const Binding *choose_binding(Scope *scope, const char *name, Node *object, const List *arguments)
{
    return best_binding(scope, generic_bindings(object->type->derived, name), object, arguments, -1);
}

bool resolve_defined_operation(Scope *scope, Node *node, const char *name, Node *left, Node *right)
{
    List *operands = list_of(left);
    if (right)
        list_add(operands, right);
    FOR_EACH (Node, operand, operands) {
        const Symbol *type = operand->type->derived;
        const Binding *binding =
            type ? best_binding(scope, generic_bindings(type, name), NULL, operands, operand_index) : NULL;
        if (binding) {
            make_bound_call(scope, node, binding, operand,
                            right ? list_of(operand_index ? left : right) : NULL);
            return true;
        }
    }
    Symbol *specific = choose_specific(scope, name, operands, node->span);
    if (specific)
        make_call(scope, node, specific, operands, !is(name, "assignment(=)"));
    return specific != NULL;
}

void fault_no_specific(Scope *scope, Span span, const char *name, const List *arguments)
{
    GString *types = text_new();
    FOR_EACH (Node, argument, arguments) {
        g_string_append(types, argument_index ? ", " : "");
        if (argument->kind == NODE_KEYWORD)
            g_string_append_printf(types, "%s=", argument->text);
        g_string_append(types, describe_value(argument));
    }
    fault(scope, span, "check the number, types, kinds and ranks of the arguments",
          "'%s' is not defined for (%s)", name, types->str);
}

/* ---- Public ways to private procedures ---- */

static void set_route(Symbol *procedure, const char *name, Module *module, int passed, bool is_binding)
{
    Interface *interface = &procedure->interface;
    if (!procedure->is_private || interface->route != ROUTE_NAME)
        return;
    interface->route_module = module;
    interface->passed = passed;
    interface->route_name = name;
    interface->route = is_binding ? ROUTE_BINDING : ROUTE_GENERIC;
    if (is(name, "assignment(=)")) {
        interface->route = ROUTE_ASSIGNMENT;
        interface->route_name = "=";
    } else if (g_str_has_prefix(name, "operator(")) {
        const char *op = name + strlen("operator(");
        interface->route = ROUTE_OPERATOR;
        interface->route_name = arena_format("%.*s", (int)strlen(op) - 1, op);
    }
}

static bool is_private_binding(const Statement *statement, bool by_default)
{
    return find_attribute(statement->attributes, "private") ||
           (by_default && !find_attribute(statement->attributes, "public"));
}

static void route_bindings(const Symbol *type)
{
    bool is_private = false;
    FOR_EACH (Statement, statement, type->declaration->statement->other) {
        is_private |= statement->kind == STATEMENT_DECLARE;
        if (statement->kind != STATEMENT_BINDING || is(statement->name, "final") ||
            is_private_binding(statement, is_private))
            continue;
        FOR_EACH (Entity, entity, statement->entities) {
            const Binding *binding =
                find_binding(type, is(statement->name, "generic") ? entity->target : entity->name);
            if (binding && binding->procedure && binding->passed >= 0)
                set_route(binding->procedure, entity->name, NULL, binding->passed, true);
        }
    }
}

void find_routes(Resolver *resolver)
{
    const Diagnostic *spared = NULL;
    resolver->blame = &spared;
    FOR_EACH (Scope, module, resolver->meaning->scopes) {
        FOR_EACH (Symbol, symbol, module->unit->kind == UNIT_MODULE ? module->names->declared : NULL) {
            const List *members = symbol->kind == SYMBOL_GENERIC ? generic_members(symbol) : NULL;
            FOR_EACH (Symbol, member, symbol->is_private ? NULL : members)
                set_route(member, symbol->name, module->module, -1, false);
        }
    }
    FOR_EACH (Symbol, type, resolver->meaning->types)
        route_bindings(type);
    resolver->blame = NULL;
}
