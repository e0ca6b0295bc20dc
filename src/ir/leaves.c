#include "ir/leaves.h"

typedef struct {
    bool (*test)(const Type *);
    LeafEmitter *emitter;
    void *context;
    Map *taken; /* inside a union: the offsets and sizes of the scalars seen */
} Visit;

static void visit_leaves(Builder *at, Visit visit, const Type *type, const Path *path, long offset)
{
    if (!type_contains(type, visit.test))
        return;
    if (type->kind == TYPE_RECORD) {
        if (type->record->is_union && !visit.taken)
            visit.taken = map_new_by_text();
        FOR_EACH (Field, field, type->record->fields)
            visit_leaves(at, visit, field->type, NEW(Path, path, field), offset + field->offset);
    } else if (type->kind == TYPE_ARRAY && visit.taken) {
        for (long i = 0; i < type->length; i++)
            visit_leaves(at, visit, type->element, NEW(Path, path, .index = expr_integer(&type_int, i)),
                         offset + (i * type_bytes(type->element)));
    } else if (type->kind == TYPE_ARRAY && type->length > 0) {
        Stmt *loop = emit_for(at, "i", expr_integer(&type_int, 0),
                              expr_integer(type->length > G_MAXINT ? &type_offset : &type_int, type->length));
        Builder body = inside(loop);
        visit_leaves(&body, visit, type->element, NEW(Path, path, .index = expr_var(loop->var)), 0);
    } else if (type->kind != TYPE_ARRAY) {
        /* A complex lies over two reals. */
        int part = type->kind == TYPE_COMPLEX ? type->element->bytes : type->bytes;
        bool is_new = true;
        for (int at_byte = 0; visit.taken && at_byte < type->bytes; at_byte += part)
            is_new &= map_add(visit.taken,
                              arena_format("%ld %d %d", offset + at_byte, part, type_is_floating(type)));
        if (is_new)
            visit.emitter(at, path, type, visit.context);
    }
}

void emit_leaves(Builder *at, const Type *type, bool (*test)(const Type *), LeafEmitter *emitter,
                 void *context)
{
    visit_leaves(at, (Visit){test, emitter, context, NULL}, type, NULL, 0);
}

Expr *path_apply(const Path *path, const Expr *aggregate)
{
    if (!path)
        return expr_copy(aggregate);
    Expr *outer = path_apply(path->before, aggregate);
    return path->field ? expr_field(outer, path->field) : expr_element(outer, expr_copy(path->index));
}

static bool reaches(const Type *type, bool (*test)(const Type *), Map *seen)
{
    if (type->kind == TYPE_ARRAY || type_is_data_pointer(type))
        return reaches(type->element, test, seen);
    if (type->kind != TYPE_RECORD || !map_add(seen, record_root(type->record)))
        return test(type);
    const List *family = record_family(type->record);
    FOR_EACH (Record, member, family)
        FOR_EACH (Field, field, member->fields)
            if (reaches(field->type, test, seen))
                return true;
    return false;
}

bool type_reaches(const Type *type, bool (*test)(const Type *))
{
    return reaches(type, test, map_new());
}
