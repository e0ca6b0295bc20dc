/* Turns calls of MPI into calls of the runtime, which take the same arguments in one form, whether the source
 * has mpif.h, mpi or mpi_f08: handles and other scalars as integers, and the rest by address. */
#include "ir/messages.h"
#include "front/fortran/translate/procedures.h"
#include "front/fortran/translate/text.h"

/* Its name in its own module. */
static const char *name_of(const Node *node)
{
    bool is_name = node->kind == NODE_FOREIGN ? !node->a : node->kind != NODE_COMPONENT;
    const Import *import = is_name && node->symbol ? list_at(node->symbol->imports, 0) : NULL;
    return import && import->name ? import->name : is_name && node->symbol ? node->symbol->name : "";
}

static bool is_named(const Node *node, const char *stem)
{
    return g_strcmp0(mpi_stem(name_of(node)), stem) == 0;
}

static bool is_placeholder(const Node *node)
{
    return is_named(node, "in_place") || is_named(node, "status_ignore") || is_named(node, "statuses_ignore");
}

static int position_of(const MessageRoutine *routine, const char *keyword)
{
    for (int i = 0; i < message_arity(routine); i++)
        if (g_str_equal(routine->arguments[i].keyword, keyword))
            return i;
    return g_str_equal(keyword, "ierror") ? message_arity(routine) : -1;
}

static bool can_pass(ArgumentKind kind, const Node *node)
{
    if (!node || !node->type)
        return false;
    if (is_placeholder(node))
        return true;
    bool is_foreign = node->type->class == DATA_FOREIGN;
    if (!is_address_kind(kind))
        return node->rank == 0 && (is_foreign || node->type->class == DATA_INTEGER);
    if (node->kind == NODE_FOREIGN || node->type->is_polymorphic || node->type->class == DATA_PROCEDURE)
        return false;
    if (is_buffer_kind(kind))
        return !is_named(node, "bottom");
    return is_foreign || ((node->type->class == DATA_INTEGER || node->type->class == DATA_LOGICAL) &&
                          node->type->kind == type_int.bytes);
}

/* One for each argument, and then the error code or NULL. NULL if they do not fit. */
static const Node **paired(const MessageRoutine *routine, const List *items, bool is_adjoinable)
{
    int count = message_arity(routine), next = 0;
    int skipped = is_adjoinable && list_length(items) == count + 2 ? pairing_position(routine) : -1;
    const Node **actuals = NEW_ARRAY(const Node *, count + 1);
    FOR_EACH (Node, item, items) {
        if (item_index == skipped)
            continue;
        int position = item->kind == NODE_KEYWORD ? position_of(routine, item->text) : next++;
        if (position < 0 || position > count)
            return NULL;
        actuals[position] = item->kind == NODE_KEYWORD ? item->a : item->kind == NODE_ABSENT ? NULL : item;
    }
    for (int i = 0; i < count; i++)
        if (!can_pass(routine->arguments[i].kind, actuals[i]))
            return NULL;
    const Node *code = actuals[count];
    return !code || (is_writable(code) && code->rank == 0 && code->type->class == DATA_INTEGER) ? actuals
                                                                                                : NULL;
}

/* A collective on integers or text is left as it is. */
static bool may_concern_derivatives(const MessageRoutine *routine, const Node *const *actuals)
{
    for (int i = 0; i < message_arity(routine); i++) {
        DataClass class = actuals[i]->type->class;
        if (is_buffer_kind(routine->arguments[i].kind) &&
            (class == DATA_REAL || class == DATA_COMPLEX || class == DATA_DERIVED))
            return true;
    }
    return routine->action < ACTION_BCAST;
}

static Function *runtime_form(const MessageRoutine *routine)
{
    Map *forms = map_cache(routine->arguments);
    if (map_has(forms, routine))
        return map_get(forms, routine);
    Function *form = NEW(Function, message_runtime_name(routine, true), &type_int, list_lasting(list_new()));
    for (const MessageArgument *argument = routine->arguments; argument->kind != ARGUMENT_END; argument++) {
        const Type *target =
            argument->kind > ARGUMENT_BUFFER ? type_qualified(&type_void, QUALIFIER_CONST) : &type_void;
        list_add(form->parameters,
                 NEW(Var, argument->keyword,
                     is_address_kind(argument->kind) ? type_pointer(target) : &type_int, VAR_PARAMETER));
    }
    list_add(form->parameters, NEW(Var, "how", &type_int, VAR_PARAMETER));
    map_put(forms, routine, form);
    return form;
}

/* A handle of mpi_f08 holds one integer. */
static Expr *pass_scalar(Translator *t, ArgumentKind kind, const Node *actual)
{
    if (kind == ARGUMENT_INT || actual->type->class != DATA_FOREIGN)
        return translate_integer(t, actual);
    Text *text = text_start(t, "text");
    say(text, "TRANSFER(");
    say_value(text, actual);
    say(text, ", 0)");
    return text_value(text, &type_int);
}

static Expr *pass_address(Translator *t, const MessageRoutine *routine, ArgumentKind kind, const Node *actual)
{
    if (is_placeholder(actual))
        return expr_zero(type_pointer(&type_void));
    if (kind > ARGUMENT_BUFFER && actual->rank > 0)
        return pass_flat(t, actual, INTENT_IN);
    Expr *address = pass_implicitly(t, actual);
    /* The buffer comes first, so this is its copy going back. */
    FOR_EACH (Stmt, stmt, kind == ARGUMENT_RECEIVED && routine->variant & IS_IMMEDIATE ? t->cleanup : NULL)
        if (stmt_is_loop(stmt))
            refuse(t, actual->span, "receive into a contiguous array, or describe the section by a datatype",
                   "this section is passed as a copy, which is gone before the message arrives");
    return address;
}

static int how_for(const MessageRoutine *routine, const Node *const *actuals)
{
    int how = HOW_PREDEFINED;
    for (int i = 0; i < message_arity(routine); i++) {
        how |= is_named(actuals[i], "in_place") ? HOW_IN_PLACE : 0;
        bool is_constant = actuals[i]->kind == NODE_INTEGER ||
                           (actuals[i]->kind == NODE_FOREIGN && mpi_stem(name_of(actuals[i])));
        if (routine->arguments[i].kind == ARGUMENT_TYPE && !is_constant)
            how &= ~HOW_PREDEFINED;
    }
    return how;
}

bool translate_message(Translator *t, const Node *call)
{
    bool is_external =
        call->kind == NODE_CALL && !call->a && !call->b && call->symbol && !has_body(call->symbol);
    const char *name = is_external                             ? call->symbol->name
                       : call->kind == NODE_FOREIGN && call->a ? name_of(call->a)
                                                               : "";
    const MessageRoutine *routine = t->scope->file->follows_messages ? message_routine(mpi_stem(name)) : NULL;
    bool is_adjoinable = g_str_has_prefix(name, "ampi_");
    const Node **actuals = routine ? paired(routine, call->items, is_adjoinable) : NULL;
    if (!actuals || !(is_adjoinable || may_concern_derivatives(routine, actuals)))
        return false;
    Block *outer = open_cleanup(t);
    Function *form = runtime_form(routine);
    List *arguments = list_new();
    int count = message_arity(routine);
    for (int i = 0; i < count; i++) {
        ArgumentKind kind = routine->arguments[i].kind;
        Expr *argument = is_address_kind(kind) ? pass_address(t, routine, kind, actuals[i])
                                               : pass_scalar(t, kind, actuals[i]);
        list_add(arguments, expr_convert(((const Var *)list_at(form->parameters, i))->type, argument));
    }
    list_add(arguments, expr_integer(&type_int, how_for(routine, actuals)));
    Var *code = actuals[count] ? emit_declare(&t->at, var_new("code", &type_int))->var : NULL;
    emit_call(&t->at, code ? expr_var(code) : NULL, form, NULL)->arguments = arguments;
    close_cleanup(t, outer);
    if (code)
        emit_assign(&t->at, translate_place(t, actuals[count]), expr_var(code));
    return true;
}
