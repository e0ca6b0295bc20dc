/* Finds the user's tangents, and checks their signatures and what they cover. */
#include "rules/own.h"

#include "analysis/state.h"
#include "diff/blends.h"

#include <string.h>

static const char made_key, rules_key;

static List *made_functions(void)
{
    return map_list(map_cache(&made_key), &made_key);
}

const Type *number_of(const Var *parameter)
{
    const Type *type = parameter->type;
    type = type_innermost(type_is_data_pointer(type) ? type->element : type);
    return type_is_floating(type) || type_is_integral(type) ? type_unqualified(type) : NULL;
}

static bool is_real(const Var *parameter)
{
    return number_of(parameter) && type_is_floating(number_of(parameter));
}

bool has_real_result(const Function *routine)
{
    return type_is_floating(routine->result);
}

/* ---- Signatures ---- */

static const Type *referenced(const Type *type)
{
    return type_is_data_pointer(type) && !type_is_described(type) ? type->element : type;
}

/* In Fortran, whether a scalar goes by value or by address is the front end's choice. */
static bool are_alike(const Function *routine, const Var *a, const Var *b)
{
    if (!a || !b || !routine->interface)
        return a && b && type_same(a->type, b->type);
    const Type *one = referenced(a->type);
    const Type *other = referenced(b->type);
    return type_same(one, other) || (one->is_verbatim && other->is_verbatim);
}

static bool is_named_as_derivative(const Var *derivative, const Var *value)
{
    const char *rest =
        g_str_has_prefix(derivative->name, value->name) ? derivative->name + strlen(value->name) : "";
    return *rest == 'd' || g_str_has_prefix(rest, "_d") ||
           (*derivative->name == 'd' && g_str_equal(derivative->name + 1, value->name));
}

static bool has_named_derivative(const Function *tangent)
{
    FOR_EACH (Var, parameter, tangent->parameters)
        if (parameter_index > 0 && is_real(parameter) &&
            is_named_as_derivative(parameter, list_at(tangent->parameters, parameter_index - 1)))
            return true;
    return false;
}

/* NULL if the signatures do not agree. If some reals have no derivative, the names say which have. */
static List *pair_parameters(const Function *routine, const Function *tangent)
{
    int spare =
        list_length(tangent->parameters) - list_length(routine->parameters) - has_real_result(routine);
    int reals = 0;
    FOR_EACH (Var, parameter, routine->parameters)
        reals += is_real(parameter);
    List *pairings = list_new();
    int position = 0;
    FOR_EACH (Var, parameter, routine->parameters) {
        const Var *value = list_at(tangent->parameters, position);
        const Var *next = list_at(tangent->parameters, position + 1);
        if (!are_alike(routine, parameter, value))
            return NULL;
        bool has_derivative = is_real(parameter) && are_alike(routine, parameter, next) &&
                              (spare == reals || next->is_result || is_named_as_derivative(next, value));
        list_add(pairings, NEW(Pairing, position, has_derivative ? position + 1 : -1));
        position += 1 + has_derivative;
    }
    const Var *last = has_real_result(routine) ? list_at(tangent->parameters, position++) : NULL;
    bool delivers = last && type_is_pointer(last->type) && type_same(last->type->element, routine->result);
    return position == list_length(tangent->parameters) && spare > 0 &&
                   type_same(tangent->result, routine->result) && !routine->is_variadic &&
                   delivers == has_real_result(routine)
               ? pairings
               : NULL;
}

/* The tangent that has a derivative for every real. */
static Function *declare_tangent(const Function *routine, const char *name)
{
    Function *tangent = NEW(Function, name, routine->result, list_new(), .span = routine->span);
    if (routine->interface)
        tangent->interface = NEW(Interface, routine->interface->label ? name : NULL, .passed = -1);
    FOR_EACH (Var, parameter, routine->parameters) {
        list_add(tangent->parameters, parameter);
        if (!is_real(parameter))
            continue;
        Var *derivative = arena_copy(parameter, sizeof *parameter);
        derivative->name = arena_format("%sd", parameter->name);
        list_add(tangent->parameters, derivative);
    }
    if (has_real_result(routine))
        list_add(tangent->parameters,
                 NEW(Var, routine->name, type_described(routine->result, 0, false), VAR_PARAMETER));
    return tangent;
}

const char *c_type_text(const Type *type)
{
    if (type_is_pointer(type) || type->kind == TYPE_ARRAY)
        return arena_format("%s*", c_type_text(type->element));
    const char *name = type->alias ? type->alias->name
                       : type->record
                           ? arena_format("struct %s", type->record->name ? type->record->name : "")
                       : type->spelling ? type->spelling
                                        : "void";
    return arena_format("%s%s ", type_is_const(type) ? "const " : "", name);
}

static const char *wanted_signature(const Function *routine, const char *name)
{
    const Function *tangent = declare_tangent(routine, name);
    GString *text = text_new();
    if (routine->interface)
        g_string_printf(text, "%s %s(", routine->result->kind == TYPE_VOID ? "SUBROUTINE" : "FUNCTION", name);
    else
        g_string_printf(text, "%s%s(", c_type_text(routine->result), name);
    FOR_EACH (Var, parameter, tangent->parameters)
        g_string_append_printf(text, "%s%s%s", parameter_index ? ", " : "",
                               routine->interface ? "" : c_type_text(parameter->type), parameter->name);
    return g_string_append(text, ")")->str;
}

static void report_signature(const OwnRule *rule, Diagnostics *diags)
{
    const Function *routine = rule->routine;
    diag_error(diags, rule->span, "'%s' does not have the signature of the tangent of '%s'",
               rule->tangent->name, routine->name);
    diag_help(diags, "declare it as %s, where each derivative has the type of the argument before it%s",
              wanted_signature(routine, rule->tangent->name),
              has_real_result(routine)
                  ? "; it returns the derivative, and the value goes to the last argument"
                  : "");
}

/* ---- Finding them ---- */

/* `$AD TANGENT routine [tangent]`. */
typedef struct {
    const char *routine, *tangent;
    Span span;
} Directive;

static void read_directives(const char *comment, Span span, List *directives)
{
    if (!comment || !strchr(comment, '$'))
        return;
    g_autoptr(GRegex) pattern = g_regex_new("^[ \\t]*\\$AD[ \\t]+TANGENT[ \\t]+(\\w+)[ \\t]*(\\w*)",
                                            G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, comment, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        const char *routine = arena_adopt(g_match_info_fetch(match, 1), g_free);
        const char *tangent = arena_adopt(g_match_info_fetch(match, 2), g_free);
        list_add(directives,
                 NEW(Directive, routine, *tangent ? tangent : arena_format("%s_d", routine), span));
    }
}

static const char *as_spelt_in(const Function *routine, const char *name)
{
    return routine->interface ? arena_adopt(g_ascii_strdown(name, -1), g_free) : name;
}

static const Directive *directive_for(const List *directives, const Function *routine)
{
    FOR_EACH (Directive, directive, directives)
        if (g_str_equal(as_spelt_in(routine, directive->routine), routine->name))
            return directive;
    return NULL;
}

static const char *full_name(const Function *function)
{
    return function->qualified_name ? function->qualified_name : function->name;
}

static bool serves_overload(const Program *program, const Function *tangent, const Function *routine)
{
    FOR_EACH (Function, other,
              routine->qualified_name && !pair_parameters(routine, tangent) ? program->functions : NULL)
        if (g_str_equal(full_name(other), full_name(routine)) && pair_parameters(other, tangent))
            return true;
    return false;
}

/* Of several with the name, the one in the routine's own module or file. */
static Function *nearest_tangent(const Program *program, const List *candidates, const Function *routine)
{
    Function *found = NULL;
    FOR_EACH (Function, tangent, candidates) {
        if (serves_overload(program, tangent, routine))
            continue;
        bool is_beside = tangent->module == routine->module && tangent->file == routine->file;
        bool is_hidden = !is_beside && routine->is_private;
        if (!tangent->interface == !routine->interface && !is_hidden && (is_beside || !found))
            found = tangent;
    }
    return found;
}

static void check_directives(const Program *program, const List *directives, Diagnostics *diags)
{
    FOR_EACH (Directive, directive, directives) {
        bool is_known = false;
        FOR_EACH (Function, function, program->functions)
            is_known |= g_str_equal(as_spelt_in(function, directive->routine), function->name);
        if (is_known)
            continue;
        diag_error(diags, directive->span,
                   "this directive gives a tangent to '%s', which nothing defines or calls",
                   directive->routine);
        diag_help(diags, "write it as $AD TANGENT routine tangent");
    }
}

/* A routine that merely has a name which ends in _d is not taken for a tangent. */
static List *find_rules(const Program *program, Diagnostics *diags)
{
    List *directives = list_new();
    Map *defined = map_new_by_text();
    FOR_EACH (Function, function, program->functions) {
        if ((function->body || function->unreadable) && !function->host && !function->is_library)
            list_add(map_list(defined, full_name(function)), function);
        read_directives(function->comment, function->span, directives);
        FOR_EACH_STMT (stmt, function->body)
            read_directives(stmt->comment, stmt->span, directives);
    }
    check_directives(program, directives, diags);
    List *rules = list_new();
    FOR_EACH (Function, routine, program->functions) {
        const Directive *directive = directive_for(directives, routine);
        const char *name =
            directive ? as_spelt_in(routine, directive->tangent) : arena_format("%s_d", full_name(routine));
        Function *tangent = nearest_tangent(program, map_get(defined, name), routine);
        bool is_meant = tangent && list_length(tangent->parameters) > list_length(routine->parameters) &&
                        (has_named_derivative(tangent) || !routine->body);
        if (routine->host || !(directive || is_meant))
            continue;
        list_add(rules, NEW(OwnRule, routine, tangent ? tangent : declare_tangent(routine, name),
                            .span = tangent ? tangent->span : directive->span));
    }
    return rules;
}

Map *routines_with_tangents(const Program *program)
{
    Map *routines = map_new();
    const List *rules = find_rules(program, diagnostics_new());
    FOR_EACH (OwnRule, rule, rules)
        map_add(routines, rule->routine);
    return routines;
}

/* Those under the head, with the adapters of those that have any, and what is under these. */
static List *routines_under(const Program *program, Function *head)
{
    List *roots = list_of(head), *found = NULL;
    for (int known = 0; known < list_length(roots);) {
        known = list_length(roots);
        Map *tree = mentions_from(roots, NULL, NULL).seen;
        found = list_of(head);
        FOR_EACH (Function, routine, program->functions) {
            if (routine == head || !map_has(tree, routine))
                continue;
            list_add(found, routine);
            for (GivenKind kind = 0; routine->adapters && kind < GIVEN_KINDS; kind++)
                if (routine->adapters->of[kind].adapter &&
                    !map_has(tree, routine->adapters->of[kind].adapter))
                    list_add(roots, routine->adapters->of[kind].adapter);
        }
    }
    return found;
}

/* For the routines that have no tangent under adjoin's own convention. */
static void add_other_stand_ins(Program *program, Function *head, const Request *request, Map *stand_ins,
                                Diagnostics *diags)
{
    bool has_any = request->takes_differences;
    FOR_EACH (Function, routine, program->functions)
        has_any |= routine->adapters || routine->is_marked;
    const List *routines = has_any ? routines_under(program, head) : NULL;
    FOR_EACH (Function, routine, routines) {
        if (routine == head || map_get(stand_ins, routine))
            continue;
        const OwnRule *rule = NULL;
        List *made = made_functions();
        Function *stand_in =
            routine->adapters            ? stand_in_by_adapters(program, routine, request, made, &rule, diags)
            : routine->is_marked         ? stand_in_by_mark(program, routine)
            : request->takes_differences ? stand_in_by_differences(program, routine, routines, made, &rule)
                                         : NULL;
        map_put(stand_ins, routine, stand_in);
        if (stand_in)
            map_put(map_cache(&rules_key), stand_in, rule);
    }
}

bool adopt_own_rules(Program *program, Function *head, const Request *request, Diagnostics *diags)
{
    FOR_EACH (Function, function, program->functions)
        function->stand_in = NULL;
    const List *rules = find_rules(program, diags);
    Map *tree = list_length(rules) ? mentions_from(list_of(head), NULL, NULL).seen : NULL;
    Map *stand_ins = map_new();
    FOR_EACH (OwnRule, rule, rules) {
        /* A tangent that the head itself calls is a part of the program like any other. */
        if (rule->routine == head || !map_has(tree, rule->routine) || map_has(tree, rule->tangent))
            continue;
        rule->pairings = pair_parameters(rule->routine, rule->tangent);
        if (!rule->pairings) {
            report_signature(rule, diags);
            continue;
        }
        Function *stand_in = make_stand_in(program, rule, request, made_functions(), diags);
        map_put(stand_ins, rule->routine, stand_in);
        if (stand_in)
            map_put(map_cache(&rules_key), stand_in, rule);
    }
    add_other_stand_ins(program, head, request, stand_ins, diags);
    /* Each tangent is studied with no stand-in in place. */
    FOR_EACH (Function, routine, program->functions)
        routine->stand_in = map_get(stand_ins, routine);
    return diags->errors == 0;
}

const OwnRule *rule_of_stand_in(const Function *stand_in)
{
    return map_get(map_cache(&rules_key), stand_in);
}

void retire_stand_ins(void)
{
    const List *made = made_functions();
    FOR_EACH (Function, function, made)
        remove_blends(function->body);
}

/* ---- What they cover ---- */

typedef struct {
    const Activity *activity;
    const FunctionFacts *stand_in;
    Map *seen;
    const Var *global; /* the first that a derivative passes through */
} Coverage;

/* Whether a derivative comes into the stand-in by this memory, or would go out by it. */
static bool is_crossed(const Coverage *coverage, Cell *cell)
{
    const StmtFacts *first = ((const Stmt *)list_at(coverage->stand_in->statements, 0))->facts;
    const StmtFacts *last = ((const Stmt *)list_last(coverage->stand_in->statements))->facts;
    if (!map_add(coverage->seen, cell))
        return false;
    bool is_found = cell_is_floating(cell) && (spread_reaches_cell(coverage->activity->varied, cell, first) ||
                                               (cells_have(coverage->stand_in->writes, cell) &&
                                                spread_reaches_cell(coverage->activity->useful, cell, last)));
    FOR_EACH (Cell, child, cell->children)
        is_found = is_found || is_crossed(coverage, child);
    FOR_EACH_CELL (target, cell->targets)
        is_found = is_found || is_crossed(coverage, position_current(target));
    return is_found;
}

static bool is_variable_crossed(const Coverage *coverage, const Var *var)
{
    const Object *object = map_get(coverage->activity->analysis->memory->variables, var);
    return object && is_crossed(coverage, object->whole);
}

static bool is_missed(const Coverage *coverage, const Expr *entry)
{
    if (!entry->value)
        return is_variable_crossed(coverage, entry->var);
    FOR_EACH_CELL (target, entry->value->targets)
        if (is_crossed(coverage, position_current(target)))
            return true;
    return type_is_floating(entry->type) && spread_reaches(coverage->activity->varied, entry->value->node);
}

static void report_missed_arguments(const Coverage *coverage, const OwnRule *rule, Diagnostics *diags)
{
    FOR_EACH (Pairing, pairing, rule->pairings) {
        const Var *parameter = list_at(rule->tangent->parameters, pairing->value);
        if (pairing->derivative >= 0 ||
            !is_missed(coverage, list_at(coverage->stand_in->entries, pairing_index)))
            continue;
        if (rule->kind == RULE_DIFFERENCES) {
            diag_error(diags, rule->span,
                       "cannot take differences of '%s': a derivative passes through '%s', whose extent is "
                       "not known",
                       full_name(rule->routine), parameter->name);
            diag_help(diags, "add the file that defines the routine, or write its derivative");
            continue;
        }
        diag_error(diags, rule->span,
                   "the tangent '%s' has no derivative for '%s', and one passes through that",
                   rule->tangent->name, parameter->name);
        if (is_real(parameter))
            diag_help(diags, "declare it as %s", wanted_signature(rule->routine, rule->tangent->name));
        else
            diag_help(diags, "pass the active reals in it as arguments of their own");
    }
}

static void find_crossed_global(Expr **slot, void *context)
{
    Coverage *coverage = context;
    const Var *var = (*slot)->kind == EXPR_VAR ? (*slot)->var : NULL;
    if (var && var->kind == VAR_GLOBAL && !coverage->global && is_variable_crossed(coverage, var))
        coverage->global = var;
}

static void report_missed_globals(Coverage *coverage, const OwnRule *rule, Function *stand_in,
                                  Diagnostics *diags)
{
    List *tree = list_of(stand_in);
    FOR_EACH (Function, function, tree) {
        block_walk_unshared(function->body, find_crossed_global, coverage);
        FOR_EACH_STMT (stmt, function->body)
            FOR_EACH (Function, callee, stmt->facts->callees)
                if (facts_of(coverage->activity->analysis, callee))
                    list_add_once(tree, callee);
    }
    if (!coverage->global)
        return;
    diag_error(diags, rule->span,
               "the tangent '%s' uses the global '%s', and a derivative passes through that",
               rule->tangent->name, coverage->global->name);
    diag_help(diags, "a rule covers only arguments, so pass '%s' as one", coverage->global->name);
}

void refuse_partial_rules(const Activity *activity, Diagnostics *diags)
{
    FOR_EACH (Function, function, activity->analysis->functions) {
        const OwnRule *rule = function->stands_for ? rule_of_stand_in(function->origin) : NULL;
        if (!rule)
            continue;
        Coverage coverage = {activity, facts_of(activity->analysis, function), map_new()};
        report_missed_arguments(&coverage, rule, diags);
        report_missed_globals(&coverage, rule, function, diags);
    }
}
