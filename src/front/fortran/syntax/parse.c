/* Parses a file statement by statement, and settles where the lines of fixed form end. */
#include "front/fortran/syntax/parse.h"

#include "front/fortran/syntax/parser.h"
#include "ir/hints.h"

enum { MOST_ERRORS = 50 };

/* directive: '$omp' THREADPRIVATE '(' entity {',' entity} ')' | anything */
static void parse_directive(Parser *p)
{
    read_hints(p->file->file, p->phrase->directive, p->span);
    if (!accept(p, "$ompthreadprivate(")) {
        if (accept(p, "$omp"))
            parse_openmp(p);
        return;
    }
    declare(p, NULL, list_of(NEW(Attribute, .name = "threadprivate")), parse_entities(p, parse_entity));
    expect(p, ")");
}

/* construct-name: [name ':'] */
static const char *accept_construct_name(Parser *p)
{
    int end = name_end(p, p->at);
    if (end == p->at || p->text[end] != ':' || p->text[end + 1] == ':')
        return NULL;
    const char *name = accept_name(p);
    expect(p, ":");
    return name;
}

/* statement: construct-name (member | assignment | unit | construct | action | end | specification) */
static void parse_statement(Parser *p)
{
    p->construct = accept_construct_name(p);
    if (!accept_member(p) && !accept_assignment(p) && !accept_unit(p) && !accept_construct(p) &&
        !accept_action(p) && !accept_end(p) && !accept_unit_part(p) && !accept_specification(p))
        fail(p, "check its spelling and brackets, and that the procedure before it has ended",
             "this is not a statement that can stand here");
    if (!at_end(p))
        fail_expecting(p, "the end of the statement");
}

/* Whether a branch at run time can't stand for the sentinel. */
static bool is_irregular(const Parser *p)
{
    const Phrase *phrase = p->phrase;
    if (phrase->directive)
        return false;
    if (phrase->has_plain_line)
        return phrase->has_conditional_line || (innermost(p) && innermost(p)->is_conditional);
    bool is_branch = g_str_has_prefix(p->text, "else") || g_str_has_prefix(p->text, "case");
    return is_branch && innermost(p) && !innermost(p)->is_conditional;
}

/* phrase: directive | [label] statement */
static void parse_phrase(Phrase *phrase, void *context)
{
    Parser *p = context;
    p->has_given_up |= p->diags->errors >= MOST_ERRORS;
    if (p->has_given_up)
        return;
    p->phrase = phrase;
    p->text = phrase->text;
    p->at = p->depth = p->chain = 0;
    p->has_failed = false;
    p->comment = phrase->comment;
    p->is_irregular |= is_irregular(p);
    int label = p->label = g_ascii_isdigit(peek(p)) ? accept_digits(p) : 0;
    int first = p->at;
    p->span = here(p);
    if (phrase->directive)
        parse_directive(p);
    else if (at_end(p))
        add_statement(p, STATEMENT_CONTINUE);
    else
        parse_statement(p);
    if (label)
        close_labelled_loops(p, label);
    const char *text = phrase->directive        ? phrase->directive
                       : first < phrase->length ? spell(p, first, false)
                                                : "continue";
    list_add(p->file->lines,
             SCRATCH(SourceLine, label, text, phrase->comment, p->span, phrase->directive != NULL,
                     !phrase->directive && !phrase->has_plain_line));
}

/* One way to read a file. */
typedef struct {
    ParsedFile *file;
    Diagnostics *diags;
    Margin margin;
    bool is_irregular;
} Reading;

static Reading parse_lines(const FortranInput *input, Lines lines, int line_length)
{
    SourceFile *source = NEW(SourceFile, .path = input->path, .prologue = list_new(), .functions = list_new(),
                             .globals = list_new(), .form = input->form);
    Parser parser = {.diags = diagnostics_new(),
                     .file = NEW(ParsedFile, source, list_new(), list_new()),
                     .is_fixed_form = input->form == SOURCE_FIXED_FORM,
                     .open = list_new(),
                     .jumps = list_new(),
                     .scratch = text_new()};
    Margin margin = read_phrases(input, lines, line_length, parse_phrase, &parser, parser.diags);
    while (!parser.has_given_up && innermost(&parser))
        report_unclosed(&parser);
    return (Reading){parser.file, parser.diags, margin, parser.is_irregular};
}

/* Compilers drop what stands past column 72 unless an option says otherwise, and the file does not say which
 * it was written for. Sequence numbers are dropped; for anything else, only one reading may be valid. */
static Reading choose_reading(const FortranInput *input, Lines lines)
{
    Reading cut = parse_lines(input, lines, input->line_length ? input->line_length : STANDARD_LINE_LENGTH);
    Margin margin = cut.margin;
    bool is_numbered = !margin.others && margin.numbers > 0;
    if (input->line_length || !margin.first.file || (is_numbered && !cut.diags->errors))
        return cut;
    Reading whole = parse_lines(input, lines, G_MAXINT);
    if (whole.diags->errors || cut.diags->errors)
        return whole.diags->errors < cut.diags->errors ? whole : cut;
    diag_error(cut.diags, margin.first, "this file is valid both with and without its text past column 72");
    diag_help(cut.diags, "say how it is compiled: -ffixed-line-length-72, -ffixed-line-length-132 or "
                         "-ffixed-line-length-none");
    return cut;
}

static bool mentions(const char *text, const char *pattern)
{
    return text && strpbrk(text, "$_") &&
           g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* The parser's `is_conditional` then means nothing, since the user has said which build is meant. */
static void make_unconditional(const List *statements, const List *units)
{
    FOR_EACH (Statement, statement, statements) {
        statement->is_conditional = false;
        make_unconditional(statement->body, NULL);
        make_unconditional(statement->other, NULL);
    }
    FOR_EACH (ProgramUnit, unit, units)
        make_unconditional(unit->body, unit->units);
}

/* Conditional lines are code in a file that uses OpenMP. If they are not whole statements, the file is read
 * as the build that the user has named sees it. */
static Reading read_for_both_builds(const FortranInput *input, const char *text, Lines lines)
{
    FortranInput with = *input;
    with.reads_sentinels = input->has_openmp || mentions(text, "\\$omp|\\bomp_");
    Reading reading = choose_reading(&with, lines);
    if (input->has_openmp && reading.is_irregular) {
        make_unconditional(NULL, reading.file->units);
    } else if (!input->has_openmp && with.reads_sentinels &&
               (reading.is_irregular || reading.diags->errors)) {
        reading = choose_reading(input, lines);
        reading.file->file->hides_openmp = true;
    }
    reading.file->file->hides_openmp |= !input->has_openmp && lines.tests_openmp;
    reading.file->file->assumes_openmp = input->has_openmp;
    return reading;
}

ParsedFile *parse_file(const FortranInput *input, Diagnostics *diags)
{
    Lines lines = {0};
    g_autofree char *text = load_input(input, &lines, diags);
    Reading reading = read_for_both_builds(input, text, text ? lines : (Lines){0});
    FOR_EACH (Diagnostic, message, reading.diags->messages) {
        diag_error(diags, message->span, "%s", message->cause);
        diag_help(diags, "%s", message->remedy);
    }
    return reading.file;
}
