/* Rewrites one call of a black box, so that all that it touches is an argument with a known extent. */
#include "ir/arrays.h"
#include "rules/boxes/sites.h"

bool depends_on(const Operand *output, const Operand *input)
{
    if (!output->is_written || !output->has_reals || !input->has_reals)
        return false;
    const List *sources = output->slot ? output->slot->sources : NULL;
    return input->is_read && (!sources || list_has(sources, input->slot));
}

/* ---- Operands ---- */

/* A call that is being rewritten. */
typedef struct {
    Program *program;
    Measurer *measurer;
    Site *site;
    Stmt *call;
    Builder *before, after;
    const List *taken; /* by the derivative that is supplied; may be NULL */
} Rewriting;

static bool reaches_reals(const Type *type, Map *seen)
{
    if (type->kind == TYPE_ARRAY || type_is_data_pointer(type))
        return reaches_reals(type->element, seen);
    const List *fields =
        type->kind == TYPE_RECORD && map_add(seen, type->record) ? type->record->fields : NULL;
    FOR_EACH (Field, field, fields)
        if (reaches_reals(field->type, seen))
            return true;
    return type_is_floating(type);
}

static const Slot *find_slot(const Box *box, SlotKind kind, int position)
{
    FOR_EACH (Slot, slot, box->description ? box->description->slots : NULL)
        if (slot->kind == kind && slot->position == position)
            return slot;
    return NULL;
}

static bool is_source(const Box *box, const Slot *slot)
{
    FOR_EACH (Slot, output, box->description->slots)
        if (output->is_written && list_has(output->sources, slot))
            return true;
    return false;
}

static Operand *add_operand(const Rewriting *rewriting, Role role, const Slot *slot, Expr *argument)
{
    Site *site = rewriting->site;
    Operand *operand = NEW(Operand, role, "extent", .slot = slot, .given = argument->type,
                           .is_read = !slot || slot->is_read || is_source(site->box, slot),
                           .is_written = role != ROLE_EXTENT && (!slot || slot->is_written));
    if (role != ROLE_ARGUMENT)
        list_add(rewriting->call->arguments, argument);
    list_add(site->operands, operand);
    return operand;
}

static void describe_held(Operand *operand, const Type *type)
{
    const Type *held = type_unqualified(type_innermost(type));
    operand->held = held;
    operand->has_reals = reaches_reals(held, map_new());
    operand->is_deep = !type_bytes(held) || type_contains(held, type_is_pointer) ||
                       (held->kind == TYPE_OPAQUE && !held->is_verbatim) ||
                       (held->kind == TYPE_RECORD && held->record->is_library);
    operand->is_string =
        held->is_verbatim && held->bytes == 1 && g_str_has_prefix(held->spelling, "CHARACTER");
    operand->is_deep |= held->is_verbatim && !g_str_has_prefix(held->spelling, "CHARACTER");
}

static bool is_implicit(const Function *routine)
{
    return routine->interface && routine->interface->is_implicit;
}

static const char *argument_name(const Var *parameter, const Function *routine, const Expr *argument,
                                 int position)
{
    if (parameter && !is_implicit(routine) && g_strcmp0(parameter->name, "unnamed") != 0)
        return parameter->name;
    while (expr_is_op(argument, OP_CONVERT) || expr_is_reshaping(argument) || argument->kind == EXPR_ADDRESS)
        argument = argument->operands[0];
    const char *name = expr_is_place(argument) ? place_name(argument) : NULL;
    return name && !g_str_equal(name, "argument") ? name : arena_format("argument%d", position + 1);
}

static bool may_be_absent(const Expr *node, const void *unused)
{
    (void)unused;
    return expr_is_op(node, OP_SELECT) || (node->kind == EXPR_VAR && node->var->is_optional);
}

/* A Fortran scalar whose address is never taken is followed from one assignment to the next, as Tapenade
 * does. One that the front end has made for an expression can't be written. */
static void pass_as_copy(Rewriting *rewriting, Operand *operand, Expr **argument)
{
    const Expr *bare = expr_uncast(*argument);
    Expr *place = bare->kind == EXPR_ADDRESS ? bare->operands[0] : NULL;
    operand->is_written &= !type_is_const(bare->type->element);
    if (!place || place->kind != EXPR_VAR || place->var->kind != VAR_LOCAL || place->var->is_target ||
        !(type_is_floating(place->type) || type_is_integral(place->type)) || bare != *argument)
        return;
    operand->is_written &= place->var->span.line != 0;
    if (!place->var->span.line || !type_is_floating(place->type))
        return;
    /* A description may be wrong about what is read or written, which must not change the values. */
    Var *copy = emit_let(rewriting->before, arena_format("%s_passed", place->var->name), expr_copy(place));
    emit_assign(&rewriting->after, expr_copy(place), expr_var(copy));
    *argument = expr_address(expr_var(copy));
}

static void add_argument(Rewriting *rewriting, int position)
{
    const Function *routine = rewriting->site->routine;
    Expr **argument = (Expr **)&rewriting->call->arguments->pdata[position];
    const Var *parameter = list_at(routine->parameters, position);
    Operand *operand = add_operand(rewriting, ROLE_ARGUMENT,
                                   find_slot(rewriting->site->box, SLOT_ARGUMENT, position), *argument);
    operand->key = GINT_TO_POINTER(position + 1);
    operand->name = argument_name(parameter, routine, *argument, position);
    const Expr *bare = expr_uncast(*argument);
    const Type *type = parameter ? parameter->type : operand->given;
    if (!is_implicit(routine) && type_same(type, operand->given))
        operand->given = type;
    operand->is_written &= type_is_data_pointer(type) && !type_is_const(type_innermost(type->element)) &&
                           !(parameter && parameter->is_value);
    operand->is_read &= !parameter || parameter->intent != INTENT_OUT;
    if (bare->kind == EXPR_STRING || bare->kind == EXPR_FUNCTION ||
        (type_is_pointer(type) && bare->kind == EXPR_INTEGER)) {
        operand->constant = expr_copy(*argument);
        operand->is_read = operand->is_written = false;
        if (bare->kind == EXPR_INTEGER && type_is_data_pointer(type))
            describe_held(operand, type->element);
    } else if (type_is_data_pointer(operand->given)) {
        bool is_untyped = operand->given->element->kind == TYPE_VOID && type_is_data_pointer(bare->type);
        describe_held(operand, (is_untyped ? bare->type : operand->given)->element);
        operand->is_optional =
            parameter && parameter->is_optional && expr_any(*argument, may_be_absent, NULL);
        operand->is_deep |= operand->given->is_polymorphic;
        *argument = is_untyped ? (Expr *)bare : *argument;
        if (routine->interface)
            pass_as_copy(rewriting, operand, argument);
    } else if (!type_is_pointer(operand->given)) {
        describe_held(operand, operand->given);
        operand->is_lone = operand->is_whole = !operand->is_deep;
        if (type_is_aggregate(operand->given))
            *argument = expr_address(expr_var(emit_let(rewriting->before, operand->name, *argument)));
    }
}

static void add_result(Rewriting *rewriting)
{
    static const char key;
    const Function *routine = rewriting->site->routine;
    Stmt *call = rewriting->call;
    Var *result = emit_declare(rewriting->before, var_new(arena_format("%s_value", routine->name),
                                                          type_unqualified(routine->result)))
                      ->var;
    Operand *operand = add_operand(rewriting, ROLE_RESULT, find_slot(rewriting->site->box, SLOT_RESULT, 0),
                                   expr_address(expr_var(result)));
    describe_held(operand, result->type);
    operand->name = routine->name;
    operand->key = &key;
    operand->is_read = false;
    operand->is_written = operand->is_lone = operand->is_whole = true;
    if (call->target)
        emit_assign(&rewriting->after, call->target, expr_var(result));
    call->target = NULL;
}

static Operand *add_global(const Rewriting *rewriting, const Slot *slot, Var *global)
{
    Expr *place = expr_var(global);
    if (global->type->kind == TYPE_ARRAY)
        place = expr_element(place, expr_zero(&type_int));
    Operand *operand = add_operand(rewriting, ROLE_GLOBAL, slot, expr_address(place));
    describe_held(operand, global->type);
    operand->name = global->name;
    operand->key = operand->global = global;
    return operand;
}

/* Of a block that no input declares, only the derivatives that it passes from call to call can be followed. A
 * real in a block of its own stands for it. */
static Var *unseen_block(const Rewriting *rewriting, const Slot *slot)
{
    const char *name = arena_format("%s_unseen", *slot->block ? slot->block : "blank");
    FOR_EACH (Var, global, rewriting->program->globals)
        if (global->block && g_str_equal(global->block->name, name))
            return global;
    Function *caller = rewriting->site->caller;
    Var *global = NEW(Var, name, &type_double, VAR_GLOBAL, caller->span, .file = caller->file);
    global->block = NEW(SharedBlock, name, NULL, list_of(global));
    list_add(rewriting->program->globals, global);
    list_add(caller->file->globals, global);
    return global;
}

static void add_block(const Rewriting *rewriting, const Slot *slot)
{
    const SharedBlock *block = NULL;
    FOR_EACH (Var, global, rewriting->program->globals)
        block = global->block && g_str_equal(global->block->name, slot->block) ? global->block : block;
    if (!block && rewriting->site->routine->interface && !slot->is_unchanged)
        add_global(rewriting, slot, unseen_block(rewriting, slot))->is_unread_by_adjoint = true;
    long start = 0;
    FOR_EACH (Var, member, block ? block->members : NULL) {
        long end = start + type_bytes(member->type);
        bool is_padding = !member->file;
        if (end > slot->start && start < slot->end && !is_padding)
            add_global(rewriting, slot, member);
        start = end;
    }
}

/* ---- Extents ---- */

static void add_extent(const Rewriting *rewriting, Operand *operand, Expr *extent)
{
    operand->first_extent =
        operand->extents++ ? operand->first_extent : list_length(rewriting->site->operands);
    extent = expr_convert(&type_offset, extent);
    Operand *added = add_operand(rewriting, ROLE_EXTENT, NULL, extent);
    added->held = &type_offset;
    added->is_lone = true;
    added->name = arena_format("%s_extent", operand->name);
}

/* Copies between an array of any strides and a flat one. */
static void emit_copy(Builder at, const Expr *array, Var *flat, const List *extents, bool is_back)
{
    List *subscripts = list_new();
    Expr *offset = expr_zero(&type_offset);
    FOR_EACH_REVERSED (Expr, extent, extents) {
        Stmt *loop = emit_for(&at, "i", expr_zero(&type_offset), expr_copy(extent));
        at = inside(loop);
        list_insert(
            subscripts, 0,
            expr_binary(OP_ADD, expr_bound(OP_LOWER, expr_copy(array), extent_index), expr_var(loop->var)));
        offset = expr_offset(expr_var(loop->var), expr_copy(extent), offset);
    }
    Expr *places[] = {expr_element(expr_var(flat), offset), expr_subscripted(expr_copy(array), subscripts)};
    emit_assign(&at, places[is_back], places[!is_back]);
}

/* An array whose shape travels with it goes as its first element and its extents. */
static void flatten(Rewriting *rewriting, Operand *operand, Expr *array)
{
    while (expr_is_op(array, OP_CONVERT) && array->operands[0]->type->rank == array->type->rank)
        array = array->operands[0];
    List *extents = list_new();
    Expr *count = expr_integer(&type_offset, 1);
    for (int i = 0; i < array->type->rank; i++) {
        Expr *extent = array->kind == EXPR_OP && array->op == OP_VIEW
                           ? expr_convert(&type_offset, expr_copy(array->operands[i + 1]))
                           : expr_bound(OP_EXTENT, expr_copy(array), i);
        list_add(extents, emit_snapshot(rewriting->before, arena_format("%s_extent", operand->name), extent));
        add_extent(rewriting, operand, expr_copy(list_last(extents)));
        count = expr_binary(OP_MUL, count, expr_copy(list_last(extents)));
    }
    Expr *first = expr_is_op(array, OP_VIEW) ? array->operands[0]
                                             : expr_convert(type_pointer(array->type->element), array);
    if (!array->type->is_contiguous) {
        Stmt *declaration =
            emit_declare(rewriting->before, var_new(arena_format("%s_flat", operand->name),
                                                    type_array(operand->held, LENGTH_UNKNOWN)));
        declaration->value = expr_op(OP_IMAX, &type_offset, count, expr_integer(&type_offset, 1), NULL);
        emit_copy(*rewriting->before, array, declaration->var, extents, false);
        if (operand->is_written)
            emit_copy(rewriting->after, array, declaration->var, extents, true);
        first = expr_address(expr_element(expr_var(declaration->var), expr_zero(&type_int)));
    }
    rewriting->call->arguments->pdata[list_index(rewriting->site->operands, operand)] = first;
    operand->is_whole = true;
}

/* Each of a declaration's parameters that stands for an argument, to that argument in its own form. */
static Map *bindings(const Rewriting *rewriting, bool is_supplied)
{
    Map *arguments = map_new();
    for (int i = 0; i < rewriting->site->arguments; i++) {
        const Var *parameter = is_supplied ? ((const Taken *)list_at(rewriting->taken, i))->value
                                           : list_at(rewriting->site->routine->parameters, i);
        Expr *argument = copy_of_argument(rewriting->call, i);
        if (parameter && type_is_data_pointer(argument->type) && !type_is_pointer(parameter->type))
            argument = expr_dereference(argument);
        if (parameter && type_same(parameter->type, argument->type))
            map_put(arguments, parameter, argument);
    }
    return arguments;
}

typedef struct {
    const Var *var;
    int mentions, dereferences;
} Usage;

static void note_usage(Expr **slot, void *context)
{
    Usage *usage = context;
    const Expr *expr = *slot;
    usage->mentions += expr->kind == EXPR_VAR && expr->var == usage->var;
    usage->dereferences += expr->kind == EXPR_ELEMENT && expr->is_dereference &&
                           expr->operands[0]->kind == EXPR_VAR && expr->operands[0]->var == usage->var;
    if (expr->kind == EXPR_ADDRESS && expr->operands[0]->kind == EXPR_ELEMENT &&
        expr_mentions(expr, usage->var))
        usage->mentions++;
}

static Usage usage_of(const Function *function, const Var *parameter)
{
    Usage usage = {parameter};
    block_walk(function->body, note_usage, &usage);
    return usage;
}

/* What the user's derivative shows of an argument. Returns its declared extent, which may be NULL. */
static Expr *consult_supplied(const Rewriting *rewriting, Operand *operand, const Taken *taken)
{
    const Site *site = rewriting->site;
    BoxPart part = derivative_part(site, site->box->requests[MODE_REVERSE] ? MODE_REVERSE : MODE_TANGENT);
    const Function *supplied = site->box->supplied[part];
    const Type *type = taken->value->type;
    if (!type_is_pointer(type) || type->is_single)
        return expr_integer(&type_offset, 1);
    Map *arguments = bindings(rewriting, true);
    Expr *count = declared_elements(taken->value, type_bytes(operand->held), arguments);
    if (!count && !site->box->requests[part_mode(part)]->directions.stride)
        count = declared_elements(taken->derivative, type_bytes(operand->held), arguments);
    if (!supplied->body)
        return count;
    Usage value = usage_of(supplied, taken->value);
    Usage derivative = usage_of(supplied, taken->derivative ? taken->derivative : taken->value);
    operand->is_unread_by_adjoint = part != PART_TANGENT_OF_BOX && !value.mentions;
    bool is_one = !supplied->interface && derivative.mentions &&
                  derivative.mentions == derivative.dereferences && value.mentions == value.dereferences;
    return !count && is_one ? expr_integer(&type_offset, 1) : count;
}

static void measure_operand(Rewriting *rewriting, Operand *operand, int index)
{
    Expr *argument = call_argument(rewriting->call, index);
    if (!operand->held || operand->is_lone || operand->is_deep || operand->is_optional || operand->constant)
        return;
    if (operand->given->rank) {
        operand->is_deep = operand->held->is_verbatim;
        if (!operand->is_deep)
            flatten(rewriting, operand, argument);
        return;
    }
    long unit = type_bytes(operand->held);
    const Var *parameter =
        operand->role == ROLE_ARGUMENT ? list_at(rewriting->site->routine->parameters, index) : NULL;
    const Taken *taken = parameter ? list_at(rewriting->taken, index) : NULL;
    Expr *count = taken ? consult_supplied(rewriting, operand, taken) : NULL;
    if (parameter && parameter->type->is_single)
        count = expr_integer(&type_offset, 1);
    if (!count && parameter && parameter->shape)
        count = declared_elements(parameter, unit, bindings(rewriting, false));
    operand->is_whole = true;
    if (!count)
        count = measure_rest(rewriting->measurer, argument, unit, &operand->is_whole);
    if (parameter && operand->slot && operand->slot->is_scalar && count && !operand->is_whole)
        count = expr_integer(&type_offset, 1);
    /* Without an interface, an array of one element must stay an array. */
    const Expr *bare = expr_uncast(argument);
    bool is_array = bare->kind == EXPR_ADDRESS ? bare->operands[0]->kind == EXPR_ELEMENT && operand->is_whole
                                               : !bare->type->is_single;
    bool is_declared_lone =
        (parameter && parameter->type->is_single) ||
        (taken && (!type_is_pointer(taken->value->type) || taken->value->type->is_single));
    operand->is_lone = count && expr_is_number(count, 1) &&
                       (is_declared_lone || !is_array || !rewriting->site->routine->interface);
    operand->is_whole |= operand->is_lone;
    operand->is_deep = operand->is_string && !operand->is_lone;
    if (count && !operand->is_lone && !operand->is_deep)
        add_extent(rewriting, operand, count);
}

/* ---- The rule ---- */

bool has_real_output(const Site *site)
{
    FOR_EACH (Operand, operand, site->operands)
        if (operand->is_written && operand->has_reals)
            return true;
    return false;
}

/* The routine that the call now goes to, which has its rule. */
static Function *ruled_routine(Site *site, const Stmt *call)
{
    int count = list_length(site->operands);
    site->rule = (CallRule){site->box->name,
                            count,
                            count,
                            NEW_ARRAY(RuleOperand, count),
                            .row = site,
                            .extent = box_extent,
                            .derive = derive_box,
                            .redirect = redirect_box,
                            .solve = solve_box_call};
    Function *ruled = routine_of_site(site, site->routine, true);
    ruled->is_stateless = false;
    ruled->unreadable = NULL;
    ruled->result = type_is_floating(ruled->result) ? &type_void : ruled->result;
    ruled->parameters = list_new();
    FOR_EACH (Operand, operand, site->operands) {
        const Type *type = call_argument(call, operand_index)->type;
        bool is_number =
            operand->held && (type_is_floating(operand->held) || type_is_integral(operand->held));
        bool is_value = operand->is_lone && is_number && !operand->is_written && operand->role != ROLE_GLOBAL;
        site->rule.operands[operand_index] = (RuleOperand){operand->name,
                                                           NULL,
                                                           operand->held && !is_value && !operand->constant,
                                                           is_value || (operand->held && operand->is_read),
                                                           operand->is_written,
                                                           .is_lone = operand->is_lone};
        list_add(ruled->parameters, NEW(Var, operand->name, type_unqualified(type), VAR_PARAMETER));
    }
    return ruled;
}

void rewrite_site(Program *program, Measurer *measurer, Site *site, Builder *at, Stmt *call)
{
    const Box *box = site->box;
    Rewriting rewriting = {program, measurer, site, call, at, {list_new(), call->span}};
    for (int i = 0; i < site->arguments; i++)
        add_argument(&rewriting, i);
    if (type_is_floating(site->routine->result))
        add_result(&rewriting);
    FOR_EACH (Slot, slot, box->description ? box->description->slots : NULL)
        if (slot->kind == SLOT_COMMON && (slot->is_read || slot->is_written))
            add_block(&rewriting, slot);
    rewriting.taken = match_supplied(
        site, derivative_part(site, box->requests[MODE_REVERSE] ? MODE_REVERSE : MODE_TANGENT), NULL);
    for (int i = 0, count = has_real_output(site) ? list_length(site->operands) : 0; i < count; i++)
        measure_operand(&rewriting, list_at(site->operands, i), i);
    call->value = expr_function(ruled_routine(site, call));
    list_add(at->block, call);
    list_add_all(at->block, rewriting.after.block);
}
