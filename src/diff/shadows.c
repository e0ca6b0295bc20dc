#include "diff/shadows.h"

#include "ir/arrays.h"

struct Shadows {
    Mode mode;
    Naming naming;
    Map *active_fields;
    Map *active_families; /* the root of each record with an active field */
    Map *whole_records;   /* those that keep every member */
    Map *types;           /* Record or Alias to its shadow */
    Map *fields, *variables, *primals, *exchanged;
    bool keeps_types;
    bool keeps_const; /* some member that is kept leads to const, which only a tangent's shadow may be */
};

static void note_constness(Shadows *shadows, const Type *type)
{
    for (; type->kind == TYPE_ARRAY || type_is_data_pointer(type); type = type->element)
        shadows->keeps_const |= type_is_const(type->element);
}

static void keep_whole(Shadows *shadows, const Type *type)
{
    type = type_innermost(type);
    if (type->kind == TYPE_RECORD && map_add(shadows->whole_records, type->record))
        FOR_EACH (Field, field, type->record->fields) {
            note_constness(shadows, field->type);
            keep_whole(shadows, field->type);
        }
}

static void keep_field(Shadows *shadows, const Field *field)
{
    map_add(shadows->active_fields, field);
    map_add(shadows->active_families, record_root(field->owner));
    note_constness(shadows, field->type);
    /* Unpacked, a shadow could outgrow the block that is allocated for it. */
    if (field->owner->packing || field->owner->is_union)
        keep_whole(shadows, type_record(field->owner));
}

Shadows *shadows_new(const Request *request, const List *activities, const List *fields)
{
    Shadows *shadows = NEW(Shadows, request->mode, request->naming, map_new(), map_new(), map_new(),
                           map_new(), map_new(), map_new(), map_new(), map_new(), request->keeps_types);
    FOR_EACH (Field, field, fields)
        keep_field(shadows, field);
    FOR_EACH (Activity, activity, activities)
        FOR_EACH (Cell, position, activity->analysis->memory->cells) {
            if (!position->has_shadow || !cell_is_current(position))
                continue;
            if (position->field)
                keep_field(shadows, position->field);
            if (position->is_merged && position->type)
                keep_whole(shadows, position->type);
            FOR_EACH (Record, view, position->views)
                keep_whole(shadows, type_record(view));
        }
    return shadows;
}

Shadows *shadows_in_mode(const Shadows *first, const Request *request)
{
    Shadows *shadows = arena_copy(first, sizeof *first);
    shadows->mode = request->mode;
    shadows->naming = request->naming;
    shadows->variables = map_new();
    shadows->exchanged = map_new();
    if (first->keeps_const || (first->keeps_types && !request->is_for_fortran)) {
        shadows->types = map_new();
        shadows->fields = map_new();
    }
    return shadows;
}

Mode shadows_mode(const Shadows *shadows)
{
    return shadows->mode;
}

const Naming *shadows_naming(const Shadows *shadows)
{
    return &shadows->naming;
}

static bool is_kept(const Shadows *shadows, const Field *field)
{
    return shadows->keeps_types || map_has(shadows->whole_records, field->owner) ||
           map_has(shadows->active_fields, field) ||
           (field->is_parent && map_has(shadows->active_families, record_root(field->owner)));
}

/* Whether a type can serve as its own shadow. A record that is being asked about is assumed to. */
static bool serves_as_shadow(const Shadows *shadows, const Type *type, Map *assumed)
{
    if (type->kind == TYPE_ARRAY || type_is_data_pointer(type)) {
        bool blocks_adjoint = shadows->mode == MODE_REVERSE && type_is_const(type->element);
        return !blocks_adjoint && serves_as_shadow(shadows, type->element, assumed);
    }
    if (type->kind != TYPE_RECORD || !map_add(assumed, record_root(type->record)))
        return true;
    bool has_kept = false;
    bool is_same = true;
    const List *family = record_family(type->record);
    FOR_EACH (Record, member, family)
        FOR_EACH (Field, field, member->fields) {
            has_kept |= is_kept(shadows, field);
            is_same &= is_kept(shadows, field) && !type_is_const(field->type) &&
                       serves_as_shadow(shadows, field->type, assumed);
        }
    return is_same || !has_kept;
}

/* The type of the shadow of a variable or a field, which owns its target if the primal does. */
static const Type *shadow_holder(Shadows *shadows, const Type *type)
{
    return type_qualified(shadow_type(shadows, type_unqualified(type)), type->qualifiers & QUALIFIER_OWNER);
}

static void add_shadow_fields(Shadows *shadows, const Record *record, Record *shadow)
{
    bool is_whole = map_has(shadows->whole_records, record);
    long end = 0;
    const Field *last = list_last(record->fields);
    FOR_EACH (Field, field, record->fields) {
        /* C wants a member before a flexible array. */
        bool is_lead = field_index == list_length(record->fields) - 2 && !list_length(shadow->fields) &&
                       last->type->kind == TYPE_ARRAY && last->type->length == LENGTH_UNKNOWN &&
                       is_kept(shadows, last);
        if (!is_kept(shadows, field) && !is_lead)
            continue;
        Field *member = arena_copy(field, sizeof *field);
        member->owner = shadow;
        member->name = field->is_parent ? named_by(shadows->naming.module, field->name) : field->name;
        member->type = shadow_holder(shadows, field->type);
        member->alignment = is_whole ? member->alignment : 0;
        member->offset = is_whole ? field->offset : aligned_to(end, type_alignment(member->type));
        end = member->offset + type_bytes(member->type);
        list_add(shadow->fields, member);
        map_put(shadows->fields, field, member);
    }
    if (is_whole) {
        map_add(shadows->whole_records, shadow);
    } else {
        shadow->size = aligned_to(end, type_alignment(type_record(shadow)));
        shadow->packing = shadow->alignment = 0;
    }
    if (record_parent(shadow))
        record_add_extension(record_parent(shadow), shadow);
}

static Record *shadow_record(Shadows *shadows, Record *record)
{
    if (map_has(shadows->types, record))
        return map_get(shadows->types, record);
    if (serves_as_shadow(shadows, type_record(record), map_new())) {
        map_put(shadows->types, record, record);
        return record;
    }
    const List *family = record_family(record);
    FOR_EACH (Record, member, family) {
        Record *shadow = arena_copy(member, sizeof *member);
        map_put(shadows->types, member, shadow);
        shadow->name = member->name ? named_by(shadows->naming.module, member->name) : NULL;
        shadow->is_library = false;
        shadow->fields = list_new();
        shadow->extensions = NULL;
    }
    FOR_EACH (Record, member, family)
        add_shadow_fields(shadows, member, map_get(shadows->types, member));
    return map_get(shadows->types, record);
}

static const Alias *shadow_alias(Shadows *shadows, const Alias *alias, Record *record)
{
    if (!map_has(shadows->types, alias))
        map_put(shadows->types, alias,
                NEW(Alias, named_by(shadows->naming.module, alias->name), type_record(record)));
    return map_get(shadows->types, alias);
}

const Type *shadow_type(Shadows *shadows, const Type *type)
{
    if (type->kind == TYPE_ARRAY)
        return type_with_element(type, shadow_type(shadows, type->element));
    if (type_is_data_pointer(type)) {
        /* An adjoint is written where its primal is read. */
        const Type *target = shadow_holder(shadows, type->element);
        return type_with_element(type, shadows->mode == MODE_TANGENT && type_is_const(type->element)
                                           ? type_qualified(target, QUALIFIER_CONST)
                                           : target);
    }
    Record *record = type->kind == TYPE_RECORD ? shadow_record(shadows, type->record) : NULL;
    if (record == type->record)
        return type_unqualified(type);
    return NEW(Type, .kind = TYPE_RECORD, .record = record,
               .alias = type->alias ? shadow_alias(shadows, type->alias, record) : NULL);
}

const Field *shadow_field(Shadows *shadows, const Field *field)
{
    return shadow_record(shadows, field->owner) == field->owner ? field : map_get(shadows->fields, field);
}

bool shadow_keeps_layout(const Shadows *shadows, const Record *shadow)
{
    return map_has(shadows->whole_records, shadow);
}

const char *shadow_name(const Shadows *shadows, const char *name)
{
    return named_by(shadows->naming.variable, name);
}

Var *shadow_variable(Shadows *shadows, Var *var)
{
    if (!map_has(shadows->variables, var)) {
        Var *shadow = NEW(Var, shadow_name(shadows, var->name), shadow_holder(shadows, var->type), var->kind,
                          .is_linear = true, .starts_zero = true, .is_scratch = var->is_scratch,
                          .is_tape = var->is_tape, .shape = var->shape ? list_copy(var->shape) : NULL,
                          .file = var->file, .is_private = var->is_private,
                          .is_thread_local = var->is_thread_local, .module = var->module, .block = var->block,

                          .is_optional = var->is_optional, .is_target = var->is_target);
        if (shadows->mode == MODE_TANGENT) {
            shadow->intent = var->intent;
            shadow->is_value = var->is_value;
        }
        /* Reals may be copied into a buffer of bytes at any address, but their shadows are used as reals. */
        if (var->type->kind == TYPE_ARRAY && type_innermost(var->type)->bytes == 1)
            shadow->alignment = type_long_double.bytes;
        map_put(shadows->variables, var, shadow);
        map_put(shadows->primals, shadow, var);
    }
    return map_get(shadows->variables, var);
}

bool has_shadow_variable(const Shadows *shadows, const Var *var)
{
    return map_has(shadows->variables, var);
}

void shadow_exchange(Shadows *shadows, const Var *var)
{
    map_add(shadows->exchanged, var);
}

bool is_shadow_exchanged(const Shadows *shadows, const Var *var)
{
    return map_has(shadows->exchanged, var);
}

Var *shadow_primal(const Shadows *shadows, const Var *shadow)
{
    return map_get(shadows->primals, shadow);
}

Shadows *shadows_holding(const List *modes, const Var *shadow)
{
    FOR_EACH (Shadows, shadows, modes)
        if (map_get(shadows->variables, shadow_primal(shadows, shadow)) == shadow)
            return shadows;
    return NULL;
}

List *shadow_variables(const List *modes, const Var *var)
{
    List *found = list_new();
    FOR_EACH (Shadows, shadows, modes)
        if (has_shadow_variable(shadows, var))
            list_add(found, map_get(shadows->variables, var));
    return found;
}

Expr *shadow_place(Shadows *shadows, const Expr *place)
{
    Expr *shadow = NULL;
    if (place->kind == EXPR_VAR) {
        shadow = expr_var(shadow_variable(shadows, place->var));
    } else if (place->kind == EXPR_FIELD) {
        shadow = expr_field(shadow_place(shadows, place->operands[0]), shadow_field(shadows, place->field));
    } else {
        const Expr *base = place->operands[0];
        Expr *outer =
            type_is_pointer(base->type) ? shadow_pointer(shadows, base) : shadow_place(shadows, base);
        shadow = place->is_dereference ? expr_dereference(outer)
                                       : expr_element(outer, expr_copy(place->operands[1]));
    }
    shadow->cells = place->value ? NULL : place->cells;
    return shadow;
}

Expr *shadow_guard(Shadows *shadows, const Expr *place)
{
    Expr **pointer = place_pointer(place);
    return pointer && !all_have_shadows(pointer_targets(*pointer))
               ? shadow_pointer(shadows, expr_uncast(*pointer))
               : NULL;
}

static const Expr *integer_origin(const Expr *integer)
{
    if (is_pointer_to_integer(integer, NULL))
        return integer->operands[0];
    for (int i = 0; i < integer->count; i++)
        if (expr_any(integer->operands[i], is_pointer_to_integer, NULL))
            return integer_origin(integer->operands[i]);
    return NULL;
}

/* Where an address is counted in integers, only the positions that it leads to tell what lies there. */
static Expr *address_among(Expr *place, const CellSet *positions)
{
    if (place->kind == EXPR_ELEMENT && type_is_integral(place->type))
        place->cells = positions;
    return expr_address(place);
}

Expr *shadow_rebased(Shadows *shadows, const Expr *base, const Expr *moved)
{
    /* Counted in elements, a distance is the same among shadows of another size. */
    const Type *element =
        type_is_pointer(expr_uncast(base)->type) ? expr_uncast(base)->type->element : &type_char;
    const Type *unit = type_pointer(
        element->kind == TYPE_RECORD || type_is_pointer(element) ? type_unqualified(element) : &type_char);
    Expr *distance = expr_op(OP_DISTANCE, &type_offset, expr_convert(unit, expr_copy(moved)),
                             expr_convert(unit, expr_copy(base)), NULL);
    Expr *start = expr_convert(shadow_type(shadows, unit), shadow_pointer(shadows, base));
    return expr_convert(shadow_type(shadows, moved->type),
                        address_among(expr_element(start, distance), pointer_targets(base)));
}

/* The shadow of a pointer that is known to have one. */
static Expr *unguarded_pointer(Shadows *shadows, const Expr *pointer)
{
    const Type *type = shadow_type(shadows, pointer->type);
    if (expr_is_place(pointer))
        return shadow_place(shadows, pointer);
    if (pointer->kind == EXPR_ADDRESS)
        return address_among(shadow_place(shadows, pointer->operands[0]), pointer_targets(pointer));
    if (expr_is_reshaping(pointer)) {
        Expr *shadow = expr_copy(pointer);
        shadow->type = type;
        shadow->cells = NULL;
        shadow->operands[0] = unguarded_pointer(shadows, pointer->operands[0]);
        return shadow;
    }
    if (pointer->op == OP_MEMBERS) {
        List *path = members_path(pointer);
        FOR_EACH (const Field, field, path)
            path->pdata[field_index] = (void *)shadow_field(shadows, field);
        return expr_members(unguarded_pointer(shadows, pointer->operands[0]), path);
    }
    if (pointer->op == OP_SELECT)
        return expr_op(OP_SELECT, type, expr_copy(pointer->operands[0]),
                       shadow_pointer(shadows, pointer->operands[1]),
                       shadow_pointer(shadows, pointer->operands[2]));
    if (type_is_pointer(pointer->operands[0]->type))
        return expr_convert(type, unguarded_pointer(shadows, pointer->operands[0]));
    return shadow_rebased(shadows, integer_origin(pointer->operands[0]), pointer);
}

/* What must hold for the shadow of a pointer to be worked out. A null one has no parts to take. */
static Expr *pointer_guard(Shadows *shadows, const Expr *pointer)
{
    const Expr *source = pointer;
    bool takes_part = false;
    for (; expr_is_reshaping(source) || expr_is_op(source, OP_MEMBERS) || expr_uncast(source) != source;
         source = source->operands[0])
        takes_part |= type_is_described(source->type) || type_is_described(source->operands[0]->type);
    if (takes_part && source->kind != EXPR_ADDRESS && !all_have_shadows(pointer_targets(source)))
        return shadow_pointer(shadows, source);
    const Expr *place = source->kind == EXPR_ADDRESS ? source->operands[0] : source;
    return expr_is_place(place) ? shadow_guard(shadows, place) : NULL;
}

Expr *shadow_pointer(Shadows *shadows, const Expr *pointer)
{
    const Type *type = shadow_type(shadows, pointer->type);
    bool is_unshadowed_cell = expr_is_place(pointer) && !pointer->value && !any_has_shadow(pointer->cells);
    if (!any_has_shadow(pointer_targets(pointer)) || is_unshadowed_cell)
        return expr_zero(type);
    Expr *guard = pointer_guard(shadows, pointer);
    Expr *shadow = unguarded_pointer(shadows, pointer);
    return guard ? expr_op(OP_SELECT, type, guard, shadow, expr_zero(type)) : shadow;
}

Expr *shadow_initial(Shadows *shadows, const Expr *initial)
{
    const Type *type = shadow_type(shadows, initial->type);
    const Expr *bare = expr_uncast(initial);
    if (bare->kind == EXPR_ADDRESS && place_variable(bare->operands[0]) &&
        has_shadow_variable(shadows, place_variable(bare->operands[0])) && any_has_shadow(bare->cells))
        return expr_convert(type, expr_address(shadow_place(shadows, bare->operands[0])));
    if (initial->kind != EXPR_AGGREGATE || !type_contains(type, type_is_data_pointer))
        return expr_zero(type);
    Expr *shadow = expr_new(EXPR_AGGREGATE, type, initial->count);
    const Record *record = initial->type->record;
    shadow->field =
        record && record->is_union && initial->count ? shadow_field(shadows, initial->field) : NULL;
    for (int i = 0, kept = 0; i < initial->count; i++)
        if (!record || record->is_union || shadow_field(shadows, list_at(record->fields, i)))
            shadow->operands[kept++] = shadow_initial(shadows, initial->operands[i]);
    expr_trim(shadow);
    return shadow;
}

bool is_shadow(const Expr *expr)
{
    if (expr->kind == EXPR_VAR)
        return expr->var->is_linear;
    if (expr_is_place(expr) || expr->kind == EXPR_ADDRESS)
        return is_shadow(expr->operands[0]);
    if (expr->kind != EXPR_OP || type_is_integral(expr->type))
        return false;
    /* From the right, because long sums lean left. */
    for (int i = expr->count - 1; i >= (expr->op == OP_SELECT); i--)
        if (is_shadow(expr->operands[i]))
            return true;
    return false;
}
