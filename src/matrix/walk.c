#include "matrix/walk.h"

#include "diff/cursor.h"
#include "ir/arrays.h"

static void visit(const Walk *walk, Place place, List *records);

const char *shown_name(const Analysis *analysis, const Port *port, const char *path)
{
    return g_strdelimit(arena_format("%s%s", port->name, path), ".", analysis->head->interface ? '%' : '.');
}

Expr *first_shadow(const Place *place, const Type *element)
{
    return place->shadow->type->rank ? expr_convert(type_pointer(element), place->shadow) : place->shadow;
}

List *reals_of(const Expr *number)
{
    if (number->type->kind != TYPE_COMPLEX)
        return list_of(expr_copy(number));
    List *parts = list_of(expr_op(OP_CREAL, number->type->element, expr_copy(number), NULL, NULL));
    list_add(parts, expr_op(OP_CIMAG, number->type->element, expr_copy(number), NULL, NULL));
    return parts;
}

static void refuse(const Walk *walk, const Place *place, const char *cause, const char *remedy)
{
    if (walk->diags->errors)
        return;
    diag_error(walk->diags, place->port->var ? place->port->var->span : walk->analysis->head->span, "'%s' %s",
               shown_name(walk->analysis, place->port, place->path), cause);
    diag_help(walk->diags, "%s", remedy);
}

static void refuse_unknown_extent(const Walk *walk, const Place *place)
{
    const char *name = shown_name(walk->analysis, place->port, place->path);
    bool is_listed = place->port->is_named;
    refuse(walk, place, "has no known number of elements",
           is_listed ? arena_format("give it in the head, as an expression in the arguments: %s%s[n]", name,
                                    place->depth ? "[m]" : "")
                     : arena_format(
                           "list it in the head with its extent, as %s[n], or make it one flat array", name));
}

static Expr *in_arguments(const Walk *walk, const Expr *extent)
{
    Expr *copy = extent ? expr_convert(&type_offset, expr_copy(extent)) : NULL;
    if (copy)
        expr_substitute(&copy, walk->arguments);
    return copy;
}

static bool is_root(const Place *place)
{
    return !*place->path && !place->depth;
}

const Object *entry_target(const Analysis *analysis, const Place *place)
{
    FOR_EACH (Object, object, analysis->memory->objects)
        if (object->kind == OBJECT_ENTRY && object->var == place->port->var &&
            (object->via ? object->via->parent == place->position : is_root(place)))
            return object;
    return NULL;
}

static bool is_untyped(const Type *type)
{
    return type_is_data_pointer(type) && !type_is_described(type) && !type->is_single &&
           (type->element->kind == TYPE_VOID ||
            (type_is_integral(type->element) && type->element->bytes == 1));
}

static bool has_flexible_member(const Type *type)
{
    const Field *last = type->record ? list_last(type->record->fields) : NULL;
    return last && last->type->kind == TYPE_ARRAY && !type_bytes(last->type) &&
           type_contains(last->type->element, type_may_have_shadow);
}

static bool has_larger_view(const Type *pointer, const Object *object)
{
    FOR_EACH (Record, view, object->whole->views)
        if (type_bytes(type_record(view)) > type_bytes(pointer->element))
            return true;
    /* Or it is taken for an object of a derived class, whose own members have derivatives. */
    const Record *declared = type_is_described(pointer) ? NULL : pointer->element->record;
    FOR_EACH (Cell, child, declared ? object->whole->children : NULL)
        if (child->field && child->has_shadow && !record_extends(declared, child->field->owner))
            return true;
    return false;
}

/* Whether the head finds more behind a pointer than its type and a count could tell of. */
static bool outruns_type(const Type *pointer, const Object *object)
{
    if (!object || type_is_described(pointer) || pointer->is_single || type_is_owner(pointer))
        return false;
    return is_untyped(pointer) || has_flexible_member(pointer->element) ||
           (pointer->element->record && has_larger_view(pointer, object));
}

static bool has_shadowed_pointer(const Cell *cell)
{
    FOR_EACH (Cell, child, cell->children)
        if (has_shadowed_pointer(child))
            return true;
    return cell->holds == HOLDS_POINTER && cell->has_shadow;
}

static Target target_of(const Walk *walk, const Place *place)
{
    const Type *type = place->primal->type;
    Target target = {entry_target(walk->analysis, place), expr_integer(&type_offset, 1)};
    for (int i = 0; i < type->rank; i++)
        target.count = expr_binary(OP_MUL, target.count, expr_bound(OP_EXTENT, expr_copy(place->primal), i));
    if (type_is_described(type) || type->is_single || type_is_owner(type))
        return target;
    const Expr *extent = stated_extent(place->port, place->path, place->depth, type->element);
    if (place->length && !extent)
        return (Target){target.object, expr_copy(place->length)};
    extent = extent || !is_root(place) || !place->port->var ? extent : shape_extent(place->port->var);
    if (extent || !target.object || target.object->is_subscripted || has_larger_view(type, target.object))
        target.count = in_arguments(walk, extent);
    return target;
}

static void take(const Walk *walk, Place place, const Type *element, Expr *count)
{
    if (walk->take)
        walk->take(walk, &place, element, count);
}

static Expr *copy_if_any(const Expr *expr)
{
    return expr ? expr_copy(expr) : NULL;
}

/* `place` is an array, or a pointer to `count` elements. */
static void visit_elements(const Walk *walk, Place place, Expr *count, List *records)
{
    const Type *type = place.primal->type;
    const Type *element = type_innermost(type->element);
    place.primal = expr_copy(place.primal);
    place.shadow = copy_if_any(place.shadow);
    place.depth++;
    place.length = NULL;
    if (walk->is_run(&place, element)) {
        if (type->kind == TYPE_ARRAY) {
            place.primal = expr_address(expr_element(place.primal, expr_zero(&type_int)));
            place.shadow =
                place.shadow ? expr_address(expr_element(place.shadow, expr_zero(&type_int))) : NULL;
        }
        long each = type->element == element ? 1 : type_bytes(type->element) / type_bytes(element);
        take(walk, place, element, expr_binary(OP_MUL, count, expr_integer(&type_offset, each)));
        return;
    }
    Cursor cursor = {walk->shadows, place.at, place.primal,
                     place.shadow ? place.shadow : expr_copy(place.primal)};
    if (type_is_pointer(type) && (type->rank || expr_is_number(count, 1)))
        cursor_enter(&cursor);
    else
        cursor_enter_array(&cursor, count);
    place.at = cursor.at;
    place.primal = cursor.primal;
    place.shadow = place.shadow ? cursor.shadow : NULL;
    visit(walk, place, records);
}

static void visit_pointer(const Walk *walk, Place place, List *records)
{
    Target target = target_of(walk, &place);
    const Type *type = place.primal->type;
    if (walk->supply && !walk->supply(walk, &place, &target))
        return;
    bool is_open = !walk->supply && outruns_type(type, target.object);
    target.count = is_open ? NULL : target.count;
    if (!place.port->var)
        refuse(walk, &place, "is a pointer that the head returns", "list the argument that it points into");
    else if (type->is_polymorphic && type->element->record && list_length(type->element->record->extensions))
        refuse(walk, &place, "may be of several types", "differentiate a routine that takes one of them");
    else if (is_open && (walk->take || has_shadowed_pointer(target.object->whole)))
        refuse(walk, &place, "leads to more than its type says",
               "differentiate a routine that takes its arrays and numbers one by one");
    else if (!is_open && !target.count && (walk->take || type_contains(type->element, type_is_data_pointer)))
        refuse_unknown_extent(walk, &place);
    if (walk->diags->errors)
        return;
    if (!is_root(&place) || place.port->var->is_optional || place.port->var->kind == VAR_GLOBAL)
        place.at = inside(emit_if(&place.at, expr_copy(place.primal)));
    if (walk->enter)
        walk->enter(walk, &place, target);
    Place inner = place;
    inner.position = target.object ? target.object->whole : NULL;
    if (target.count)
        visit_elements(walk, inner, expr_copy(target.count), records);
    if (walk->leave)
        walk->leave(walk, &place, target);
}

static Expr *container_length(const Expr *container, const Field *start)
{
    Expr *length = expr_integer(&type_offset, start->part.factor);
    FOR_EACH (Field, field, start->owner->fields) {
        Expr *value = expr_field(expr_copy(container), field);
        if (field->part.role == CONTAINER_END)
            return expr_op(OP_DISTANCE, &type_offset, value, expr_field(expr_copy(container), start), NULL);
        if (field->part.role == CONTAINER_EXTENT)
            length = expr_binary(OP_MUL, length, expr_convert(&type_offset, value));
    }
    return length;
}

static bool ends_container(const Field *field)
{
    return field->part.role == CONTAINER_END || field->part.role == CONTAINER_LIMIT;
}

/* A shadow that has just been given elements must end where they do. */
static void close_container(const Walk *walk, const Place *container, const Place *start)
{
    Builder at = container->at;
    at = inside(emit_if(&at, expr_copy(start->shadow)));
    FOR_EACH (Field, field, container->primal->type->record->fields)
        if (ends_container(field))
            emit_assign(&at, expr_field(expr_copy(container->shadow), shadow_field(walk->shadows, field)),
                        expr_address(expr_element(expr_copy(start->shadow), expr_copy(start->length))));
}

static void visit_record(const Walk *walk, Place place, List *records)
{
    Record *record = place.primal->type->record;
    if (record->is_union || list_has(records, record)) {
        refuse(walk, &place, record->is_union ? "is a union" : "leads to others of its own type",
               "differentiate a routine that takes its numbers as an array");
        return;
    }
    list_add(records, record);
    FOR_EACH (Field, field, record->fields) {
        const Field *twin = place.shadow ? shadow_field(walk->shadows, field) : NULL;
        if ((place.shadow && !twin) || ends_container(field))
            continue;
        Place member = {place.at, place.port, expr_field(expr_copy(place.primal), field),
                        twin ? expr_field(expr_copy(place.shadow), twin) : NULL,
                        .path = field->name && !field->is_parent
                                    ? arena_format("%s.%s", place.path, field->name)
                                    : place.path};
        member.depth = member.path == place.path ? place.depth : 0;
        FOR_EACH (Cell, child, place.position ? place.position->children : NULL)
            member.position = child->field == field ? child : member.position;
        if (field->is_parent || (place.position && place.position->is_merged))
            member.position = place.position;
        member.length = field->part.role == CONTAINER_START ? container_length(place.primal, field) : NULL;
        visit(walk, member, records);
        if (member.length && walk->makes_shadows)
            close_container(walk, &place, &member);
    }
    list_pop(records);
}

/* An untyped pointer leads to whatever the head takes it for, if that is one thing. */
static void give_type(const Walk *walk, Place *place)
{
    const Object *object = is_untyped(place->primal->type) ? entry_target(walk->analysis, place) : NULL;
    const Type *held = object && !object->whole->is_merged ? object->whole->type : NULL;
    if (!held || is_untyped(type_pointer(held)))
        return;
    place->primal = expr_convert(type_pointer(held), expr_copy(place->primal));
    if (place->shadow)
        place->shadow =
            expr_convert(type_pointer(shadow_type(walk->shadows, held)), expr_copy(place->shadow));
}

static void visit(const Walk *walk, Place place, List *records)
{
    if (!walk->supply)
        give_type(walk, &place);
    const Type *type = place.primal->type;
    if (!walk->wants(walk, &place))
        return;
    if (type_is_data_pointer(type)) {
        visit_pointer(walk, place, records);
    } else if (type->kind == TYPE_ARRAY) {
        Expr *count = in_arguments(walk, stated_extent(place.port, place.path, place.depth, type->element));
        if (!count && type->length == LENGTH_UNKNOWN)
            refuse_unknown_extent(walk, &place);
        else
            visit_elements(walk, place, count ? count : expr_integer(&type_offset, type->length), records);
    } else if (walk->is_run(&place, type)) {
        place.primal = expr_address(expr_copy(place.primal));
        place.shadow = place.shadow ? expr_address(expr_copy(place.shadow)) : NULL;
        take(walk, place, type, expr_integer(&type_offset, 1));
    } else if (type->kind == TYPE_RECORD) {
        visit_record(walk, place, records);
    }
}

void walk_port(const Walk *walk, Builder *at, const Port *port, Expr *primal, Expr *shadow)
{
    const Object *object = port->var ? map_get(walk->analysis->memory->variables, port->var) : NULL;
    visit(walk, (Place){*at, port, primal, shadow, object ? object->whole : NULL, ""}, list_new());
}

bool is_on_path(const Place *place, const char *listed)
{
    return is_within(place->path, listed) || is_within(listed, place->path);
}

static bool is_listed_real(const Walk *walk, const Place *place)
{
    const Type *type = place->primal->type;
    return is_on_path(place, walk->wanted) &&
           (type_reaches(type, type_is_floating) ||
            (!*place->path && is_untyped(type) && type->element->kind == TYPE_VOID));
}

static bool is_of_numbers(const Place *place, const Type *element)
{
    (void)place;
    return type_is_floating(element);
}

void walk_listed(Walk walk, Builder *at, const List *listed, Map *primals, Map *shadows)
{
    walk.wants = is_listed_real;
    walk.is_run = walk.is_run ? walk.is_run : is_of_numbers;
    FOR_EACH (Listed, entry, listed) {
        walk.wanted = entry->path;
        walk_port(&walk, at, entry->port, map_get(primals, entry->port),
                  shadows ? map_get(shadows, entry->port) : NULL);
    }
}
