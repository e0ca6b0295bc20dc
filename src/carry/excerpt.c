#include "carry/excerpt.h"

#include "analysis/state.h"

/* Each file of the runtime has its own copy of the header's inline functions. The linkable one stands for
 * all. */
Map *definitions_by_name(const Program *runtime)
{
    Map *definitions = map_new_by_text();
    FOR_EACH (Function, function, runtime->functions)
        if (function->body && is_runtime_name(function->name) && !function->is_private)
            map_put(definitions, function->name, function);
    return definitions;
}

bool header_has(const char *header, const char *before, const char *name)
{
    return name && is_runtime_name(name) &&
           g_regex_match_simple(arena_format("%s%s\\b", before, name), header, 0, 0);
}

static void use_linkable_copy(Expr **slot, void *definitions)
{
    Function *copy = (*slot)->kind == EXPR_FUNCTION ? map_get(definitions, (*slot)->function->name) : NULL;
    if (copy)
        expr_own(slot)->function = copy;
}

typedef struct {
    List *records, *signatures, *pointees;
    Map *seen;
} Types;

static void note_type(const Types *types, const Type *type)
{
    FOR_EACH (const Type, parameter, type->parameters)
        list_add(types->pointees, parameter);
    if (type->kind == TYPE_FUNCTION)
        list_add(types->signatures, type);
    if (type->kind == TYPE_ARRAY)
        note_type(types, type->element);
    else if (type->element && map_add(types->seen, type->element))
        list_add(types->pointees, type->element);
    if (type->kind != TYPE_RECORD || type->record->is_library || !map_add(types->seen, type->record))
        return;
    FOR_EACH (Field, field, type->record->fields)
        note_type(types, field->type);
    if (type->record->fields)
        list_add(types->records, type->record);
}

static void note_types_of(Expr **slot, void *types)
{
    note_type(types, (*slot)->kind == EXPR_SIZEOF ? (*slot)->measured : (*slot)->type);
}

static void find_types(Excerpt *excerpt)
{
    Types types = {list_new(), list_new(), list_new(), map_new()};
    FOR_EACH (Function, function, excerpt->functions) {
        note_type(&types, function_type(function));
        block_walk(function->body, note_types_of, &types);
        FOR_EACH_STMT (stmt, function->body)
            if (stmt->var)
                note_type(&types, stmt->var->type);
    }
    FOR_EACH (const Type, pointee, types.pointees)
        note_type(&types, pointee);
    excerpt->records = types.records;
    excerpt->signatures = types.signatures;
}

Excerpt excerpt_of(const Program *runtime, const List *names)
{
    Map *definitions = definitions_by_name(runtime);
    FOR_EACH (Function, function, runtime->functions)
        block_walk(function->body, use_linkable_copy, definitions);
    Excerpt excerpt = {list_new(), list_new(), list_new(), list_new()};
    FOR_EACH (const char, name, names)
        if (map_has(definitions, name))
            list_add_once(excerpt.entries, map_get(definitions, name));
    Mentions reached = mentions_from(excerpt.entries, NULL, NULL);
    FOR_EACH (Function, function, runtime->functions) {
        if (!map_has(reached.seen, function))
            continue;
        list_add(function->body ? excerpt.functions : excerpt.outside, function);
        if (g_str_equal(function->name, EXCHANGE))
            excerpt.exchange = function;
        /* They are written for readers of the runtime's source. */
        function->comment = NULL;
        FOR_EACH_STMT (stmt, function->body)
            stmt->comment = NULL;
    }
    FOR_EACH (Var, global, reached.globals) {
        global->comment = NULL;
        list_add(excerpt.globals, global);
    }
    find_types(&excerpt);
    return excerpt;
}

void convert_arguments(const Stmt *call)
{
    FOR_EACH (Var, parameter, stmt_callee(call)->parameters)
        call->arguments->pdata[parameter_index] =
            expr_convert(parameter->type, call_argument(call, parameter_index));
}
