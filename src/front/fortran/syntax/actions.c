/* Executable statements that hold no others. Each rule starts after its keyword. */
#include "front/fortran/syntax/parser.h"

#include <string.h>

/* assignment: designator ('=' | '=>') expression */
bool accept_assignment(Parser *p)
{
    int end = name_end(p, p->at);
    if (end == p->at)
        return false;
    while (p->text[end] && strchr("([%", p->text[end]))
        end = p->text[end] == '%' ? name_end(p, end + 1) : group_end(p, end);
    /* Only a comma tells `do 10 i = 1, 5` from `do10i = 1.5`. */
    if (p->text[end] != '=' || (p->is_fixed_form && looking_at(p, "do") && comes_later(p, end, ",")))
        return false;
    Statement *statement = add_statement(p, p->text[end + 1] == '>' ? STATEMENT_POINT : STATEMENT_ASSIGN);
    statement->a = parse_designator(p);
    expect(p, statement->kind == STATEMENT_POINT ? "=>" : "=");
    statement->b = parse_expression(p);
    return true;
}

static void parse_nothing(Parser *p G_GNUC_UNUSED, Statement *statement G_GNUC_UNUSED)
{
}

/* CALL designator */
static void parse_call(Parser *p, Statement *statement)
{
    statement->a = parse_designator(p);
}

/* (EXIT | CYCLE) [name] */
static void parse_leave(Parser *p, Statement *statement)
{
    statement->name = accept_name(p);
}

/* labels: '(' label {',' label} ')' */
static List *parse_labels(Parser *p)
{
    expect(p, "(");
    List *labels = parse_list(p, parse_label);
    expect(p, ")");
    return labels;
}

static Node *parse_variable_name(Parser *p)
{
    Node *node = node_new(NODE_NAME, here(p));
    node->text = expect_name(p);
    return node;
}

/* GO TO (label | labels [','] expression | name [[','] labels]) */
static void parse_goto(Parser *p, Statement *statement)
{
    if (g_ascii_isdigit(peek(p))) {
        statement->a = parse_label(p);
    } else if (peek(p) == '(') {
        statement->kind = STATEMENT_COMPUTED_GOTO;
        statement->items = parse_labels(p);
        accept(p, ",");
        statement->a = parse_expression(p);
    } else {
        statement->kind = STATEMENT_ASSIGNED_GOTO;
        statement->a = parse_variable_name(p);
        accept(p, ",");
        statement->items = at_end(p) ? NULL : parse_labels(p);
    }
}

/* ASSIGN label TO name */
static void parse_assign_label(Parser *p, Statement *statement)
{
    statement->b = parse_label(p);
    if (!accept_keyword(p, "to"))
        fail_expecting(p, "TO");
    statement->a = parse_variable_name(p);
}

/* (RETURN | STOP | ERROR STOP | PAUSE) [expression] [',' QUIET '=' expression] */
static void parse_code(Parser *p, Statement *statement)
{
    statement->a = at_end(p) || peek(p) == ',' ? NULL : parse_expression(p);
    if (statement->kind == STATEMENT_STOP && accept(p, ","))
        parse_argument(p);
}

/* (ALLOCATE | DEALLOCATE | NULLIFY) '(' type-prefix argument {',' argument} ')' */
static void parse_allocation(Parser *p, Statement *statement)
{
    expect(p, "(");
    statement->spec = accept_type_prefix(p);
    statement->items = list_new();
    statement->values = list_new();
    const List *arguments = parse_list(p, parse_argument);
    FOR_EACH (Node, argument, arguments)
        list_add(argument->kind == NODE_KEYWORD ? statement->values : statement->items, argument);
    expect(p, ")");
}

/* specifier: [name '='] (label | value), where `name` is implied by its position if it is left out */
static Node *parse_specifier(Parser *p, const char *implied)
{
    static const char *const labelled[] = {"fmt", "err", "end", "eor", NULL};
    const char *name = accept_name_and_equals(p);
    if (!name && !implied)
        fail_expecting(p, "a specifier such as IOSTAT=");
    if (!name)
        name = implied ? implied : "";
    bool is_label = g_ascii_isdigit(peek(p)) && g_strv_contains(labelled, name) &&
                    strchr(",)", p->text[p->at + (int)strspn(p->text + p->at, "0123456789")]);
    return keyword_node(name, is_label ? parse_label(p) : parse_argument(p));
}

/* specifiers: '(' specifier {',' specifier} ')' */
static List *parse_specifiers(Parser *p)
{
    List *specifiers = list_new();
    expect(p, "(");
    do
        list_add(specifiers, parse_specifier(p, specifiers->len == 0   ? "unit"
                                                : specifiers->len == 1 ? "fmt"
                                                                       : NULL));
    while (accept(p, ","));
    expect(p, ")");
    return specifiers;
}

/* PRINT format [',' expression {',' expression}] */
static void parse_print(Parser *p, Statement *statement)
{
    statement->values = list_of(keyword_node("unit", node_new(NODE_STAR, here(p))));
    list_add(statement->values, parse_specifier(p, "fmt"));
    statement->items = accept(p, ",") && !at_end(p) ? parse_list(p, parse_expression) : list_new();
}

/* (READ | WRITE | INQUIRE) specifiers [[','] expression {',' expression}], or READ as PRINT */
static void parse_transfer(Parser *p, Statement *statement)
{
    if (peek(p) != '(' && g_str_equal(statement->name, "read")) {
        parse_print(p, statement);
        return;
    }
    statement->values = parse_specifiers(p);
    accept(p, ",");
    statement->items = at_end(p) ? list_new() : parse_list(p, parse_expression);
}

/* (OPEN | CLOSE | REWIND | ...) (specifiers | expression) */
static void parse_file_action(Parser *p, Statement *statement)
{
    bool has_specifiers = peek(p) == '(' && group_end(p, p->at) == p->phrase->length;
    statement->values =
        has_specifiers ? parse_specifiers(p) : list_of(keyword_node("unit", parse_expression(p)));
    statement->items = list_new();
}

/* Anything, after the keyword of a statement that is never translated. */
static void parse_rest(Parser *p, Statement *statement G_GNUC_UNUSED)
{
    advance(p, p->phrase->length - p->at);
}

static const struct {
    const char *keyword;
    StatementKind kind;
    void (*parse)(Parser *p, Statement *statement);
    const char *name;
} rules[] = {
    {"call", STATEMENT_CALL, parse_call},
    {"continue", STATEMENT_CONTINUE, parse_nothing},
    {"go to ", STATEMENT_GOTO, parse_goto},
    {"return", STATEMENT_RETURN, parse_code},
    {"exit", STATEMENT_EXIT, parse_leave},
    {"cycle", STATEMENT_CYCLE, parse_leave},
    {"assign", STATEMENT_ASSIGN_LABEL, parse_assign_label},
    {"stop ", STATEMENT_STOP, parse_code, "stop"},
    {"error stop", STATEMENT_STOP, parse_code, "error stop"},
    {"pause", STATEMENT_STOP, parse_code, "pause"},
    {"allocate", STATEMENT_ALLOCATE, parse_allocation},
    {"deallocate", STATEMENT_DEALLOCATE, parse_allocation},
    {"nullify", STATEMENT_NULLIFY, parse_allocation},
    {"print", STATEMENT_IO, parse_print, "write"},
    {"write", STATEMENT_IO, parse_transfer, "write"},
    {"read", STATEMENT_IO, parse_transfer, "read"},
    {"inquire", STATEMENT_IO, parse_transfer, "inquire"},
    {"open", STATEMENT_IO, parse_file_action, "open"},
    {"close", STATEMENT_IO, parse_file_action, "close"},
    {"rewind", STATEMENT_IO, parse_file_action, "rewind"},
    {"backspace", STATEMENT_IO, parse_file_action, "backspace"},
    {"end file", STATEMENT_IO, parse_file_action, "endfile"},
    {"flush", STATEMENT_IO, parse_file_action, "flush"},
    {"wait", STATEMENT_IO, parse_file_action, "wait"},
    {"sync", STATEMENT_UNSUPPORTED, parse_rest, "SYNC"},
    {"lock", STATEMENT_UNSUPPORTED, parse_rest, "LOCK"},
    {"unlock", STATEMENT_UNSUPPORTED, parse_rest, "UNLOCK"},
    {"event", STATEMENT_UNSUPPORTED, parse_rest, "EVENT"},
    {"fail image", STATEMENT_UNSUPPORTED, parse_rest, "FAIL IMAGE"},
    {"form team", STATEMENT_UNSUPPORTED, parse_rest, "FORM TEAM"},
    {"change team", STATEMENT_UNSUPPORTED, parse_rest, "CHANGE TEAM"},
    {"end team", STATEMENT_UNSUPPORTED, parse_rest, "CHANGE TEAM"},
    {"critical", STATEMENT_UNSUPPORTED, parse_rest, "CRITICAL"},
    {"end critical", STATEMENT_UNSUPPORTED, parse_rest, "CRITICAL"},
};

bool accept_action(Parser *p)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (accept_keyword(p, rules[i].keyword)) {
            Statement *statement = add_statement(p, rules[i].kind);
            statement->name = rules[i].name;
            rules[i].parse(p, statement);
            return true;
        }
    return false;
}
