/* Puts statements in their units and constructs, and matches each END with what it ends. */
#include "front/fortran/syntax/parser.h"

#include <string.h>

enum { FIRST_FRESH_LABEL = 100000 };

Open *innermost(const Parser *p)
{
    return list_last(p->open);
}

bool is_inside(const Parser *p, const char *keyword)
{
    return innermost(p) && g_str_equal(innermost(p)->keyword, keyword);
}

static const char *in_capitals(const char *keyword)
{
    return arena_adopt(g_ascii_strup(keyword, -1), g_free);
}

/* The first one made from a line takes its label, name and comment. */
Statement *statement_new(Parser *p, StatementKind kind)
{
    Statement *statement = SCRATCH(Statement, kind, p->label, p->span, p->comment, p->construct,
                                   .line = list_length(p->file->lines));
    statement->is_conditional = kind != STATEMENT_OPENMP && !p->phrase->has_plain_line &&
                                !(innermost(p) && innermost(p)->is_conditional);
    p->label = 0;
    p->comment = p->construct = NULL;
    return statement;
}

Statement *add_statement(Parser *p, StatementKind kind)
{
    Statement *statement = statement_new(p, kind);
    if (!innermost(p))
        open_unit(p, "program", UNIT_PROGRAM, "");
    const Open *open = innermost(p);
    if (open->body) {
        list_add(open->body, statement);
    } else if (!p->has_failed) {
        diag_error(p->diags, p->span, "this statement cannot stand %s",
                   open->unit ? "after CONTAINS"
                              : arena_format("directly in %s", in_capitals(open->keyword)));
        diag_help(p->diags, "move it, or add the statement that is missing before it");
    }
    return statement;
}

static Open *push(Parser *p, const char *keyword, const char *name)
{
    if (list_length(p->open) >= DEEPEST_NESTING) {
        fail(p, "move the inner ones to a procedure", "constructs nest more than %d deep", DEEPEST_NESTING);
        p->has_given_up = true;
    }
    Open *open = SCRATCH(Open, keyword, name, p->span, list_new(), .first_jump = list_length(p->jumps));
    open->is_conditional = !p->phrase->has_plain_line;
    list_add(p->open, open);
    return open;
}

Open *open_construct(Parser *p, const char *keyword, Statement *statement)
{
    Open *open = push(p, keyword, statement->construct);
    open->statement = statement;
    statement->body = open->body;
    return open;
}

ProgramUnit *open_unit(Parser *p, const char *keyword, UnitKind kind, const char *name)
{
    ProgramUnit *unit =
        NEW(ProgramUnit, kind, name, p->span, p->comment, .dummies = list_new(), .attributes = list_new(),
            .units = list_new(), .first_line = list_length(p->file->lines), .contains_line = -1);
    list_add(innermost(p) ? innermost(p)->units : p->file->units, unit);
    Open *open = push(p, keyword, name);
    open->unit = unit;
    unit->body = open->body;
    return unit;
}

void close_construct(Parser *p)
{
    const Open *open = innermost(p);
    if (open->unit)
        open->unit->end_line = list_length(p->file->lines);
    list_truncate(p->open, list_length(p->open) - 1);
}

void report_unclosed(Parser *p)
{
    const Open *open = innermost(p);
    diag_error(p->diags, open->span, "this %s has no end", in_capitals(open->keyword));
    if (open->end_label)
        diag_help(p->diags, "give its last statement the label %d", open->end_label);
    else
        diag_help(p->diags, "add END %s", in_capitals(open->keyword));
    close_construct(p);
}

/* Where loops share their last statement, a jump to it from an outer one ends that loop's trip. */
static void redirect_jumps(Parser *p, const Open *outer, const Open *inner)
{
    int fresh = 0;
    for (int i = outer->first_jump; i < inner->first_jump; i++) {
        Node *jump = list_at(p->jumps, i);
        if (jump->integer == outer->end_label)
            jump->integer = fresh = fresh ? fresh : FIRST_FRESH_LABEL + p->fresh_labels++;
    }
    if (fresh)
        add_statement(p, STATEMENT_CONTINUE)->label = fresh;
}

void close_labelled_loops(Parser *p, int label)
{
    for (const Open *inner = NULL, *open; (open = innermost(p)) && open->end_label == label; inner = open) {
        if (inner)
            redirect_jumps(p, open, inner);
        close_construct(p);
    }
}

/* Finds what the END statement names, from the inside out, and moves past its keyword. */
static const Open *find_ended(Parser *p)
{
    int first = p->at;
    FOR_EACH_REVERSED (Open, open, p->open) {
        if (accept_keyword(p, arena_format("end %s", open->keyword)))
            return open;
        if (open->unit && g_str_equal(p->text + first, "end") && accept_keyword(p, "end"))
            return open;
    }
    return NULL;
}

static void check_end_name(Parser *p, const Open *open)
{
    int first = p->at;
    const char *name = at_end(p) ? NULL : parse_generic_name(p)->name;
    if (!name || (open->name && g_str_equal(name, open->name)))
        return;
    rewind_to(p, first);
    fail(p, "correct the name", "'%s' is not the name of the %s at line %d", name, in_capitals(open->keyword),
         open->span.line);
}

/* end: END [keyword [generic-name]] */
bool accept_end(Parser *p)
{
    if (!looking_at(p, "end"))
        return false;
    if (!innermost(p) && (g_str_equal(p->text + p->at, "end") || looking_at(p, "endprogram")))
        open_unit(p, "program", UNIT_PROGRAM, "");
    const Open *open = find_ended(p);
    if (!open) {
        fail(p, "remove it, or correct the statement that it should match",
             "this END matches nothing that is open");
        return true;
    }
    while (innermost(p) != open)
        report_unclosed(p);
    check_end_name(p, open);

    /* Any branch may jump to the label, so it follows a construct that has several. */
    bool is_inner = open->unit || is_inside(p, "do") || is_inside(p, "block") || is_inside(p, "associate");
    int label = p->label;
    if (label && is_inner)
        list_add(open->unit ? open->unit->body : open->body, statement_new(p, STATEMENT_CONTINUE));
    if (label && open->end_label == label)
        return true;
    close_construct(p);
    if (label && !is_inner)
        add_statement(p, STATEMENT_CONTINUE);
    return true;
}
