#include "front/fortran/mismatches.h"

#include "front/fortran/translate/values/values.h"

enum { UNKNOWN = -1 };

typedef struct {
    Diagnostics *diags;
    const char *routine;
    const Node *call;
} Checker;

static void finish(const Checker *checker, const char *code, const char *remedy)
{
    diag_help(checker->diags, "%s", remedy);
    diag_code(checker->diags, code, checker->routine);
}

static Span span_of_actual(const Checker *checker, const Node *actual)
{
    return actual->span.file ? actual->span : checker->call->span;
}

/* ---- Types ---- */

static const char *type_text(const DataType *type)
{
    static const char *const names[] = {[DATA_INTEGER] = "INTEGER",
                                        [DATA_REAL] = "REAL",
                                        [DATA_COMPLEX] = "COMPLEX",
                                        [DATA_LOGICAL] = "LOGICAL"};
    return type->class == DATA_CHARACTER ? "CHARACTER"
           : type->class == DATA_DERIVED ? arena_format("TYPE(%s)", type->derived->name)
                                         : arena_format("%s(%d)", names[type->class], type->kind);
}

static bool is_data(const DataType *type)
{
    return type && type->class > DATA_NONE && type->class <= DATA_DERIVED;
}

static bool types_agree(const DataType *given, const DataType *wanted)
{
    if (given->class != DATA_DERIVED || wanted->class != DATA_DERIVED)
        return given->class == wanted->class && given->kind == wanted->kind;
    return given->is_polymorphic || wanted->is_polymorphic ||
           first_alike(given->derived) == first_alike(wanted->derived);
}

/* ---- Sizes ---- */

/* A literal, or a dummy for which this call gives one. `call` may be NULL. */
static bool find_bound(const Node *bound, const Node *call, long long *value)
{
    if (bound && call && bound->kind == NODE_VARIABLE && list_has(call->symbol->dummies, bound->symbol))
        bound = list_at(call->items, list_index(call->symbol->dummies, bound->symbol));
    if (bound && bound->kind == NODE_INTEGER)
        *value = bound->integer;
    return bound && bound->kind == NODE_INTEGER && ABS(*value) <= G_MAXINT32;
}

/* The elements from these subscripts, which may be NULL, to the end. */
static long long elements_from(const Symbol *array, const List *subscripts, const Node *call)
{
    long long count = 1, skipped = 0;
    if (array->shape != SHAPE_EXPLICIT || array->has_false_bounds)
        return UNKNOWN;
    for (int i = 0; i < array->rank; i++) {
        const Dimension *dimension = &array->dimensions[i];
        long long lower = 1, upper = 0;
        if ((dimension->lower && !find_bound(dimension->lower, call, &lower)) ||
            !find_bound(dimension->upper, call, &upper))
            return UNKNOWN;
        long long at = lower;
        if ((subscripts && !find_bound(list_at(subscripts, i), NULL, &at)) || count > G_MAXINT32)
            return UNKNOWN;
        skipped += (at - lower) * count;
        count *= MAX(upper - lower + 1, 0);
    }
    return MAX(count - skipped, 0);
}

static long long section_elements(const Node *section)
{
    long long count = 1;
    FOR_EACH (Node, item, section->items) {
        const Symbol *array = designator_last(section->a);
        const Dimension *dimension = array->shape == SHAPE_EXPLICIT && !array->has_false_bounds
                                         ? &array->dimensions[item_index]
                                         : &(Dimension){NULL};
        long long first = 1, last = 0, step = 1;
        if (item->kind != NODE_RANGE && !item->rank)
            continue;
        const Node *lower = item->a ? item->a : dimension->lower;
        if (item->kind != NODE_RANGE || (lower ? !find_bound(lower, NULL, &first) : !dimension->upper) ||
            !find_bound(item->b ? item->b : dimension->upper, NULL, &last) ||
            (item->c && !find_bound(item->c, NULL, &step)) || !step || count > G_MAXINT32)
            return UNKNOWN;
        count *= MAX((last - first + step) / step, 0);
    }
    return count;
}

/* A dummy of one element is the old way to write an assumed size. */
static long long elements_given(const Node *actual)
{
    const Node *whole = actual->kind == NODE_SUBSCRIPT ? actual->a : actual;
    bool is_named = whole->kind == NODE_VARIABLE || (whole->kind == NODE_COMPONENT && !whole->a->rank);
    if (!is_named || whole->symbol->selector)
        return UNKNOWN;
    if (whole != actual && actual->rank)
        return section_elements(actual);
    const Symbol *array = whole->symbol;
    const Node *last = array->shape == SHAPE_EXPLICIT ? array->dimensions[array->rank - 1].upper : NULL;
    if (array->is_dummy && last && last->kind == NODE_INTEGER && last->integer == 1)
        return UNKNOWN;
    return elements_from(array, whole == actual ? NULL : actual->items, NULL);
}

static void check_shape(const Checker *checker, const Node *actual, const Symbol *dummy)
{
    const Symbol *callee = checker->call->symbol;
    Span span = span_of_actual(checker, actual);
    bool is_sequence = dummy->shape == SHAPE_EXPLICIT || dummy->shape == SHAPE_ASSUMED_SIZE;
    long long wanted = is_sequence ? elements_from(dummy, NULL, checker->call) : UNKNOWN;
    if (callee->interface.is_elemental || dummy->type->class == DATA_CHARACTER || !dummy->is_used)
        return;
    if (dummy->shape == SHAPE_SCALAR && actual->rank) {
        diag_warning(checker->diags, span, "this argument is an array, but '%s' declares '%s' as a scalar",
                     callee->name, dummy->name);
        finish(checker, "TC30", "pass one element, or declare the dummy as an array");
    } else if (is_sequence && !actual->rank && actual->kind != NODE_SUBSCRIPT && actual->kind != NODE_PART) {
        if (wanted == 0 || wanted == 1)
            return;
        diag_warning(checker->diags, span, "this argument is a scalar, but '%s' declares '%s' as an array",
                     callee->name, dummy->name);
        finish(checker, "TC30", "pass an array, or declare the dummy as a scalar");
    } else if (wanted != UNKNOWN && elements_given(actual) != UNKNOWN && elements_given(actual) < wanted) {
        diag_warning(checker->diags, span, "'%s' declares '%s' with %lld elements, but is given %lld",
                     callee->name, dummy->name, wanted, elements_given(actual));
        finish(checker, "TC30", "make the two agree; derivatives are saved and cleared by the declared size");
    }
}

/* ---- Aliasing ---- */

static bool must_be_apart(const Symbol *dummy)
{
    return is_data(dummy->type) && dummy->is_used && !dummy->is_value && !dummy->is_pointer &&
           !dummy->is_target;
}

/* Two elements of one array are the starts of its parts, as often as not. */
static bool is_within(const Node *inner, const Node *outer, const Symbol *dummy)
{
    if (node_equal(inner, outer))
        return true;
    bool has_all =
        dummy->shape == SHAPE_ASSUMED || (dummy->shape == SHAPE_SCALAR && dummy->type->class == DATA_DERIVED);
    return has_all && (inner->kind == NODE_SUBSCRIPT || inner->kind == NODE_COMPONENT) &&
           !(inner->kind == NODE_COMPONENT && (inner->symbol->is_pointer || dummy->shape == SHAPE_SCALAR)) &&
           is_within(inner->a, outer, dummy);
}

static void check_aliasing(const Checker *checker, int position)
{
    const Symbol *callee = checker->call->symbol;
    const Node *actual = list_at(checker->call->items, position);
    const Symbol *dummy = list_at(callee->dummies, position);
    for (int i = 0; i < position && node_is_designator(actual) && must_be_apart(dummy); i++) {
        const Node *earlier = list_at(checker->call->items, i);
        const Symbol *other = list_at(callee->dummies, i);
        if (!(dummy->is_written || other->is_written) || !node_is_designator(earlier) ||
            designator_base(earlier) != designator_base(actual) ||
            designator_base(actual)->kind != SYMBOL_VARIABLE || !must_be_apart(other) ||
            !(is_within(actual, earlier, other) || is_within(earlier, actual, dummy)))
            continue;
        diag_warning(checker->diags, span_of_actual(checker, actual),
                     "'%s' is passed to '%s' as both '%s' and '%s', and '%s' may be written",
                     designator_last(actual)->name, callee->name, other->name, dummy->name,
                     (dummy->is_written ? dummy : other)->name);
        finish(checker, "DF02",
               "Fortran forbids that, so the result may depend on the compiler; pass a copy for one of them");
        return;
    }
}

/* ---- The walk ---- */

static void check_call(const Checker *checker)
{
    const Node *call = checker->call;
    const Symbol *callee = call->symbol;
    if (call->a || !callee || !callee->definition || callee->definition->is_interface ||
        callee->definition->fault || callee->is_intrinsic || callee->kind != SYMBOL_PROCEDURE ||
        list_length(call->items) < list_length(callee->dummies))
        return;
    FOR_EACH (Symbol, dummy, callee->dummies) {
        const Node *actual = list_at(call->items, dummy_index);
        if (actual->kind == NODE_LABEL)
            return;
        if (actual->kind == NODE_ABSENT || actual->kind == NODE_PROCEDURE || !is_data(actual->type) ||
            !is_data(dummy->type) || node_is_intrinsic(actual, "null"))
            continue;
        if (types_agree(actual->type, dummy->type)) {
            check_shape(checker, actual, dummy);
        } else {
            diag_warning(checker->diags, span_of_actual(checker, actual),
                         "this argument is %s, but '%s' declares '%s' as %s", type_text(actual->type),
                         callee->name, dummy->name, type_text(dummy->type));
            finish(checker, "TC30",
                   "declare both alike; the bits are passed as they are, with no conversion");
        }
        check_aliasing(checker, dummy_index);
    }
}

static void check_node(Checker *checker, const Node *node)
{
    if (!node)
        return;
    if (node->kind == NODE_CALL) {
        checker->call = node;
        check_call(checker);
    }
    check_node(checker, node->a);
    check_node(checker, node->kind == NODE_CALL ? NULL : node->b);
    check_node(checker, node->c);
    FOR_EACH (Node, item, node->items)
        check_node(checker, item);
}

static void check_statements(Checker *checker, const List *statements)
{
    FOR_EACH (Statement, statement, statements) {
        if (statement->kind < STATEMENT_ASSIGN)
            continue;
        check_node(checker, statement->a);
        check_node(checker, statement->b);
        FOR_EACH (Node, item, statement->items)
            check_node(checker, item);
        check_statements(checker, statement->body);
        check_statements(checker, statement->other);
    }
}

static void check_scopes(const List *scopes, Diagnostics *diags)
{
    FOR_EACH (Scope, scope, scopes) {
        if (!scope->fault)
            check_statements(&(Checker){diags, scope->unit->name}, scope->unit->body);
        check_scopes(scope->children, diags);
    }
}

void report_mismatches(const Meaning *meaning, Diagnostics *diags)
{
    check_scopes(meaning->scopes, diags);
}
