/* Polymorphic objects. The whole program is in view, so whatever depends on a dynamic type is a chain of
 * branches over the extensions of the declared one. */
#include "front/fortran/translate/values/values.h"

const DataType *exact_type(const Symbol *derived)
{
    return NEW(DataType, DATA_DERIVED, .derived = (Symbol *)derived);
}

List *concrete_types(const Symbol *derived)
{
    List *family = list_of((void *)derived), *concrete = list_new();
    FOR_EACH (Symbol, type, family) {
        list_add_all(family, type->extensions);
        if (!type->is_abstract)
            list_add(concrete, type);
    }
    return concrete;
}

/* The polymorphic pointer through which a place is reached as a whole; NULL if there is none. */
static Expr *polymorphic_source(const Expr *place)
{
    if (place->kind != EXPR_ELEMENT)
        return NULL;
    Expr *base = place->operands[0];
    if (!base->type->rank) {
        while (!base->type->is_polymorphic && expr_is_op(base, OP_CONVERT))
            base = base->operands[0];
        return base->type->is_polymorphic ? expr_copy(base) : NULL;
    }
    if (!base->type->is_polymorphic)
        return NULL;
    List *subscripts = list_new();
    for (int d = 0; d < place->operands[1]->count; d++)
        list_add(subscripts, expr_copy(place->operands[1]->operands[d]));
    return expr_section(expr_copy(base), subscripts);
}

Expr *place_reference(Translator *t, Expr *place, const DataType *type)
{
    Expr *polymorphic =
        type->is_polymorphic && type->class == DATA_DERIVED ? polymorphic_source(place) : NULL;
    if (polymorphic)
        return convert_pointer(type_described(place->type, 0, true), polymorphic);
    if (!expr_is_place(place))
        place = expr_var(emit_let(&t->at, "argument", expr_convert(element_type(t, type), place)));
    return expr_address(place);
}

Expr *convert_pointer(const Type *type, Expr *pointer)
{
    const Type *from = pointer->type;
    if (type_same(type, from))
        return pointer;
    /* A pointer becomes polymorphic with its own type, before it is taken as one to an ancestor. */
    if (type->is_polymorphic && !from->is_polymorphic)
        pointer = expr_convert(type_described(from->element, from->rank, true), pointer);
    return expr_convert(type_unqualified(type), pointer);
}

Expr *dynamic_pointer(Translator *t, const Array *array)
{
    if (!array->type->is_polymorphic || array->type->class != DATA_DERIVED)
        return NULL;
    if (!array->section) {
        refuse(t, t->at.span, "assign it to a variable first, or use SELECT TYPE",
               "the dynamic type of this expression cannot be followed");
        return NULL;
    }
    const Storage *storage = array->section->storage;
    return storage->pointer ? expr_copy(storage->pointer) : polymorphic_source(storage->place);
}

Expr *ancestor_part(Expr *place, const Record *ancestor)
{
    while (place->type->record != ancestor)
        place = expr_field(place, list_at(place->type->record->fields, 0));
    return place;
}

Array *array_as(Translator *t, const Array *array, const DataType *type, const char *name)
{
    const Expr *pointer = dynamic_pointer(t, array);
    Array *narrowed = arena_copy(array, sizeof *array);
    narrowed->type = type;
    if (!pointer || (type->is_polymorphic && type->derived == array->type->derived))
        return narrowed;
    const Type *wanted =
        type_described(type_qualified(element_type(t, type), pointer->type->element->qualifiers),
                       pointer->type->rank, type->is_polymorphic);
    Expr *view =
        expr_convert(pointer->type->is_contiguous ? type_contiguous(wanted) : wanted, expr_copy(pointer));
    Storage *storage = arena_copy(array->section->storage, sizeof *storage);
    storage->type = type;
    storage->place = NULL;
    storage->pointer =
        expr_var(emit_let(&t->at, name ? name : arena_format("as_%s", type->derived->name), view));
    Section *section = arena_copy(array->section, sizeof *section);
    section->storage = storage;
    narrowed->section = section;
    return narrowed;
}

void emit_for_dynamic_types(Translator *t, const Array *array, bool (*test)(const DataType *),
                            TypeEmitter *emitter, void *context)
{
    const Expr *pointer = dynamic_pointer(t, array);
    if (!pointer) {
        Array plain = *array;
        plain.type = array->type->class == DATA_DERIVED ? exact_type(array->type->derived) : array->type;
        if (!test || test(plain.type))
            emitter(t, &plain, context);
        return;
    }
    const List *types = concrete_types(array->type->derived);
    Block *otherwise = t->at.block;
    bool is_exhaustive = true;
    FOR_EACH (Symbol, derived, types) {
        const DataType *type = exact_type(derived);
        if (test && !test(type)) {
            is_exhaustive = false;
            continue;
        }
        Block *block = otherwise;
        if (!is_exhaustive || derived != list_last(types)) {
            Stmt *branch = emit_if(&(Builder){otherwise, t->at.span},
                                   expr_type_test(OP_IS_TYPE, expr_copy(pointer), element_type(t, type)));
            block = branch->body;
            otherwise = branch->other;
        }
        Nest outer = enter(t, block);
        emitter(t, array_as(t, array, type, NULL), context);
        leave(t, outer);
    }
}

/* OP_IS_TYPE or OP_EXTENDS, against a type that is known. */
static Expr *test_type(Translator *t, Op op, const Array *array, const Symbol *derived)
{
    const Type *own = element_type(t, array->type), *other = element_type(t, exact_type(derived));
    Expr *pointer = dynamic_pointer(t, array);
    if (pointer && record_extends(other->record, own->record))
        return expr_type_test(op, pointer, other);
    return index_constant(op == OP_EXTENDS ? record_extends(own->record, other->record)
                                           : own->record == other->record);
}

Expr *compare_types(Translator *t, Op op, const Array *array, const Array *mold)
{
    if (!mold->type->is_polymorphic)
        return test_type(t, op, array, mold->type->derived);
    Expr *holds = index_constant(0);
    const List *types = concrete_types(mold->type->derived);
    FOR_EACH (Symbol, derived, types)
        holds = join_conditions(OP_OR, holds,
                                join_conditions(OP_AND, test_type(t, OP_IS_TYPE, mold, derived),
                                                test_type(t, op, array, derived)));
    return holds;
}
