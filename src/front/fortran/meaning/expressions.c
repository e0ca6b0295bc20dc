/* Gives every expression its type and rank, and folds the constant ones. */
#include "front/fortran/meaning/constants.h"

#include <stdlib.h>

Node *copy_node(const Node *node)
{
    if (!node)
        return NULL;
    Node *copy = scratch_copy(node, sizeof *node);
    copy->a = copy_node(node->a);
    copy->b = copy_node(node->b);
    copy->c = copy_node(node->c);
    copy->d = copy_node(node->d);
    copy->items = copy_nodes(node->items);
    return copy;
}

List *copy_nodes(const List *nodes)
{
    List *copies = nodes ? list_new() : NULL;
    FOR_EACH (Node, node, nodes)
        list_add(copies, copy_node(node));
    return copies;
}

Node *resolved_copy(Scope *scope, const Node *node)
{
    Node *copy = copy_node(node);
    resolve_expression(scope, copy);
    return copy;
}

void abandon(Node *node)
{
    *node = (Node){.kind = NODE_ABSENT, .span = node->span, .type = &foreign_value};
}

Node *absent_node(Span span)
{
    return NEW(Node, .kind = NODE_ABSENT, .span = span, .type = &no_type);
}

/* ---- Literals ---- */

static const DataType *literal_type(Scope *scope, Node *literal, DataClass class)
{
    Node *kind = literal->a;
    literal->a = NULL;
    if (!kind)
        return default_type(scope, class);
    resolve_expression(scope, kind);
    const DataType *type = type_of_kind(scope, class, kind);
    return type->class == class ? type : intrinsic_type(scope, class, 8);
}

static void resolve_real(Scope *scope, Node *node)
{
    char digits[128];
    char *text = strlen(node->text) < sizeof digits ? digits : arena_alloc(strlen(node->text) + 1);
    memcpy(text, node->text, strlen(node->text) + 1);
    char *exponent = strpbrk(text, "dDqQ");
    node->type = !exponent                           ? literal_type(scope, node, DATA_REAL)
                 : g_ascii_tolower(*exponent) == 'd' ? double_type(scope, DATA_REAL)
                                                     : intrinsic_type(scope, DATA_REAL, 16);
    if (exponent)
        *exponent = 'e';
    int kind = node->type->kind;
    node->real = kind == 4 ? strtof(text, NULL) : kind == 8 ? strtod(text, NULL) : strtold(text, NULL);
}

static void resolve_complex(Scope *scope, Node *node)
{
    resolve_expression(scope, node->a);
    resolve_expression(scope, node->b);
    if (!is_numeric(node->a->type) || !is_numeric(node->b->type)) {
        fault(scope, node->span, "write it with CMPLX", "the parts of this complex constant are not numbers");
        abandon(node);
        return;
    }
    const DataType *part = arithmetic_type(scope, node->a->type, node->b->type);
    part = part->class == DATA_INTEGER ? default_type(scope, DATA_REAL) : type_as(scope, part, DATA_REAL);
    node->type = type_as(scope, part, DATA_COMPLEX);
    if (is_literal(node->a) && is_literal(node->b)) {
        node->a = convert_value(scope, node->a, part);
        node->b = convert_value(scope, node->b, part);
        if (!node->a || !node->b) {
            fault(scope, node->span, "use a wider kind", "this complex constant is too large");
            abandon(node);
        }
        return;
    }
    List *parts = list_of(node->a);
    list_add(parts, node->b);
    list_add(parts, absent_node(node->span));
    *node = (Node){
        .kind = NODE_INTRINSIC, .span = node->span, .text = "cmplx", .items = parts, .type = node->type};
}

/* ---- Operators ---- */

static bool is_comparison(const char *op)
{
    return strchr("<>=", op[0]) || is(op, "/=");
}

static bool is_logical_operator(const char *op)
{
    return is(op, ".and.") || is(op, ".or.") || is(op, ".not.") || is(op, ".eqv.") || is(op, ".neqv.");
}

static const DataType *concatenation_type(const DataType *a, const DataType *b)
{
    return character_type(a->length < 0 || b->length < 0 ? LENGTH_COMPUTED : a->length + b->length);
}

/* NULL if the language does not define the operator for these operands. */
static const DataType *operation_type(const Scope *scope, const char *op, const Node *left, const Node *right)
{
    const DataType *a = left->type, *b = right->type;
    bool are_numbers = is_numeric(a) && is_numeric(b);
    bool are_characters = a->class == DATA_CHARACTER && b->class == DATA_CHARACTER;
    if (left->rank && right->rank && left->rank != right->rank)
        return NULL;
    if (op[0] == '.') {
        bool are_logical = a->class == DATA_LOGICAL && b->class == DATA_LOGICAL;
        return are_logical && is_logical_operator(op) ? (b->kind > a->kind ? b : a) : NULL;
    }
    if (is_comparison(op)) {
        bool needs_order = op[0] == '<' || op[0] == '>';
        if (needs_order && (a->class == DATA_COMPLEX || b->class == DATA_COMPLEX))
            return NULL;
        return are_numbers || are_characters ? default_type(scope, DATA_LOGICAL) : NULL;
    }
    if (is(op, "//"))
        return are_characters ? concatenation_type(a, b) : NULL;
    return are_numbers ? arithmetic_type(scope, a, b) : NULL;
}

static void resolve_other_operation(Scope *scope, Node *node)
{
    const char *name = arena_format("operator(%s)", node->text);
    bool has_unknown = is_unknown(node->a->type) || (node->b && is_unknown(node->b->type));
    bool has_record =
        node->a->type->class == DATA_DERIVED || (node->b && node->b->type->class == DATA_DERIVED);
    bool is_user_operator = node->text[0] == '.' && !is_logical_operator(node->text);
    if ((!has_unknown || has_record || is_user_operator) &&
        resolve_defined_operation(scope, node, name, node->a, node->b))
        return;
    if (!has_unknown || is_user_operator) {
        node->symbol = meaning_of_kind(lookup(scope, name), SYMBOL_FOREIGN);
        node->symbol = node->symbol ? node->symbol : guess_foreign(scope, name);
    }
    if (node->symbol || has_unknown || node->a->type->imports || (node->b && node->b->type->imports)) {
        bool is_test = is_comparison(node->text) || is_logical_operator(node->text);
        node->type = is_test ? default_type(scope, DATA_LOGICAL) : &foreign_value;
        return;
    }
    List *operands = list_of(node->a);
    if (node->b)
        list_add(operands, node->b);
    fault_no_specific(scope, node->span, name, operands);
    abandon(node);
}

/* Whether it is an integer, perhaps of a kind that comes from a module without source. */
static bool is_any_integer(const Node *node)
{
    if (node->type->class == DATA_INTEGER ||
        (node->type->spelling && g_str_has_prefix(node->type->spelling, "integer(")))
        return true;
    bool is_operation = node->kind == NODE_PARENTHESES ||
                        ((node->kind == NODE_UNARY || node->kind == NODE_BINARY) && node->text[0] != '.');
    return is_operation && is_unknown(node->type) && is_any_integer(node->a) &&
           (!node->b || is_any_integer(node->b));
}

/* Beside a real, an integer's kind does not matter, and an unknown one would make the operation text. */
static Node *with_known_kind(const Scope *scope, Node *operand, const Node *other)
{
    bool is_beside_real = other->type->class == DATA_REAL || other->type->class == DATA_COMPLEX;
    return is_beside_real && operand->type->class == DATA_FOREIGN && is_any_integer(operand)
               ? conversion(scope, operand, intrinsic_type(scope, DATA_INTEGER, sizeof(gint64)))
               : operand;
}

static void resolve_operation(Scope *scope, Node *node)
{
    resolve_expression(scope, node->a);
    resolve_expression(scope, node->b);
    if (node->b && node->text[0] != '.') {
        node->a = with_known_kind(scope, node->a, node->b);
        node->b = with_known_kind(scope, node->b, node->a);
    }
    const Node *right = node->b ? node->b : node->a;
    node->rank = MAX(node->a->rank, right->rank);
    node->type = operation_type(scope, node->text, node->a, right);
    if (node->type)
        fold(scope, node);
    else
        resolve_other_operation(scope, node);
}

/* ---- Array constructors ---- */

void declare_index(Scope *construct, Node *variable, const TypeSpec *spec)
{
    const char *name = variable->text;
    Symbol *outer = lookup(construct->host, name);
    const DataType *type = spec ? resolve_spec(construct, spec, NULL, variable->span) : NULL;
    if (!type && outer && outer->kind == SYMBOL_VARIABLE) {
        complete(construct, outer);
        type = outer->type;
    }
    Symbol *index = declare_name(construct, name, variable->span);
    index->type = type && type->class == DATA_INTEGER ? type : default_type(construct, DATA_INTEGER);
    index->is_index = true;
    index->declaration->stage = STAGE_COMPLETE;
    list_add(construct->symbols, index);
    refer_to(construct, variable, index);
}

void resolve_control(Scope *scope, Node *control)
{
    resolve_expression(scope, control->a);
    resolve_expression(scope, control->b);
    resolve_expression(scope, control->c);
    resolve_expression(scope, control->d);
    control->type = control->d->type;
}

void resolve_implied(Scope *scope, Node *loop, bool has_own_index)
{
    Scope *inner = has_own_index ? new_construct(scope) : scope;
    if (has_own_index)
        declare_index(inner, loop->a->d, NULL);
    resolve_control(scope, loop->a);
    FOR_EACH (Node, item, loop->items) {
        if (item->kind == NODE_IMPLIED)
            resolve_implied(inner, item, has_own_index);
        else
            resolve_expression(inner, item);
    }
    const Node *first = list_at(loop->items, 0);
    loop->type = first ? first->type : &no_type;
    loop->rank = 1;
}

static const DataType *value_type(const DataType *type)
{
    return type->class == DATA_DERIVED && type->is_polymorphic ? derived_type(type->derived, false) : type;
}

static void resolve_array(Scope *scope, Node *node)
{
    const DataType *type = node->spec ? resolve_spec(scope, node->spec, NULL, node->span) : NULL;
    FOR_EACH (Node, item, node->items) {
        resolve_expression(scope, item);
        if (!type || is_unknown(type))
            type = value_type(item->type);
    }
    node->type = type ? type : default_type(scope, DATA_INTEGER);
    node->rank = 1;
}

void resolve_expression(Scope *scope, Node *node)
{
    if (!node || node->type)
        return;
    switch (node->kind) {
    case NODE_INTEGER:
    case NODE_LOGICAL:
        node->type = literal_type(scope, node, node->kind == NODE_INTEGER ? DATA_INTEGER : DATA_LOGICAL);
        break;
    case NODE_BOZ:
        node->type = node->integer == (int)node->integer ? default_type(scope, DATA_INTEGER)
                                                         : intrinsic_type(scope, DATA_INTEGER, 8);
        break;
    case NODE_REAL:
        resolve_real(scope, node);
        break;
    case NODE_STRING:
        node->a = NULL;
        node->type = character_type((long)strlen(node->text));
        break;
    case NODE_COMPLEX:
        resolve_complex(scope, node);
        break;
    case NODE_NAME:
    case NODE_APPLY:
    case NODE_MEMBER:
        resolve_reference(scope, node);
        break;
    case NODE_UNARY:
    case NODE_BINARY:
        resolve_operation(scope, node);
        break;
    case NODE_PARENTHESES:
    case NODE_KEYWORD:
        resolve_expression(scope, node->a);
        node->type = node->a->type;
        node->rank = node->a->rank;
        if (node->kind == NODE_PARENTHESES && is_literal(node->a))
            *node = *node->a;
        break;
    case NODE_RANGE:
        resolve_expression(scope, node->a);
        resolve_expression(scope, node->b);
        resolve_expression(scope, node->c);
        node->type = default_type(scope, DATA_INTEGER);
        node->rank = 1;
        break;
    case NODE_ARRAY:
        resolve_array(scope, node);
        break;
    case NODE_IMPLIED:
        resolve_implied(scope, node, true);
        break;
    case NODE_COINDEX:
        fault(scope, node->span, "keep it out of the code that is differentiated",
              "coarrays are not supported");
        abandon(node);
        break;
    default:
        node->type = &no_type;
    }
}
