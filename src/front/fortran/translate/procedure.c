/* One procedure's body: what happens on entry, the statements, and what happens on the way out. */
#include "front/fortran/translate/procedures.h"

#include "analysis/keep.h"
#include "ir/structure.h"

void refuse(Translator *t, Span span, const char *remedy, const char *format, ...)
{
    if (t->function->unreadable)
        return;
    va_list arguments;
    va_start(arguments, format);
    t->function->unreadable =
        NEW(Diagnostic, .severity = SEVERITY_ERROR, .span = span.file ? span : t->at.span,
            .cause = arena_adopt(g_strdup_vprintf(format, arguments), g_free), .remedy = remedy);
    va_end(arguments);
}

Block *open_cleanup(Translator *t)
{
    Block *outer = t->cleanup;
    t->cleanup = list_new();
    return outer;
}

void close_cleanup(Translator *t, Block *outer)
{
    list_add_all(t->at.block, t->cleanup);
    t->cleanup = outer;
}

void add_helper(Translator *t, Function *helper)
{
    helper->file = t->scope ? t->scope->file->file : NULL;
    helper->module = t->function->module;
    helper->is_private = true;
    list_add(t->globals->program->functions, helper);
    if (helper->file)
        list_add(helper->file->functions, helper);
}

Translator *scratch_translator(const Translator *t, Scope *scope)
{
    Map *storage = map_new();
    return NEW(Translator, .meaning = t->meaning, .globals = t->globals, .scope = scope,
               .function = NEW(Function, .name = "", .result = &type_void), .at = {list_new(), t->at.span},
               .cleanup = list_new(), .storage = storage, .associations = map_new(),
               .control = NEW(Control, .declarations = list_new()));
}

static void bind_captures(Translator *t, const Signature *signature)
{
    FOR_EACH (const Capture, capture, signature->captures) {
        Expr *given = expr_var(capture->var);
        Storage *storage = map_get(t->storage, capture->variable);
        if (capture->kind == CAPTURE_VARIABLE)
            map_put(t->storage, capture->variable, passed_in(capture->variable, capture->passing, given));
        else
            (capture->kind == CAPTURE_LOWER ? storage->lower : storage->extent)[capture->dimension] = given;
    }
    /* In the host's order, since one array's bounds may ask for another's. */
    FOR_EACH (const Symbol, variable, list_length(signature->captures) ? t->scope->host->symbols : NULL)
        if (!variable->is_static && map_has(t->storage, variable))
            bind_bounds(t, variable, map_get(t->storage, variable), NULL);
}

static void bind_parameters(Translator *t, const Signature *signature)
{
    const Symbol *procedure = signature->procedure;
    FOR_EACH (const Symbol, dummy, procedure->dummies)
        map_put(t->storage, dummy,
                passed_in(dummy, signature->passings[dummy_index],
                          expr_var(list_at(signature->function->parameters, dummy_index))));
    if (signature->result)
        map_put(t->storage, procedure->result,
                passed_in(procedure->result, dummy_passing(procedure->result), expr_var(signature->result)));
    bind_captures(t, signature);
}

static bool is_local(const Expr *node, const void *unused)
{
    (void)unused;
    return node->kind == EXPR_VAR && node->var->kind == VAR_LOCAL;
}

/* `t` has the parameters bound with no bound saved. */
static void give_shape(Translator *t, const Symbol *array, Var *parameter)
{
    const Storage *storage = map_get(t->storage, array);
    if (!storage || !storage->place || !array->rank || parameter->kind != VAR_PARAMETER)
        return;
    List *shape = list_new();
    for (int i = array->rank - 1; i >= 0; i--) {
        if (expr_any(storage->extent[i], is_local, NULL))
            return;
        /* The function may be only the model of an interface, which the program does not list. */
        list_add(shape, expr_kept(storage->extent[i] ? expr_copy(storage->extent[i])
                                                     : expr_integer(&type_int, LENGTH_UNKNOWN)));
    }
    parameter->shape = shape;
}

void describe_parameters(Translator *outer, const Signature *signature)
{
    const Symbol *procedure = signature->procedure;
    if (!procedure->definition || procedure->definition->fault)
        return;
    Translator *t = scratch_translator(outer, procedure->definition);
    bind_parameters(t, signature);
    FOR_EACH (const Symbol, symbol, t->scope->symbols)
        if ((symbol->is_dummy || symbol->is_result) && map_has(t->storage, symbol))
            bind_bounds(t, symbol, map_get(t->storage, symbol), NULL);
    FOR_EACH (const Symbol, dummy, procedure->dummies)
        give_shape(t, dummy, list_at(signature->function->parameters, dummy_index));
    FOR_EACH (const Capture, capture, signature->captures)
        if (capture->kind == CAPTURE_VARIABLE)
            give_shape(t, capture->variable, capture->var);
    if (signature->result)
        give_shape(t, procedure->result, signature->result);
}

/* The results of a function's entries are one variable, where they have one type. */
static void share_results(Translator *t, const Symbol *procedure)
{
    const Symbol *own = procedure->result;
    List *entries = list_copy(t->scope->entries);
    list_add(entries, t->scope->procedure);
    FOR_EACH (const Symbol, entry, own && list_length(t->scope->entries) ? entries : NULL)
        if (entry->result && type_same(stored_type(t, entry->result), stored_type(t, own)))
            map_put(t->storage, entry->result, storage_of(t, own));
}

Expr *returned_value(Translator *t)
{
    const Signature *signature = t->control->signature;
    if (t->function->result->kind == TYPE_VOID)
        return NULL;
    if (!signature->procedure->result)
        return t->control->alternative ? expr_var(t->control->alternative) : expr_zero(&type_int);
    const Storage *result = storage_of(t, signature->procedure->result);
    return expr_copy(result->place ? result->place : result->pointer);
}

static void drop_last_return(Block *body)
{
    const Stmt *last = list_last(body);
    if (last && last->kind == STMT_RETURN && !last->value && !last->comment)
        list_truncate(body, list_length(body) - 1);
}

static void emit_exit(Translator *t, const Frame *frame)
{
    if (frame->end)
        list_add(t->at.block, frame->end);
    list_add_all(t->at.block, frame->cleanup);
    Expr *value = block_never_ends(t->at.block) ? NULL : returned_value(t);
    if (value)
        emit(&t->at, STMT_RETURN)->value = value;
}

static void translate_body(Translator *t, const Symbol *procedure)
{
    Control *control = t->control;
    Frame frame = {.cleanup = t->cleanup};
    control->frame = &frame;
    check_string_dummies(t, procedure);
    bind_parameters(t, control->signature);
    share_results(t, procedure);
    enter_scope(t, t->scope);
    if (list_length(procedure->interface.alternate_returns) && list_length(t->cleanup))
        control->alternative = emit_let(&t->at, "alternative", expr_zero(&type_int));
    if (procedure->entry) {
        control->entry = label_new(t, procedure->name);
        emit_jump(&t->at, STMT_GOTO, control->entry);
    }
    translate_statements(t, t->scope->unit->body, t->at.block);
    emit_exit(t, &frame);
    control->frame = NULL;
}

void define_procedure(Translator *outer, const Symbol *procedure)
{
    const Signature *signature = signature_of(outer, procedure);
    Function *function = signature->function;
    list_add(function->file->functions, function);
    function->unreadable = procedure->definition->fault;
    if (function->host && !function->unreadable)
        function->unreadable = function->host->unreadable;
    if (function->unreadable)
        return;
    describe_parameters(outer, signature);

    Translator *t = scratch_translator(outer, procedure->definition);
    t->function = function;
    t->at.span = function->span;
    Control *control = t->control;
    *control = (Control){survey_of(t, t->scope), signature, control->declarations, .labels = map_new(),
                         .final_values = list_new()};
    type_foreign_values(t);
    translate_body(t, procedure);
    if (function->unreadable)
        return;
    function->body = control->declarations;
    list_add_all(function->body, t->at.block);
    if (list_length(t->scope->entries))
        drop_unreachable(function->body);
    drop_unread(function->body, control->final_values);
    drop_unused_declarations(function->body);
    if (control->has_gotos)
        structure_gotos(function);
    drop_last_return(function->body);
}
