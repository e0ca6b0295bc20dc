/* Copies the routines that lead to calls with hand-written rules, and adds probes after those calls:
 *
 *     solve(n, a, x);
 *     for each i:  probes[0] += weight(i) * x[i];
 *     tally[CALLS] += 1;  tally[SITE] = 0;
 *     if (tally[CALLS] >= tally[LIMIT]) return;
 *
 * The copies pass for source, so the original and both derivatives count the same calls. What a call only
 * reads is probed too, which shows up an adjoint that overwrites where it should add.
 */
#include "diff/cursor.h"
#include "diff/lookup.h"
#include "rules/boxes/sites.h"
#include "rules/own.h"
#include "validate/parts.h"

enum { PROBES = 16, WEIGHTS = 7 };

typedef struct {
    Program *program;
    List *suspects;
    Map *rules;  /* a routine that has a tangent of the user's, to its OwnRule */
    Map *copies; /* each routine that leads to a suspect, to its copy */
    Function *function;
    Measurer measurer;
    int probes; /* so far; they share the elements by turns */
} Prober;

static Expr *number(int value)
{
    return expr_integer(&type_int, value);
}

/* ---- The suspects ---- */

static int site_at(const List *suspects, const Stmt *call)
{
    const Function *callee = stmt_callee(call);
    const char *name = !callee           ? ""
                       : site_of(callee) ? site_of(callee)->box->name
                                         : function_source(callee)->name;
    FOR_EACH (Suspect, suspect, suspects)
        if (suspect->span.line == call->span.line && suspect->span.column == call->span.column &&
            g_strcmp0(suspect->span.file, call->span.file) == 0 && g_str_equal(suspect->routine, name))
            return suspect_index;
    return -1;
}

/* Only an active call is one, so that no rule is asked for a derivative that it need not have. */
static void find_suspects(Prober *prober, Function *routine, const Head *head, const Request *request)
{
    Diagnostics *ignored = diagnostics_new();
    if (!adopt_own_rules(prober->program, routine, request, ignored))
        return;
    Analysis *analysis = analyse(prober->program, function_copy(routine));
    const Signature *signature = signature_fix(analysis, head, request, ignored);
    FOR_EACH (Function, function, signature ? analysis->functions : NULL)
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements) {
            Function *callee = stmt_callee(stmt);
            const Site *site = site_of(callee);
            if (!(site || (callee && callee->stands_for && rule_of_stand_in(callee->origin))) ||
                site_at(prober->suspects, stmt) >= 0 ||
                !(site ? stmt->facts->is_active : facts_of(analysis, callee)->is_active))
                continue;
            list_add(prober->suspects,
                     NEW(Suspect, site ? site->box->name : callee->stands_for->name, stmt->span));
            if (!site)
                map_put(prober->rules, callee->stands_for, rule_of_stand_in(callee->origin));
        }
    analysis_release(analysis);
}

/* ---- The probes ---- */

static Expr *own_parameter(const Prober *prober, int position)
{
    return expr_var(list_at(prober->function->parameters, position));
}

static Expr *in_tally(const Prober *prober, int index)
{
    return expr_element(own_parameter(prober, PARAMETER_TALLY), number(index));
}

/* `value` is a number, or leads to `count` of them unless it has a rank. Without a count, the first serves.
 */
static void emit_probe(Prober *prober, Builder *at, const Expr *value, Expr *count)
{
    Cursor cursor = {NULL, *at, expr_copy(value)};
    Expr *index = number(0);
    if (value->type->rank) {
        cursor_enter(&cursor);
        index = expr_copy(cursor.primal->operands[1]->operands[0]);
    } else if (type_is_pointer(value->type)) {
        cursor.primal =
            expr_convert(type_with_element(value->type, type_innermost(value->type->element)), cursor.primal);
        if (count && !expr_is_number(count, 1)) {
            cursor_enter_array(&cursor, count);
            index = expr_var(((Stmt *)list_last(at->block))->var);
        } else {
            cursor_enter(&cursor);
        }
    }
    /* Errors that would cancel in a plain sum do not in this one. */
    const Expr *weight = expr_plus(expr_binary(OP_REM, index, number(WEIGHTS)), WEIGHTS);
    const List *reals = reals_of(cursor.primal);
    FOR_EACH (Expr, real, reals) {
        Expr *probe =
            expr_element(own_parameter(prober, PARAMETER_PROBES), number(prober->probes++ % PROBES));
        Expr *term = expr_binary(OP_MUL, expr_convert(&type_double, expr_copy(weight)),
                                 expr_convert(&type_double, real));
        emit_assign(&cursor.at, probe, expr_binary(OP_ADD, expr_copy(probe), term));
    }
}

static void probe_box(Prober *prober, Builder *at, const Stmt *call, const Site *site)
{
    FOR_EACH (Operand, operand, site->operands) {
        const Expr *argument = call_argument(call, operand_index);
        bool is_needed = map_has(site->box->needed[MODE_TANGENT], operand->key) ||
                         map_has(site->box->needed[MODE_REVERSE], operand->key);
        if (!is_needed || !operand->held || !type_is_floating(operand->held) || operand->is_optional ||
            operand->constant)
            continue;
        /* The rest of an array may be undefined. */
        Expr *count = expr_integer(&type_offset, 1);
        for (int i = 0; operand->is_whole && i < operand->extents; i++)
            count = expr_binary(OP_MUL, count, copy_of_argument(call, operand->first_extent + i));
        emit_probe(prober, at, argument, count);
    }
}

/* NULL if it is not known. */
static Expr *extent_for_rule(Prober *prober, const Stmt *call, const OwnRule *rule, int position)
{
    const Var *parameter = list_at(rule->routine->parameters, position);
    const Var *twin =
        list_at(rule->tangent->parameters, ((Pairing *)list_at(rule->pairings, position))->value);
    if (parameter->type->is_single || twin->type->is_single || parameter->type->rank)
        return NULL;
    Map *arguments = map_new();
    FOR_EACH (Pairing, pairing, rule->pairings) {
        const Var *own = list_at(rule->routine->parameters, pairing_index);
        const Var *other = list_at(rule->tangent->parameters, pairing->value);
        Expr *argument = call_argument(call, pairing_index);
        map_put(arguments, own, argument);
        if (type_is_pointer(other->type) == type_is_pointer(argument->type))
            map_put(arguments, other, argument);
        else if (type_is_data_pointer(argument->type))
            map_put(arguments, other, expr_dereference(expr_copy(argument)));
    }
    long unit = type_bytes(number_of(parameter));
    Expr *count = declared_elements(twin, unit, arguments);
    count = count ? count : declared_elements(parameter, unit, arguments);
    bool is_whole = true;
    count = count ? count : measure_rest(&prober->measurer, call_argument(call, position), unit, &is_whole);
    return is_whole ? count : NULL;
}

static void probe_own_rule(Prober *prober, Builder *at, const Stmt *call, const OwnRule *rule)
{
    FOR_EACH (Pairing, pairing, rule->pairings) {
        const Var *parameter = list_at(rule->routine->parameters, pairing_index);
        if (pairing->derivative >= 0 && parameter && type_is_pointer(parameter->type) &&
            number_of(parameter) && !parameter->is_optional)
            emit_probe(prober, at, call_argument(call, pairing_index),
                       extent_for_rule(prober, call, rule, pairing_index));
    }
    if (call->target && type_is_floating(call->target->type))
        emit_probe(prober, at, call->target, NULL);
}

static bool probe_call(Builder *at, Stmt *call, void *context)
{
    Prober *prober = context;
    Function *callee = stmt_callee(call), *copy = callee ? map_get(prober->copies, callee) : NULL;
    int site = site_at(prober->suspects, call);
    if (site < 0 && !copy)
        return false;
    list_add(at->block, call);
    if (site < 0) {
        call->value = expr_function(copy);
        for (int i = 0; i < PROBE_PARAMETERS; i++)
            list_insert(call->arguments, i, own_parameter(prober, i));
    } else {
        if (site_of(callee))
            probe_box(prober, at, call, site_of(callee));
        else
            probe_own_rule(prober, at, call, map_get(prober->rules, callee));
        emit_assign(at, in_tally(prober, TALLY_CALLS), expr_plus(in_tally(prober, TALLY_CALLS), 1));
        emit_assign(at, in_tally(prober, TALLY_SITE), number(site));
    }
    Builder done =
        inside(emit_if(at, expr_binary(OP_GE, in_tally(prober, TALLY_CALLS), in_tally(prober, TALLY_LIMIT))));
    const Type *result = type_unqualified(prober->function->result);
    emit(&done, STMT_RETURN)->value = result->kind == TYPE_VOID ? NULL : expr_zero(result);
    return true;
}

/* ---- The copies ---- */

static Var *array_parameter(const Function *function, const char *name, const Type *element, int length)
{
    Var *array =
        NEW(Var, name, type_pointer(element), VAR_PARAMETER, function->span, list_of(number(length)));
    if (function->file->form != SOURCE_C)
        array->type = type_counted_from_one(array->type, length);
    return array;
}

static Function *copy_as_source(const Function *function)
{
    Function *copy = function_copy(function);
    const Interface *old = function->interface;
    copy->name = arena_format("%.50s_probed", function->name);
    copy->origin = copy->host = copy->stand_in = NULL;
    copy->comment = NULL;
    copy->is_private = true;
    copy->is_stateless = copy->is_separate = false;
    if (old)
        copy->interface = NEW(Interface, .is_recursive = old->is_recursive,
                              .alternate_returns = old->alternate_returns, .passed = -1);
    list_insert(copy->parameters, PARAMETER_TALLY,
                array_parameter(function, "adjoin_tally", &type_int, TALLY_LENGTH));
    list_insert(copy->parameters, PARAMETER_PROBES,
                array_parameter(function, "adjoin_probes", &type_double, PROBES));
    return copy;
}

static bool leads_to_suspect(const Prober *prober, const Function *function)
{
    FOR_EACH_STMT (stmt, function->body)
        if (stmt_callee(stmt) &&
            (site_at(prober->suspects, stmt) >= 0 || map_has(prober->copies, stmt_callee(stmt))))
            return true;
    return false;
}

/* Returns the copies. A routine with a rule is not looked into. */
static List *copy_callers(const Prober *prober, Function *routine)
{
    List *tree = list_of(routine), *copies = list_new();
    Map *seen = map_new();
    map_add(seen, routine);
    FOR_EACH (Function, function, tree)
        FOR_EACH_STMT (stmt, function->body)
            if (stmt_callee(stmt) && !stmt_callee(stmt)->stand_in && map_add(seen, stmt_callee(stmt)))
                list_add(tree, stmt_callee(stmt));
    for (int before = -1; before != list_length(copies);) {
        before = list_length(copies);
        FOR_EACH_REVERSED (Function, function, tree)
            if (!map_has(prober->copies, function) && leads_to_suspect(prober, function)) {
                list_add(copies, copy_as_source(function));
                map_put(prober->copies, function, list_last(copies));
            }
    }
    return copies;
}

/* A function's result goes by the function's name. */
static List *with_result_renamed(const List *listed, const Function *routine, const Function *copy)
{
    List *renamed = list_new();
    FOR_EACH (List, words, listed) {
        list_add(renamed, list_copy(words));
        if (is_routine_name(routine, list_at(words, 0)))
            ((List *)list_last(renamed))->pdata[0] = (void *)copy->name;
    }
    return renamed;
}

/* Lets the extents that the head gives count as declared ones, which can be measured. */
static void declare_stated_extents(Program *program, Function *copy, const Head *head)
{
    Analysis *analysis = analyse(program, function_copy(copy));
    Signature *signature = signature_new(analysis->head);
    Map *own = map_new();
    FOR_EACH (Var, parameter, analysis->head->parameters)
        map_put(own, parameter, expr_var(list_at(copy->parameters, parameter_index)));
    FOR_EACH (Var, parameter,
              lookup_ports(signature, analysis, head, diagnostics_new()) ? copy->parameters : NULL) {
        const Type *type = parameter->type;
        bool lacks_shape = type_is_data_pointer(type) && !parameter->shape && !copy->interface;
        const Port *port = list_at(signature->ports, parameter_index);
        Expr *extent = lacks_shape ? stated_extent(port, "", 0, type->element) : NULL;
        if (!extent)
            continue;
        expr_substitute(&extent, own);
        parameter->shape = list_of(extent);
    }
    analysis_release(analysis);
}

Head *add_probes(Program *program, Function *routine, const Head *head, const List *requests, List *suspects)
{
    Prober prober = {program, suspects, map_new(), map_new()};
    FOR_EACH (Request, request, requests)
        find_suspects(&prober, routine, head, request);
    const List *copies = copy_callers(&prober, routine);
    Function *top = map_get(prober.copies, routine);
    if (!top)
        return NULL;
    Head *probed =
        NEW(Head, .routine = top->name, .dependents = with_result_renamed(head->dependents, routine, top),
            .independents = head->independents);
    list_add(probed->dependents, list_of((void *)((Var *)list_at(top->parameters, PARAMETER_PROBES))->name));
    declare_stated_extents(program, top, probed);
    FOR_EACH (Function, copy, copies) {
        prober.function = copy;
        prober.measurer = (Measurer){copy, list_new(), map_new()};
        block_rewrite(copy->body, probe_call, &prober);
        finish_measuring(&prober.measurer);
        list_add(program->functions, copy);
    }
    return probed;
}
