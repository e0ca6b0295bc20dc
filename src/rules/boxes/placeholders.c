/* Linearises a call of a black box: decides which derivatives it takes and which values are kept for it.
 *
 * An adjoint gets what the routine read as it was on entry, and what it only wrote as it was on exit. A
 * backward sweep gets everything as its forward sweep left it.
 */
#include "diff/cursor.h"
#include "diff/ruled.h"
#include "rules/boxes/sites.h"

static const char placeholders_key, messages_key;

const Placeholder *placeholder_of(const Function *callee)
{
    return callee && callee->is_rule_part ? map_get(map_cache(&placeholders_key), callee) : NULL;
}

static Diagnostics *box_messages(void)
{
    Map *cache = map_cache(&messages_key);
    if (!map_has(cache, &messages_key)) {
        Pool *outer = pool_enter(NULL);
        map_put(cache, &messages_key, diagnostics_new());
        pool_enter(outer);
    }
    return map_get(cache, &messages_key);
}

void report_box_extents(Diagnostics *diags)
{
    FOR_EACH (Diagnostic, message, box_messages()->messages) {
        (message->severity == SEVERITY_ERROR ? diag_error : diag_warning)(diags, message->span, "%s",
                                                                          message->cause);
        diag_help(diags, "%s", message->remedy);
        diag_code(diags, message->code, message->routine);
    }
    map_remove(map_cache(&messages_key), &messages_key);
}

static const Operand *operand_at(const BoxCall *call, int index)
{
    return list_at(call->site->operands, index);
}

/* ---- Extents ---- */

/* Where every variable that it may point to has one size, and it can only point to their starts. */
static long count_by_targets(const Operand *operand, const Expr *pointer)
{
    long count = 0;
    FOR_EACH_CELL (target, pointer_targets(pointer)) {
        const Cell *position = position_current(target);
        const Object *object = position->object;
        long own = object->kind == OBJECT_VARIABLE && !object->has_inner_pointers && !position->field
                       ? type_bytes(object->var->type) / type_bytes(operand->held)
                       : operand->held->kind == TYPE_RECORD && !object->is_subscripted &&
                             !position->is_merged &&
                             !(position->field && position->field->type->kind == TYPE_ARRAY);
        if (!own || (count && own != count))
            return 0;
        count = own;
    }
    return count;
}

static bool is_measured(const BoxCall *call, int index)
{
    const Operand *operand = operand_at(call, index);
    return !operand->is_string && !operand->is_deep &&
           (operand->is_lone || operand->extents || call->found[index].count);
}

bool box_extent(const RuledCall *ruled, int index, Runs *runs)
{
    const BoxCall *call = (const BoxCall *)ruled;
    const Operand *operand = operand_at(call, index);
    Expr *count = expr_integer(&type_offset, MAX(call->found[index].count, 1));
    for (int i = operand->first_extent; i < operand->first_extent + operand->extents; i++)
        count = expr_binary(
            OP_MUL, count,
            expr_copy(ruled->uses[i].value ? ruled->uses[i].value : call_argument(call->call, i)));
    *runs = (Runs){count, expr_integer(&type_int, 1), expr_integer(&type_int, 1)};
    return is_measured(call, index);
}

/* `purpose` completes "so as to". */
static void report_extent(const BoxCall *call, int index, const char *purpose)
{
    const Site *site = call->site;
    const Operand *operand = operand_at(call, index);
    Diagnostics *diags = box_messages();
    (site->box->is_guessed ? diag_warning : diag_error)(
        diags, site->span, "the extent of '%s' in this call of '%s' is not known, and is needed to %s%s",
        operand->name, site->box->name, purpose,
        site->box->is_guessed ? "; as in Tapenade, that is left to you" : "");
    const char *declaration =
        operand->is_deep           ? "pass its arrays as arguments of their own"
        : site->routine->interface ? "declare its extent, in the caller or in an interface"
                                   : arena_format("declare it as %s[n], in the caller or in the prototype",
                                                  operand->name);
    diag_help(diags, "%s%s", declaration,
              operand->is_written && !operand->slot
                  ? "; or say, with const, INTENT or -ext, that it is only read or only written"
                  : "");
    diag_code(diags, "AD15", site->caller->name);
}

/* ---- Derivatives ---- */

/* What the box overwrites with a passive value loses its derivative. */
static void emit_erasure(const Lineariser *lineariser, Builder at, const BoxCall *call, int index)
{
    const Operand *operand = operand_at(call, index);
    const Expr *reals = call->found[index].reals;
    const StmtFacts *facts = call->call->facts;
    if (!reals || !operand->is_written || !facts->is_active ||
        (operand->slot && operand->slot->is_unchanged) || depends_on(operand, operand) ||
        !is_active_store(lineariser->activity, reals->cells, facts, false))
        return;
    Runs runs;
    if (!box_extent(&call->ruled, index, &runs) || !operand->is_whole) {
        if (is_active_read(lineariser->activity, reals, facts))
            report_extent(call, index, "clear the derivative that the call overwrites");
        return;
    }
    const Expr *address = call_argument(call->call, index);
    Expr *start = expr_convert(type_pointer(operand->held), expr_copy(address));
    start->cells = pointer_targets(address);
    Expr *place = operand->is_lone ? expr_dereference(expr_copy(address)) : NULL;
    if (!place) {
        Stmt *loop = emit_for(&at, "i", expr_zero(&type_offset), expr_convert(&type_offset, runs.length));
        at = inside(loop);
        place = expr_element(start, expr_var(loop->var));
    }
    place->cells = call->ruled.uses[index].place->cells;
    if (type_is_floating(place->type))
        emit_shadow_store(lineariser, &at, place, NULL);
    else
        emit_aggregate_shadow(lineariser, &at, place, expr_zero(place->type));
}

/* True if any derivative passes. The first analysis has fixed which may. */
static bool choose_derivatives(const Lineariser *lineariser, BoxCall *call)
{
    Map *needed = call->site->box->needed[lineariser->signature->mode];
    bool is_active = false;
    FOR_EACH_USE (use, &call->ruled) {
        const Operand *operand = operand_at(call, use_index);
        use->has_derivative = operand->has_reals && map_has(needed, operand->key) &&
                              is_crossed_operand(lineariser->activity, call, use_index);
        use->is_wanted = use->has_derivative && operand->is_written;
        is_active |= use->is_wanted;
    }
    return is_active;
}

static bool is_seeded(const Lineariser *lineariser, const Cell *cell)
{
    const Port *port = signature_port(lineariser->signature, cell->object->var);
    return !port || list_length(port->dependent) || list_length(port->independent);
}

/* The shadow of the caller's workspace holds anything, and is cleared where it is met. */
static void check_workspace(const Lineariser *lineariser, const BoxCall *call, int index)
{
    bool has_footprint = is_measured(call, index) && type_is_floating(operand_at(call, index)->held);
    FOR_EACH_CELL (cell, has_footprint ? NULL : call->found[index].reals->cells) {
        cell->is_unmeasured = true;
        if (lineariser->signature->mode == MODE_REVERSE && cell->has_shadow &&
            cell->object->kind == OBJECT_ENTRY && !has_known_extent(cell) && !is_seeded(lineariser, cell))
            report_extent(call, index, "set its adjoint, which is workspace, to zero");
    }
}

/* ---- Values ---- */

/* A handle that leads to nothing of the program's. */
static bool is_foreign(const OperandUse *use)
{
    FOR_EACH_CELL (cell, use->place->cells)
        if (cell->object->kind != OBJECT_FOREIGN && cell->parent->type && type_bytes(cell->parent->type))
            return false;
    return true;
}

static bool is_saved_by_parts(const BoxCall *call, int index)
{
    const Operand *operand = operand_at(call, index);
    return operand->is_read && !call->site->is_split && !operand->is_unread_by_adjoint && operand->held &&
           has_known_parts(operand);
}

static void choose_value(const BoxCall *call, int index)
{
    const Operand *operand = operand_at(call, index);
    OperandUse *use = &call->ruled.uses[index];
    if (!call->ruled.rule->operands[index].is_array || operand->is_string || operand->role == ROLE_RESULT ||
        (operand->is_unread_by_adjoint && (operand->global || is_measured(call, index))))
        return;
    bool is_overwritten = operand->is_read && operand->is_written && !call->site->is_split;
    use->is_needed_on_entry = is_measured(call, index) && (is_overwritten || operand->held->is_verbatim);
    use->is_needed_on_exit = !use->is_needed_on_entry;
    if (is_overwritten && !use->is_needed_on_entry && !operand->is_unread_by_adjoint && !is_foreign(use) &&
        !is_saved_by_parts(call, index))
        report_extent(call, index, "save what the call may overwrite");
}

/* Tapenade saves the first element where it knows no more. */
static bool is_saved_alone(const BoxCall *call, int index)
{
    const Operand *operand = operand_at(call, index);
    return call->site->box->is_guessed && operand->is_read && operand->is_written && !call->site->is_split &&
           !operand->is_deep && !operand->is_string && !operand->is_optional && !is_measured(call, index);
}

static bool may_die(const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells)
        if (cell->object->kind == OBJECT_VARIABLE && cell->object->var->kind != VAR_GLOBAL)
            return true;
    return false;
}

static void check_lost_values(const BoxCall *call)
{
    FOR_EACH_USE (use, &call->ruled) {
        const Operand *operand = operand_at(call, use_index);
        bool matters = operand->is_read && !operand->is_written && !operand->is_unread_by_adjoint &&
                       !is_saved_by_parts(call, use_index);
        if (use->is_lost && !use->is_kept && !is_foreign(use) && (matters || may_die(use->place->cells)))
            report_extent(call, use_index, "keep it until the backward sweep");
    }
}

static const char *replay_obstacle(const BoxCall *call)
{
    const char *name = call->site->box->name;
    if (call->site->is_split)
        return arena_format("'%s' keeps a stack of its own", call->site->box->names[PART_FORWARD_OF_BOX]);
    FOR_EACH (Operand, operand, call->site->operands)
        if (call->ruled.rule->operands[operand_index].is_array && !operand->is_string &&
            !is_measured(call, operand_index) && !call->ruled.uses[operand_index].has_parts)
            return arena_format("the extent of '%s' in the call of '%s' is not known", operand->name, name);
    return NULL;
}

void linearise_box_call(const Lineariser *lineariser, Builder *at, Stmt *stmt)
{
    BoxCall *call = (BoxCall *)stmt->facts->ruled;
    call->call = stmt;
    call->shadows = lineariser->shadows;
    FOR_EACH (Operand, operand, call->site->operands)
        if (call->ruled.rule->operands[operand_index].is_array && !operand->is_deep &&
            !operand->is_optional && !operand->is_string && !is_measured(call, operand_index))
            call->found[operand_index].count = count_by_targets(operand, call_argument(stmt, operand_index));
    bool is_active = choose_derivatives(lineariser, call);
    FOR_EACH_USE (use, &call->ruled)
        if (!use->is_wanted)
            emit_erasure(lineariser, *at, call, use_index);
    if (!is_active) {
        /* From here on it is a call like any other without source. */
        stmt->value = expr_function(routine_of_site((Site *)call->site, stmt_callee(stmt), false));
        stmt->facts->ruled = NULL;
        list_add(at->block, stmt);
        return;
    }
    FOR_EACH_USE (use, &call->ruled) {
        if (use->is_wanted)
            check_workspace(lineariser, call, use_index);
        if (lineariser->signature->mode == MODE_REVERSE)
            choose_value(call, use_index);
        const Operand *operand = operand_at(call, use_index);
        use->has_parts = operand->is_read && operand->held && !operand->constant && has_known_parts(operand);
    }
    call->ruled.obstacle = replay_obstacle(call);
    linearise_ruled_call(lineariser, at, stmt);
}

/* ---- The placeholders ---- */

static void pass(Function *callee, List *arguments, const char *name, Expr *argument, bool is_linear)
{
    argument = argument ? argument : expr_zero(&type_int);
    list_add(callee->parameters,
             NEW(Var, name, type_unqualified(argument->type), VAR_PARAMETER, .is_linear = is_linear));
    list_add(arguments, argument);
}

static Handling handling_of(const BoxCall *call, int index)
{
    const Operand *operand = operand_at(call, index);
    const OperandUse *use = &call->ruled.uses[index];
    bool is_array = call->ruled.rule->operands[index].is_array;
    Keeping keeping = use->is_needed_on_entry                                       ? VALUE_KEPT_ON_ENTRY
                      : use->is_kept                                                ? VALUE_KEPT_ON_EXIT
                      : operand->is_string && is_array                              ? VALUE_STRING
                      : is_saved_by_parts(call, index)                              ? VALUE_PARTS_SAVED
                      : is_saved_alone(call, index)                                 ? VALUE_FIRST_SAVED
                      : use->is_needed_on_exit || (!is_array && !operand->constant) ? VALUE_PASSED
                                                                                    : VALUE_NONE;
    return (Handling){keeping, call->found[index].count,
                      operand->has_reals ? shadow_type(call->shadows, operand->held) : NULL,
                      use->shadow != NULL,
                      is_array && use->shadow && !all_have_shadows(pointer_targets(use->address))};
}

/* Gives the call these operands, and then the shadows. */
static void make_placeholder(Stmt *stmt, const BoxCall *call, BoxPart part, const List *operands)
{
    const Site *site = call->site;
    Placeholder *placeholder = NEW(Placeholder, site, part, NEW_ARRAY(Handling, site->rule.count));
    Function *callee =
        NEW(Function, site->box->names[part], stmt->target ? site->routine->result : &type_void,
            list_lasting(list_new()), .is_rule_part = true);
    stmt->arguments = list_new();
    FOR_EACH (Operand, operand, site->operands) {
        placeholder->handlings[operand_index] = handling_of(call, operand_index);
        pass(callee, stmt->arguments, operand->name, list_at(operands, operand_index), false);
    }
    FOR_EACH (Operand, operand, site->operands) {
        bool is_taken = part != PART_FORWARD_OF_BOX || (site->is_split && may_be_paired(site, part, operand));
        Expr *shadow = is_taken ? expr_copy(call->ruled.uses[operand_index].shadow) : NULL;
        if (shadow && type_is_floating(operand->held))
            shadow = expr_convert(type_pointer(operand->held), shadow);
        pass(callee, stmt->arguments, "derivative", shadow, shadow != NULL);
    }
    pass(callee, stmt->arguments, "nbdirs", expr_integer(&type_int, 1), false);
    pass(callee, stmt->arguments, "nbdirsmax", expr_integer(&type_int, 1), false);
    stmt->value = expr_function(callee);
    map_put(map_cache(&placeholders_key), callee, placeholder);
}

void redirect_box(Stmt *stmt, const RuledCall *ruled, bool is_reverse)
{
    const BoxCall *call = (const BoxCall *)ruled;
    /* A pointer to a procedure is needed again too. */
    FOR_EACH (Operand, operand, call->site->operands)
        if (!operand->held && !operand->constant)
            ruled->uses[operand_index].value = copy_of_argument(stmt, operand_index);
    make_placeholder(stmt, call, is_reverse ? PART_FORWARD_OF_BOX : PART_TANGENT_OF_BOX, stmt->arguments);
}

Stmt *derive_box(Builder *at, const RuledCall *ruled, bool is_reverse)
{
    if (!is_reverse)
        return NULL;
    const BoxCall *call = (const BoxCall *)ruled;
    check_lost_values(call);
    List *operands = list_new();
    FOR_EACH_USE (use, ruled) {
        Keeping keeping = handling_of(call, use_index).keeping;
        bool is_passed =
            keeping == VALUE_PASSED || keeping == VALUE_FIRST_SAVED || keeping == VALUE_PARTS_SAVED;
        list_add(operands, is_passed ? expr_copy(use->value ? use->value : use->address) : NULL);
    }
    Stmt *stmt = emit(at, STMT_CALL);
    make_placeholder(stmt, call, derivative_part(call->site, MODE_REVERSE), operands);
    return stmt;
}
