/* Chooses the routines that are black boxes, and names their derivatives. */
#include "analysis/messages.h"
#include "ir/hints.h"
#include "rules/boxes/sites.h"
#include "rules/own.h"

typedef struct {
    Program *program;
    const Request *requests[2], *options; /* the second is either of the first */
    Map *boxes;                           /* by routine */
    Map *by_name;                         /* the functions of the program, in lists */
    Measurer measurer;
} Attacher;

static const char sites_key;

List *all_boxes(void)
{
    static const char key;
    return map_list(map_cache(&key), &key);
}

const Site *site_of(const Function *callee)
{
    return callee && !callee->body ? map_get(map_cache(&sites_key), callee) : NULL;
}

Function *routine_of_site(Site *site, const Function *model, bool has_rule)
{
    Function *routine = arena_copy(model, sizeof *model);
    routine->body = NULL;
    routine->stand_in = NULL;
    routine->rule = has_rule ? &site->rule : NULL;
    map_put(map_cache(&sites_key), routine, site);
    return routine;
}

bool calls_box(const Stmt *stmt)
{
    return stmt_callee(stmt) && stmt_callee(stmt)->rule && stmt_callee(stmt)->rule->solve == solve_box_call;
}

/* ---- Which routines ---- */

static const char *as_spelt_for(const Function *routine, const char *name)
{
    return routine->interface ? arena_adopt(g_ascii_strdown(name, -1), g_free) : name;
}

/* The last entry counts, among those of the right kind if there are any. */
static const Description *description_of(const Attacher *attacher, const Function *routine)
{
    const Description *found = NULL;
    bool is_function = routine->result->kind != TYPE_VOID;
    FOR_EACH (Description, entry, attacher->options->descriptions)
        if ((routine->interface ? g_ascii_strcasecmp : g_strcmp0)(entry->name, routine->name) == 0 &&
            (!found || entry->is_function == is_function || found->is_function != is_function))
            found = entry;
    return found;
}

static bool can_be_box(const Function *routine)
{
    const Var *last = list_last(routine->parameters);
    bool gives_number = routine->result->kind == TYPE_VOID || type_is_floating(routine->result) ||
                        type_is_integral(routine->result);
    return !routine->body && !routine->is_library && !routine->verbatim && !routine->is_variadic &&
           !routine->is_passive && !routine->is_separate && call_kind(routine) == CALL_UNKNOWN &&
           gives_number && !(last && last->is_result) &&
           !(routine->interface && list_length(routine->interface->alternate_returns));
}

static Function *function_named(const Attacher *attacher, const Function *routine, const char *name)
{
    FOR_EACH (Function, function, map_get(attacher->by_name, name))
        if (!function->interface == !routine->interface && !function->host && !function->is_library &&
            !(function->interface && function->interface->is_implicit))
            return function;
    return NULL;
}

static void name_part(const Attacher *attacher, const Function *routine, Box *box, BoxPart part,
                      const char *name)
{
    box->names[part] = as_spelt_for(routine, name);
    box->supplied[part] = function_named(attacher, routine, box->names[part]);
    /* A clash with a variable may have given it a number. */
    if (!box->supplied[part])
        box->supplied[part] = function_named(attacher, routine, arena_format("%s0", box->names[part]));
}

static Box *box_new(const Attacher *attacher, const Function *routine)
{
    Box *box = NEW(Box, routine->name, description_of(attacher, routine),
                   {attacher->requests[MODE_TANGENT], attacher->requests[MODE_REVERSE]}, .sites = list_new(),
                   .needed = {map_new(), map_new()}, .declared = list_new());
    for (Mode mode = MODE_TANGENT; mode <= MODE_REVERSE; mode++)
        if (box->requests[mode])
            name_part(attacher, routine, box,
                      mode == MODE_TANGENT ? PART_TANGENT_OF_BOX : PART_ADJOINT_OF_BOX,
                      named_by(box->requests[mode]->naming.routine, routine->name));
    if (box->requests[MODE_REVERSE]) {
        name_part(attacher, routine, box, PART_FORWARD_OF_BOX, arena_format("%s_fwd", routine->name));
        name_part(attacher, routine, box, PART_BACKWARD_OF_BOX, arena_format("%s_bwd", routine->name));
    }
    box->is_guessed = attacher->options->is_tapenade && !box->description;
    return box;
}

static bool has_supplied_pair(const Box *box)
{
    return box->supplied[PART_FORWARD_OF_BOX] && box->supplied[PART_BACKWARD_OF_BOX];
}

/* A tangent of the user's serves every mode, unless there is something more direct. */
static bool is_meant(const Attacher *attacher, const Function *routine, const Box *box, Map *with_tangents)
{
    bool has_tangent = map_has(with_tangents, routine);
    bool is_supplied =
        (!box->requests[MODE_TANGENT] || box->supplied[PART_TANGENT_OF_BOX]) &&
        (!box->requests[MODE_REVERSE] || box->supplied[PART_ADJOINT_OF_BOX] || has_supplied_pair(box));
    bool is_one_tangent = !box->requests[MODE_REVERSE] && !attacher->options->directions.stride;
    return box->description || (is_supplied && !(has_tangent && is_one_tangent)) ||
           (box->is_guessed && !has_tangent && !routine->rule && !routine->unreadable &&
            !mpi_routine_stem(routine));
}

/* Fortran has a Function for each way in which a routine without an interface is called. */
static List *find_boxes(const Attacher *attacher)
{
    List *all = list_new();
    Map *with_tangents = NULL;
    FOR_EACH (Function, routine, attacher->program->functions) {
        if (!can_be_box(routine))
            continue;
        with_tangents = with_tangents ? with_tangents : routines_with_tangents(attacher->program);
        Box *box = NULL;
        FOR_EACH (Function, twin, map_get(attacher->by_name, routine->name))
            box = box || !twin->interface != !routine->interface ? box : map_get(attacher->boxes, twin);
        if (!box) {
            box = box_new(attacher, routine);
            if (!is_meant(attacher, routine, box, with_tangents))
                continue;
            list_add(all, box);
        }
        map_put(attacher->boxes, routine, box);
    }
    return all;
}

/* ---- Calls ---- */

static bool is_split(const Attacher *attacher, const Box *box, const Stmt *call)
{
    const Hint *hint = hint_at(attacher->program, call->span);
    if (hint && (hint->kind == HINT_CHECKPOINT || hint->kind == HINT_NO_CHECKPOINT))
        return hint->kind == HINT_NO_CHECKPOINT;
    FOR_EACH (const char, name, attacher->options->split_routines)
        if (g_str_equal(as_spelt_for(stmt_callee(call), name), box->name))
            return true;
    if (has_supplied_pair(box) != (box->supplied[PART_ADJOINT_OF_BOX] != NULL))
        return has_supplied_pair(box);
    return attacher->options->splits_calls;
}

static bool rewrite_call(Builder *at, Stmt *call, void *context)
{
    Attacher *attacher = context;
    /* C that declares no prototype calls through a conversion. */
    const Expr *callee = call->kind == STMT_CALL ? expr_uncast(call->value) : NULL;
    Box *box = callee && callee->kind == EXPR_FUNCTION ? map_get(attacher->boxes, callee->function) : NULL;
    if (!box)
        return false;
    call->value = expr_function(callee->function);
    Site *site = NEW(Site, .box = box, callee->function, attacher->measurer.function, call->span, list_new(),
                     list_length(call->arguments), is_split(attacher, box, call));
    list_add(box->sites, site);
    rewrite_site(attacher->program, &attacher->measurer, site, at, call);
    return true;
}

static bool has_variable(const Program *program, const Box *box, const char *name)
{
    FOR_EACH (Var, global, program->globals)
        if (g_str_equal(global->name, name))
            return true;
    FOR_EACH (Site, site, box->sites) {
        FOR_EACH (Var, parameter, site->caller->parameters)
            if (g_strcmp0(parameter->name, name) == 0)
                return true;
        FOR_EACH_STMT (stmt, site->caller->body)
            if (stmt->var && g_str_equal(stmt->var->name, name))
                return true;
    }
    return false;
}

/* As in Tapenade, the variable keeps its name, and the routine gets a number. */
static void avoid_clashes(const Program *program, Box *box)
{
    for (BoxPart part = 0; part < BOX_PARTS; part++) {
        const char *stem = box->names[part];
        if (box->supplied[part])
            box->names[part] = box->supplied[part]->name;
        for (int number = 0; stem && !box->supplied[part] && has_variable(program, box, box->names[part]);
             number++)
            box->names[part] = arena_format("%s%d", stem, number);
    }
}

static bool calls_any(const Attacher *attacher, const Function *function)
{
    FOR_EACH_STMT (stmt, function->body)
        if (stmt->kind == STMT_CALL && expr_uncast(stmt->value)->kind == EXPR_FUNCTION &&
            map_has(attacher->boxes, expr_uncast(stmt->value)->function))
            return true;
    return false;
}

void attach_adjoint(Program *program, Function *caller, Function *routine, Function *adjoint,
                    const Request *request)
{
    Attacher attacher = {program,   {[MODE_REVERSE] = request}, request,
                         map_new(), map_new_by_text(),          {caller, list_new(), map_new()}};
    Box *box = box_new(&attacher, routine);
    box->supplied[PART_ADJOINT_OF_BOX] = adjoint;
    box->names[PART_ADJOINT_OF_BOX] = adjoint->name;
    map_put(attacher.boxes, routine, box);
    block_rewrite(caller->body, rewrite_call, &attacher);
    finish_measuring(&attacher.measurer);
    list_add(all_boxes(), box);
}

void attach_boxes(Program *program, const List *requests)
{
    Attacher attacher = {program, .options = list_last(requests), .boxes = map_new(),
                         .by_name = map_new_by_text()};
    FOR_EACH (Request, request, requests)
        attacher.requests[request->mode] = request;
    FOR_EACH (Function, function, program->functions)
        list_add(map_list(attacher.by_name, function->name), function);
    const List *boxes = find_boxes(&attacher);
    FOR_EACH (Function, function, list_length(boxes) ? program->functions : NULL) {
        if (!calls_any(&attacher, function))
            continue;
        attacher.measurer = (Measurer){function, list_new(), map_new()};
        block_rewrite(function->body, rewrite_call, &attacher);
        finish_measuring(&attacher.measurer);
    }
    FOR_EACH (Box, box, boxes)
        if (list_length(box->sites) && has_real_output(list_at(box->sites, 0)))
            avoid_clashes(program, box);
    list_add_all(all_boxes(), boxes);
}
