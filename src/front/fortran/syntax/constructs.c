/* The statements that open a construct, or a branch of one. Each rule starts after its keyword.
 *
 * A construct is opened even if its statement is wrong, so that its END is not reported too.
 */
#include "front/fortran/syntax/parser.h"

/* Parses the one statement that a logical IF, a WHERE or a FORALL governs, and ends the construct. */
static void parse_governed(Parser *p)
{
    const Open *open = innermost(p);
    if (!p->has_failed && !accept_assignment(p) && !accept_action(p) && !accept_construct(p))
        fail_expecting(p, "a statement");
    if (innermost(p) != open)
        fail(p, "put it between IF (...) THEN and END IF", "a construct cannot follow on the same line");
    while (innermost(p) != open)
        close_construct(p);
    close_construct(p);
}

/* IF bracketed (THEN | label ',' label ',' label | statement) */
static void parse_if(Parser *p)
{
    bool is_block = g_str_has_suffix(p->text, ")then");
    Statement *statement = add_statement(p, STATEMENT_IF);
    statement->a = parse_bracketed(p);
    if (g_ascii_isdigit(peek(p))) {
        statement->kind = STATEMENT_ARITHMETIC_IF;
        statement->items = parse_list(p, parse_label);
        if (list_length(statement->items) != 3)
            fail_expecting(p, "three labels");
        return;
    }
    open_construct(p, "if", statement);
    if (is_block)
        accept_keyword(p, "then");
    else
        parse_governed(p);
}

/* The construct that a branch belongs to, which must be the innermost; NULL after reporting that it is not.
 */
static Open *branching(Parser *p, const char *keyword)
{
    Open *open = innermost(p);
    if (is_inside(p, keyword) && !open->statement->other && ++open->branches <= LONGEST_CHAIN)
        return open;
    rewind_to(p, 0);
    if (is_inside(p, keyword) && open->branches > LONGEST_CHAIN)
        fail(p, "split the construct", "this construct has more than %d branches", LONGEST_CHAIN);
    else
        fail(p, "end the constructs inside it first, and put the branch without a condition last",
             "this branch continues no %s construct",
             (char *)arena_adopt(g_ascii_strup(keyword, -1), g_free));
    return NULL;
}

/* branch: [bracketed [THEN]] [name] */
static void parse_branch(Parser *p, const char *keyword, bool has_condition)
{
    Open *open = branching(p, keyword);
    if (!open)
        return;
    open->body = open->statement->other = list_new();
    if (has_condition) {
        open->statement = add_statement(p, open->statement->kind);
        open->body = open->statement->body = list_new();
        open->statement->a = parse_bracketed(p);
        if (open->statement->kind == STATEMENT_IF && !accept_keyword(p, "then"))
            fail_expecting(p, "THEN");
    }
    accept_name(p);
}

/* ELSE IF branch */
static void parse_else_if(Parser *p)
{
    parse_branch(p, "if", true);
}

/* ELSE branch */
static void parse_else(Parser *p)
{
    parse_branch(p, "if", false);
}

/* ELSE WHERE branch */
static void parse_elsewhere(Parser *p)
{
    parse_branch(p, "where", peek(p) == '(');
}

/* WHERE bracketed [assignment] */
static void parse_where(Parser *p)
{
    bool is_block = !p->text[group_end(p, p->at)];
    Statement *statement = add_statement(p, STATEMENT_WHERE);
    statement->a = parse_bracketed(p);
    open_construct(p, "where", statement);
    if (!is_block)
        parse_governed(p);
}

/* header: '(' type-prefix triplet {',' triplet} [',' expression] ')' */
static void parse_header(Parser *p, Statement *statement)
{
    expect(p, "(");
    statement->spec = accept_type_prefix(p);
    statement->items = list_of(parse_control(p, ":"));
    while (!statement->a && accept(p, ",")) {
        int end = name_end(p, p->at);
        if (p->text[end] == '=' && p->text[end + 1] != '=')
            list_add(statement->items, parse_control(p, ":"));
        else
            statement->a = parse_expression(p);
    }
    expect(p, ")");
}

/* FORALL header [assignment] */
static void parse_forall(Parser *p)
{
    bool is_block = !p->text[group_end(p, p->at)];
    Statement *statement = add_statement(p, STATEMENT_FORALL);
    parse_header(p, statement);
    open_construct(p, "forall", statement);
    if (!is_block)
        parse_governed(p);
}

/* locality: {name '(' anything ')'}. Running the trips in order satisfies SHARED, REDUCE and DEFAULT. */
static void parse_locality(Parser *p)
{
    for (const char *name; (name = accept_name(p));) {
        if (g_str_has_prefix(name, "local"))
            add_statement(p, STATEMENT_UNSUPPORTED)->name = "LOCAL in DO CONCURRENT";
        advance(p, group_end(p, p->at) - p->at);
    }
}

/* DO [label] [','] [control | WHILE bracketed | CONCURRENT header locality] */
static void parse_do(Parser *p)
{
    Statement *statement = add_statement(p, STATEMENT_DO);
    int end_label = accept_digits(p);
    open_construct(p, "do", statement)->end_label = MAX(end_label, 0);
    accept(p, ",");
    if (accept_keyword_before(p, "while", "(")) {
        statement->b = parse_bracketed(p);
    } else if (accept_keyword_before(p, "concurrent", "(")) {
        statement->kind = STATEMENT_CONCURRENT;
        parse_header(p, statement);
        parse_locality(p);
    } else if (!at_end(p)) {
        statement->a = parse_control(p, ",");
    }
}

/* association: [name '=>'] expression */
static Node *parse_association(Parser *p)
{
    if (!g_str_has_prefix(p->text + name_end(p, p->at), "=>"))
        return parse_expression(p);
    const char *name = expect_name(p);
    expect(p, "=>");
    return keyword_node(name, parse_expression(p));
}

/* select: '(' association ')' */
static void parse_select(Parser *p, StatementKind kind)
{
    Statement *statement = add_statement(p, kind);
    open_construct(p, "select", statement)->body = NULL;
    expect(p, "(");
    statement->a = parse_association(p);
    expect(p, ")");
}

/* SELECT CASE select */
static void parse_select_case(Parser *p)
{
    parse_select(p, STATEMENT_SELECT_CASE);
}

/* SELECT TYPE select */
static void parse_select_type(Parser *p)
{
    parse_select(p, STATEMENT_SELECT_TYPE);
}

/* SELECT RANK select */
static void parse_select_rank(Parser *p)
{
    parse_select(p, STATEMENT_SELECT_RANK);
}

static Statement *add_case(Parser *p)
{
    Statement *branch = statement_new(p, STATEMENT_CASE);
    branch->body = list_new();
    Open *open = branching(p, "select");
    if (open) {
        list_add(open->statement->body, branch);
        open->body = branch->body;
    }
    return branch;
}

/* (CASE | CLASS | RANK) DEFAULT [name] */
static void parse_default(Parser *p)
{
    add_case(p);
    accept_name(p);
}

/* (CASE | RANK) arguments [name] */
static void parse_case(Parser *p)
{
    Statement *branch = add_case(p);
    branch->items = parse_arguments(p);
    accept_name(p);
}

/* guard: '(' type-name ')' [name] */
static TypeSpec *parse_guard(Parser *p)
{
    Statement *branch = add_case(p);
    expect(p, "(");
    branch->spec = parse_type_name(p);
    expect(p, ")");
    accept_name(p);
    return branch->spec;
}

/* TYPE IS guard */
static void parse_type_guard(Parser *p)
{
    parse_guard(p);
}

/* CLASS IS guard */
static void parse_class_guard(Parser *p)
{
    parse_guard(p)->keyword = "class";
}

/* ASSOCIATE '(' association {',' association} ')' */
static void parse_associate(Parser *p)
{
    Statement *statement = add_statement(p, STATEMENT_ASSOCIATE);
    open_construct(p, "associate", statement);
    expect(p, "(");
    statement->items = parse_list(p, parse_association);
    FOR_EACH (Node, item, statement->items)
        if (item->kind != NODE_KEYWORD)
            fail(p, "write each as NAME => VALUE", "an association has no name");
    expect(p, ")");
}

/* BLOCK */
static void parse_block(Parser *p)
{
    open_construct(p, "block", add_statement(p, STATEMENT_BLOCK));
}

bool accept_construct(Parser *p)
{
    static const struct {
        const char *keyword, *before;
        void (*parse)(Parser *p);
    } rules[] = {
        {"if", "(", parse_if},
        {"else if", "(", parse_else_if},
        {"else where", "", parse_elsewhere},
        {"else", "", parse_else},
        {"where", "(", parse_where},
        {"forall", "(", parse_forall},
        {"select case", "(", parse_select_case},
        {"select type", "(", parse_select_type},
        {"select rank", "(", parse_select_rank},
        {"case default", "", parse_default},
        {"class default", "", parse_default},
        {"rank default", "", parse_default},
        {"case", "(", parse_case},
        {"rank", "(", parse_case},
        {"type is", "(", parse_type_guard},
        {"class is", "(", parse_class_guard},
        {"associate", "(", parse_associate},
        {"block", "", parse_block},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (peek(p) == rules[i].keyword[0] && accept_keyword_before(p, rules[i].keyword, rules[i].before)) {
            rules[i].parse(p);
            return true;
        }
    bool declares = (looking_at(p, "doubleprecision") || looking_at(p, "doublecomplex")) &&
                    (!comes_later(p, p->at, "=") || comes_later(p, p->at, "::"));
    if (declares || !accept_keyword(p, looking_at(p, "dowhile(") ? "do " : "do"))
        return false;
    parse_do(p);
    return true;
}
