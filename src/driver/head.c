/* A recursive-descent parser for -head. Blanks may follow any token, and each function that takes a token
 * takes them too. A function that fails has reported why, and returns NULL or false. */
#include "driver/head.h"

#include <string.h>

typedef struct {
    const char *text;
    const char *at;
    Diagnostics *diags;
    const char *option;
} Parser;

static const char general_help[] =
    "write ROUTINE(OUTPUTS)/(INPUTS), in quotes for the shell: -head 'f(y)/(x, p.mass)'";

static void expected(const Parser *parser, const char *what, const char *help)
{
    diag_error(parser->diags, (Span){.file = NULL, .column = (int)(parser->at - parser->text) + 1},
               "expected %s in %s", what, parser->option);
    parser->diags->latest->quoted = g_strdelimit(arena_format("%s", parser->text), "\r\n", ' ');
    diag_help(parser->diags, "%s", help);
}

static void skip_blanks(Parser *parser)
{
    while (g_ascii_isspace(*parser->at))
        parser->at++;
}

/* Takes the next character if it is one of `choices`. */
static bool take(Parser *parser, const char *choices)
{
    if (!*parser->at || !strchr(choices, *parser->at))
        return false;
    parser->at++;
    skip_blanks(parser);
    return true;
}

/* Compilers also allow dollars and letters outside ASCII. */
static bool is_name_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (byte & 0x80);
}

static char *parse_word(Parser *parser, const char *what)
{
    const char *start = parser->at;
    while (is_name_byte(*parser->at))
        parser->at++;
    if (parser->at == start) {
        expected(parser, what, general_help);
        return NULL;
    }
    char *word = arena_format("%.*s", (int)(parser->at - start), start);
    skip_blanks(parser);
    return word;
}

static char *parse_name(Parser *parser, const char *what)
{
    if (!g_ascii_isdigit(*parser->at))
        return parse_word(parser, what);
    expected(parser, what, general_help);
    return NULL;
}

/* What to tell someone who wrote a variable as C would. */
static const char *help_after_variable(char next)
{
    if (next == '(')
        return "name the whole array, without a subscript; its extent goes in square brackets: x[n]";
    if (next == '-')
        return "join a component with '.', even through a pointer: p.mass";
    return general_help;
}

/* It is read once the routine is known. The text keeps its opening bracket. */
static const char *parse_extent(Parser *parser)
{
    const char *start = parser->at++;
    for (int depth = 1; *parser->at; parser->at++) {
        depth += (*parser->at == '[') - (*parser->at == ']');
        if (depth == 0)
            break;
    }
    const char *text = arena_format("%.*s", (int)(parser->at - start), start);
    if (g_str_equal(text, "[0")) {
        parser->at = start;
        expected(parser, "an extent", help_after_variable('('));
        return NULL;
    }
    if (take(parser, "]"))
        return text;
    expected(parser, "']'", "give a number of elements, as in -head 'f(y[m])/(x[2*n])'");
    return NULL;
}

/* var  = part { ("%" | ".") part }
 * part = name { "[" extent "]" } */
static List *parse_variable(Parser *parser)
{
    List *path = list_new();
    do {
        const char *name = parse_name(parser, list_length(path) ? "a component's name" : "a variable's name");
        if (!name)
            return NULL;
        list_add(path, name);
        while (*parser->at == '[') {
            const char *extent = parse_extent(parser);
            if (!extent)
                return NULL;
            list_add(path, extent);
        }
    } while (take(parser, "%."));
    return path;
}

/* "(" [ var { (blank | ",") var } ] ")", with the first bracket already taken */
static List *parse_list(Parser *parser)
{
    List *variables = list_new();
    if (take(parser, ")"))
        return variables;
    do {
        List *variable = parse_variable(parser);
        if (!variable)
            return NULL;
        list_add(variables, variable);
    } while (take(parser, ",") || is_name_byte(*parser->at));
    if (take(parser, ")"))
        return variables;
    expected(parser, "')'", help_after_variable(*parser->at));
    return NULL;
}

/* lists = [ "(" list ")" [ sep "(" list ")" ] ]
 * sep   = "/" (dependents first) | "\" | ">" (independents first) */
static bool parse_lists(Parser *parser, Head *head)
{
    if (!take(parser, "("))
        return true;
    List *first = parse_list(parser);
    if (!first)
        return false;
    char separator = *parser->at;
    if (!take(parser, "/\\>")) {
        head->dependents = first;
        return true;
    }
    if (!take(parser, "(")) {
        expected(parser, "'('", general_help);
        return false;
    }
    List *second = parse_list(parser);
    head->dependents = separator == '/' ? first : second;
    head->independents = separator == '/' ? second : first;
    return second != NULL;
}

/* [ "[" tag "]" ] */
static bool parse_tag(Parser *parser, Head *head)
{
    if (!take(parser, "["))
        return true;
    head->tag = parse_word(parser, "a tag");
    if (!head->tag)
        return false;
    if (take(parser, "]"))
        return true;
    expected(parser, "']'", "a tag is one word, which ends the generated name: f[X](y)/(x) gives f_bX");
    return false;
}

/* routine = [ "::" ] part { "::" part }
 * part    = name [ "<" arguments ">" ] | "operator()" */
static const char *parse_routine(Parser *parser)
{
    const char *start = parser->at;
    do {
        parser->at += g_str_has_prefix(parser->at, "::") ? strlen("::") : 0;
        const char *name = parse_name(parser, "a routine's name");
        if (!name)
            return NULL;
        parser->at += g_str_equal(name, "operator") && g_str_has_prefix(parser->at, "()") ? strlen("()") : 0;
        for (int depth = 0; *parser->at && (depth || *parser->at == '<'); parser->at++)
            depth += (*parser->at == '<') - (*parser->at == '>');
        skip_blanks(parser);
    } while (g_str_has_prefix(parser->at, "::"));
    return g_strchomp(arena_format("%.*s", (int)(parser->at - start), start));
}

/* head = [ module ("%" | ".") ] routine [ "[" tag "]" ] lists */
static Head *parse_head(Parser *parser)
{
    Head *head = NEW(Head, .dependents = list_new(), .independents = list_new());
    head->routine = parse_routine(parser);
    if (head->routine && take(parser, "%.")) {
        head->module = head->routine;
        head->routine = parse_name(parser, "a routine's name");
    }
    return head->routine && parse_tag(parser, head) && parse_lists(parser, head) ? head : NULL;
}

/* heads = head { blank head } */
List *parse_heads(const char *text, Diagnostics *diags)
{
    Parser parser = {text, text, diags, "-head"};
    List *heads = list_new();
    skip_blanks(&parser);
    do {
        const Head *head = parse_head(&parser);
        if (!head)
            return NULL;
        list_add(heads, head);
    } while (*parser.at);
    return heads;
}

static List *parse_variables(const List *texts, const char *option, Diagnostics *diags)
{
    List *variables = list_new();
    FOR_EACH (const char, text, texts) {
        Parser parser = {text, text, diags, option};
        skip_blanks(&parser);
        for (List *variable; *parser.at && (variable = parse_variable(&parser)); take(&parser, ","))
            list_add(variables, variable);
    }
    return variables;
}

void add_listed_variables(List *heads, const List *dependents, const List *independents, Diagnostics *diags)
{
    const List *outputs = parse_variables(dependents, "-outvars", diags);
    const List *inputs = parse_variables(independents, "-vars", diags);
    if (!list_length(heads) && (dependents || independents))
        list_add(heads, NEW(Head, .dependents = list_new(), .independents = list_new()));
    FOR_EACH (Head, head, heads) {
        list_add_all(head->dependents, outputs);
        list_add_all(head->independents, inputs);
    }
}
