/* DOT_PRODUCT and MATMUL, with the innermost loop along memory. */
#include "front/fortran/translate/values/values.h"

typedef struct {
    const DataType *type;
    const Array *left, *right;
    bool is_conjugated;
} Product;

/* The positions in the two factors of the term `k` of one element. */
static Position left_position(const Product *product, const Position *result, Expr *k)
{
    return product->left->rank == 2 ? (Position){{result->at[0], k}} : (Position){{k}};
}

static Position right_position(const Product *product, const Position *result, Expr *k)
{
    return (Position){{k, product->right->rank == 2 ? result->at[product->left->rank - 1] : NULL}};
}

static void emit_term(Translator *t, Expr *total, Expr *left, Expr *right)
{
    bool is_logical = total->type->kind == TYPE_BOOL;
    Expr *term = expr_binary(is_logical ? OP_AND : OP_MUL, left, right);
    emit_store(t, total, expr_binary(is_logical ? OP_OR : OP_ADD, expr_copy(total), term));
}

static Nest enter_terms(Translator *t, const Product *product, Position *term)
{
    Array line = {.rank = 1};
    copy_dimension(&line, 0, product->left, product->left->rank - 1);
    if (!line.extent[0] || product->right->extent[0]->kind == EXPR_INTEGER)
        copy_dimension(&line, 0, product->right, 0);
    return enter_dimension(t, &line, 0, "k", term);
}

static Expr *inner_product(Translator *t, const Array *array, const Position *position)
{
    const Product *product = array->detail;
    Var *total = emit_let(&t->at, "total", expr_zero(element_type(t, product->type)));
    Position term;
    Nest outer = enter_terms(t, product, &term);
    Position in_left = left_position(product, position, term.at[0]);
    Position in_right = right_position(product, position, term.at[0]);
    Expr *left = element_at(t, product->left, &in_left);
    if (product->is_conjugated)
        left = expr_op(OP_CONJ, left->type, left, NULL, NULL);
    emit_term(t, expr_var(total), left, element_at(t, product->right, &in_right));
    leave(t, outer);
    return expr_var(total);
}

/* Adds multiples of the left factor's columns to each column of the result. */
static Array *product_by_columns(Translator *t, const Product *product, const Array *shape, Offer *offer)
{
    Array *result = result_like(t, offer, "matrix_product", shape);
    Position position = {0}, term;
    Nest columns = shape->rank == 2 ? enter_dimension(t, result, 1, "j", &position) : enter_if(t, NULL);
    Nest rows = enter_dimension(t, result, 0, "i", &position);
    emit_store(t, element_at(t, result, &position), expr_zero(element_type(t, product->type)));
    leave(t, rows);

    Nest terms = enter_terms(t, product, &term);
    Position in_right = right_position(product, &position, term.at[0]);
    Var *factor = emit_let(&t->at, "factor", element_at(t, product->right, &in_right));
    rows = enter_dimension(t, result, 0, "i", &position);
    Position in_left = left_position(product, &position, term.at[0]);
    emit_term(t, element_at(t, result, &position), element_at(t, product->left, &in_left), expr_var(factor));
    leave(t, rows);
    leave(t, terms);
    leave(t, columns);
    return result;
}

static Array *matrix_product(Translator *t, const Node *node, Offer *offer)
{
    Array *left = translate_array(t, argument_at(node, 0));
    /* A factor is read once for each column or row of the other. */
    left = argument_at(node, 1)->rank == 2 ? cheapened(t, left) : left;
    Array *right = translate_array(t, argument_at(node, 1));
    bool is_by_columns = left->rank == 2 && !left->is_transposed && !is_short(left->extent[0]);
    right = left->rank == 2 && !is_by_columns ? cheapened(t, right) : right;

    Product *product = NEW(Product, node->type, left, right);
    Array *result = new_array(node->type, node->rank, inner_product, product);
    if (left->rank == 2)
        copy_dimension(result, 0, left, 0);
    if (right->rank == 2)
        copy_dimension(result, left->rank - 1, right, 1);
    if (is_by_columns)
        return product_by_columns(t, product, result, offer);
    add_operand(result, left, false);
    add_operand(result, right, false);
    result->is_costly = true;
    return result;
}

Array *translate_product(Translator *t, const Node *intrinsic, Offer *offer)
{
    if (node_is_intrinsic(intrinsic, "matmul"))
        return matrix_product(t, intrinsic, offer);
    if (!node_is_intrinsic(intrinsic, "dot_product"))
        return NULL;
    Product product = {intrinsic->type, translate_array(t, argument_at(intrinsic, 0))};
    product.right = translate_array(t, argument_at(intrinsic, 1));
    product.is_conjugated = product.left->type->class == DATA_COMPLEX;
    return scalar_array(intrinsic->type, inner_product(t, &(Array){.detail = &product}, &(Position){0}));
}
