#include "analysis/memory.h"

#include <string.h>

static CellSet *cells_new(int count)
{
    CellSet *set = arena_alloc(sizeof(CellSet) + sizeof(Cell *) * (size_t)count);
    set->count = count;
    return set;
}

const CellSet *cells_of(Cell *cell)
{
    if (!cell->alone) {
        CellSet *set = cells_new(1);
        set->cells[0] = cell;
        cell->alone = set;
    }
    return cell->alone;
}

/* Writes the union to `merged`, if given, and returns its size. */
static int merge(const CellSet *a, const CellSet *b, Cell **merged)
{
    int count = 0;
    for (int i = 0, j = 0; i < a->count || j < b->count; count++) {
        Cell *next =
            j == b->count || (i < a->count && a->cells[i]->id <= b->cells[j]->id) ? a->cells[i] : b->cells[j];
        i += cells_at(a, i) == next;
        j += cells_at(b, j) == next;
        if (merged)
            merged[count] = next;
    }
    return count;
}

const CellSet *cells_union(const CellSet *a, const CellSet *b)
{
    if (!a || !b || a == b)
        return a ? a : b;
    int count = merge(a, b, NULL);
    if (count == a->count || count == b->count)
        return count == a->count ? a : b;
    CellSet *set = cells_new(count);
    merge(a, b, set->cells);
    return set;
}

static int by_id(const void *a, const void *b)
{
    return (*(Cell *const *)a)->id - (*(Cell *const *)b)->id;
}

static bool is_ordered(const List *cells)
{
    for (guint i = 1; i < cells->len; i++)
        if (by_id((const void *)&cells->pdata[i - 1], (const void *)&cells->pdata[i]) > 0)
            return false;
    return true;
}

static const CellSet *union_between(const List *sets, int first, int limit)
{
    if (limit - first <= 1)
        return list_at(sets, first);
    int middle = first + (limit - first) / 2;
    return cells_union(union_between(sets, first, middle), union_between(sets, middle, limit));
}

const CellSet *cells_union_all(const List *sets)
{
    return union_between(sets, 0, list_length(sets));
}

const CellSet *cells_from_list(List *cells)
{
    if (list_length(cells) <= 1)
        return list_length(cells) ? cells_of(list_last(cells)) : NULL;
    if (!is_ordered(cells))
        qsort((void *)cells->pdata, cells->len, sizeof(Cell *), by_id);
    CellSet *set = cells_new(list_length(cells));
    set->count = 0;
    FOR_EACH (Cell, cell, cells)
        if (cell != list_at(cells, cell_index - 1))
            set->cells[set->count++] = cell;
    return set;
}

bool cells_have(const CellSet *set, const Cell *cell)
{
    return set &&
           bsearch((const void *)&cell, (const void *)set->cells, (size_t)set->count, sizeof(Cell *), by_id);
}

bool cells_may_overlap(const CellSet *a, const CellSet *b)
{
    FOR_EACH_CELL (one, a)
        FOR_EACH_CELL (other, b)
            if (one->region == other->region)
                return true;
    return false;
}

Memory *memory_new(void)
{
    return NEW(Memory, .objects = list_new(), .cells = list_new(), .variables = map_new());
}

static Cell *add_cell(Memory *memory, Object *object, Cell *parent, Holds holds)
{
    Cell *cell =
        NEW(Cell, .id = list_length(memory->cells), .holds = holds, .object = object, .parent = parent);
    cell->region = cell->shadow_region = holds == HOLDS_CELLS ? cell : parent;
    list_add(memory->cells, cell);
    if (parent) {
        parent->children = parent->children ? parent->children : list_new();
        list_add(parent->children, cell);
    }
    memory->has_changed = true;
    return cell;
}

static void set_type(Cell *position, const Type *type)
{
    type = type ? type_innermost(type) : &type_void;
    position->type = type->kind == TYPE_VOID ? NULL : type;
    position->is_merged |= type->kind == TYPE_RECORD && type->record->is_union;
}

Object *memory_add_object(Memory *memory, ObjectKind kind, const Type *type)
{
    Object *object = NEW(Object, .kind = kind);
    object->whole = add_cell(memory, object, NULL, HOLDS_CELLS);
    set_type(object->whole, type);
    list_add(memory->objects, object);
    return object;
}

Object *memory_variable(Memory *memory, Var *var)
{
    Object *object = map_get(memory->variables, var);
    if (!object) {
        object = memory_add_object(memory, OBJECT_VARIABLE, var->type);
        object->var = var;
        map_put(memory->variables, var, object);
    }
    return object;
}

Cell *position_current(Cell *position)
{
    Cell *current = position;
    for (Cell *above = position->parent; above; above = above->parent)
        if (above->is_merged)
            current = above;
    return current;
}

void position_merge_object(Memory *memory, const Cell *position)
{
    memory->has_changed |= !position->object->whole->is_merged;
    position->object->whole->is_merged = true;
}

bool are_related_records(const Type *a, const Type *b)
{
    return a->kind == TYPE_RECORD && b->kind == TYPE_RECORD &&
           record_root(a->record) == record_root(b->record);
}

Cell *position_field(Memory *memory, Cell *position, const Field *field)
{
    position = position_current(position);
    if (!position->type)
        set_type(position, type_record(field->owner));
    g_assert(position->type);
    if (!position->is_merged &&
        !are_related_records(position->type, &(Type){.kind = TYPE_RECORD, .record = field->owner})) {
        position_merge_object(memory, position);
        position = position->object->whole;
    }
    if (position->is_merged) {
        position->views = position->views ? position->views : list_new();
        list_add_once(position->views, field->owner);
        return position;
    }
    if (field->is_parent)
        return position;
    FOR_EACH (Cell, child, position->children)
        if (child->field == field)
            return child;
    Cell *child = add_cell(memory, position->object, position, HOLDS_CELLS);
    child->field = field;
    set_type(child, field->type);
    return child;
}

static Holds holds_for(const Type *scalar)
{
    if (scalar->kind == TYPE_COMPLEX)
        scalar = scalar->element;
    if (scalar->kind == TYPE_REAL)
        return scalar->bytes == type_float.bytes    ? HOLDS_FLOAT
               : scalar->bytes == type_double.bytes ? HOLDS_DOUBLE
                                                    : HOLDS_LONG_DOUBLE;
    return type_is_integral(scalar) || scalar->is_verbatim ? HOLDS_INTEGER : HOLDS_POINTER;
}

/* Reals that are only ever read as something else still need cells, or their derivatives would vanish unseen.
 */
static void add_real_cells(Memory *memory, Cell *position, const Type *held)
{
    held = type_innermost(held);
    if (type_is_floating(held))
        position_cell(memory, position, held);
    FOR_EACH (Field, field, held->kind == TYPE_RECORD ? held->record->fields : NULL)
        add_real_cells(memory, position, field->type);
}

Cell *position_cell(Memory *memory, Cell *position, const Type *scalar)
{
    position = position_current(position);
    if (!position->type && scalar->bytes > 1)
        set_type(position, scalar);
    if (position->type && position->type->kind == TYPE_RECORD && !position->is_merged) {
        position_merge_object(memory, position);
        position = position->object->whole;
    }
    Holds holds = holds_for(scalar);
    FOR_EACH (Cell, child, position->children)
        if (child->holds == holds)
            return child;
    Cell *cell = add_cell(memory, position->object, position, holds);
    cell->type = scalar;
    if (position->type)
        add_real_cells(memory, position, position->type);
    return cell;
}

bool cell_is_floating(const Cell *cell)
{
    return cell->holds >= HOLDS_FLOAT && cell->holds <= HOLDS_LONG_DOUBLE;
}

bool cell_is_owner(const Cell *cell)
{
    return cell->holds == HOLDS_POINTER && cell->parent->type && type_is_owner(cell->parent->type);
}

bool cell_is_current(Cell *cell)
{
    Cell *position = cell->holds == HOLDS_CELLS ? cell : cell->parent;
    return position_current(position) == position;
}
