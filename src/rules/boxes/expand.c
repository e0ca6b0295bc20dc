/* Turns placeholders into calls of the user's routines, and the other calls of black boxes back into what the
 * source had.
 *
 * What was kept comes off the stack into copies, so a user's adjoint may do as it likes with them. Only
 * COMMON and allocatable components have to be put back in place, and are then returned to what they held.
 */
#include "ir/arrays.h"
#include "ir/runtime.h"
#include "rules/boxes/sites.h"
#include "rules/own.h"

#include <string.h>

enum { LARGEST_LOCAL = 1024 }; /* bytes */

typedef struct {
    Program *program;
    Diagnostics *diags;
    Map *seen;     /* functions */
    List *pending; /* of Function */
    Map *reported; /* a Box's name for a part */
} Expander;

/* One call on its way. */
typedef struct {
    const Expander *expander;
    const Site *site;
    const Placeholder *placeholder; /* NULL for a passive call */
    const Stmt *call;
    Builder at, after;
    Expr **values; /* for each operand, its address or its value */
    List *arguments, *parameters;
} Expansion;

static const Operand *operand_at(const Expansion *expansion, int index)
{
    return list_at(expansion->site->operands, index);
}

static const Request *request_of(const Expansion *expansion)
{
    return expansion->site->box->requests[part_mode(expansion->placeholder->part)];
}

/* ---- Room ---- */

/* NULL if it is not known. */
static Expr *count_of(const Expansion *expansion, int index)
{
    const Operand *operand = operand_at(expansion, index);
    long found = expansion->placeholder->handlings[index].count;
    if (!operand->is_lone && !operand->extents && !found)
        return NULL;
    Expr *count = expr_integer(&type_offset, MAX(found, 1));
    for (int i = 0; i < operand->extents; i++)
        count = expr_binary(OP_MUL, count, copy_of_argument(expansion->call, operand->first_extent + i));
    return count;
}

/* The address of `count` elements, or of a scalar if that is NULL. */
static Expr *emit_room(Expansion *expansion, const char *name, const Type *held, Expr *count, bool is_zeroed)
{
    Builder *at = &expansion->at;
    if (!count) {
        Var *scalar = NEW(Var, name, held, VAR_LOCAL, .starts_zero = is_zeroed);
        return expr_address(expr_var(emit_declare(at, scalar)->var));
    }
    if (count->kind == EXPR_INTEGER && count->integer * type_bytes(held) <= LARGEST_LOCAL) {
        Var *array =
            NEW(Var, name, type_array(held, MAX(count->integer, 1)), VAR_LOCAL, .starts_zero = is_zeroed);
        return expr_address(expr_element(expr_var(emit_declare(at, array)->var), expr_zero(&type_int)));
    }
    count = at_least_one(emit_snapshot(at, "count", count));
    if (held->is_verbatim) {
        Stmt *declaration = emit_declare(at, var_new(name, type_array(held, LENGTH_UNKNOWN)));
        declaration->value = count;
        return expr_address(expr_element(expr_var(declaration->var), expr_zero(&type_int)));
    }
    Expr *bytes = emit_snapshot(at, "bytes", expr_binary(OP_MUL, count, expr_sizeof(held)));
    Var *block = emit_runtime_let(at, name, type_pointer(held), "malloc", expr_copy(bytes), NULL, NULL);
    Builder failed = inside(emit_if(at, expr_not(expr_var(block))));
    emit_failure(&failed, "out of memory for the arguments of this call");
    if (is_zeroed)
        emit_call(at, NULL, runtime_function("memset"), expr_var(block), expr_zero(&type_int), bytes, NULL);
    emit_call(&expansion->after, NULL, runtime_function("free"), expr_var(block), NULL);
    return expr_var(block);
}

static Expr *emit_room_for(Expansion *expansion, int index, const char *ending)
{
    const Operand *operand = operand_at(expansion, index);
    return emit_room(expansion, arena_format("%s_%s", operand->name, ending), operand->held,
                     operand->is_lone ? NULL : count_of(expansion, index), false);
}

static void emit_transfer(Builder *at, const char *routine, const Expr *address, const Type *held,
                          const Expr *count)
{
    emit_call(at, NULL, runtime_function(routine), expr_copy(address), expr_sizeof(held), expr_copy(count),
              expr_integer(&type_int, 1), expr_integer(&type_int, 1), NULL);
}

/* Pops into memory that is the program's, which gets its contents back after the call. */
static void pop_in_place(Expansion *expansion, const char *name, const Type *type, const Expr *address,
                         Expr *count)
{
    Block *later = list_copy(expansion->after.block);
    list_truncate(expansion->after.block, 0);
    Expr *held = emit_room(expansion, arena_format("%s_now", name), type,
                           expr_is_number(count, 1) ? NULL : expr_copy(count), false);
    Expr *bytes = expr_binary(OP_MUL, expr_copy(count), expr_sizeof(type));
    emit_call(&expansion->at, NULL, runtime_function("memmove"), expr_copy(held), expr_copy(address),
              expr_copy(bytes), NULL);
    emit_transfer(&expansion->at, "adjoin_pop_runs", address, type, count);
    Builder back = {list_new(), expansion->at.span};
    emit_call(&back, NULL, runtime_function("memmove"), expr_copy(address), held, bytes, NULL);
    list_add_all(back.block, expansion->after.block);
    list_add_all(back.block, later);
    list_replace(expansion->after.block, back.block);
}

/* ---- Structures with allocatable components ---- */

static void push_parts(Builder *at, const Expr *address)
{
    const List *parts = emit_stretches(at, expr_dereference(expr_copy(address)));
    FOR_EACH (Stretch, part, parts) {
        emit_transfer(at, "adjoin_push_runs", part->address, &type_byte, part->bytes);
        emit_transfer(at, "adjoin_push_runs",
                      expr_address(expr_var(emit_let(at, "bytes", expr_copy(part->bytes)))), &type_offset,
                      expr_integer(&type_int, 1));
    }
}

static void pop_parts(Expansion *expansion, const char *name, const Expr *address)
{
    Builder *at = &expansion->at;
    const List *parts = emit_stretches(at, expr_dereference(expr_copy(address)));
    Var *saved = emit_declare(at, var_new("saved", &type_offset))->var;
    FOR_EACH_REVERSED (Stretch, part, parts) {
        emit_transfer(at, "adjoin_pop_runs", expr_address(expr_var(saved)), &type_offset,
                      expr_integer(&type_int, 1));
        Builder differs = inside(emit_if(at, expr_binary(OP_NE, expr_var(saved), expr_copy(part->bytes))));
        emit_failure(&differs,
                     arena_format("a component of '%s' has changed its size since this call, so it cannot "
                                  "be put back for the adjoint; pass its arrays as arguments of their own",
                                  name));
        pop_in_place(expansion, name, &type_byte, part->address, expr_copy(part->bytes));
    }
}

/* ---- Strings, whose lengths travel with them ---- */

static void emit_text(Builder *at, Expr *target, const char *text, Expr *first, Expr *second)
{
    List *parameters = list_of(NEW(Var, "argument", first->type, VAR_PARAMETER));
    if (second)
        list_add(parameters, NEW(Var, "argument", second->type, VAR_PARAMETER));
    emit_call(at, target,
              NEW(Function, "text", target ? target->type : &type_void, parameters, .is_library = true,
                  .verbatim = NEW(Verbatim, text)),
              first, second, NULL);
}

static Expr *emit_codes(Builder *at, const char *routine, Var *length)
{
    Var *codes = emit_runtime_let(at, "codes", type_pointer(&type_char), routine, expr_var(length),
                                  expr_integer(&type_int, 1), NULL);
    return expr_view(expr_var(codes), list_of(expr_var(length)));
}

static void push_string(Builder *at, const Expr *string)
{
    Var *length = emit_declare(at, var_new("length", &type_int))->var;
    emit_text(at, expr_var(length), "LEN({0})", expr_copy(string), NULL);
    emit_text(at, NULL, "{0} = TRANSFER({1}, {0})", emit_codes(at, "adjoin_push_array", length),
              expr_copy(string));
    emit_transfer(at, "adjoin_push_runs", expr_address(expr_var(length)), &type_int,
                  expr_integer(&type_int, 1));
}

static Expr *pop_string(Builder *at, const char *name)
{
    const Type *type =
        NEW(Type, TYPE_OPAQUE, 1, .spelling = "CHARACTER(len=:), ALLOCATABLE", .is_verbatim = true);
    Expr *string =
        expr_address(expr_var(emit_declare(at, var_new(arena_format("%s_kept", name), type))->var));
    Var *length = emit_declare(at, var_new("length", &type_int))->var;
    emit_transfer(at, "adjoin_pop_runs", expr_address(expr_var(length)), &type_int,
                  expr_integer(&type_int, 1));
    emit_text(at, NULL, "{0} = TRANSFER({1}, REPEAT(' ', SIZE({1})))", expr_copy(string),
              emit_codes(at, "adjoin_pop_array", length));
    return string;
}

/* ---- Values ---- */

static Expr *address_of_global(Var *global)
{
    Expr *place = expr_var(global);
    return expr_address(global->type->kind == TYPE_ARRAY ? expr_element(place, expr_zero(&type_int)) : place);
}

static void pop_values(Expansion *expansion, Keeping keeping)
{
    FOR_EACH_REVERSED (Operand, operand, expansion->site->operands) {
        Keeping own = expansion->placeholder->handlings[operand_index].keeping;
        Expr **value = &expansion->values[operand_index];
        if (own != keeping &&
            !((own == VALUE_FIRST_SAVED || own == VALUE_PARTS_SAVED) && keeping == VALUE_STRING))
            continue;
        if (own == VALUE_STRING) {
            *value = pop_string(&expansion->at, operand->name);
        } else if (own == VALUE_PARTS_SAVED) {
            pop_parts(expansion, operand->name, *value);
        } else if (own == VALUE_FIRST_SAVED) {
            pop_in_place(expansion, operand->name, operand->held, *value, expr_integer(&type_int, 1));
        } else if (operand->global) {
            pop_in_place(expansion, operand->name, operand->held, address_of_global(operand->global),
                         count_of(expansion, operand_index));
        } else {
            *value = emit_room_for(expansion, operand_index, "kept");
            emit_transfer(&expansion->at, "adjoin_pop_runs", *value, operand->held,
                          count_of(expansion, operand_index));
        }
    }
}

/* In the opposite order to the forward sweep's pushes. */
static void recall_values(Expansion *expansion)
{
    pop_values(expansion, VALUE_KEPT_ON_EXIT);
    pop_values(expansion, VALUE_STRING);
    pop_values(expansion, VALUE_KEPT_ON_ENTRY);
    for (int i = 0; i < expansion->site->arguments; i++) {
        const Operand *operand = operand_at(expansion, i);
        Keeping keeping = expansion->placeholder->handlings[i].keeping;
        if (operand->constant) {
            expansion->values[i] = expr_copy(operand->constant);
        } else if (keeping == VALUE_NONE) {
            expansion->values[i] = emit_room_for(expansion, i, "unread");
        } else if (keeping == VALUE_PASSED && operand->is_lone && operand->is_written) {
            /* A backward sweep may pop into it. */
            Expr *copy = emit_room_for(expansion, i, "kept");
            emit_assign(&expansion->at, expr_dereference(expr_copy(copy)),
                        expr_dereference(expansion->values[i]));
            expansion->values[i] = copy;
        }
    }
}

static void push_own_values(Expansion *expansion)
{
    FOR_EACH (Operand, operand, expansion->site->operands) {
        Keeping keeping = expansion->placeholder->handlings[operand_index].keeping;
        const Expr *value = expansion->values[operand_index];
        if (keeping == VALUE_STRING)
            push_string(&expansion->at, value);
        else if (keeping == VALUE_PARTS_SAVED)
            push_parts(&expansion->at, value);
        else if (keeping == VALUE_FIRST_SAVED)
            emit_transfer(&expansion->at, "adjoin_push_runs", value, operand->held,
                          expr_integer(&type_int, 1));
    }
}

/* ---- Derivatives ---- */

static void refuse_missing_shadow(const Expansion *expansion, const Operand *operand)
{
    const Site *site = expansion->site;
    Diagnostics *diags = expansion->expander->diags;
    diag_error(diags, site->span,
               "'%s' takes a derivative for '%s', which has none in this call, and zeros can't be made in "
               "its place since its extent is not known",
               site->box->names[expansion->placeholder->part], operand->name);
    diag_help(diags, "declare its extent, or list it in the head");
    diag_code(diags, "AD15", site->caller->name);
}

/* Its address. Zeros stand for one that this call lacks. */
static Expr *derivative_of(Expansion *expansion, int index)
{
    const Operand *operand = operand_at(expansion, index);
    const Handling *handling = &expansion->placeholder->handlings[index];
    Expr *shadow = copy_of_argument(expansion->call, expansion->site->rule.count + index);
    bool is_number = type_is_floating(operand->held);
    shadow = is_number || !handling->has_shadow ? shadow : expr_uncast(shadow);
    int stride = request_of(expansion)->directions.stride;
    if (operand->constant)
        return expr_zero(type_described(handling->shadow_held,
                                        operand->given->rank + (operand->given->rank && is_number && stride),
                                        false));
    Expr *count = count_of(expansion, index);
    bool has_zeros = count && (is_number || !stride);
    if (handling->has_shadow && (!handling->may_be_null || operand->is_optional))
        return shadow;
    if (handling->has_shadow && !has_zeros) {
        Builder missing = inside(emit_if(&expansion->at, expr_not(expr_copy(shadow))));
        emit_failure(&missing,
                     arena_format("'%s' has no derivative in this call; declare its extent", operand->name));
        return shadow;
    }
    if (!has_zeros) {
        refuse_missing_shadow(expansion, operand);
        return expr_zero(type_pointer(handling->shadow_held));
    }
    count = expr_binary(OP_MUL, count, expr_integer(&type_offset, MAX(stride, 1)));
    if (handling->has_shadow)
        count = expr_select(expr_copy(shadow), expr_zero(&type_offset), count);
    Expr *zeros = emit_room(expansion, arena_format("%s_zero", operand->name), handling->shadow_held,
                            operand->is_lone && !stride ? NULL : count, true);
    if (!handling->has_shadow)
        return zeros;
    Var *chosen = emit_let(&expansion->at, arena_format("%s_given", operand->name), shadow);
    Builder missing = inside(emit_if(&expansion->at, expr_not(expr_var(chosen))));
    emit_assign(&missing, expr_var(chosen), zeros);
    return expr_var(chosen);
}

/* ---- The call ---- */

/* The routine takes an array whose shape travels with it. */
static Expr *with_shape(const Expansion *expansion, const Operand *operand, Expr *first, int stride)
{
    if (!operand->given->rank || !operand->extents)
        return first;
    List *extents = stride ? list_of(expr_integer(&type_offset, stride)) : list_new();
    for (int i = 0; i < operand->extents; i++)
        list_add(extents, copy_of_argument(expansion->call, operand->first_extent + i));
    return expr_view(first, extents);
}

/* `model` gives the parameter's attributes, and may be NULL. */
static void pass(Expansion *expansion, const char *name, Expr *argument, const Type *type, const Var *model)
{
    Var *parameter = NEW(Var, name, type, VAR_PARAMETER, .is_value = !type_is_pointer(type));
    if (model) {
        parameter->is_optional = model->is_optional;
        parameter->is_target = model->is_target;
        parameter->model = model->model;
    }
    list_add(expansion->parameters, parameter);
    list_add(expansion->arguments, argument);
}

static const Type *to_one(const Type *held)
{
    return type_described(held, 0, false);
}

/* Without an interface, a compiler compares the calls in a file. A scalar in one makes it a scalar in all. */
static const Type *declared_type(const Site *site, int index, const Type *type, bool is_row)
{
    const Operand *operand = list_at(site->operands, index);
    if (!site->routine->interface || !type_is_data_pointer(type) || type_is_described(type) || type->bounds ||
        !operand->held || operand->held->is_verbatim || type->is_single)
        return type;
    bool is_scalar = false;
    FOR_EACH (Site, other, site->routine->interface->is_implicit ? site->box->sites : NULL)
        is_scalar |= index < other->arguments && ((const Operand *)list_at(other->operands, index))->is_lone;
    if (is_scalar && !is_row)
        return to_one(type->element);
    return type_counted_from_one(type, LENGTH_UNKNOWN);
}

static void pass_derivative(Expansion *expansion, int index)
{
    const Site *site = expansion->site;
    const Operand *operand = operand_at(expansion, index);
    const Request *request = request_of(expansion);
    int stride = type_is_floating(operand->held) ? request->directions.stride : 0;
    Expr *address = with_shape(expansion, operand, derivative_of(expansion, index), stride);
    const Type *held = type_unqualified(type_innermost(address->type->element));
    bool is_c = !site->routine->interface;
    bool is_tangent = request->mode == MODE_TANGENT;
    bool is_value = !request->directions.stride &&
                    (operand->role == ROLE_RESULT ? is_c : is_tangent && !type_is_pointer(operand->given));
    const Type *type =
        is_value              ? held
        : address->type->rank ? type_described(held, address->type->rank, false)
        : stride              ? type_pointer(held)
        : operand->role == ROLE_ARGUMENT && type_is_pointer(operand->given)
            ? type_with_element(operand->given,
                                type_is_floating(held) ? type_unqualified(operand->given->element) : held)
            : to_one(held);
    pass(expansion, named_by(request->naming.variable, operand->name), expr_copy(address),
         declared_type(site, index, type, stride),
         operand->role == ROLE_ARGUMENT ? list_at(site->routine->parameters, index) : NULL);
    if (held->kind == TYPE_RECORD)
        check_members(site, expansion->placeholder->part, index, held->record, expansion->expander->diags);
    if (operand->role != ROLE_RESULT || is_tangent)
        return;
    /* The routine may leave the seed of its result as it likes. */
    if (stride)
        emit_call(&expansion->after, NULL, runtime_function("memset"), address, expr_zero(&type_int),
                  expr_binary(OP_MUL, expr_integer(&type_size, stride), expr_sizeof(held)), NULL);
    else
        emit_assign(&expansion->after, expr_dereference(address), expr_zero(held));
}

/* Returns the place for what the routine returns; may be NULL. */
static Expr *pass_result(Expansion *expansion, bool has_derivative)
{
    int index = expansion->site->arguments;
    const Operand *result = operand_at(expansion, index);
    BoxPart part = expansion->placeholder ? expansion->placeholder->part : PART_FORWARD_OF_BOX;
    bool is_reverse = part == PART_ADJOINT_OF_BOX || part == PART_BACKWARD_OF_BOX;
    if (!result || result->role != ROLE_RESULT)
        return expansion->call->target;
    if (!has_derivative)
        return is_reverse ? NULL : expr_dereference(expansion->values[index]);
    if (!is_reverse)
        pass(expansion, result->name, expansion->values[index], to_one(result->held), NULL);
    if (!is_reverse && !request_of(expansion)->directions.stride)
        return expr_dereference(derivative_of(expansion, index));
    pass_derivative(expansion, index);
    return NULL;
}

static Function *declare_routine(const Expansion *expansion, const char *name, const Type *result)
{
    const Function *routine = expansion->site->routine;
    Box *box = expansion->site->box;
    Function *part = NEW(Function, name, result, expansion->parameters, .span = routine->span);
    FOR_EACH (Function, known, box->declared)
        if (g_str_equal(known->name, name) && type_same(function_type(known), function_type(part)))
            return known;
    const Interface *interface = routine->interface;
    if (interface) {
        /* A label that differs from the name gets the same ending. */
        const char *label = interface->label && g_str_has_prefix(part->name, routine->name)
                                ? arena_format("%s%s", interface->label, part->name + strlen(routine->name))
                            : interface->label ? part->name
                                               : NULL;
        part->interface = NEW(Interface, label, .is_implicit = interface->is_implicit, .passed = -1);
    }
    list_add(box->declared, part);
    list_add(expansion->expander->program->functions, part);
    return part;
}

/* In Fortran, whether a scalar goes by value or by address is the front end's choice. */
static Expr *adapted(Builder *at, Expr *argument, const Var *parameter)
{
    if (!parameter)
        return argument;
    const Type *type = type_unqualified(parameter->type);
    if (type_is_data_pointer(argument->type) && !type_is_pointer(type))
        argument = expr_dereference(argument);
    else if (!type_is_pointer(argument->type) && type_is_data_pointer(type))
        argument = expr_address(
            expr_var(emit_let(at, parameter->name, expr_convert(type_unqualified(type->element), argument))));
    return type_is_scalar(type) ? expr_convert(type, argument) : argument;
}

static void emit_final_call(Expansion *expansion, Function *callee, Expr *target)
{
    FOR_EACH (Expr, argument, expansion->arguments)
        expansion->arguments->pdata[argument_index] =
            adapted(&expansion->at, argument, list_at(callee->parameters, argument_index));
    Var *returned =
        target && target->kind != EXPR_VAR
            ? emit_declare(&expansion->at, var_new("returned", type_unqualified(callee->result)))->var
            : NULL;
    Stmt *call = emit_call(&expansion->at, returned ? expr_var(returned) : target, callee, NULL);
    call->arguments = expansion->arguments;
    call->comment = expansion->call->comment;
    call->facts = expansion->call->facts;
    if (returned)
        emit_assign(&expansion->at, target, expr_var(returned));
    list_add_all(expansion->at.block, expansion->after.block);
}

static const Type *default_integer(const Site *site)
{
    return site->caller->file->kinds.integer == type_long_long.bytes ? &type_long_long : &type_int;
}

static void expand(Expansion *expansion)
{
    const Site *site = expansion->site;
    const Placeholder *placeholder = expansion->placeholder;
    BoxPart part = placeholder ? placeholder->part : PART_FORWARD_OF_BOX;
    bool is_original = !placeholder || (part == PART_FORWARD_OF_BOX && !site->is_split);
    bool is_reverse = part == PART_ADJOINT_OF_BOX || part == PART_BACKWARD_OF_BOX;
    if (!is_original && map_add(expansion->expander->reported, site->box->names[part]))
        report_part(site, part, expansion->expander->diags);
    if (!is_original && site->box->supplied[part] &&
        !match_supplied(site, part, site->box->needed[part_mode(part)]))
        report_part(site, part, expansion->expander->diags);
    if (expansion->expander->diags->errors)
        return;
    if (is_reverse)
        recall_values(expansion);
    else if (placeholder && part == PART_FORWARD_OF_BOX)
        push_own_values(expansion);
    for (int i = 0; i < site->arguments; i++) {
        const Operand *operand = operand_at(expansion, i);
        pass(expansion, operand->name, with_shape(expansion, operand, expansion->values[i], 0),
             declared_type(site, i, operand->given, false), list_at(site->routine->parameters, i));
        if (!is_original && is_paired(site, part, i))
            pass_derivative(expansion, i);
    }
    bool has_real_result = type_is_floating(site->routine->result);
    bool has_derivative = has_real_result && !is_original && is_paired(site, part, site->arguments);
    Expr *target = pass_result(expansion, has_derivative);
    if (is_original) {
        /* Its elements must not become sections in one call while they stay scalars in another. */
        bool is_redeclared = placeholder && site->routine->interface && site->routine->interface->is_implicit;
        emit_final_call(expansion,
                        is_redeclared ? declare_routine(expansion, site->routine->name, site->routine->result)
                                      : site->routine,
                        target);
        return;
    }
    if (takes_directions(site, part))
        pass(expansion, "nbdirs", copy_of_argument(expansion->call, 2 * site->rule.count),
             site->routine->interface ? to_one(default_integer(site)) : &type_int, NULL);
    bool returns = !is_reverse && (target || !has_real_result);
    Function *supplied = site->box->supplied[part];
    emit_final_call(expansion,
                    supplied ? supplied
                             : declare_routine(expansion, site->box->names[part],
                                               returns ? site->routine->result : &type_void),
                    target);
}

static bool expand_statement(Builder *at, Stmt *stmt, void *context)
{
    const Expander *expander = context;
    Function *callee = stmt_callee(stmt);
    const Placeholder *placeholder = placeholder_of(callee);
    const Site *site = placeholder ? placeholder->site : site_of(callee);
    if (!site) {
        if (callee && callee->body && map_add(expander->seen, callee))
            list_add(expander->pending, callee);
        return false;
    }
    Expansion expansion = {expander,
                           site,
                           placeholder,
                           stmt,
                           {at->block, stmt->span},
                           {list_new(), stmt->span},
                           NEW_ARRAY(Expr *, site->rule.count),
                           list_new(),
                           list_new()};
    for (int i = 0; i < site->rule.count; i++)
        expansion.values[i] = copy_of_argument(stmt, i);
    expand(&expansion);
    return true;
}

bool expand_boxes(Program *program, const List *heads, Diagnostics *diags)
{
    if (!list_length(all_boxes()))
        return true;
    Expander expander = {program, diags, map_new(), list_copy(heads), map_new()};
    FOR_EACH (Function, function, program->functions)
        if (function->body && map_add(expander.seen, function))
            list_add(expander.pending, function);
    FOR_EACH (Function, function, expander.pending)
        block_rewrite(function->body, expand_statement, &expander);
    return diags->errors == 0;
}
