/* Expressions, constants and the lists that hold them. */
#include "front/fortran/syntax/parser.h"

#include <string.h>

enum { LARGEST_LABEL = 99999 };

typedef enum {
    LEVEL_DEFINED,
    LEVEL_EQUIVALENCE,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_RELATION,
    LEVEL_CONCATENATION,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_POWER,
    LEVEL_PRIMARY,
} Level;

typedef struct {
    const char *written, *text;
    Level level;
} Operator;

/* A longer symbol comes before one that it starts with. */
static const Operator operators[] = {
    {"+", "+", LEVEL_SUM},
    {"-", "-", LEVEL_SUM},
    {"**", "**", LEVEL_POWER},
    {"*", "*", LEVEL_PRODUCT},
    {"//", "//", LEVEL_CONCATENATION},
    {"/=", "/=", LEVEL_RELATION},
    {"/", "/", LEVEL_PRODUCT},
    {"==", "==", LEVEL_RELATION},
    {"<=", "<=", LEVEL_RELATION},
    {"<", "<", LEVEL_RELATION},
    {">=", ">=", LEVEL_RELATION},
    {">", ">", LEVEL_RELATION},
    {".eq.", "==", LEVEL_RELATION},
    {".ne.", "/=", LEVEL_RELATION},
    {".le.", "<=", LEVEL_RELATION},
    {".lt.", "<", LEVEL_RELATION},
    {".ge.", ">=", LEVEL_RELATION},
    {".gt.", ">", LEVEL_RELATION},
    {".not.", ".not.", LEVEL_NOT},
    {".and.", ".and.", LEVEL_AND},
    {".or.", ".or.", LEVEL_OR},
    {".eqv.", ".eqv.", LEVEL_EQUIVALENCE},
    {".neqv.", ".neqv.", LEVEL_EQUIVALENCE},
    {".xor.", ".neqv.", LEVEL_EQUIVALENCE},
};

Node *node_new(NodeKind kind, Span span)
{
    Node *node = SCRATCH_ARRAY(Node, 1);
    node->kind = kind;
    node->span = span;
    return node;
}

Node *keyword_node(const char *name, Node *value)
{
    Node *node = node_new(NODE_KEYWORD, value->span);
    node->text = name;
    node->a = value;
    return node;
}

static const char *copy_text(const Parser *p, int first, int end)
{
    return memcpy(arena_alloc((size_t)(end - first) + 1), p->text + first, (size_t)(end - first));
}

/* The length of the letters between dots at `at`, with the dots; 0 if there are none. */
static int dotted_length(const Parser *p, int at)
{
    if (p->text[at] != '.')
        return 0;
    int end = at + 1;
    while (g_ascii_isalpha(p->text[end]))
        end++;
    return end > at + 1 && p->text[end] == '.' ? end + 1 - at : 0;
}

/* With no text if none comes next. */
static Operator next_operator(const Parser *p)
{
    if (at_end(p) || !strchr("+-*/=<>.", peek(p)) || looking_at(p, ".true.") || looking_at(p, ".false."))
        return (Operator){0};
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
        if (operators[i].written[0] == peek(p) && looking_at(p, operators[i].written))
            return operators[i];
    int length = dotted_length(p, p->at);
    const char *name = length ? copy_text(p, p->at, p->at + length) : NULL;
    return (Operator){name, name, LEVEL_DEFINED};
}

const char *accept_operator(Parser *p)
{
    Operator op = next_operator(p);
    return op.text && accept(p, op.written) ? op.text : NULL;
}

/* ---- Constants ---- */

static int digits_end(const Parser *p, int at)
{
    int first = at;
    while (g_ascii_isdigit(p->text[at]) &&
           (at == first || p->is_fixed_form || !p->phrase->characters[at].follows_blank))
        at++;
    return at;
}

/* kind: ['_' (digits | name)] */
static Node *accept_kind(Parser *p)
{
    if (peek(p) != '_')
        return NULL;
    int first = ++p->at;
    Node *kind = node_new(g_ascii_isdigit(peek(p)) ? NODE_INTEGER : NODE_NAME, here(p));
    if (kind->kind == NODE_INTEGER) {
        kind->integer = accept_digits(p);
        kind->text = copy_text(p, first, p->at);
    } else {
        kind->text = expect_name(p);
    }
    p->phrase->characters[first].starts_token = false;
    return kind;
}

static bool is_quote(char c)
{
    return c == '\'' || c == '"';
}

static void take_quoted(Parser *p, GString *value)
{
    for (; peek(p) == QUOTED; p->at++)
        g_string_append_c(value, p->phrase->characters[p->at].written);
}

/* string: quote {character | quote quote} quote */
static Node *parse_string(Parser *p)
{
    Node *node = node_new(NODE_STRING, here(p));
    GString *value = g_string_truncate(p->scratch, 0);
    char quote = peek(p);
    for (int first = p->at;; g_string_append_c(value, quote)) {
        p->at++;
        take_quoted(p, value);
        if (at_end(p)) {
            p->at = first;
            fail(p, "close it with the quote that opens it", "this string has no end");
            break;
        }
        p->at++;
        if (peek(p) != quote || p->phrase->characters[p->at].follows_blank)
            break;
    }
    node->text = arena_copy(value->str, value->len + 1);
    return node;
}

/* boz: ('b' | 'o' | 'z' | 'x') string, or with the letter last */
static Node *make_boz(Parser *p, Node *string, char letter)
{
    guint64 value = 0;
    guint base = letter == 'b' ? 2 : letter == 'o' ? 8 : 16;
    if (!g_ascii_string_to_unsigned(string->text, base, 0, G_MAXUINT64, &value, NULL))
        fail(p, "correct its digits", "'%s' is not a number of at most 64 bits in base %u", string->text,
             base);
    string->kind = NODE_BOZ;
    string->integer = (long long)value;
    return string;
}

/* number: (digits ['.' [digits]] | '.' digits) [('e' | 'd' | 'q') [sign] digits] kind | digits 'h' text */
static Node *parse_number(Parser *p)
{
    Node *node = node_new(NODE_INTEGER, here(p));
    int end = digits_end(p, p->at);
    if (p->text[end] == HOLLERITH) {
        advance(p, end + 1 - p->at);
        take_quoted(p, g_string_truncate(p->scratch, 0));
        node->kind = NODE_STRING;
        node->text = arena_copy(p->scratch->str, p->scratch->len + 1);
        return node;
    }
    if (p->text[end] == '.' && !dotted_length(p, end)) {
        node->kind = NODE_REAL;
        end = digits_end(p, end + 1);
    }
    if (p->text[end] && strchr("edq", p->text[end])) {
        int exponent = end + 1 + (p->text[end + 1] == '+' || p->text[end + 1] == '-');
        if (g_ascii_isdigit(p->text[exponent])) {
            node->kind = NODE_REAL;
            end = digits_end(p, exponent);
        }
    }
    node->text = copy_text(p, p->at, end);
    if (node->kind == NODE_INTEGER)
        node->integer = g_ascii_strtoll(node->text, NULL, 10);
    advance(p, end - p->at);
    if (peek(p) != '_' || !is_quote(p->text[p->at + 1])) {
        node->a = accept_kind(p);
        return node;
    }
    p->at++;
    Node *string = parse_string(p);
    string->a = node;
    return string;
}

/* prefixed: name '_' string | boz */
static Node *parse_prefixed_string(Parser *p)
{
    Node *prefix = node_new(NODE_NAME, here(p));
    int first = p->at, end = name_end(p, first);
    advance(p, end - first);
    if (end == first + 1 && strchr("bozx", p->text[first]))
        return make_boz(p, parse_string(p), p->text[first]);
    if (p->text[end - 1] != '_') {
        fail_expecting(p, "an operator or a comma");
        return prefix;
    }
    prefix->text = copy_text(p, first, end - 1);
    Node *string = parse_string(p);
    string->a = prefix;
    return string;
}

/* label: digits */
Node *parse_label(Parser *p)
{
    Node *node = node_new(NODE_LABEL, here(p));
    int first = p->at;
    node->integer = accept_digits(p);
    if (node->integer < 1 || node->integer > LARGEST_LABEL) {
        rewind_to(p, first);
        fail_expecting(p, "a label from 1 to 99999");
    }
    list_add(p->jumps, node);
    return node;
}

/* ---- Lists ---- */

List *parse_list(Parser *p, Node *(*parse_item)(Parser *p))
{
    List *items = list_with_room(pool_current(), 3);
    do
        list_add(items, parse_item(p));
    while (accept(p, ","));
    return items;
}

static Node *accept_bound(Parser *p)
{
    return strchr(":,)]", peek(p)) ? NULL : parse_expression(p);
}

/* value: '*' | ('*' | '&') label | expression | [expression] ':' [expression | '*'] [':' expression] */
static Node *parse_argument_value(Parser *p)
{
    Span span = here(p);
    if (accept(p, "*") || accept(p, "&"))
        return g_ascii_isdigit(peek(p)) ? parse_label(p) : node_new(NODE_STAR, span);
    Node *first = peek(p) == ':' ? NULL : parse_expression(p);
    if (!accept(p, ":"))
        return first;
    Node *range = node_new(NODE_RANGE, span);
    range->a = first;
    range->b = accept(p, "*") ? node_new(NODE_STAR, span) : accept_bound(p);
    range->c = accept(p, ":") ? parse_expression(p) : NULL;
    return range;
}

/* argument: [name '='] value */
Node *parse_argument(Parser *p)
{
    const char *keyword = accept_name_and_equals(p);
    Node *value = parse_argument_value(p);
    return keyword ? keyword_node(keyword, value) : value;
}

/* arguments: '(' [argument {',' argument}] ')' */
List *parse_arguments(Parser *p)
{
    expect(p, "(");
    List *items = peek(p) == ')' ? list_new() : parse_list(p, parse_argument);
    expect(p, ")");
    return items;
}

/* control: name '=' expression separator expression [separator expression] */
Node *parse_control(Parser *p, const char *separator)
{
    Node *control = node_new(NODE_CONTROL, here(p));
    control->d = node_new(NODE_NAME, here(p));
    control->d->text = expect_name(p);
    expect(p, "=");
    control->a = parse_expression(p);
    expect(p, separator);
    control->b = parse_expression(p);
    control->c = accept(p, separator) ? parse_expression(p) : NULL;
    return control;
}

/* ---- Primaries ---- */

static void lengthen_chain(Parser *p)
{
    if (++p->chain > LONGEST_CHAIN)
        fail(p, "split it into several statements", "this expression chains more than %d operations",
             LONGEST_CHAIN);
}

/* suffixes: {arguments | '[' argument {',' argument} ']' | '%' name} */
static Node *parse_suffixes(Parser *p, Node *node)
{
    while (peek(p) == '(' || peek(p) == '[' || peek(p) == '%') {
        Node *outer = node_new(NODE_APPLY, node->span);
        outer->a = node;
        node = outer;
        if (accept(p, "%")) {
            node->kind = NODE_MEMBER;
            node->text = expect_name(p);
        } else if (accept(p, "[")) {
            node->kind = NODE_COINDEX;
            node->items = parse_list(p, parse_argument);
            expect(p, "]");
        } else {
            node->items = parse_arguments(p);
        }
        lengthen_chain(p);
    }
    return node;
}

/* designator: name suffixes */
Node *parse_designator(Parser *p)
{
    Node *node = node_new(NODE_NAME, here(p));
    node->text = expect_name(p);
    return parse_suffixes(p, node);
}

/* constructor: [type '::'] [expression {',' expression}] closer */
static Node *parse_constructor(Parser *p, Span span, const char *closer)
{
    Node *node = node_new(NODE_ARRAY, span);
    node->spec = accept_type_prefix(p);
    node->items = looking_at(p, closer) ? list_new() : parse_list(p, parse_expression);
    expect(p, closer);
    return node;
}

static bool control_comes_next(const Parser *p)
{
    int end = name_end(p, p->at);
    return end > p->at && p->text[end] == '=' && p->text[end + 1] != '=';
}

/* group: '(' expression [',' expression] ')' | '(' expression {',' expression} ',' control ')' */
static Node *parse_group(Parser *p, Span span)
{
    Node *node = node_new(NODE_PARENTHESES, span);
    node->a = parse_expression(p);
    if (peek(p) == ',') {
        node->items = list_of(node->a);
        while (accept(p, ",") && !control_comes_next(p))
            list_add(node->items, parse_expression(p));
        if (list_length(node->items) == 2 && peek(p) == ')') {
            node->kind = NODE_COMPLEX;
            node->b = list_last(node->items);
            node->items = NULL;
        } else {
            node->kind = NODE_IMPLIED;
            node->a = parse_control(p, ",");
        }
    }
    expect(p, ")");
    return node;
}

/* primary: constant | designator | group | '(/' constructor | '[' constructor | '%' designator */
Node *parse_primary(Parser *p)
{
    Span span = here(p);
    char c = peek(p);
    if (g_ascii_isalpha(c))
        return is_quote(p->text[name_end(p, p->at)]) ? parse_prefixed_string(p) : parse_designator(p);
    if (g_ascii_isdigit(c) || (c == '.' && g_ascii_isdigit(p->text[p->at + 1])))
        return parse_number(p);
    if (is_quote(c)) {
        advance(p, 0);
        Node *string = parse_string(p);
        if (name_end(p, p->at) == p->at + 1 && strchr("bozx", peek(p)))
            return make_boz(p, string, p->text[p->at++]);
        return parse_suffixes(p, string);
    }
    if (accept(p, "(/"))
        return parse_constructor(p, span, "/)");
    if (accept(p, "["))
        return parse_constructor(p, span, "]");
    if (accept(p, "("))
        return parse_group(p, span);
    if (accept(p, "%")) {
        Node *function = node_new(NODE_NAME, span);
        function->text = arena_format("%%%s", expect_name(p));
        return parse_suffixes(p, function);
    }
    Node *node = node_new(NODE_LOGICAL, span);
    node->integer = accept(p, ".true.");
    if (!node->integer && !accept(p, ".false."))
        fail_expecting(p, "an expression");
    node->a = accept_kind(p);
    return node;
}

/* ---- Operators ---- */

static Node *parse_level(Parser *p, Level level);

/* operand: primary | unary-operator operand. A sign may follow another operator, as in `a ** -b`. */
static Node *parse_operand(Parser *p, Level level)
{
    Operator op = next_operator(p);
    if (!op.text || (op.level != LEVEL_SUM && op.level != LEVEL_NOT && op.level != LEVEL_DEFINED))
        return parse_primary(p);
    Node *node = node_new(NODE_UNARY, here(p));
    accept(p, op.written);
    node->text = op.text;
    node->a = parse_level(p, op.level == LEVEL_DEFINED ? LEVEL_PRIMARY : MAX(level, op.level + 1));
    return node;
}

/* level: operand {binary-operator level}, with operators that bind at least so tightly */
static Node *parse_level(Parser *p, Level level)
{
    if (++p->depth > 2 * DEEPEST_NESTING)
        fail(p, "name some of its parts", "this expression nests more than %d deep", DEEPEST_NESTING);
    int outer_chain = p->chain;
    Node *node = parse_operand(p, level);
    while (!looking_at(p, "/)")) {
        Operator op = next_operator(p);
        if (!op.text || op.level < level || op.level == LEVEL_NOT)
            break;
        Node *binary = node_new(NODE_BINARY, here(p));
        accept(p, op.written);
        lengthen_chain(p);
        binary->text = op.text;
        binary->a = node;
        binary->b = parse_level(p, op.level == LEVEL_POWER ? LEVEL_POWER : op.level + 1);
        node = binary;
    }
    p->chain = outer_chain;
    p->depth--;
    return node;
}

Node *parse_expression(Parser *p)
{
    return parse_level(p, LEVEL_DEFINED);
}

/* bracketed: '(' expression ')' */
Node *parse_bracketed(Parser *p)
{
    expect(p, "(");
    Node *node = parse_expression(p);
    expect(p, ")");
    return node;
}
