#include "rules/formulas.h"

#include <string.h>

enum { MOST_TERM_FACTORS = 8 };

static bool accept(const char **text, const char *token)
{
    *text += strspn(*text, " ");
    bool is_there = g_str_has_prefix(*text, token);
    *text += is_there ? strlen(token) : 0;
    return is_there;
}

static const char *read_name(const char **text)
{
    const char *start = *text + strspn(*text, " ");
    for (*text = start; g_ascii_isalnum(**text) || **text == '_';)
        ++*text;
    return arena_format("%.*s", (int)(*text - start), start);
}

int operand_named(const CallRule *rule, const char *name)
{
    for (int i = 0; i < rule->count; i++)
        if (g_str_equal(rule->operands[i].name, name))
            return i;
    return -1;
}

static int read_operand(const CallRule *rule, const char **text)
{
    int index = operand_named(rule, read_name(text));
    g_assert(index >= 0);
    return index;
}

typedef struct {
    bool is_always, is_never, is_on_exit;
    int operand;
} Factor;

static void read_term(CallRule *rule, int output, const char **text)
{
    Factor factors[MOST_TERM_FACTORS];
    int count = 0;
    do {
        g_assert(count < MOST_TERM_FACTORS);
        Factor *factor = &factors[count++];
        factor->is_always = accept(text, "!");
        factor->is_never = accept(text, "~");
        factor->operand = read_operand(rule, text);
        factor->is_on_exit = accept(text, "'");
    } while (accept(text, "*"));
    for (int i = 0; i < count; i++) {
        const RuleOperand *operand = &rule->operands[factors[i].operand];
        unsigned others = 0;
        for (int j = 0; j < count; j++)
            others |= j == i ? 0 : 1U << factors[j].operand;
        if (operand->is_read && type_is_floating(operand->type))
            rule->operands[output].sources |= 1U << factors[i].operand;
        if (factors[i].is_always || (others && !factors[i].is_never))
            list_add(rule->needs, NEW(RuleNeed, output, factors[i].operand, factors[i].is_on_exit,
                                      factors[i].is_always ? 0 : others));
    }
}

void read_equations(CallRule *rule, const char *text)
{
    rule->needs = list_new();
    while (*text) {
        int output = read_operand(rule, &text);
        accept(&text, "=");
        do
            read_term(rule, output, &text);
        while (accept(&text, "+"));
        accept(&text, ";");
    }
}

typedef struct {
    const RuledCall *ruled;
    const char *text;
    NamedValue *value;
} Reader;

static Expr *read_choice(Reader *reader);

static Expr *read_primary(Reader *reader)
{
    if (accept(&reader->text, "-"))
        return expr_negate(read_primary(reader));
    if (accept(&reader->text, "(")) {
        Expr *inner = read_choice(reader);
        accept(&reader->text, ")");
        return inner;
    }
    const char *word = read_name(&reader->text);
    if (!g_ascii_isdigit(*word))
        return reader->value(reader->ruled, word);
    return expr_integer(strchr(word, 'L') ? &type_offset : &type_int, g_ascii_strtoll(word, NULL, 10));
}

static Expr *combined(Op op, Expr *a, Expr *b)
{
    if (op == OP_LT && expr_equal(a, b))
        return expr_zero(&type_int);
    if (op == OP_OR && a->kind == EXPR_INTEGER)
        return a->integer ? a : b;
    return op == OP_OR && expr_is_number(b, 0) ? a : expr_binary(op, a, b);
}

static Expr *read_binary(Reader *reader, int loosest)
{
    static const struct {
        const char *token;
        Op op;
        int binding;
    } operators[] = {{"||", OP_OR, 1}, {"==", OP_EQ, 2}, {"<", OP_LT, 3}, {"+", OP_ADD, 4},
                     {"-", OP_SUB, 4}, {"*", OP_MUL, 5}, {"/", OP_DIV, 5}};
    Expr *left = read_primary(reader);
    for (size_t i = 0; i < G_N_ELEMENTS(operators);) {
        if (operators[i].binding < loosest || !accept(&reader->text, operators[i].token)) {
            i++;
            continue;
        }
        left = combined(operators[i].op, left, read_binary(reader, operators[i].binding + 1));
        i = 0;
    }
    return left;
}

static Expr *read_choice(Reader *reader)
{
    Expr *condition = read_binary(reader, 0);
    if (!accept(&reader->text, "?"))
        return condition;
    Expr *chosen = read_choice(reader);
    accept(&reader->text, ":");
    Expr *otherwise = read_choice(reader);
    return expr_equal(chosen, otherwise) ? chosen : expr_select(condition, chosen, otherwise);
}

Runs read_runs(const RuledCall *ruled, const char *text, NamedValue *value)
{
    Reader reader = {ruled, text, value};
    Expr *parts[3];
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        parts[i] = read_choice(&reader);
        accept(&reader.text, ",");
    }
    g_assert(!*reader.text);
    Expr *stride = parts[2];
    return (Runs){parts[0], parts[1],
                  stride->kind == EXPR_INTEGER ? expr_integer(stride->type, ABS(stride->integer))
                                               : expr_op(OP_IABS, stride->type, stride, NULL, NULL)};
}
