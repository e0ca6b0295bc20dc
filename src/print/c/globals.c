/* Variables of static storage. A static local stays inside a function if no other one needs it. */
#include "print/c/printer.h"

static void note_shared(Expr **slot, void *shared)
{
    if ((*slot)->kind == EXPR_VAR)
        map_add(shared, (*slot)->var);
}

void find_homes(Printer *printer)
{
    Map *users = map_new(), *shared = map_new();
    FOR_EACH (Var, global, printer->unit->globals)
        expr_walk(&global->initial, note_shared, shared);
    FOR_EACH (const Function, function, printer->unit->functions) {
        const List *mentioned = routine_of(printer, function)->usage->globals;
        FOR_EACH (const Var, global, mentioned) {
            if (map_has(users, global))
                map_add(shared, global);
            map_put(users, global, function);
        }
    }
    FOR_EACH (const Var, global, printer->unit->globals) {
        const Function *user = map_has(users, global) ? map_get(users, global) : global->enclosing;
        if (global->enclosing && !map_has(shared, global) && map_has(printer->definitions, user)) {
            map_put(printer->homes, global, user);
            list_add(routine_of(printer, user)->statics, global);
        }
    }
}

static const char *own_name(Printer *printer, const Var *var)
{
    if (var->kind != VAR_GLOBAL || map_has(printer->homes, var))
        return name_declare(printer->names, var, var->name, rank_of(var));
    SymbolKind kind = var->is_library ? SYMBOL_LIBRARY : SYMBOL_LINKABLE;
    if (printer->is_cxx && !var->is_library)
        kind = SYMBOL_PRIVATE;
    if (map_has(printer->definitions, var) && (var->is_private || var->enclosing))
        kind = var->enclosing ? SYMBOL_HOISTED : SYMBOL_PRIVATE;
    return name_symbol(printer->names, var, var->name, kind);
}

const char *variable_name(Printer *printer, const Var *var)
{
    if (var->kind == VAR_GLOBAL && !var->is_library) {
        map_add(printer->used, var);
        if (!map_has(printer->needs.defined, var)) {
            roll_add(&printer->needs.globals, var, var);
            map_add(printer->foreseen, var);
        }
    }
    return own_name(printer, var);
}

void print_linkage(Printer *printer, const void *entity, bool is_private)
{
    if (!(is_private || printer->unit->is_attached) || !map_has(printer->definitions, entity))
        return;
    put(printer->page, "static");
    if (!map_has(printer->used, entity)) {
        put_apart(printer->page, "ADJOIN_MAYBE_UNUSED");
        printer->needs.has_unused = true;
    }
}

/* C++ can declare something private before its definition only in a namespace that has no name. */
static bool is_in_unnamed_scope(const Printer *printer, const Var *var)
{
    return printer->is_cxx && map_has(printer->foreseen, var) && !global_label(printer, var);
}

static void print_head(Printer *printer, const Var *var, bool is_extern)
{
    if (is_in_unnamed_scope(printer, var))
        put(printer->page, "namespace { ");
    put(printer->page, is_extern ? "extern" : "");
    if (!is_in_unnamed_scope(printer, var))
        print_linkage(printer, var, var->is_private || var->enclosing);
    put_apart(printer->page, !var->is_thread_local ? "" : printer->is_cxx ? "__thread" : "_Thread_local");
    print_alignment(printer, var->alignment);
    print_declarator(printer, var->type, own_name(printer, var));
    print_asm_label(printer, global_label(printer, var));
}

static void print_ending(Printer *printer, const Var *var)
{
    put_line(printer->page, is_in_unnamed_scope(printer, var) ? "; }" : ";");
}

void print_global_declaration(Printer *printer, const Var *var)
{
    bool is_defined = map_has(printer->definitions, var);
    print_head(printer, var, printer->is_cxx || !is_defined || !(var->is_private || var->enclosing));
    put(printer->page, var->is_weak && !is_defined ? GAP "__attribute__((weak))" : "");
    print_ending(printer, var);
}

void print_global(Printer *printer, const Var *var)
{
    put_c_comment(printer->page, var->comment);
    map_add(printer->needs.defined, var);
    /* In C++ a constant must have a value, and is private unless it says otherwise. */
    bool is_cxx_constant = printer->is_cxx && type_is_const(var->type);
    print_head(printer, var, is_cxx_constant && global_label(printer, var));
    if (var->initial || is_cxx_constant) {
        put(printer->page, " = ");
        print_initialiser(printer, var->type, var->initial ? var->initial : expr_zero(var->type));
    }
    print_ending(printer, var);
}
