#include "print/fortran/print.h"

#include "ir/source.h"
#include "print/fortran/procedure/procedure.h"

static void print_text(FortranPage *page, const List *lines)
{
    FOR_EACH (TextLine, line, lines) {
        page->depth = line->depth;
        put_comment(page, line->comment);
        page->is_conditional = line->is_conditional;
        if (line->is_directive)
            put_directive(page, line->text);
        else
            put_labelled(page, line->label, line->text);
    }
    page->is_conditional = false;
}

static void print_piece(FortranPage *page, Support *support, const Piece *piece)
{
    page->depth = piece->depth;
    if (piece->is_set_apart)
        put_blank_line(page);
    switch (piece->kind) {
    case PIECE_TEXT:
        print_text(page, piece->lines);
        break;
    case PIECE_PROCEDURE:
        print_procedure(page, support, piece->function);
        break;
    case PIECE_INTERFACE:
        print_interface(page, piece->function, piece->module);
        break;
    case PIECE_USES:
        print_module_uses(page, piece->module, piece->records, piece->globals);
        break;
    case PIECE_DEFINITIONS:
        print_module_definitions(page, piece->module, piece->records, piece->globals);
        break;
    case PIECE_BLOCK_DATA:
        print_block_data(page, piece->name, piece->block);
        break;
    }
}

const char *print_fortran(const Unit *unit, const RuntimeUse *use)
{
    Support *support = support_new(unit->support, use);
    FortranPage *body = fortran_page_new(unit->form);
    FOR_EACH (Piece, piece, unit->pieces) {
        Pool *outer = scratch_open();
        print_piece(body, support, piece);
        scratch_close(outer);
    }
    FortranPage *page = fortran_page_new(unit->form);
    put_comment(page, unit->comment);
    print_support(page, support);
    return g_string_append(page->text, body->text->str)->str;
}
