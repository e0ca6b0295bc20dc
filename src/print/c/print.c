/* The order of a unit's parts. They are printed last first, since each decides what those above it declare.
 */
#include "print/c/print.h"

#include "print/c/printer.h"

static Roll roll_new(void)
{
    return (Roll){list_new(), map_new()};
}

static void mention_all(Printer *printer, const Supplement *header)
{
    FOR_EACH (const Type, type, header->types)
        need_type(printer, type);
    FOR_EACH (const Var, global, header->globals)
        variable_name(printer, global);
    FOR_EACH (const Function, function, header->functions)
        function_name(printer, function);
}

static void print_definitions(Printer *printer)
{
    if (printer->header)
        mention_all(printer, printer->header);
    FOR_EACH (const Var, global, printer->unit->globals)
        if (!map_has(printer->homes, global))
            print_global(printer, global);
    FOR_EACH (const Function, function, printer->unit->functions)
        if (function->body)
            print_function(printer, function);
    if (printer->is_cxx)
        put_c_blank_line(printer->page);
    print_scope_end(printer);
    if (printer->unit->facades)
        print_facades(printer);
}

static void print_declarations(Printer *printer)
{
    FOR_EACH (const Var, global, printer->needs.globals.items)
        print_global_declaration(printer, global);
    if (list_length(printer->needs.functions.items))
        put_c_blank_line(printer->page);
    FOR_EACH (const Function, function, printer->needs.functions.items)
        print_prototype(printer, function);
}

static const char *print_unit(Printer *printer)
{
    static void (*const parts[])(Printer *) = {print_definitions, print_declarations, print_type_definitions,
                                               print_scope_start, print_headers};
    printer->needs = (Needs){.types = roll_new(),
                             .functions = roll_new(),
                             .globals = roll_new(),
                             .macros = roll_new(),
                             .defined = map_new()};
    List *pages = list_new();
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        printer->page = page_new();
        parts[i](printer);
        list_add(pages, printer->page);
    }
    Page *whole = page_new();
    put_c_comment(whole, printer->unit->comment);
    FOR_EACH_REVERSED (const Page, page, pages)
        put_page(whole, page);
    return whole->text->str;
}

static const char *print_twice(const Unit *unit, const Supplement *header, const RuntimeUse *use)
{
    Printer printer = {.unit = unit,
                       .is_cxx = unit->is_cxx,
                       .foreseen = map_new(),
                       .facade_frames = map_new(),
                       .header = header,
                       .names = names_new(),
                       .definitions = map_new(),
                       .routines = map_new(),
                       .homes = map_new(),
                       .used = map_new(),
                       .undefined = map_new_by_text(),
                       .type_names = map_new(),
                       .library_types = map_new_by_text()};
    FOR_EACH (const Var, global, unit->globals)
        map_add(printer.definitions, global);
    FOR_EACH (const Function, function, unit->functions)
        if (function->body)
            map_add(printer.definitions, function);
    if (printer.is_cxx)
        claim_cxx_names(&printer);
    read_prologue(&printer);
    find_homes(&printer);

    print_unit(&printer);
    choose_headers(&printer);
    names_choose(printer.names);
    FOR_EACH (const Symbol, symbol, use ? printer.names->symbols : NULL)
        if (symbol->kind == SYMBOL_LIBRARY)
            use_routine(use, symbol->name);
    FOR_EACH (const Function, function, printer.needs.functions.items)
        if (function->is_rule_part)
            use_routine(use, function->name);
    return print_unit(&printer);
}

const char *print_c(const Unit *unit, const RuntimeUse *use)
{
    return print_twice(unit, NULL, use);
}

const char *print_c_header(const Supplement *header)
{
    return print_twice(&(Unit){NULL}, header, NULL);
}
