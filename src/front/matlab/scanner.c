#include "front/matlab/scanner.h"

#include "base/words.h"

#include <string.h>

enum { DEEPEST_NESTING = 1000 };

static const char name_characters[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_";

Scanner scanner_new(const char *text, Span origin, Routine *routine)
{
    return (Scanner){text, text, text, origin, .remarks = list_new(), .routine = routine};
}

Span scan_span(const Scanner *scanner)
{
    /* Text from within a line, such as a directive's, has that line's position throughout. */
    if (scanner->origin.column)
        return scanner->origin;
    return (Span){scanner->origin.file, scanner->origin.line + scanner->lines,
                  (int)(scanner->at - scanner->line_start) + 1};
}

void scan_fail(Scanner *scanner, const char *cause, const char *remedy)
{
    if (!scanner->fault)
        scanner->fault = NEW(Diagnostic, SEVERITY_ERROR, scan_span(scanner), cause, remedy);
    scanner->at += strlen(scanner->at);
}

void scan_expected(Scanner *scanner, const char *what)
{
    const char *word = peek_word(scanner);
    char next = *scanner->at;
    const char *found = word                    ? arena_format("'%s'", word)
                        : !next                 ? "the end of the file"
                        : next == '\n'          ? "the end of the line"
                        : g_ascii_isprint(next) ? arena_format("'%c'", next)
                                                : arena_format("the byte 0x%02X", (unsigned char)next);
    scan_fail(scanner, arena_format("syntax error: expected %s, but found %s", what, found),
              "correct the statement, so that the file runs in MATLAB or Octave");
}

void scan_deepen(Scanner *scanner)
{
    if (++scanner->depth > DEEPEST_NESTING)
        scan_fail(scanner, arena_format("this is nested more than %d deep", DEEPEST_NESTING),
                  "move the inner parts to variables or functions of their own");
}

void scan_advance(Scanner *scanner)
{
    char passed = *scanner->at;
    scanner->at += passed != 0;
    if (passed == '\n') {
        scanner->lines++;
        scanner->line_start = scanner->at;
    }
}

static void pass_rest_of_line(Scanner *scanner)
{
    scanner->at += strcspn(scanner->at, "\n");
}

/* Whether the current line holds only a comment sign and this brace. */
static bool line_is_fence(const Scanner *scanner, char brace)
{
    const char *at = scanner->line_start + strspn(scanner->line_start, " \t");
    if ((*at != '%' && *at != '#') || at[1] != brace)
        return false;
    at += 2 + strspn(at + 2, " \t");
    return *at == '\n' || !*at;
}

static void pass_comment(Scanner *scanner)
{
    static const char mark[] = "%ADiMat ";
    if (g_str_has_prefix(scanner->at, mark)) {
        const char *text = scanner->at + strlen(mark);
        list_add(scanner->remarks,
                 NEW(Remark, arena_format("%.*s", (int)strcspn(text, "\n"), text), scan_span(scanner)));
    }
    int depth = line_is_fence(scanner, '{');
    pass_rest_of_line(scanner);
    while (depth && *scanner->at) {
        scan_advance(scanner);
        depth += line_is_fence(scanner, '{') - line_is_fence(scanner, '}');
        pass_rest_of_line(scanner);
    }
}

bool is_continuation(const char *text)
{
    /* Octave takes a backslash too, if no more than a comment follows it. */
    return g_str_has_prefix(text, "...") ||
           (*text == '\\' && strchr("\n%#", text[1 + strspn(text + 1, " \t")]));
}

bool scan_spaces(Scanner *scanner)
{
    const char *start = scanner->at;
    for (bool is_continued = false;;) {
        scanner->at += strspn(scanner->at, " \t\f\v");
        if (*scanner->at == '%' || *scanner->at == '#') {
            pass_comment(scanner);
            /* A line that is only a comment does not end a continued statement. */
            if (is_continued)
                scan_advance(scanner);
        } else if (is_continuation(scanner->at)) {
            pass_rest_of_line(scanner);
            scan_advance(scanner);
            is_continued = true;
        } else if (*scanner->at == '\n' && scanner->bracket == '(') {
            scan_advance(scanner);
        } else {
            return scanner->at != start;
        }
    }
}

bool follows_space(const Scanner *scanner)
{
    return scanner->at > scanner->text && g_ascii_isspace(scanner->at[-1]);
}

bool at_statement_end(Scanner *scanner)
{
    scan_spaces(scanner);
    return !*scanner->at || strchr(",;\n", *scanner->at);
}

void scan_separators(Scanner *scanner)
{
    while (at_statement_end(scanner) && *scanner->at)
        scan_advance(scanner);
}

bool scan_accept(Scanner *scanner, const char *symbol)
{
    scan_spaces(scanner);
    size_t length = strlen(symbol);
    bool is_there = strncmp(scanner->at, symbol, length) == 0;
    scanner->at += is_there ? length : 0;
    return is_there;
}

void scan_require(Scanner *scanner, const char *symbol)
{
    if (!scan_accept(scanner, symbol))
        scan_expected(scanner, arena_format("'%s'", symbol));
}

bool starts_name(char character)
{
    return g_ascii_isalpha(character) || character == '_';
}

const char *peek_word(Scanner *scanner)
{
    scan_spaces(scanner);
    if (!starts_name(*scanner->at))
        return NULL;
    return arena_format("%.*s", (int)strspn(scanner->at, name_characters), scanner->at);
}

bool scan_word(Scanner *scanner, const char *word)
{
    scan_spaces(scanner);
    size_t length = strlen(word);
    return strncmp(scanner->at, word, length) == 0 && !strspn(scanner->at + length, name_characters) &&
           scan_accept(scanner, word);
}

const char *scan_name(Scanner *scanner)
{
    const char *word = peek_word(scanner);
    if (!word)
        scan_expected(scanner, "a name");
    else
        scanner->at += strlen(word);
    return word ? word : "";
}

const char *scan_dotted_name(Scanner *scanner)
{
    const char *name = scan_name(scanner);
    while (scanner->at[0] == '.' && starts_name(scanner->at[1])) {
        scanner->at++;
        name = arena_format("%s.%s", name, scan_name(scanner));
    }
    return name;
}

bool is_keyword(const char *word)
{
    static const char keywords[] =
        " break case catch classdef continue else elseif end for function global if otherwise parfor "
        "persistent "
        "return switch try while end_try_catch end_unwind_protect endfor endfunction endif endparfor "
        "endswitch "
        "endwhile endclassdef endmethods endproperties unwind_protect unwind_protect_cleanup ";
    return is_one_of(word, keywords);
}

static void take_digits(Scanner *scanner, GString *digits)
{
    for (; g_ascii_isdigit(*scanner->at) || *scanner->at == '_'; scanner->at++)
        if (*scanner->at != '_')
            g_string_append_c(digits, *scanner->at);
}

/* Its class differs between the interpreters, so it is passed on as it is written. */
static Expr *scan_based_number(Scanner *scanner)
{
    size_t length = strspn(scanner->at, name_characters);
    scanner->at += length;
    return expr_named(OP_APPLY, arena_format("%.*s", (int)length, scanner->at - length), NULL);
}

Expr *scan_number(Scanner *scanner)
{
    if (scanner->at[0] == '0' && scanner->at[1] && strchr("xXbB", scanner->at[1]))
        return scan_based_number(scanner);
    g_autoptr(GString) digits = g_string_new(NULL);
    take_digits(scanner, digits);
    /* In `2.*x` and `2...` the point belongs to what follows. */
    const char *at = scanner->at;
    if (*at == '.' && !(at[1] && strchr("*/\\^'", at[1])) && strncmp(at, "...", 3) != 0) {
        g_string_append_c(digits, *scanner->at++);
        take_digits(scanner, digits);
    }
    at = scanner->at;
    if (*at && strchr("eEdD", *at) && g_ascii_isdigit(at[1 + (at[1] == '+' || at[1] == '-')])) {
        g_string_append(digits, at[1] == '-' ? "e-" : "e");
        scanner->at += 1 + !g_ascii_isdigit(at[1]);
        take_digits(scanner, digits);
    }
    Expr *number = expr_constant(g_ascii_strtod(digits->str, NULL));
    at = scanner->at;
    if (!*at || !strchr("ijIJ", *at) || strspn(at + 1, name_characters))
        return number;
    scanner->at++;
    return expr_node(OP_COMPLEX, LIST(expr_constant(0), number));
}

Expr *scan_string(Scanner *scanner)
{
    const char *start = scanner->at;
    char quote = *scanner->at++;
    GString *text = text_new();
    while (*scanner->at != quote || scanner->at[1] == quote) {
        if (!*scanner->at || *scanner->at == '\n') {
            scan_fail(scanner, "syntax error: this string does not end on its line", "add the closing quote");
            return expr_text("");
        }
        bool is_escape = quote == '"' && *scanner->at == '\\' && scanner->at[1];
        if (is_escape && scanner->at[1] == '\n') {
            scanner->at++;
            scan_advance(scanner);
            continue;
        }
        scanner->at += *scanner->at == quote;
        g_string_append_len(text, scanner->at, 1 + is_escape);
        scanner->at += 1 + is_escape;
    }
    scanner->at++;
    Expr *string = expr_text(text->str);
    /* MATLAB makes an object of these, and Octave reads their escapes. */
    if (quote == '"')
        expr_literal(string)->spelling = arena_format("%.*s", (int)(scanner->at - start), start);
    return string;
}
