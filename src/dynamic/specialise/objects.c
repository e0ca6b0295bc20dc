/* Value classes. The output is no method, so it can't reach private properties, nor make an object without
 * its constructor. A method is therefore differentiated on *twins*: structures of its objects' properties.
 * Where it returns an object, the real method makes that, and the twin gives only the derivative. */
#include "dynamic/specialise/specialiser.h"

#include <string.h>

static const char *class_of(const Kind *kind)
{
    return kind->class == CLASS_OBJECT || kind->is_twin ? kind->name : NULL;
}

Routine *method_of(Specialiser *s, const Kind *object, const char *prefix, const Expr *key)
{
    if (!class_of(object) || key->kind != EXPR_STRING)
        return NULL;
    Routine *method = find_method(s->path, object->name, arena_format("%s%s", prefix, key->name));
    /* Within an accessor the name is the property itself. In an old-style class it always is. */
    return method && method != s->frame->routine && (*prefix || !kind_part(object, key)) ? method : NULL;
}

static bool holds_twin(const Kind *kind)
{
    FOR_EACH (Part, part, kind->parts)
        if (holds_twin(part->kind))
            return true;
    return kind->is_twin || (kind->element && holds_twin(kind->element));
}

static bool any_twin(const List *values)
{
    FOR_EACH (Expr, value, values)
        if (holds_twin(expr_kind(value)))
            return true;
    return false;
}

static const Kind *as_objects(const Kind *kind)
{
    Kind *object = kind_copy(kind);
    object->class = kind->is_twin ? CLASS_OBJECT : kind->class;
    object->is_twin = false;
    object->home = NULL;
    object->element = kind->element ? as_objects(kind->element) : NULL;
    object->parts = kind->parts ? list_new() : NULL;
    FOR_EACH (Part, part, kind->parts)
        list_add(object->parts, NEW(Part, part->key, as_objects(part->kind)));
    return object;
}

static Expr *as_twin(Specialiser *s, Expr *fields, const Kind *model, const char *class_name)
{
    Kind *kind = kind_copy(model);
    kind->class = CLASS_STRUCT;
    kind->is_twin = true;
    kind->name = class_name;
    return with_kind(as_variable(s, fields), kind);
}

static Expr *twin_of(Specialiser *s, Expr *value)
{
    const Kind *kind = expr_kind(value);
    if (kind->class != CLASS_OBJECT || !kind->name)
        return value;
    Expr *fields = as_twin(s, COMPUTE(s, "adjoin_fields", value), kind_passive(kind), kind->name);
    return with_derivative(s, fields, expr_kind(as_twin(s, value, kind, kind->name)), value);
}

/* `original` makes the real results, if any is an object that the caller must get as one. */
static List *run_on_twins(Specialiser *s, Routine *method, Expr *original, const List *arguments, int results,
                          Expr *blank)
{
    if (is_running(s, method))
        return refuse_results(
            s, NULL, results,
            arena_format("cannot differentiate the method '%s', which calls itself", method->name),
            "move the recursion to a function that takes the properties as arguments");
    List *twins = list_new();
    FOR_EACH (Expr, argument, arguments)
        list_add(twins, twin_of(s, argument));
    List *values = list_copy(inline_routine(s, method, NULL, twins, results, blank));
    if (any_twin(arguments) || !any_twin(values) || !original)
        return values;
    const List *objects = emit_passive(s, original, NULL, results, true);
    FOR_EACH (Expr, value, values) {
        const Kind *kind = as_objects(expr_kind(value));
        if (holds_twin(expr_kind(value)))
            values->pdata[value_index] =
                with_derivative(s, with_kind(list_at(objects, value_index), kind_passive(kind)), kind, value);
    }
    return values;
}

List *call_method(Specialiser *s, Routine *method, const List *arguments, int results)
{
    const List *passives = all_passive(arguments);
    const char *property = strchr(method->name, '.');
    Expr *original =
        !property
            ? expr_named(OP_APPLY,
                         method->is_static ? arena_format("%s.%s", method->file->class_name, method->name)
                                           : method->name,
                         passives)
        : *method->name == 'g'
            ? expr_dotted(list_at(passives, 0), property + 1)
            : APPLY("subsasgn", list_at(passives, 0), APPLY("substruct", quoted("."), quoted(property + 1)),
                    list_last(passives));
    if (!any_varied(arguments) && !any_twin(arguments) && !reaches_active_global(s, method))
        return emit_passive(s, original, NULL, results, true);
    return run_on_twins(s, method, original, arguments, results, NULL);
}

/* False if the class is a handle class, or has an ancestor without source. */
static bool add_properties(Specialiser *s, const MatlabFile *file, List *arguments, int depth)
{
    FOR_EACH (const char, name, file->superclasses) {
        const MatlabFile *parent = find_function(s->path, NULL, name).file;
        if (!parent || depth > MOST_PARTS || !add_properties(s, parent, arguments, depth + 1))
            return false;
    }
    frame_enter(s, file->script, 0, 0);
    FOR_EACH (Property, property, file->properties) {
        Expr *initial = property->initial ? evaluate_one(s, property->initial) : first_of(s, NULL);
        list_add_all(arguments, LIST(quoted(property->name), make_cell(s, list_of(initial))));
    }
    frame_leave(s);
    return true;
}

static List *construct(Specialiser *s, const char *name, Found found, const List *arguments, int results)
{
    List *properties = list_new();
    bool is_value = !found.file->class_name || add_properties(s, found.file, properties, 0);
    Expr *original = expr_named(OP_APPLY, name, all_passive(arguments));
    if (!is_value && any_varied(arguments))
        note_leak(s, &s->findings->leak_to_object);
    if (!is_value || !found.routine || (!any_varied(arguments) && !any_twin(arguments))) {
        Kind *kind = kind_new(CLASS_OBJECT, shape_fixed(1, 1));
        kind->name = is_value ? name : NULL;
        return emit_passive(s, original, list_of(kind), results, true);
    }
    Expr *blank = found.file->class_name ? call_constructor(s, "struct", properties) : NULL;
    return run_on_twins(s, found.routine, original, arguments, MAX(results, 1),
                        blank ? as_twin(s, blank, expr_kind(blank), name) : NULL);
}

/* `method@Base(...)`, or `object@Base(...)` in a constructor. */
static List *call_inherited(Specialiser *s, const char *name, const List *arguments, int results)
{
    const char *base = strchr(name, '@') + 1, *own = arena_format("%.*s", (int)(base - 1 - name), name);
    const Var *object = map_get(s->frame->routine->by_name, own);
    Routine *routine = object ? find_function(s->path, NULL, base).routine : find_method(s->path, base, own);
    if (!routine)
        return object ? list_of(read_variable(s, object)) : NULL;
    List *values = run_on_twins(s, routine, NULL, arguments, object ? 1 : results,
                                object ? read_variable(s, object) : NULL);
    if (object)
        write_variable(s, object, list_at(values, 0));
    return values;
}

List *call_on_objects(Specialiser *s, const char *name, Found found, const List *arguments, int results)
{
    if (any_spread(arguments) || in_rule(s))
        return NULL;
    if (strchr(name, '@'))
        return call_inherited(s, name, arguments, results);
    const char *second = list_length(arguments) == 2 ? expr_kind(list_last(arguments))->text : NULL;
    if (g_str_equal(name, "class") && second)
        return list_of(as_twin(s, list_at(arguments, 0), expr_kind(list_at(arguments, 0)), second));
    FOR_EACH (Expr, argument, found.is_local ? NULL : arguments) {
        Routine *method =
            class_of(expr_kind(argument)) ? find_method(s->path, expr_kind(argument)->name, name) : NULL;
        if (method && method != found.routine && !method->is_static)
            return call_method(s, method, arguments, results);
    }
    if (found.routine && found.routine->is_static)
        return call_method(s, found.routine, arguments, results);
    bool is_old_style = found.routine && !found.is_local && found.file->folder &&
                        g_str_has_suffix(found.file->folder, arena_format("@%s", name));
    return is_old_style || (found.file && found.file->class_name && !found.is_local)
               ? construct(s, name, found, arguments, results)
               : NULL;
}
