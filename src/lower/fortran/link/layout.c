/* Puts the text and the additions of one output file in order. */
#include "lower/fortran/link/linker.h"

#include <string.h>

typedef struct {
    const Linker *linker;
    Unit *unit;
} Layout;

static void add_piece(const Layout *layout, Piece piece)
{
    list_add(layout->unit->pieces, arena_copy(&piece, sizeof piece));
}

static void add_text(const Layout *layout, const List *lines, bool is_set_apart)
{
    add_piece(layout, (Piece){PIECE_TEXT, .is_set_apart = is_set_apart, .lines = lines});
}

static TextLine *statement(int depth, const char *text)
{
    return NEW(TextLine, .text = upper_case(text), .depth = depth);
}

static void add_statement(const Layout *layout, int depth, const char *text)
{
    add_text(layout, list_of(statement(depth, text)), false);
}

static void add_procedure(const Layout *layout, Function *function)
{
    add_piece(layout, (Piece){PIECE_PROCEDURE, function->module != NULL, true, .function = function});
    list_add(layout->unit->functions, function);
}

/* One statement for each name, since a statement's continuation lines are limited. */
static void add_access(const Layout *layout, bool is_public, const char *name)
{
    add_text(
        layout,
        list_of(NEW(TextLine, arena_format("%s :: %s", is_public ? "PUBLIC" : "PRIVATE", name), .depth = 1)),
        false);
}

/* What a module declares beside its text: its own additions, and its submodules' separate procedures. */
static List *declared_additions(const Linker *linker, const Home *home)
{
    List *declared = list_new();
    FOR_EACH (Addition, addition, home->additions) {
        const Module *module = addition->function ? addition->function->module
                               : addition->global ? addition->global->module
                               : addition->record ? addition->record->module
                                                  : NULL;
        if (module || addition->announcer == home)
            list_add(declared, addition);
    }
    FOR_EACH (Home, submodule, home->passage ? linker->modules : NULL)
        FOR_EACH (Addition, addition,
                  submodule != home && submodule->root == home ? submodule->additions : NULL)
            if (addition->function && addition->function->is_separate)
                list_add(declared, addition);
    return declared;
}

/* The heads of one mode among a generic's specifics, one for each. */
static List *generic_heads(const LinkInput *input, const Generic *generic, const Home *home,
                           const Shadows *mode)
{
    List *heads = list_new();
    FOR_EACH (Function, specific, generic->specifics)
        FOR_EACH (Function, head, input->heads)
            if (head->origin == specific && head->module == home->module &&
                map_get(input->head_shadows, head) == mode) {
                list_add(heads, head);
                break;
            }
    return heads;
}

/* Of Generic: those whose specifics are heads. */
static List *derived_generics(const LinkInput *input, const Home *home)
{
    List *derived = list_new();
    FOR_EACH (Generic, generic, home->passage ? home->passage->generics : NULL)
        FOR_EACH (Shadows, mode, input->shadows) {
            const char *name = named_by(shadows_naming(mode)->routine, generic->name);
            List *heads = generic_heads(input, generic, home, mode);
            if (list_length(heads) && strlen(name) <= LONGEST_NAME && !map_has(home->passage->declared, name))
                list_add(derived, NEW(Generic, name, heads));
        }
    return derived;
}

static void add_accessibility(const Layout *layout, const Home *home, const List *declared)
{
    bool is_private = home->passage->is_private;
    Map *stated = map_new_by_text();
    FOR_EACH (Addition, addition, declared) {
        bool is_public = addition->access == ACCESS_PUBLIC ||
                         (addition->access == ACCESS_AS_NEEDED && addition->is_shared);
        if (!addition->is_original && is_public == is_private && map_add(stated, name_of(addition)))
            add_access(layout, is_public, name_of(addition));
    }
    FOR_EACH (Addition, addition, is_private ? home->passed : NULL)
        add_access(layout, true, name_of(addition));
    const List *generics = is_private ? derived_generics(layout->linker->input, home) : NULL;
    FOR_EACH (Generic, generic, generics)
        if (map_add(stated, generic->name))
            add_access(layout, true, generic->name);
}

static void add_interfaces(const Layout *layout, const Home *home, const List *declared)
{
    FOR_EACH (Addition, addition, declared) {
        if (addition->home == home || !addition->function)
            continue;
        add_statement(layout, 1, "interface");
        add_piece(layout,
                  (Piece){PIECE_INTERFACE, 2, .function = addition->function, .module = home->module});
        add_statement(layout, 1, "end interface");
    }
    const List *generics = derived_generics(layout->linker->input, home);
    FOR_EACH (Generic, generic, generics) {
        add_statement(layout, 1, arena_format("interface %s", generic->name));
        FOR_EACH (Function, head, generic->specifics)
            add_statement(layout, 2, arena_format("module procedure %s", head->name));
        add_statement(layout, 1, "end interface");
    }
}

/* `specification` is the source's own, without its heading. */
static void add_specification(const Layout *layout, const Home *home, const List *specification)
{
    const List *declared = declared_additions(layout->linker, home);
    List *records = list_new();
    List *globals = list_new();
    FOR_EACH (Addition, addition, declared)
        if (addition->record || addition->global)
            list_add(addition->record ? records : globals,
                     addition->record ? (void *)addition->record : (void *)addition->global);
    list_add_all(layout->unit->globals, globals);
    Piece piece = {PIECE_USES, 1, .module = home->root->module, .records = records, .globals = globals};
    add_piece(layout, piece);
    FOR_EACH (Addition, addition, home->passed)
        add_text(layout,
                 list_of(NEW(TextLine,
                             arena_format("USE %s, ONLY: %s", upper_case(addition->home->module->name),
                                          name_of(addition)),
                             .depth = 1)),
                 false);
    add_text(layout, specification, false);
    piece.kind = PIECE_DEFINITIONS;
    add_piece(layout, piece);
    FOR_EACH (Addition, addition, declared)
        if (addition->overlaid)
            add_statement(layout, 1,
                          arena_format("equivalence (%s, %s)", addition->global->name, addition->overlaid));
    add_interfaces(layout, home, declared);
    if (home->passage && !home->is_open && home->root == home)
        add_accessibility(layout, home, declared);
}

static bool is_translated(const Linker *linker, const Passage *passage)
{
    return map_has(linker->translated, passage) && map_has(linker->additions, list_at(passage->functions, 0));
}

static void add_passage(const Layout *layout, const Passage *passage, bool is_copy)
{
    const Linker *linker = layout->linker;
    if (!is_translated(linker, passage) || (!is_copy && copy_kind(linker, passage))) {
        add_text(layout, is_copy ? copied_lines(linker, passage) : passage->lines, true);
        return;
    }
    FOR_EACH (Function, function, passage->functions)
        if (((Addition *)map_get(linker->additions, function))->home == home_of_passage(linker, passage))
            add_procedure(layout, function);
}

/* Its generated procedures, and those that had to leave their modules. */
static List *added_procedures(const Home *home, bool are_external)
{
    List *functions = list_new();
    FOR_EACH (Addition, addition, home->additions)
        if (addition->function && addition->home == home && (!addition->is_original || addition->announcer) &&
            are_external == !addition->function->module)
            list_add(functions, addition->function);
    return functions;
}

static void add_procedures(const Layout *layout, const List *functions)
{
    FOR_EACH (Function, function, functions)
        add_procedure(layout, function);
}

static void open_module(const Layout *layout, const char *heading, const char *comment)
{
    TextLine *line = statement(0, heading);
    line->comment = comment;
    add_text(layout, list_of(line), true);
}

static const char *heading_of(const Home *home)
{
    const Module *parent = home->module->parent;
    if (!parent)
        return arena_format("module %s", home->module->name);
    return parent->parent ? arena_format("submodule (%s:%s) %s", home->root->module->name, parent->name,
                                         home->module->name)
                          : arena_format("submodule (%s) %s", parent->name, home->module->name);
}

static void add_facade(const Layout *layout, const Home *home)
{
    const Linker *linker = layout->linker;
    const char *name = map_get(linker->module_names, map_get(linker->old_names, home->module));
    open_module(layout, arena_format("module %s", name),
                "The module above, less what is private. Derivatives in other modules need that too.");
    add_statement(layout, 1, arena_format("use %s", home->module->name));
    if (home->passage->is_private)
        add_statement(layout, 1, "private");
    FOR_EACH (const char, exception, home->passage->exceptions)
        add_access(layout, home->passage->is_private, exception);
    add_accessibility(layout, home, declared_additions(linker, home));
    add_statement(layout, 0, arena_format("end module %s", name));
}

static void add_module(const Layout *layout, const Home *home, bool is_copy)
{
    const Passage *passage = home->passage;
    List *lines = is_copy ? copied_lines(layout->linker, passage) : list_copy(passage->lines);
    const TextLine *heading = list_remove_at(lines, 0);
    bool has_additions = is_copy || layout->linker->is_primal;
    const List *functions = has_additions ? added_procedures(home, false) : NULL;
    if (has_additions) {
        open_module(layout, heading_of(home), heading->comment);
        lines = rebound_lines(layout->linker, home->module, lines);
        add_specification(layout, home, home->is_open ? opened_lines(lines) : lines);
    } else {
        add_text(layout, passage->lines, true);
    }
    if (list_length(passage->inner) || list_length(functions))
        add_statement(layout, 0, "contains");
    FOR_EACH (Passage, inner, passage->inner)
        add_passage(layout, inner, is_copy);
    add_procedures(layout, functions);
    add_statement(layout, 0,
                  arena_format("end %smodule %s", home->module->parent ? "sub" : "",
                               has_additions ? home->module->name : ""));
    if (is_copy && home->is_open)
        add_facade(layout, home);
}

static void add_own_module(const Layout *layout, const Home *file)
{
    if (!list_length(declared_additions(layout->linker, file)))
        return;
    open_module(layout, heading_of(file), "What the procedures of this file share.");
    add_specification(layout, file, list_of(statement(1, "implicit none")));
    const List *functions = added_procedures(file, false);
    if (list_length(functions))
        add_statement(layout, 0, "contains");
    add_procedures(layout, functions);
    add_statement(layout, 0, arena_format("end module %s", file->module->name));
}

static bool is_reprinted(const Linker *linker, const Passage *passage)
{
    bool gives_way = passage->kind == PASSAGE_PROGRAM && copy_kind(linker, passage);
    return linker->is_primal || (map_has(linker->replaced, passage->file) && !gives_way);
}

static void add_externals(const Layout *layout, const Home *file)
{
    FOR_EACH (SourceFile, source, file->sources)
        FOR_EACH (Passage, passage, source->passages) {
            if (passage->kind == PASSAGE_MODULE || home_of_passage(layout->linker, passage) != file)
                continue;
            if (is_reprinted(layout->linker, passage))
                add_passage(layout, passage, false);
            if (copy_kind(layout->linker, passage))
                add_passage(layout, passage, true);
        }
    add_procedures(layout, added_procedures(file, true));
    FOR_EACH (Addition, addition, file->additions)
        if (addition->block && ((Var *)list_at(addition->block->members, 0))->initial)
            add_piece(layout, (Piece){PIECE_BLOCK_DATA, 0, true, .block = addition->block,
                                      .name = arena_format("%.58s_data", addition->block->name)});
}

Unit *lay_out(const Linker *linker, const Home *file)
{
    SourceFile *first = list_at(file->sources, 0);
    Unit *unit = NEW(Unit, first, .globals = list_new(), .functions = list_new(), .form = first->form,
                     .pieces = list_new(), .support = file->support, .stem = file->stem);
    FOR_EACH (SourceFile, source, file->sources)
        unit->form = source->form == unit->form ? unit->form : SOURCE_FREE_FORM;
    if (linker->input->language != LANGUAGE_DEFAULT)
        unit->form = linker->input->language == LANGUAGE_FIXED_FORM ? SOURCE_FIXED_FORM : SOURCE_FREE_FORM;
    Layout layout = {linker, unit};
    const List *modules = modules_in_order(linker, file);
    FOR_EACH (Home, home, modules) {
        if (is_reprinted(linker, home->passage))
            add_module(&layout, home, false);
        if (copy_kind(linker, home->passage))
            add_module(&layout, home, true);
    }
    add_own_module(&layout, file);
    add_externals(&layout, file);
    return list_length(unit->pieces) || linker->is_primal ? unit : NULL;
}
