#include "ir/text_syntax.h"

#include <string.h>

static const Infix infixes[OP_COUNT] = {
    [OP_OR] = {"||", 1}, [OP_AND] = {"&&", 2}, [OP_EQ] = {"==", 3}, [OP_NE] = {"!=", 3}, [OP_LT] = {"<", 3},
    [OP_LE] = {"<=", 3}, [OP_GT] = {">", 3},   [OP_GE] = {">=", 3}, [OP_ADD] = {"+", 4}, [OP_SUB] = {"-", 4},
    [OP_MUL] = {"*", 5}, [OP_DIV] = {"/", 5},  [OP_REM] = {"%", 5},
};

const char *const text_kind_names[TYPE_OPAQUE + 1] = {
    [TYPE_BOOL] = "logical", [TYPE_INTEGER] = "integer", [TYPE_REAL] = "real", [TYPE_OPAQUE] = "opaque"};

#define INTEGER(c_type, sign)                                                                                \
    (&(const Type){.kind = TYPE_INTEGER, .bytes = sizeof(c_type), .is_unsigned = (sign), .spelling = #c_type})

static const struct {
    const char *name;
    const Type *type;
} named_types[] = {
    {"int", &type_int},
    {"double", &type_double},
    {"void", &type_void},
    {"bool", &type_bool},
    {"char", &type_char},
    {"schar", INTEGER(signed char, false)},
    {"uchar", &type_byte},
    {"short", INTEGER(short, false)},
    {"ushort", INTEGER(unsigned short, true)},
    {"uint", INTEGER(unsigned int, true)},
    {"long", INTEGER(long, false)},
    {"ulong", INTEGER(unsigned long, true)},
    {"llong", &type_long_long},
    {"ullong", INTEGER(unsigned long long, true)},
    {"size_t", &type_size},
    {"ptrdiff_t", &type_offset},
    {"float", &type_float},
    {"ldouble", &type_long_double},
};

const Infix *text_infix(Op op)
{
    return &infixes[op];
}

const Type *text_implied_type(const Expr *operation)
{
    const Type *first = operation->operands[0]->type, *last = operation->operands[operation->count - 1]->type;
    Op op = operation->op;
    OpForm form = op_info(op)->form;
    if (form == FORM_COMPARISON || form == FORM_LOGICAL || form == FORM_CLASSIFY || form == FORM_TO_INTEGER)
        return &type_int;
    if (form == FORM_PART && first->kind == TYPE_COMPLEX)
        return first->element;
    if (op == OP_DISTANCE || (form == FORM_ARRAY && op != OP_SECTION && op != OP_REBOUND))
        return &type_offset;
    if (op == OP_COMPLEX && first->kind == TYPE_REAL)
        return type_complex(first);
    bool follows_last = op == OP_SELECT || op == OP_JN || op == OP_YN || last->kind == TYPE_COMPLEX;
    return type_unqualified(follows_last ? last : first);
}

const Type *text_named_type(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(named_types); i++)
        if (strcmp(named_types[i].name, name) == 0)
            return named_types[i].type;
    return NULL;
}

const char *text_type_name(const Type *type)
{
    for (size_t i = 0; i < G_N_ELEMENTS(named_types); i++)
        if (type_same(named_types[i].type, type) &&
            g_strcmp0(named_types[i].type->spelling, type->spelling) == 0)
            return named_types[i].name;
    return NULL;
}

bool text_is_name_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (guchar)byte > SCHAR_MAX;
}

bool text_is_keyword(const char *name)
{
    static const char *const keywords[] = {"block", "break",  "call", "continue", "for",    "if",
                                           "inf",   "linear", "loop", "nan",      "return", "sizeof",
                                           "temp",  "var",    "else", "step",     NULL};
    return g_strv_contains(keywords, name);
}
