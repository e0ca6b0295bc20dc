/* The types of wide shadows.
 *
 * A record that may be seen in several ways has every offset multiplied by the stride, as an array of numbers
 * does. So what overlaps in the original overlaps in the shadow, row for row.
 */
#include "lower/directions/widener.h"

#include <string.h>

static const char *wide_name(const Widener *widener, const char *name)
{
    return name ? named_once_by(widener->request->naming.module, name) : NULL;
}

static void add_padding(Record *wide, long start, long end)
{
    if (start < end)
        list_add(wide->fields, NEW(Field, arena_format("padding_%d", list_length(wide->fields)),
                                   type_array(&type_char, end - start), wide, .offset = start));
}

static void add_wide_fields(Widener *widener, const Record *record, Record *wide)
{
    bool is_scaled = record->is_union || shadow_keeps_layout(widener->shadows, record) ||
                     (!widener->is_flat && type_contains(type_record((Record *)record), type_is_integral));
    long end = 0;
    FOR_EACH (Field, field, record->fields) {
        if (field->bits)
            continue;
        Field *member = arena_copy(field, sizeof *field);
        member->owner = wide;
        member->name = field->is_parent ? wide_name(widener, field->name) : field->name;
        member->type = wide_type(widener, field->type);
        member->offset =
            is_scaled ? field->offset * widener->stride : aligned_to(end, type_alignment(member->type));
        if (is_scaled && !record->is_union && member->offset != aligned_to(end, type_alignment(member->type)))
            add_padding(wide, end, member->offset);
        end = MAX(end, member->offset + type_bytes(member->type));
        list_add(wide->fields, member);
        map_put(widener->widened, field, member);
    }
    long natural = aligned_to(end, type_alignment(type_record(wide)));
    const Field *last = list_last(wide->fields);
    wide->size = is_scaled ? record->size * widener->stride : natural;
    if (wide->size > natural && !(last && last->type->kind == TYPE_ARRAY && !type_bytes(last->type)))
        add_padding(wide, record->is_union ? 0 : end, wide->size);
    if (record_parent(wide))
        record_add_extension(record_parent(wide), wide);
}

static Record *wide_record(Widener *widener, Record *record)
{
    if (map_has(widener->widened, record))
        return map_get(widener->widened, record);
    /* In C, one without reals may still be stepped over on the way to some. */
    bool may_be_stepped_over = !widener->is_flat && !record->is_library && list_length(record->fields);
    if (!may_be_stepped_over && !shadow_keeps_layout(widener->shadows, record) &&
        !type_reaches(type_record(record), type_is_floating)) {
        map_put(widener->widened, record, record);
        return record;
    }
    const List *family = record_family(record);
    FOR_EACH (Record, member, family) {
        Record *wide = arena_copy(member, sizeof *member);
        map_put(widener->widened, member, wide);
        wide->name = wide_name(widener, member->name);
        wide->is_library = false;
        wide->fields = list_new();
        wide->extensions = NULL;
    }
    FOR_EACH (Record, member, family)
        add_wide_fields(widener, member, map_get(widener->widened, member));
    return map_get(widener->widened, record);
}

const Field *wide_field(Widener *widener, const Field *field)
{
    return wide_record(widener, field->owner) == field->owner ? field : map_get(widener->widened, field);
}

static const Type *wide_record_type(Widener *widener, const Type *type)
{
    Record *record = wide_record(widener, type->record);
    if (record == type->record)
        return type;
    if (type->alias && !map_has(widener->widened, type->alias))
        map_put(widener->widened, type->alias,
                NEW(Alias, wide_name(widener, type->alias->name), type_record(record)));
    return NEW(Type, .kind = TYPE_RECORD, .record = record, .qualifiers = type->qualifiers,
               .alias = type->alias ? map_get(widener->widened, type->alias) : NULL);
}

/* `bounds` may be NULL. */
static const Bounds *with_directions(const Widener *widener, const Bounds *bounds)
{
    size_t rest = bounds ? (size_t)bounds->rank : 0;
    Bounds *wide = arena_alloc(sizeof *wide + (rest + 1) * sizeof wide->dimensions[0]);
    wide->rank = (int)rest + 1;
    wide->dimensions[0].lower = 1;
    wide->dimensions[0].extent = widener->stride;
    if (bounds)
        memcpy(&wide->dimensions[1], bounds->dimensions, rest * sizeof wide->dimensions[0]);
    return wide;
}

/* Of an array of numbers, or a pointer to some. */
static const Type *flat_type(const Widener *widener, const Type *type)
{
    if (MAX(type->rank, type->bounds ? type->bounds->rank : 0) == MOST_DIMENSIONS)
        refuse_widening(widener, "an array with 15 dimensions has no room for one more",
                        "join two of its dimensions");
    if (type->rank || type->is_single) {
        const Type *described = type_described(type->element, type->rank + 1, false);
        return type_qualified(type->is_contiguous ? type_contiguous(described) : described, type->qualifiers);
    }
    Type *flat = arena_copy(type, sizeof *type);
    flat->alias = NULL;
    flat->bounds = type->bounds ? with_directions(widener, type->bounds) : NULL;
    if (type->kind == TYPE_ARRAY && type->length != LENGTH_UNKNOWN)
        flat->length *= widener->stride;
    return flat;
}

const Type *wide_type(Widener *widener, const Type *type)
{
    if (is_number(type))
        return type_array(type, widener->stride);
    if (type->kind == TYPE_RECORD)
        return wide_record_type(widener, type);
    if (type->kind != TYPE_ARRAY && !type_is_data_pointer(type))
        return type;
    if (widener->is_flat && is_number(type->element))
        return flat_type(widener, type);
    Type *wide = arena_copy(type_with_element(type, wide_type(widener, type->element)), sizeof *wide);
    wide->qualifiers = type->qualifiers;
    if (type->kind == TYPE_ARRAY && type->length != LENGTH_UNKNOWN && is_spaced(widener, type->element))
        wide->length *= widener->stride;
    return wide;
}

static bool leads_to_one_number(const Type *type)
{
    return type_is_pointer(type) && type->is_single && is_number(type->element);
}

const Type *wide_value_type(Widener *widener, const Type *type)
{
    return widener->is_flat && leads_to_one_number(type) ? type_pointer(type->element)
                                                         : wide_type(widener, type);
}

void widen_variable(Widener *widener, Var *var)
{
    if (!var->is_linear || !map_add(widener->widened, var))
        return;
    const Type *type = var->type;
    var->is_value = false;
    if (map_has(widener->rows, var) ||
        (widener->is_flat && var->kind == VAR_PARAMETER && leads_to_one_number(type))) {
        var->type = type_pointer(type->element);
        var->type = widener->is_flat ? type_bounded(var->type, with_directions(widener, NULL)) : var->type;
        var->shape = list_of(stride_of(widener));
        return;
    }
    var->type = wide_type(widener, type);
    if (widener->is_flat && list_length(var->shape) && type->element && is_number(type->element)) {
        var->shape = list_copy(var->shape);
        list_add(var->shape, stride_of(widener));
    }
}
