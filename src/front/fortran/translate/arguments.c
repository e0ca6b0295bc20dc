/* Argument association: an actual argument as the value that a parameter takes. */
#include "front/fortran/translate/procedures.h"
#include "front/fortran/translate/text.h"
#include "front/fortran/translate/values/values.h"

/* What a parameter needs. */
typedef struct {
    const Symbol *dummy;
    Passing passing;
    const Type *type;
    Intent intent; /* INTENT_IN also where the dummy is merely known not to be written */
} Formal;

static bool is_holder(const Node *node)
{
    return (node->kind == NODE_VARIABLE || node->kind == NODE_COMPONENT) && !node->symbol->selector &&
           (node->symbol->is_pointer || node->symbol->is_allocatable) &&
           (node->kind == NODE_VARIABLE || !node->a->rank);
}

static bool is_procedure_value(const Node *node)
{
    return node->kind == NODE_PROCEDURE || (node->type && node->type->class == DATA_PROCEDURE);
}

static Expr *address_of_copy(Translator *t, Expr *value)
{
    const char *name = value->kind == EXPR_VAR ? arena_format("%s_passed", value->var->name) : "argument";
    return expr_address(expr_var(emit_let(&t->at, name, value)));
}

/* A variable whose address is never taken stays a register, so one that is only read is passed as a copy. */
static bool is_passed_as_copy(const Translator *t, const Expr *place, bool is_only_read)
{
    if (place->kind != EXPR_VAR || place->var->kind == VAR_GLOBAL || !type_is_scalar(place->type) ||
        type_is_pointer(place->type))
        return false;
    return is_counter(t, place) || (is_only_read && !place->var->is_target);
}

static Expr *scalar_reference(Translator *t, Actual actual, Intent intent)
{
    const Node *node = actual.node;
    Expr *place = actual.element;
    if (!place && is_text_type(node->type))
        return pass_text(t, node, intent);
    const Storage *storage =
        !place && node->kind == NODE_VARIABLE && !node->symbol->selector ? storage_of(t, node->symbol) : NULL;
    if (storage && storage->presence && storage->place && storage->place->kind != EXPR_VAR)
        return expr_copy(storage->presence);
    const Expr *named = storage ? storage->place : place;
    if (named && is_passed_as_copy(t, named, intent == INTENT_IN))
        return address_of_copy(t, expr_copy(named));
    if (!place)
        return translate_reference(t, node);
    return expr_is_place(place) ? place_reference(t, place, node->type) : address_of_copy(t, place);
}

/* A pointer to the first element, as sequence association needs it. */
static Expr *first_address(Translator *t, Actual actual, Intent intent)
{
    return actual.node->rank && !actual.element ? pass_flat(t, actual.node, intent)
                                                : scalar_reference(t, actual, intent);
}

static Expr *pass_value(Translator *t, const Formal *formal, Actual actual)
{
    const Node *node = actual.node;
    const Type *own = element_type(t, node->type);
    if ((actual.element || !node->rank) && (type_same(own, formal->type) || formal->dummy->is_value)) {
        Expr *value = actual.element ? actual.element : translate_scalar(t, node);
        if (type_is_scalar(formal->type))
            return expr_convert(formal->type, value);
        if (type_same(value->type, formal->type))
            return value;
        actual.element = value;
    }
    return expr_dereference(convert_pointer(type_pointer(formal->type), first_address(t, actual, INTENT_IN)));
}

static Expr *pass_holder(Translator *t, const Formal *formal, const Node *actual)
{
    const Type *wanted = formal->type->element;
    if (is_holder(actual) && actual->symbol->is_pointer == formal->dummy->is_pointer) {
        Expr *holder = translate_holder(t, actual);
        if (type_same(holder->type, wanted) || wanted->element->is_verbatim)
            return expr_convert(formal->type, expr_address(holder));
        if (formal->intent != INTENT_IN)
            refuse(t, actual->span, "declare both with the same type and rank",
                   "this argument does not match the dummy '%s'", formal->dummy->name);
        return address_of_copy(t, convert_pointer(wanted, holder));
    }
    if (!formal->dummy->is_pointer && !node_is_intrinsic(actual, "null"))
        refuse(t, actual->span, "pass an allocatable variable", "the dummy '%s' is ALLOCATABLE",
               formal->dummy->name);
    Var *holder = var_new(formal->dummy->name,
                          type_qualified(type_unqualified(wanted), wanted->qualifiers & QUALIFIER_OWNER));
    Expr *target =
        node_is_intrinsic(actual, "null") ? expr_zero(wanted) : translate_target(t, actual, wanted);
    emit_declare(&t->at, holder);
    emit_assign(&t->at, expr_var(holder), target);
    return expr_address(expr_var(holder));
}

static Expr *pass_procedure(Translator *t, const Formal *formal, const Node *actual)
{
    if (formal->passing == PASS_VALUE)
        return expr_convert(formal->type, procedure_address(t, actual));
    if (is_holder(actual))
        return expr_convert(formal->type, expr_address(translate_holder(t, actual)));
    return address_of_copy(t, expr_convert(formal->type->element, procedure_address(t, actual)));
}

static Expr *pass_present(Translator *t, const Formal *formal, Actual actual)
{
    const Symbol *dummy = formal->dummy;
    const Node *node = actual.node;
    bool takes_procedure = dummy->type && dummy->type->class == DATA_PROCEDURE;
    if (takes_procedure && (is_procedure_value(node) || node_is_intrinsic(node, "null")))
        return pass_procedure(t, formal, node);
    /* A dummy that is only passed on need not be declared EXTERNAL for compilers to accept it. */
    if (takes_procedure || is_procedure_value(node) ||
        (dummy->shape == SHAPE_ASSUMED && node->rank != dummy->rank)) {
        if (dummy->is_used && node->kind == NODE_FOREIGN)
            refuse(t, node->span, "add the file that defines the module",
                   "the argument for '%s' comes from a module without source", dummy->name);
        else if (dummy->is_used)
            refuse(t, node->span, "declare both alike, with EXTERNAL if they are procedures",
                   "this argument does not match the dummy '%s'", dummy->name);
        return expr_zero(formal->type);
    }
    if (formal->passing == PASS_VALUE)
        return pass_value(t, formal, actual);
    if (formal->passing == PASS_HOLDER)
        return pass_holder(t, formal, node);
    if (formal->type->rank)
        return convert_pointer(formal->type, pass_described(t, node, formal->intent, dummy->is_contiguous));
    return convert_pointer(formal->type, first_address(t, actual, formal->intent));
}

/* What holds if an argument that may be absent is present; NULL if it always is. */
static Expr *presence_test(Translator *t, const Formal *formal, const Node *actual)
{
    const Storage *storage =
        actual->kind == NODE_VARIABLE && actual->symbol->is_optional ? storage_of(t, actual->symbol) : NULL;
    Expr *test = storage ? expr_copy(storage->presence) : NULL;
    if (!is_holder(actual) || formal->dummy->is_pointer || formal->dummy->is_allocatable)
        return test;
    Expr *holder = translate_holder(t, actual);
    return test ? expr_binary(OP_AND, test, holder) : holder;
}

/* Emits the statements so that they run only if `test` holds, while what they declare stays in scope. */
static void emit_guarded(Builder *at, const Block *statements, const Expr *test)
{
    Stmt *guard = NULL;
    FOR_EACH (Stmt, stmt, statements) {
        if (stmt->kind == STMT_DECLARE && stmt->value) {
            stmt->value = expr_select(expr_copy(test), stmt->value, expr_zero(stmt->value->type));
            guard = NULL;
        }
        if (stmt->kind == STMT_DECLARE) {
            list_insert(at->block, list_length(at->block) - (guard != NULL), stmt);
            continue;
        }
        guard = guard ? guard : emit_if(at, expr_copy(test));
        list_add(guard->body, stmt);
    }
}

static Expr *pass_if_present(Translator *t, const Formal *formal, Actual actual, Expr *test)
{
    Block *outer = t->at.block, *cleanup = open_cleanup(t);
    Block *before = t->at.block = list_new();
    Expr *argument = pass_present(t, formal, actual);
    const Block *after = t->cleanup;
    t->at.block = outer;
    t->cleanup = cleanup;
    if (!list_length(before) && !list_length(after) && expr_equal(argument, test))
        return argument;
    if (list_length(after))
        test = emit_snapshot(&t->at, "is_present", expr_not(expr_not(test)));
    emit_guarded(&t->at, before, test);
    Builder later = {list_new(), t->at.span};
    emit_guarded(&later, after, test);
    list_add_all(later.block, cleanup);
    list_replace(cleanup, later.block);
    return expr_select(test, argument, expr_zero(argument->type));
}

Expr *pass_argument(Translator *t, const Signature *signature, int index, Actual actual)
{
    const Symbol *dummy = list_at(signature->procedure->dummies, index);
    const Var *parameter = list_at(signature->function->parameters, index);
    bool is_only_read = dummy->is_value || (signature->is_exact && !dummy->is_written);
    Formal formal = {dummy, signature->passings[index], parameter->type,
                     is_only_read ? INTENT_IN : dummy->intent};
    bool takes_null = dummy->is_pointer || dummy->is_allocatable;
    if (actual.node->kind == NODE_ABSENT || (node_is_intrinsic(actual.node, "null") && !takes_null))
        return expr_zero(formal.type);
    if (has_unknown_layout(dummy)) {
        refuse(t, actual.node->span, "declare the dummy with an assumed shape",
               "the dummy '%s' has an assumed rank, or is a polymorphic array of a declared shape",
               dummy->name);
        return expr_zero(formal.type);
    }
    Expr *test = dummy->is_optional ? presence_test(t, &formal, actual.node) : NULL;
    return test ? pass_if_present(t, &formal, actual, test) : pass_present(t, &formal, actual);
}

Expr *pass_implicitly(Translator *t, const Node *actual)
{
    if (is_procedure_value(actual))
        return procedure_address(t, actual);
    const Symbol *base = node_is_designator(actual) ? designator_base(actual) : NULL;
    bool is_only_read = !base || base->kind == SYMBOL_CONSTANT ||
                        (actual->kind == NODE_VARIABLE && base->intent == INTENT_IN && !base->is_pointer);
    Expr *address = first_address(t, (Actual){actual}, is_only_read ? INTENT_IN : INTENT_UNSTATED);
    return expr_convert(type_pointer(address->type->element), address);
}

Expr *pass_capture(Translator *t, const Capture *capture)
{
    const Storage *storage = storage_of(t, capture->variable);
    const Type *type = capture->var->type;
    if (capture->kind != CAPTURE_VARIABLE)
        return expr_convert(
            type, expr_copy((capture->kind == CAPTURE_LOWER ? storage->lower
                                                            : storage->extent)[capture->dimension]));
    Expr *place = expr_copy(storage->place ? storage->place : storage->pointer);
    if (capture->passing == PASS_VALUE || capture->passing == PASS_DESCRIBED)
        return place;
    if (capture->passing == PASS_FLAT)
        place = expr_element(place, storage->first ? expr_copy(storage->first) : expr_zero(&type_int));
    if (is_counter(t, place))
        return address_of_copy(t, place);
    Expr *address = expr_convert(type, expr_address(place));
    bool may_be_absent = storage->presence && !expr_equal(address, storage->presence);
    return may_be_absent ? expr_select(expr_copy(storage->presence), address, expr_zero(type)) : address;
}
