/* What intrinsics tell of kinds, lengths and shapes, with the number models of gfortran on x86-64. */
#include "front/fortran/meaning/constants.h"

#include <math.h>

typedef struct {
    int kind, digits, lowest, highest, precision, range;
} Model;

static const Model real_models[] = {
    {4, 24, -125, 128, 6, 37},
    {8, 53, -1021, 1024, 15, 307},
    {10, 64, -16381, 16384, 18, 4931},
    {16, 113, -16381, 16384, 33, 4931},
};
static const Model integer_models[] = {
    {1, 7, .range = 2},   {2, 15, .range = 4},    {4, 31, .range = 9},
    {8, 63, .range = 18}, {16, 127, .range = 38},
};

bool is_inquiry(const char *name)
{
    static const char *const inquiries[] = {
        "kind",     "len",         "size",        "shape",        "lbound", "ubound", "epsilon",
        "huge",     "tiny",        "digits",      "precision",    "range",  "radix",  "rank",
        "bit_size", "minexponent", "maxexponent", "storage_size", "sizeof", NULL};
    return g_strv_contains(inquiries, name);
}

static const Model *model_of(const DataType *type)
{
    bool is_integer = type->class == DATA_INTEGER;
    const Model *models = is_integer ? integer_models : real_models;
    size_t count = is_integer ? G_N_ELEMENTS(integer_models) : G_N_ELEMENTS(real_models);
    for (size_t i = 0; i < count && is_numeric(type); i++)
        if (models[i].kind == type->kind)
            return &models[i];
    return NULL;
}

static Node *model_value(const Node *call, const Model *model)
{
    const char *name = call->text;
    if (is(name, "huge") && call->type->class == DATA_INTEGER)
        return model->kind > 8 ? NULL : integer_value(call->type, (long long)((1ULL << model->digits) - 1));
    if (is(name, "huge"))
        return real_value(call->type, ldexpl(1 - ldexpl(1, -MIN(model->digits, 64)), model->highest));
    if (is(name, "tiny") || is(name, "epsilon"))
        return real_value(call->type, ldexpl(1, is(name, "tiny") ? model->lowest - 1 : 1 - model->digits));
    const struct {
        const char *name;
        int value;
    } facts[] = {
        {"digits", model->digits},      {"precision", model->precision},
        {"range", model->range},        {"radix", 2},
        {"minexponent", model->lowest}, {"maxexponent", model->highest},
        {"bit_size", 8 * model->kind},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        if (is(name, facts[i].name))
            return integer_value(call->type, facts[i].value);
    return NULL;
}

Node *selected_kind(const Node *call, Node *const *arguments)
{
    const Node *first = arguments[0], *second = arguments[1];
    if (is(call->text, "selected_char_kind"))
        return integer_value(call->type, g_ascii_strncasecmp(first->text, "iso_10646", 9) == 0 ? 4 : 1);
    if (is(call->text, "selected_int_kind")) {
        for (size_t i = 0; i < G_N_ELEMENTS(integer_models); i++)
            if (integer_models[i].range >= first->integer)
                return integer_value(call->type, integer_models[i].kind);
        return integer_value(call->type, -1);
    }
    bool is_precise = false, is_wide = false;
    for (size_t i = 0; i < G_N_ELEMENTS(real_models); i++) {
        is_precise = !first || real_models[i].precision >= first->integer;
        is_wide = !second || real_models[i].range >= second->integer;
        if (is_precise && is_wide)
            return integer_value(call->type, real_models[i].kind);
    }
    return integer_value(call->type, -!is_precise - 2 * !is_wide);
}

/* ---- Shapes ---- */

/* False if it is not a constant. */
static bool lower_bound(const Node *array, int dimension, long *bound)
{
    const Symbol *whole = array->kind == NODE_VARIABLE || (array->kind == NODE_COMPONENT && !array->a->rank)
                              ? array->symbol
                              : NULL;
    *bound = 1;
    if (!whole)
        return true;
    if (whole->selector)
        return lower_bound(whole->selector, dimension, bound);
    const Node *lower = whole->dimensions ? whole->dimensions[dimension].lower : NULL;
    if (lower && lower->kind == NODE_INTEGER)
        *bound = lower->integer;
    return lower && lower->kind == NODE_INTEGER;
}

static Node *dimension_value(const Scope *scope, const Node *call, const Node *array, long dimension)
{
    if (dimension < 0 || dimension >= array->rank)
        return NULL;
    long extent = static_extent(scope, array, (int)dimension), lower = 1;
    if (is(call->text, "size") || is(call->text, "shape"))
        return extent < 0 ? NULL : integer_value(call->type, extent);
    if (!lower_bound(array, (int)dimension, &lower))
        return NULL;
    /* An empty dimension runs from 1 to 0. */
    lower = extent == 0 ? 1 : lower;
    if (is(call->text, "lbound"))
        return extent >= 0 || lower == 1 ? integer_value(call->type, lower) : NULL;
    return extent < 0 ? NULL : integer_value(call->type, lower + extent - 1);
}

static long static_size(const Scope *scope, const Node *array)
{
    long size = 1;
    for (int i = 0; i < array->rank; i++) {
        long extent = static_extent(scope, array, i);
        if (extent < 0 || __builtin_mul_overflow(size, extent, &size))
            return -1;
    }
    return size;
}

static Node *shape_value(const Scope *scope, const Node *call, const Node *array)
{
    const Node *dim = is(call->text, "shape") ? NULL : list_at(call->items, 1);
    long dimension = 0;
    if (dim && dim->kind != NODE_ABSENT)
        return evaluate_integer(scope, dim, &dimension) ? dimension_value(scope, call, array, dimension - 1)
                                                        : NULL;
    if (is(call->text, "size"))
        return static_size(scope, array) >= 0 ? integer_value(call->type, static_size(scope, array)) : NULL;
    List *values = list_new();
    for (int i = 0; i < array->rank; i++) {
        Node *value = dimension_value(scope, call, array, i);
        if (!value)
            return NULL;
        list_add(values, value);
    }
    return array_value(call->type, values, 1, NULL);
}

static Node *storage_value(const Scope *scope, const Node *call, const Node *object)
{
    long bytes = element_bytes(object->type),
         count = is(call->text, "sizeof") ? static_size(scope, object) : 8;
    bool is_known = count >= 0 && object->type->length >= 0 && !object->type->is_polymorphic;
    return is_known && !__builtin_mul_overflow(bytes, count, &bytes) ? integer_value(call->type, bytes)
                                                                     : NULL;
}

Node *inquiry_value(const Scope *scope, const Node *call)
{
    const char *name = call->text;
    const Node *object = list_at(call->items, 0);
    const DataType *type = object->type;
    bool lacks_rank = object->kind == NODE_VARIABLE && object->symbol->shape == SHAPE_ASSUMED_RANK;
    if (is_unknown(type) || (lacks_rank && !is(name, "kind")))
        return NULL;
    if (is(name, "size") || is(name, "shape") || is(name, "lbound") || is(name, "ubound"))
        return shape_value(scope, call, object);
    if (is(name, "rank"))
        return integer_value(call->type, object->rank);
    if (type->class == DATA_FOREIGN)
        return NULL;
    if (is(name, "kind"))
        return type->kind ? integer_value(call->type, type->kind) : NULL;
    if (is(name, "len"))
        return type->class == DATA_CHARACTER && type->length >= 0 ? integer_value(call->type, type->length)
                                                                  : NULL;
    if (is(name, "storage_size") || is(name, "sizeof"))
        return storage_value(scope, call, object);
    return model_of(type) ? model_value(call, model_of(type)) : NULL;
}
