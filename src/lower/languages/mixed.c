#include "lower/languages/mixed.h"

#include "analysis/state.h"
#include "lower/fortran/link/link.h"
#include "lower/fortran/subset/lowering.h"
#include "lower/languages/blocks.h"
#include "lower/languages/join.h"

typedef struct {
    const LinkInput *input;
    const Function *user;
    List *exported; /* generated functions that the other language calls */
    Map *stand_ins; /* a Function or Var, to what declares it in the other language */
    Structures *structures;
} Mixer;

Program *program_in(const Program *program, bool is_c)
{
    Program *part = NEW(Program, list_new(), list_new(), list_new(), is_c ? NULL : program->modules,
                        is_c ? NULL : program->records);
    FOR_EACH (SourceFile, file, program->files)
        if ((file->form == SOURCE_C) == is_c)
            list_add(part->files, file);
    FOR_EACH (Function, function, program->functions)
        if ((function->file ? is_in_c(function) : !function->interface && !function->body) == is_c)
            list_add(part->functions, function);
    FOR_EACH (Var, global, program->globals)
        if ((!global->module && !global->block && (!global->file || global->file->form == SOURCE_C)) == is_c)
            list_add(part->globals, global);
    return part;
}

/* Makes both languages lay a type out alike; false if they cannot. */
static bool make_interoperable(const Type *type, bool is_outermost)
{
    if (type_is_pointer(type))
        return is_outermost && !type_is_described(type) && type_is_data_pointer(type) &&
               make_interoperable(type->element, false);
    type = type_innermost(type);
    if (type->kind != TYPE_RECORD)
        return type->kind != TYPE_OPAQUE && type->kind != TYPE_POINTER;
    type->record->is_interoperable = true;
    FOR_EACH (Field, field, type->record->fields)
        if (!make_interoperable(field->type, false))
            return false;
    return !type->record->is_union;
}

/* A pointer is an array of assumed size, unless it is known to lead to one element, or to nothing typed. */
static void pass_as_c_does(Var *parameter)
{
    const Type *type = parameter->type;
    if (type_is_data_pointer(type) && !type->is_single && !type->bounds && type->element->kind != TYPE_VOID)
        make_flat(parameter);
    parameter->is_value = !type_is_pointer(type) || variable_form(parameter) == AS_ADDRESS;
}

/* Its name in C is unique to the mode, and to this instance. */
static Function *export_function(const Mixer *mixer, Function *function)
{
    const char *label =
        arena_format("adjoin_%s%d", name_in_output(mixer->input, arena_format("%.40s", function->name)),
                     list_length(mixer->exported));
    Function *declared = function_copy(function);
    bool is_possible = make_interoperable(function->result, false);
    Function *in_fortran = is_in_c(function) ? declared : function;
    FOR_EACH (Var, parameter, in_fortran->parameters) {
        is_possible &= make_interoperable(parameter->type, true);
        pass_as_c_does(parameter);
    }
    FOR_EACH (Var, parameter, declared->parameters)
        parameter->shape = NULL;
    if (!is_possible) {
        diag_error(mixer->input->diags, function->span,
                   "the derivative of '%s' is called from the other language with a procedure, or with data "
                   "that holds pointers",
                   function->origin->name);
        diag_help(mixer->input->diags, "pass numbers, arrays, and structures of those between C and Fortran");
    }
    *declared = (Function){label, declared->result, declared->parameters, .span = function->span};
    in_fortran->interface = NEW(Interface, .label = label, .passed = -1);
    function->name = is_in_c(function) ? label : function->name;
    function->is_private = false;
    list_add(mixer->exported, function);
    return declared;
}

static void note_variable(Expr **slot, void *mentioned)
{
    if ((*slot)->kind == EXPR_VAR)
        map_add(mentioned, (*slot)->var);
}

/* A tangent keeps its procedure arguments after their calls have become direct, but they cannot cross. */
static void drop_unused_procedures(const LinkInput *input)
{
    Map *calls = map_new();
    FOR_EACH (Function, function, input->functions)
        FOR_EACH_STMT (stmt, function->body)
            if (stmt_callee(stmt))
                list_add(map_list(calls, stmt_callee(stmt)), stmt);
    FOR_EACH (Function, function, input->functions) {
        Map *mentioned = map_new();
        block_walk(function->body, note_variable, mentioned);
        FOR_EACH_REVERSED (Var, parameter, list_has(input->heads, function) ? NULL : function->parameters) {
            if (!type_is_pointer(parameter->type) || type_is_data_pointer(parameter->type) ||
                map_has(mentioned, parameter))
                continue;
            list_remove_at(function->parameters, parameter_index);
            function->is_private = true;
            FOR_EACH (Stmt, call, map_list(calls, function)) {
                list_remove_at(call->arguments, parameter_index);
                call->value = expr_function(function);
            }
        }
    }
}

static void cross_over(Expr **slot, void *context)
{
    const Mixer *mixer = context;
    Function *callee = (*slot)->kind == EXPR_FUNCTION ? (*slot)->function : NULL;
    if (!callee || !callee->body || !callee->file || (callee->is_bridge && !callee->origin) ||
        is_in_c(callee) == is_in_c(mixer->user))
        return;
    if (!callee->origin || list_has(mixer->input->heads, callee)) {
        diag_error(mixer->input->diags, mixer->user->span,
                   "'%s' reaches '%s' of the other language through a pointer", mixer->user->origin->name,
                   callee->name);
        diag_help(mixer->input->diags, "call it by name, or write the two in one language");
        return;
    }
    if (!map_has(mixer->stand_ins, callee))
        map_put(mixer->stand_ins, callee, export_function(mixer, callee));
    *slot = expr_function(map_get(mixer->stand_ins, callee));
}

static void name_as_c_does(Expr **slot, void *context)
{
    const Mixer *mixer = context;
    Var *var = (*slot)->kind == EXPR_VAR ? (*slot)->var : NULL;
    use_structure(slot, mixer->structures);
    if (var && var->label && !var->block) {
        if (!map_has(mixer->stand_ins, var))
            map_put(mixer->stand_ins, var, NEW(Var, var->label, var->type, .kind = VAR_GLOBAL));
        *slot = expr_var(map_get(mixer->stand_ins, var));
    }
}

static LinkInput input_in(const Mixer *mixer, bool is_c)
{
    LinkInput input = *mixer->input;
    List *heads = list_new();
    List *functions = list_new();
    FOR_EACH (Function, function, input.functions) {
        if (is_in_c(function) != is_c)
            continue;
        list_add(functions, function);
        if (list_has(input.heads, function) || list_has(mixer->exported, function))
            list_add(heads, function);
    }
    input.program = program_in(input.program, is_c);
    input.heads = heads;
    input.functions = functions;
    return input;
}

static Function *bridged(const Function *bridge)
{
    FOR_EACH (Stmt, stmt, bridge->body)
        if (stmt_callee(stmt))
            return stmt_callee(stmt);
    return NULL;
}

/* A passive call that crosses may end in the original's code, which has none of the output's copies. */
static void refuse_split_state(const LinkInput *input, const List *bridges)
{
    Mentions own = mentions_from(input->functions, NULL, bridges);
    Map *written = mentions_from(input->program->functions, NULL, NULL).written;
    FOR_EACH (Function, bridge, bridges) {
        Mentions beyond = mentions_from(list_of(bridge), NULL, NULL);
        FOR_EACH (Var, global, beyond.globals) {
            bool is_copied = global->module && !global->enclosing ? !global->label && !is_in_c(bridge)
                                                                  : global->is_private;
            if (!is_copied || global->block || !map_has(written, global) || !map_has(own.seen, global))
                continue;
            diag_error(
                input->diags, global->span,
                "the derivatives need a copy of '%s', which is also used through '%s' in the other language",
                global->name, bridge->name);
            diag_help(input->diags,
                      "make it one that both can share: not static in C, and COMMON or BIND(C) in Fortran");
        }
    }
}

List *link_mixed(const LinkInput *input)
{
    Mixer mixer = {input, NULL, list_new(), map_new(), structures_new()};
    drop_unused_procedures(input);
    Mentions used = mentions_from(input->functions, NULL, NULL);
    List *bridges = list_new();
    List *targets = list_new();
    FOR_EACH (Function, function, used.functions)
        if (function->is_bridge && !function->origin) {
            list_add(bridges, function);
            list_add(targets, bridged(function));
        }
    refuse_split_state(input, bridges);
    FOR_EACH (Function, function, input->functions) {
        mixer.user = function;
        function->is_private |= function->is_bridge;
        block_walk(function->body, cross_over, &mixer);
    }
    Mentions all = mentions_from(input->program->functions, NULL, NULL);
    FOR_EACH (Function, function, all.functions)
        if (function->is_bridge) {
            function->body = NULL;
            function->is_private = false;
            list_remove(function->file->functions, function);
        }
    LinkInput fortran = input_in(&mixer, false);
    LinkInput c = input_in(&mixer, true);
    List *units = input->diags->errors ? NULL : link_fortran(&fortran);
    if (!units || !list_length(c.functions))
        return units;
    /* C follows the Fortran procedures that now have copies. */
    FOR_EACH (Function, bridge, bridges)
        if (is_in_c(bridge))
            bridge->name = function_symbol(list_at(targets, bridge_index));
    FOR_EACH (Function, function, c.functions)
        block_walk(function->body, name_as_c_does, &mixer);
    FOR_EACH (Function, function, c.program->functions)
        block_walk(function->body, name_as_c_does, &mixer);
    const List *c_units = link_units(&c);
    if (!c_units)
        return NULL;
    /* Fortran may not mention these. */
    FOR_EACH (Var, structure, mixer.structures->order)
        if (structure->is_linear)
            list_add(((Unit *)list_last(c_units))->globals, structure);
    list_add_all(units, c_units);
    return units;
}
