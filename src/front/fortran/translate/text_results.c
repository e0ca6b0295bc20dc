/* Reals that text overwrites arrive in a fresh temporary, and are assigned from it.
 *
 * Their derivatives then become zero like those of any variable that is assigned a constant. Text that writes
 * a real in place counts as reading it too, which is safe, but is refused if the old value was active.
 */
#include "front/fortran/translate/text.h"

/* Left in the temporary where the text stored nothing. It is exact in every kind, and far from any data. */
static const long double untouched = -0x1.5a5a5ap-120L;

typedef struct {
    Expr *place;        /* of a scalar */
    const Array *array; /* otherwise */
    Expr *temporary;
    Var *next; /* the index in the temporary of an array */
    bool may_be_skipped;
} Delivery;

static Expr *untouched_value(const Type *type)
{
    return expr_number(type_unqualified(type), untouched);
}

static void say_scalar_result(Text *text, Delivery *delivery, const Node *node)
{
    Translator *t = text->t;
    delivery->place = translate_place(t, node);
    Var *temporary = var_new("received", element_type(t, node->type));
    emit_declare(&t->at, temporary);
    delivery->temporary = expr_var(temporary);
    if (delivery->may_be_skipped)
        emit_assign(&t->at, expr_var(temporary), untouched_value(temporary->type));
    say(text, "%s", text_output(text, expr_address(expr_var(temporary))));
}

static void say_array_result(Text *text, Delivery *delivery, const Node *node)
{
    Translator *t = text->t;
    delivery->array = translate_array(t, node);
    Expr *count = array_extent(delivery->array, 0);
    for (int i = 1; i < node->rank; i++)
        count = expr_binary(OP_MUL, count, array_extent(delivery->array, i));
    count = emit_snapshot(&t->at, "count", count);
    delivery->temporary = new_temporary(t, "received", node->type, list_of(expr_copy(count)))->place;
    Expr *first = expr_element(expr_copy(delivery->temporary), expr_integer(&type_int, 0));
    if (delivery->may_be_skipped) {
        const Stmt *loop = emit_for(&t->at, "i", expr_zero(type_unqualified(count->type)), expr_copy(count));
        Builder body = inside(loop);
        emit_assign(&body, expr_element(expr_copy(delivery->temporary), expr_var(loop->var)),
                    untouched_value(first->type));
    }
    say(text, "%s", text_output(text, expr_view(expr_address(first), list_of(count))));
}

void say_result(Text *text, const Node *node, bool may_be_skipped)
{
    bool is_real = node->type && (node->type->class == DATA_REAL || node->type->class == DATA_COMPLEX);
    if (!is_real || node->kind == NODE_FOREIGN || node->kind == NODE_PART || depends_on_text(text, node) ||
        text->counters->len) {
        say_target(text, node);
        return;
    }
    Delivery *delivery = NEW(Delivery, .may_be_skipped = may_be_skipped);
    list_add(text->deliveries, delivery);
    (node->rank ? say_array_result : say_scalar_result)(text, delivery, node);
}

static void deliver(Translator *t, Expr *place, void *context)
{
    const Delivery *delivery = context;
    Expr *value = expr_copy(delivery->temporary);
    if (delivery->next)
        value = expr_element(value, expr_var(delivery->next));
    Builder at = t->at;
    if (delivery->may_be_skipped)
        at = inside(emit_if(&t->at, expr_binary(OP_NE, expr_copy(value), untouched_value(value->type))));
    emit_assign(&at, place, value);
    if (delivery->next)
        emit_assign(&t->at, expr_var(delivery->next), expr_plus(expr_var(delivery->next), 1));
}

void emit_deliveries(Text *text)
{
    Translator *t = text->t;
    FOR_EACH (Delivery, delivery, text->deliveries) {
        if (delivery->array) {
            delivery->next = emit_let(&t->at, "next", expr_zero(&type_offset));
            emit_for_elements(t, delivery->array, deliver, delivery);
        } else {
            deliver(t, delivery->place, delivery);
        }
    }
}
