#include "lower/languages/join.h"

#include "lower/languages/blocks.h"

typedef struct {
    Map *functions;          /* of the other language, by symbol */
    Map *variables, *blocks; /* of Fortran, by symbol */
    const Function *user;
    Diagnostics *diags;
} Joiner;

const char *function_symbol(const Function *fortran)
{
    if (!fortran->interface || fortran->host || fortran->verbatim)
        return NULL;
    if (fortran->interface->label)
        return fortran->interface->label;
    return fortran->module ? NULL : arena_format("%s_", fortran->name);
}

bool is_in_c(const Function *function)
{
    return function->file && function->file->form == SOURCE_C;
}

/* Fortran passes this by reference, though the IR has it by value. */
static bool is_referenced(const Var *parameter, bool is_fortran)
{
    return is_fortran && !parameter->is_value && !type_is_pointer(parameter->type);
}

static bool is_same_number(const Type *a, const Type *b)
{
    return type_is_integral(a) ? type_is_integral(b) && a->bytes == b->bytes : type_same(a, b);
}

/* NULL if the two do not agree. */
static Expr *adapted(Var *given, const Var *wanted, bool is_from_fortran)
{
    Expr *value = is_referenced(given, is_from_fortran) ? expr_address(expr_var(given)) : expr_var(given);
    if (is_referenced(wanted, !is_from_fortran))
        return type_is_data_pointer(value->type)
                   ? expr_dereference(expr_convert(type_pointer(wanted->type), value))
                   : NULL;
    if (type_is_described(value->type) || type_is_described(wanted->type))
        return NULL;
    if (value->type->record && wanted->type->record && type_bytes(value->type) == type_bytes(wanted->type))
        return expr_dereference(expr_convert(type_pointer(wanted->type), expr_address(value)));
    bool agree = type_is_pointer(value->type) ? type_is_pointer(wanted->type)
                                              : is_same_number(value->type, wanted->type);
    return agree ? expr_convert(wanted->type, value) : NULL;
}

static Block *bridge_body(const Function *declared, Function *defined)
{
    Builder at = {list_new(), declared->span};
    bool has_result = declared->result->kind != TYPE_VOID && defined->result->kind != TYPE_VOID;
    if (list_length(declared->parameters) != list_length(defined->parameters) || declared->is_variadic ||
        defined->is_variadic || (has_result && !is_same_number(declared->result, defined->result)))
        return NULL;
    List *arguments = list_new();
    FOR_EACH (Var, parameter, declared->parameters) {
        parameter->name = parameter->name ? parameter->name : "argument";
        Expr *argument = adapted(parameter, list_at(defined->parameters, parameter_index), is_in_c(defined));
        if (!argument)
            return NULL;
        list_add(arguments, argument);
    }
    Var *result = has_result ? var_new("result", defined->result) : NULL;
    if (result)
        emit_declare(&at, result);
    emit_call(&at, result ? expr_var(result) : NULL, defined, NULL)->arguments = arguments;
    /* C that follows f2c declares a subroutine as returning int. */
    if (declared->result->kind != TYPE_VOID)
        emit(&at, STMT_RETURN)->value =
            result ? expr_convert(declared->result, expr_var(result)) : expr_zero(declared->result);
    return at.block;
}

static void join_function(const Joiner *joiner, Function *declared)
{
    if (declared->body || declared->unreadable || declared->is_library)
        return;
    const char *symbol = is_in_c(joiner->user) ? declared->name : function_symbol(declared);
    Function *defined = symbol ? map_get(joiner->functions, symbol) : NULL;
    if (!defined)
        return;
    declared->body = bridge_body(declared, defined);
    if (!declared->body) {
        diag_note(joiner->diags, declared->span,
                  "'%s' is declared otherwise than the other language defines it, so its source is not used",
                  declared->name);
        return;
    }
    declared->is_bridge = declared->is_private = true;
    declared->file = joiner->user->file;
    list_add(declared->file->functions, declared);
}

static Expr *viewed_as(const Type *type, Var *variable)
{
    Expr *place = expr_var(variable);
    if (type_same(type, variable->type))
        return place;
    if (variable->type->kind == TYPE_ARRAY)
        place = expr_element(place, expr_zero(&type_int));
    return expr_dereference(expr_convert(type_pointer(type), expr_address(place)));
}

static Var *member_at(const SharedBlock *block, long offset, const Type *type)
{
    FOR_EACH (Var, member, block->members) {
        if (offset == 0)
            return type_bytes(member->type) == type_bytes(type) ? member : NULL;
        offset -= type_bytes(member->type);
    }
    return NULL;
}

static bool is_linkable(const Expr *expr)
{
    const Var *var = expr->kind == EXPR_VAR ? expr->var : NULL;
    return var && var->kind == VAR_GLOBAL && !var->is_private && !var->module && !var->block;
}

static void join_mention(Expr **slot, void *context)
{
    const Joiner *joiner = context;
    const Expr *expr = *slot;
    if (expr->kind == EXPR_FUNCTION)
        join_function(joiner, expr->function);
    const Expr *whole = expr->kind == EXPR_FIELD ? expr->operands[0] : expr;
    if (!is_in_c(joiner->user) || !is_linkable(whole))
        return;
    const SharedBlock *block = map_get(joiner->blocks, whole->var->name);
    Var *variable = block           ? member_at(block, whole == expr ? 0 : expr->field->offset, expr->type)
                    : whole == expr ? map_get(joiner->variables, whole->var->name)
                                    : NULL;
    if (variable)
        *slot = viewed_as(expr->type, variable);
}

static void refuse_other_view(Expr **slot, void *context)
{
    const Joiner *joiner = context;
    if (!is_linkable(*slot) || !map_has(joiner->blocks, (*slot)->var->name))
        return;
    diag_error(joiner->diags, joiner->user->span,
               "'%s' does not use '%s' by the members of that COMMON block", joiner->user->name,
               (*slot)->var->name);
    diag_help(joiner->diags,
              "declare it as a structure with the block's own members, and use those one by one");
}

static void join_users(Joiner *joiner, const Program *users)
{
    FOR_EACH (Function, user, users->functions) {
        joiner->user = user;
        block_walk(user->is_bridge ? NULL : user->body, join_mention, joiner);
        block_walk(is_in_c(user) ? user->body : NULL, refuse_other_view, joiner);
    }
}

static List *both(const List *a, const List *b)
{
    List *list = list_copy(a);
    list_add_all(list, b);
    return list;
}

Program *gather_programs(const Program *c, const Program *fortran)
{
    return NEW(Program, both(c->files, fortran->files), both(c->functions, fortran->functions),
               both(c->globals, fortran->globals), fortran->modules, fortran->records);
}

Program *join_programs(const Program *c, const Program *fortran, Diagnostics *diags)
{
    Joiner from_c = {map_new_by_text(), map_new_by_text(), map_new_by_text(), NULL, diags};
    Joiner from_fortran = {map_new_by_text(), .diags = diags};
    FOR_EACH (Function, function, fortran->functions)
        if ((function->body || function->unreadable) && function_symbol(function))
            map_put(from_c.functions, function_symbol(function), function);
    FOR_EACH (Function, function, c->functions)
        if ((function->body || function->unreadable) && !function->is_private)
            map_put(from_fortran.functions, function->name, function);
    FOR_EACH (Var, global, fortran->globals)
        if (global->block || global->label)
            map_put(global->block ? from_c.blocks : from_c.variables,
                    global->block ? block_symbol(global->block) : global->label,
                    global->block ? (void *)global->block : (void *)global);
    join_users(&from_c, c);
    join_users(&from_fortran, fortran);

    Program *program = gather_programs(c, fortran);
    /* So a head's name finds only the definition. */
    FOR_EACH_REVERSED (Function, function, program->functions)
        if (function->is_bridge)
            list_remove_at(program->functions, function_index);
    FOR_EACH_REVERSED (Var, global, c->globals)
        if (!global->is_private &&
            (map_has(from_c.blocks, global->name) || map_has(from_c.variables, global->name)))
            list_remove_at(program->globals, global_index);
    return diags->errors ? NULL : program;
}
