/* Flattens arrays of variable size: `a[i][j]` of `double a[n][m]` is `a[i * m + j]`.
 *
 * C evaluates a length once, where its type is written. It is kept in a variable only if it could change.
 */
#include "front/c/reader.h"

List *type_extents(const AstType *type)
{
    List *extents = NULL;
    for (; type->kind == AST_TYPE_ARRAY || type->kind == AST_TYPE_POINTER; type = type->element) {
        if (type->extent) {
            extents = extents ? extents : list_new();
            list_add(extents, type->extent);
        }
    }
    return extents;
}

static Expr *extent_value(Reader *reader, const AstNode *extent)
{
    if (!map_has(reader->extents, extent)) {
        Expr *value = lower_sequenced(reader, extent, NULL);
        map_put(reader->extents, extent,
                is_invariant(reader, value) ? value : save_value(reader, "extent", value));
    }
    return expr_copy(map_get(reader->extents, extent));
}

void bind_extents(Reader *reader, const AstType *type)
{
    const List *extents = type_extents(type);
    FOR_EACH (const AstNode, extent, extents)
        extent_value(reader, extent);
}

/* In `unsigned`, a product with a negative subscript would wrap around too early. */
static Expr *product(Expr *a, Expr *b)
{
    const Type *type = type_common(a->type, b->type);
    if (type->is_unsigned && type->bytes < type_offset.bytes)
        type = &type_offset;
    return expr_binary(OP_MUL, expr_convert(type, a), expr_convert(type, b));
}

static Expr *length_constant(long length)
{
    return expr_integer(length > INT_MAX ? &type_offset : &type_int, length);
}

Expr *cell_count(Reader *reader, const AstType *type)
{
    Expr *length = type->extent ? extent_value(reader, type->extent) : length_constant(type->length);
    return has_variable_size(type->element) ? product(length, cell_count(reader, type->element)) : length;
}

Expr *lower_sizeof(Reader *reader, const AstNode *node)
{
    const AstType *type = node->operand_type;
    Expr *size = expr_sizeof(lower_type(reader, cell_type(type)));
    if (node->children[0])
        lower_address(reader, node->children[0]);
    if (!has_variable_size(type))
        return size;
    for (; has_variable_size(type); type = type->element)
        size = expr_binary(OP_MUL, size,
                           type->extent ? extent_value(reader, type->extent) : length_constant(type->length));
    return size;
}

static Expr *declared_extent(Reader *reader, const AstType *array)
{
    if (!array->extent)
        return length_constant(array->length);
    Block *outer = divert(reader, list_new());
    Expr *value = lower_sequenced(reader, array->extent, NULL);
    return list_length(divert(reader, outer)) ? length_constant(LENGTH_UNKNOWN) : value;
}

List *lower_shape(Reader *reader, const AstDecl *parameter)
{
    const AstType *type = parameter->written;
    bool is_to_rows = type->kind == AST_TYPE_POINTER && has_variable_size(type->element);
    if (type->kind != AST_TYPE_ARRAY && !is_to_rows)
        return NULL;
    List *shape = list_of(is_to_rows ? length_constant(LENGTH_UNKNOWN) : declared_extent(reader, type));
    for (type = type->element; has_variable_size(type); type = type->element)
        list_add(shape, declared_extent(reader, type));
    return shape;
}

/* GNU C steps a pointer to void, or to a function, by bytes. */
static Expr *steppable(Expr *pointer)
{
    const Type *target = pointer->type->element;
    if (target->kind != TYPE_VOID && target->kind != TYPE_FUNCTION)
        return pointer;
    return expr_convert(type_pointer(type_qualified(&type_char, target->qualifiers)), pointer);
}

/* Adds subscripts that expr_element would not, knowing that they lie within one array. */
static Expr *cell_at(Expr *row, Expr *index)
{
    Expr *first = row->kind == EXPR_ADDRESS ? row->operands[0] : NULL;
    if (!first || first->kind != EXPR_ELEMENT ||
        type_common(first->operands[1]->type, index->type)->bytes < type_offset.bytes)
        return expr_element(row, index);
    return expr_element(first->operands[0], expr_binary(OP_ADD, first->operands[1], index));
}

Expr *subscripted(const AstNode *base, Expr *pointer, Expr *index)
{
    bool is_row = base->kind == AST_DECAY && has_variable_size(base->children[0]->type);
    return is_row ? cell_at(pointer, index) : expr_element(pointer, index);
}

Expr *pointer_plus(Reader *reader, const AstType *target, Expr *pointer, Expr *offset)
{
    if (has_variable_size(target))
        return expr_address(cell_at(pointer, product(offset, cell_count(reader, target))));
    return expr_convert(pointer->type, expr_address(expr_element(steppable(pointer), offset)));
}

Expr *pointer_distance(Reader *reader, const AstType *target, Expr *to, Expr *from)
{
    Expr *cells =
        expr_op(OP_DISTANCE, &type_offset, steppable(to), steppable(expr_convert(to->type, from)), NULL);
    if (!has_variable_size(target))
        return cells;
    return expr_binary(OP_DIV, cells, expr_convert(&type_offset, cell_count(reader, target)));
}
