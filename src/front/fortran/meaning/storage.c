/* Lays out COMMON blocks and EQUIVALENCE sets as gfortran does, and divides them into Areas. */
#include "front/fortran/meaning/constants.h"

typedef struct {
    Scope *scope;
    const char *name;
    List *members; /* of Symbol */
} Layout;

/* `other` starts this many bytes after the symbol that has the link. */
typedef struct {
    Symbol *other;
    long distance;
} Link;

void note_common(Scope *scope, const char *name, List *members)
{
    list_add(scope->names->resolver->layouts, NEW(Layout, scope, name, members));
}

static long bytes_of(const Symbol *variable)
{
    long bytes = 0;
    if (variable->is_pointer)
        return sizeof(void *);
    return __builtin_mul_overflow(MAX(element_count(variable), 0), element_bytes(variable->type), &bytes)
               ? 0
               : bytes;
}

/* ---- EQUIVALENCE ---- */

static bool subscript_offset(Scope *scope, const Symbol *array, const List *subscripts, long *offset)
{
    long stride = element_bytes(array->type), value = 0;
    /* Old code gives a matrix one subscript, which counts through all of it. */
    if (element_count(array) < 0 || list_length(subscripts) > array->rank)
        return false;
    FOR_EACH (Node, subscript, subscripts) {
        if (!evaluate_integer(scope, resolved_copy(scope, subscript), &value) || labs(value) > INT_MAX)
            return false;
        *offset += (value - array->dimensions[subscript_index].lower->integer) * stride;
        stride *= declared_extent(array, subscript_index);
    }
    return true;
}

/* The variable that an item names, and how many bytes into it; NULL if that is not a constant. */
static Symbol *locate(Scope *scope, const Node *item, long *offset)
{
    if (item->kind == NODE_NAME)
        return data_named(scope, item->text, item->span);
    Symbol *variable = item->kind == NODE_APPLY ? locate(scope, item->a, offset) : NULL;
    const Node *range = list_at(item->items, 0);
    if (!variable || !range)
        return NULL;
    if (range->kind != NODE_RANGE)
        return subscript_offset(scope, variable, item->items, offset) ? variable : NULL;
    long first = 1;
    if (range->a && !evaluate_integer(scope, resolved_copy(scope, range->a), &first))
        return NULL;
    *offset += first - 1;
    return variable;
}

static void link_to(Resolver *resolver, Symbol *from, Symbol *to, long distance)
{
    if (!from->declaration->links) {
        from->declaration->links = list_new();
        list_add(resolver->equivalences, from);
    }
    list_add(from->declaration->links, NEW(Link, to, distance));
}

void note_equivalence(Scope *scope, const Statement *set)
{
    Symbol *first = NULL;
    long first_offset = 0;
    FOR_EACH (Node, item, set->items) {
        long offset = 0;
        Symbol *variable = locate(scope, item, &offset);
        if (!variable || variable->kind != SYMBOL_VARIABLE || variable->is_dummy ||
            element_count(variable) < 0) {
            fault(scope, item->span, "name a local variable of constant size, with constant subscripts",
                  "this cannot be in an EQUIVALENCE");
        } else if (!first) {
            first = variable;
            first_offset = offset;
        } else {
            link_to(scope->names->resolver, first, variable, first_offset - offset);
            link_to(scope->names->resolver, variable, first, offset - first_offset);
        }
    }
}

/* Adds a variable to `placed`, with all that EQUIVALENCE ties to it. */
static void place(List *placed, Symbol *variable, long offset)
{
    if (variable->declaration->is_placed)
        return;
    int next = list_length(placed);
    variable->offset = offset;
    variable->declaration->is_placed = true;
    list_add(placed, variable);
    for (; next < list_length(placed); next++) {
        const Symbol *from = list_at(placed, next);
        FOR_EACH (Link, link, from->declaration->links) {
            if (link->other->declaration->is_placed)
                continue;
            link->other->offset = from->offset + link->distance;
            link->other->declaration->is_placed = true;
            list_add(placed, link->other);
        }
    }
}

/* ---- Areas ---- */

static bool declared_alike(const Symbol *a, const Symbol *b)
{
    if (a->offset != b->offset || a->rank != b->rank || a->is_pointer != b->is_pointer ||
        !same_data_type(a->type, b->type))
        return false;
    for (int i = 0; i < a->rank && !a->is_pointer; i++)
        if (declared_extent(a, i) != declared_extent(b, i) ||
            (declared_extent(a, i) >= 0 &&
             a->dimensions[i].lower->integer != b->dimensions[i].lower->integer))
            return false;
    return true;
}

static void join_area(Area *area, Symbol *variable, long start)
{
    variable->area = area;
    variable->offset -= start;
    area->bytes = MAX(area->bytes, variable->offset + bytes_of(variable));
    area->is_static |= variable->is_static;
    FOR_EACH (Symbol, member, area->members) {
        if (!declared_alike(member, variable))
            continue;
        variable->declaration->twin = member;
        if (variable->initial) {
            member->initial = member->initial ? member->initial : list_new();
            list_add_all(member->initial, variable->initial);
            variable->initial = NULL;
        }
        return;
    }
    list_add(area->members, variable);
}

static int by_offset(const void *a, const void *b, void *context G_GNUC_UNUSED)
{
    long first = (*(Symbol *const *)a)->offset, second = (*(Symbol *const *)b)->offset;
    return (first > second) - (first < second);
}

/* Divides placed variables where none spans the boundary. */
static List *divide(List *placed, Common *common)
{
    List *areas = list_new();
    Area *area = NULL;
    long start = 0;
    list_sort(placed, by_offset, NULL);
    FOR_EACH (Symbol, variable, placed) {
        long end = area ? start + area->bytes : variable->offset;
        if (!area || variable->offset >= end) {
            if (variable->offset > end)
                list_add(areas, NEW(Area, "padding", variable->offset - end, list_new(), common, true));
            start = variable->offset;
            area = NEW(Area, .name = variable->name, .members = list_new(), .common = common,
                       .is_static = common);
            list_add(areas, area);
        }
        join_area(area, variable, start);
    }
    FOR_EACH (Symbol, variable, placed)
        variable->is_static = variable->area->is_static;
    return areas;
}

static bool has_fixed_size(Scope *scope, const Symbol *member)
{
    share_fault(scope, member->declaration->fault);
    if (member->declaration->fault)
        return false;
    if (member->kind == SYMBOL_VARIABLE && (member->is_pointer || element_count(member) >= 0))
        return true;
    const List *imports = member->rank ? foreign_imports(member->dimensions[member->rank - 1].upper) : NULL;
    if (imports)
        fault_missing_module(scope, member->span, imports, arena_format("the size of '%s'", member->name));
    else
        fault(scope, member->span, "make it a variable with constant bounds",
              "'%s' cannot be in a COMMON block", member->name);
    return false;
}

static void place_layout(const Layout *layout, Common *common, List *placed)
{
    Map *blocks = layout->scope->names->blocks;
    const Symbol *attributes = blocks ? map_get(blocks, arena_format("/%s/", layout->name)) : NULL;
    if (attributes && attributes->declaration->bind)
        common->label = binding_label(layout->scope, attributes->declaration->bind, layout->name);
    common->is_thread_local |= attributes && attributes->is_thread_local;
    long offset = 0;
    FOR_EACH (Symbol, member, layout->members) {
        if (!has_fixed_size(layout->scope, member))
            return;
        int alignment = member->is_pointer ? (int)sizeof(void *) : element_alignment(member->type);
        offset = (offset + alignment - 1) / alignment * alignment;
        place(placed, member, offset);
        offset += bytes_of(member);
    }
}

void lay_out_storage(Resolver *resolver)
{
    Map *by_name = map_new_by_text(), *members = map_new();
    FOR_EACH (Layout, layout, resolver->layouts) {
        Common *common = map_get(by_name, layout->name);
        if (!common) {
            common = NEW(Common, .name = layout->name);
            map_put(by_name, layout->name, common);
            list_add(resolver->meaning->commons, common);
        }
        place_layout(layout, common, map_list(members, common));
    }
    FOR_EACH (Common, common, resolver->meaning->commons) {
        const List *placed = map_list(members, common);
        common->areas = divide(map_list(members, common), common);
        FOR_EACH (Symbol, variable, placed)
            variable->is_thread_local |= common->is_thread_local;
    }
    FOR_EACH (Symbol, variable, resolver->equivalences) {
        List *placed = list_new();
        place(placed, variable, 0);
        divide(placed, NULL);
    }
}
