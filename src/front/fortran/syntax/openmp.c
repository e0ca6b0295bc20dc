/* OpenMP's executable directives. Each becomes one statement with no body, which meaning/ pairs with its loop
 * or its END. Clauses that bear neither on results nor on threads are passed over. */
#include "front/fortran/syntax/parser.h"

#include <string.h>

/* A word comes before any that starts it. */
static const char *accept_word(Parser *p)
{
    static const char *const words[] = {
        "end",       "parallel", "do",        "sections", "section", "single",     "master",    "masked",
        "critical",  "atomic",   "barrier",   "flush",    "ordered", "simd",       "workshare", "taskloop",
        "taskgroup", "taskwait", "taskyield", "task",     "loop",    "distribute", "teams",     "scope"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (accept(p, words[i]))
            return words[i];
    return NULL;
}

static Node *parse_item(Parser *p)
{
    Node *item = node_new(NODE_NAME, here(p));
    bool is_block = accept(p, "/");
    item->text = is_block ? arena_format("/%s", expect_name(p)) : expect_name(p);
    if (is_block)
        expect(p, "/");
    else if (peek(p) == '(')
        advance(p, group_end(p, p->at) - p->at);
    return item;
}

/* What stands before a colon in a clause's brackets; NULL if there is none. */
static const char *accept_modifier(Parser *p)
{
    if (!comes_later(p, p->at, ":"))
        return NULL;
    int length = (int)strcspn(p->text + p->at, ":");
    const char *modifier = arena_format("%.*s", length, p->text + p->at);
    advance(p, length + 1);
    return modifier;
}

/* A NODE_KEYWORD, with an expression in `a`, names in `items`, and any modifier or word in the text of `b`.
 */
static Node *parse_clause(Parser *p, const char *name)
{
    Node *clause = node_new(NODE_KEYWORD, here(p));
    clause->text = name;
    int end = peek(p) == '(' ? group_end(p, p->at) : p->at;
    bool is_list =
        g_str_has_suffix(name, "private") || g_str_equal(name, "reduction") || g_str_equal(name, "shared");
    if (accept(p, "(")) {
        clause->b = node_new(NODE_NAME, here(p));
        clause->b->text = accept_modifier(p);
        if (is_list)
            clause->items = parse_list(p, parse_item);
        else if (g_str_equal(name, "if") || g_str_equal(name, "num_threads"))
            clause->a = parse_expression(p);
        else
            clause->b->text = arena_format("%.*s", MAX(end - 1 - p->at, 0), p->text + p->at);
    }
    if (!p->has_failed)
        advance(p, end - p->at);
    return clause;
}

/* Fixed form needs no blank after a clause without brackets. */
static const char *accept_clause_name(Parser *p)
{
    static const char *const bare[] = {"nowait", "ordered", "untied", "mergeable", "capture",
                                       "update", "read",    "write",  "seq_cst",   "nogroup"};
    accept(p, ",");
    for (size_t i = 0; i < G_N_ELEMENTS(bare); i++)
        if (accept(p, bare[i]))
            return bare[i];
    return accept_name(p);
}

void parse_openmp(Parser *p)
{
    /* On the host, a TARGET construct is just its statements. */
    bool is_end = accept(p, "endtarget");
    accept(p, "target");
    GString *name = text_new();
    g_string_append(name, is_end ? "end" : "");
    for (const char *word; (word = accept_word(p));) {
        g_string_append_printf(name, "%s%s", name->len ? " " : "", word);
        if (g_str_equal(word, "do") && looking_at(p, "ordered"))
            break;
    }
    if (!name->len || g_str_equal(name->str, "end") || (innermost(p) && !innermost(p)->body))
        return;
    Statement *statement = add_statement(p, STATEMENT_OPENMP);
    statement->name = name->str;
    statement->values = list_new();
    if (peek(p) == '(')
        advance(p, group_end(p, p->at) - p->at);
    for (const char *clause; (clause = accept_clause_name(p));)
        list_add(statement->values, parse_clause(p, clause));
}
