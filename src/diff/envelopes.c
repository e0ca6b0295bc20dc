#include "diff/envelopes.h"

#include "analysis/kills.h"
#include "analysis/state.h"
#include "diff/lookup.h"

/* Each implied head repeats the work on its whole call tree. This is for all of them, in statements. */
enum { IMPLIED_BUDGET = 10000 };

typedef struct {
    List *listings;
    Map *keys; /* the set of their texts */
    GString *text;
} Envelope;

typedef struct {
    Mentions tree;
    bool may_be_implied, is_specialised, is_taken;
    List *envelopes; /* one, unless it is specialised */
} Callee;

struct Envelopes {
    const Request *request;
    List *routines;
    Map *callees; /* each of those to its Callee */
};

/* ---- Which routines count ---- */

static void add_callees_first(Function *function, Map *seen, List *order)
{
    if (!function->body || function->is_library || !map_add(seen, function))
        return;
    const List *callees = mentioned_functions(function);
    FOR_EACH (Function, callee, callees)
        add_callees_first(callee, seen, order);
    list_add(order, function);
}

static bool drivers_can_call(const Function *function)
{
    return !function->is_private && !function->host && !function->is_bridge && !function->is_variadic &&
           !function->stands_for && function->file &&
           (function->interface || function->file->form == SOURCE_C);
}

/* A second way in could make the output replace the file that keeps such a variable. */
static bool keeps_hidden_state(const Mentions *tree)
{
    FOR_EACH (Var, global, tree->globals)
        if ((global->enclosing || (global->is_private && !global->module)) && map_has(tree->written, global))
            return true;
    return false;
}

static bool is_specialised(const Request *request, const Function *function)
{
    FOR_EACH (const char, name, request->specialised_routines)
        if (g_str_equal(name, "%all%") || is_routine_name(function, name))
            return true;
    return false;
}

static void refuse_unknown_routines(const Program *program, const List *names, Diagnostics *diags)
{
    FOR_EACH (const char, name, names) {
        bool is_known = g_str_equal(name, "%all%");
        FOR_EACH (Function, function, program->functions)
            is_known |= is_routine_name(function, name);
        if (is_known)
            continue;
        diag_error(diags, (Span){0}, "-specializeactivity names '%s', but no input has such a routine", name);
        diag_help(diags, "correct the name, or give %%all%%");
    }
}

static bool is_affordable(const List *routines, const List *named)
{
    int size = 0;
    FOR_EACH (Function, routine, routines)
        if (size <= IMPLIED_BUDGET && drivers_can_call(routine) && !list_has(named, routine))
            size += call_tree_size(routine);
    return size <= IMPLIED_BUDGET;
}

Envelopes *envelopes_new(const Program *program, const List *named, const Request *request,
                         Diagnostics *diags)
{
    Envelopes *envelopes = NEW(Envelopes, request, list_new(), map_new());
    refuse_unknown_routines(program, request->specialised_routines, diags);
    List *reached = list_new();
    Map *seen = map_new();
    FOR_EACH (Function, routine, named)
        add_callees_first(routine, seen, reached);
    bool implies_all = request->is_tapenade && !request->omits_callees && is_affordable(reached, named);
    if (request->is_tapenade && !implies_all) {
        diag_note(diags, (Span){0}, "%s, so only the heads have derivatives that a driver can call",
                  request->omits_callees ? "a callee could not be made a head" : "the program is large");
        diag_help(diags,
                  "if it calls that of another routine, add that to -head with its lists, as in p(y)/(x)");
    }
    Map *defined = map_new_by_text();
    FOR_EACH (Function, function, program->functions)
        if (function->body)
            map_add(defined, function->name);
    FOR_EACH_REVERSED (Function, routine, reached) {
        Callee *callee =
            NEW(Callee, .is_specialised = is_specialised(request, routine), .envelopes = list_new());
        bool is_wanted = (implies_all || callee->is_specialised) && drivers_can_call(routine) &&
                         !request->is_recorded &&
                         !map_has(defined, named_by(request->naming.routine, routine->name));
        if (!is_wanted && !list_has(named, routine))
            continue;
        callee->tree = mentions_from(list_of(routine), NULL, NULL);
        callee->may_be_implied = is_wanted && !keeps_hidden_state(&callee->tree);
        list_add(envelopes->routines, routine);
        map_put(envelopes->callees, routine, callee);
    }
    return envelopes;
}

const List *envelope_routines(const Envelopes *envelopes)
{
    return envelopes->routines;
}

/* ---- What a call wants ---- */

typedef struct {
    const Activity *activity;
    const StmtFacts *call, *first, *last; /* the call, and the callee's statements at either end */
    Map *kept; /* the set of the Values of parameters whose adjoints their callers have a use for */
    Map *kills;
    const Kills *callee; /* may be NULL */
    Envelope *envelope;
    Listing port;
    Map *seen;
} Survey;

static void add_listing(const Survey *survey, const char *path, bool is_dependent)
{
    Listing listing = survey->port;
    listing.path = path;
    listing.is_dependent = is_dependent;
    const char *key =
        arena_format("%d %p %s %d;", listing.position, (void *)listing.global, path, is_dependent);
    if (!map_add(survey->envelope->keys, key))
        return;
    list_add(survey->envelope->listings, arena_copy(&listing, sizeof listing));
    g_string_append(survey->envelope->text, key);
}

/* A caller's scalar that only ever takes results seems useful whenever the callee has a use for it. */
static bool is_never_read(const Survey *survey, const Cell *cell)
{
    const Function *caller = survey->call->function;
    const Kills *own = map_get(survey->kills, caller);
    const Var *var = cell->object->kind == OBJECT_VARIABLE ? cell->object->var : NULL;
    bool is_local = false;
    if (!own || !var || !type_is_floating(var->type) || map_has(own->read, cell))
        return false;
    FOR_EACH (Stmt, stmt, facts_of(survey->activity->analysis, caller)->statements) {
        is_local |= stmt->kind == STMT_DECLARE && stmt->var == var;
        FOR_EACH (Function, callee, stmt->facts->callees) {
            const Kills *inner = map_get(survey->kills, callee);
            if (inner && map_has(inner->exposed, cell))
                return false;
        }
    }
    return is_local;
}

static void list_cells(const Survey *survey, Cell *cell, const char *path)
{
    if (!cell_is_current(cell) || !map_add(survey->seen, cell))
        return;
    if (cell_is_floating(cell) && cell->has_shadow) {
        if (spread_reaches_cell(survey->activity->varied, cell, survey->first) &&
            !is_dead_on_entry(survey->callee, cell))
            add_listing(survey, path, false);
        if (spread_reaches_cell(survey->activity->useful, cell, survey->last) && !is_never_read(survey, cell))
            add_listing(survey, path, true);
    }
    FOR_EACH (Cell, child, cell->children)
        list_cells(survey, child,
                   child->field && child->field->name ? arena_format("%s.%s", path, child->field->name)
                                                      : path);
    FOR_EACH_CELL (target, cell->targets)
        list_cells(survey, position_current(target), path);
}

static bool has_value(const Expr *node, const void *value)
{
    return node->kind == EXPR_VAR && node->value == value;
}

/* Whether the variable that is passed for a scalar still matters after the call. */
static bool is_useful_after(const Survey *survey, const Expr *argument)
{
    if (!expr_is_place(argument))
        return false;
    if (!argument->value)
        return spread_reaches_place(survey->activity->useful, argument, survey->last);
    const Stmt *definition = argument->value->stmt;
    bool is_after = false;
    bool is_useful = map_has(survey->kept, argument->value) ||
                     (survey->call->is_repeated && !(definition && definition->facts->is_repeated));
    FOR_EACH (Stmt, stmt, facts_of(survey->activity->analysis, survey->call->function)->statements) {
        FOR_EACH_EXPR (expr, stmt)
            is_useful |= is_after && stmt->facts->is_active && expr_any(expr, has_value, argument->value);
        is_after |= stmt->facts == survey->call;
    }
    return is_useful;
}

static void list_variable(Survey *survey, Listing port, const Var *var, const Value *value)
{
    const Object *object = value ? NULL : map_get(survey->activity->analysis->memory->variables, var);
    survey->port = port;
    survey->seen = map_new();
    if (object)
        list_cells(survey, object->whole, "");
    FOR_EACH_CELL (target, value ? value->targets : NULL)
        list_cells(survey, position_current(target), "");
}

static void list_call(Survey *survey, const FunctionFacts *callee, const List *globals)
{
    FOR_EACH (Expr, entry, callee->entries) {
        list_variable(survey, (Listing){entry_index}, entry->var, entry->value);
        if (!entry->value || !type_is_floating(entry->type) ||
            !spread_reaches(survey->activity->varied, entry->value->node))
            continue;
        add_listing(survey, "", false);
        if (map_has(survey->kept, entry->value))
            add_listing(survey, "", true);
    }
    if (callee->result && callee->result->value && callee->result->value->has_shadow) {
        survey->port = (Listing){LISTING_RESULT};
        add_listing(survey, "", true);
    }
    FOR_EACH (Var, global, globals)
        list_variable(survey, (Listing){.global = global}, global, NULL);
}

static void add_call(Callee *callee, Survey *survey, const FunctionFacts *instance)
{
    bool is_new = callee->is_specialised || !list_length(callee->envelopes);
    survey->envelope =
        is_new ? NEW(Envelope, list_new(), map_new_by_text(), text_new()) : list_last(callee->envelopes);
    list_call(survey, instance, callee->tree.globals);
    FOR_EACH (Envelope, known, callee->envelopes)
        is_new &= !g_string_equal(known->text, survey->envelope->text);
    if (is_new)
        list_add(callee->envelopes, survey->envelope);
}

void envelopes_add(Envelopes *envelopes, const Signature *signature, const Activity *activity)
{
    const Analysis *analysis = activity->analysis;
    Survey survey = {activity, .kept = map_new(), .kills = signature->source_kills};
    FOR_EACH (Expr, entry, facts_of(analysis, analysis->head)->entries)
        if (list_length(signature_port(signature, entry->var)->dependent))
            map_add(survey.kept, entry->value);
    FOR_EACH (Function, caller, list_length(envelopes->routines) > 1 ? analysis->functions : NULL)
        FOR_EACH (Stmt, call, facts_of(analysis, caller)->statements)
            FOR_EACH (Function, function, call->facts->callees) {
                const FunctionFacts *instance = facts_of(analysis, function);
                if (!instance || !instance->is_active || !list_length(instance->statements))
                    continue;
                survey.call = call->facts;
                survey.callee = map_get(survey.kills, function);
                survey.first = ((const Stmt *)list_at(instance->statements, 0))->facts;
                survey.last = ((const Stmt *)list_last(instance->statements))->facts;
                FOR_EACH (Expr, entry, instance->entries)
                    if (entry->value && entry->value->has_shadow && type_is_floating(entry->type) &&
                        entry_index < list_length(call->arguments) &&
                        is_useful_after(&survey, list_at(call->arguments, entry_index)))
                        map_add(survey.kept, entry->value);
                Callee *callee = map_get(envelopes->callees, function->origin);
                /* The kinds of call are told apart once, under the user's own heads. */
                if (callee && !(callee->is_specialised && signature->is_implied))
                    add_call(callee, &survey, instance);
            }
}

/* ---- Heads ---- */

const Head *head_with_envelope(Envelopes *envelopes, const Function *routine, const Head *head)
{
    Callee *callee = map_get(envelopes->callees, routine);
    if (callee->is_taken || callee->is_specialised || (head && head->tag))
        return head;
    callee->is_taken = true;
    const Envelope *envelope = list_last(callee->envelopes);
    if (!envelope || !head || envelopes->request->fixes_interface)
        return head;
    Head *widened = arena_copy(head, sizeof *head);
    widened->inherited = envelope->listings;
    return widened;
}

List *implied_heads(Envelopes *envelopes, const Function *routine)
{
    const Callee *callee = map_get(envelopes->callees, routine);
    List *heads = list_new();
    FOR_EACH (Envelope, envelope, callee->may_be_implied && !callee->is_taken ? callee->envelopes : NULL)
        list_add(heads,
                 NEW(Head, .routine = routine->name, .inherited = envelope->listings, .is_implied = true));
    return heads;
}
