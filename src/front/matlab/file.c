/* Parses the outline of a file: functions, which may be nested, a script, or a class. */
#include "front/matlab/scanner.h"

#include <string.h>

static void add_result(Scanner *scanner, const char *name)
{
    Var *result = routine_variable(scanner->routine, name);
    list_add(scanner->routine->results, result);
    map_add(scanner->routine->assigned, name);
}

static void pass_to_statement_end(Scanner *scanner, char stop)
{
    for (int depth = 0; *scanner->at && (depth || (!at_statement_end(scanner) && *scanner->at != stop));) {
        depth += (strchr("({[", *scanner->at) != NULL) - (strchr(")}]", *scanner->at) != NULL);
        scan_advance(scanner);
    }
}

/* The text of a block's attributes, or "". */
static const char *scan_attributes(Scanner *scanner)
{
    scan_spaces(scanner);
    const char *start = scanner->at;
    if (*start == '(')
        scanner->at += strcspn(start, ")\n") + (start[strcspn(start, ")\n")] == ')');
    return arena_format("%.*s", (int)(scanner->at - start), start);
}

/* arguments = {name [size] [class] [validators] ["=" default]} "end". Only the defaults change a result. */
static void parse_validation(Scanner *scanner, Routine *routine)
{
    pass_to_statement_end(scanner, 0);
    for (scan_separators(scanner); *scanner->at && !scan_end(scanner, "arguments");
         scan_separators(scanner)) {
        Builder at = {routine->body, scan_span(scanner)};
        Var *parameter = map_get(routine->by_name, scan_dotted_name(scanner));
        if (!parameter)
            scan_fail(scanner, "name-value arguments cannot be read", "pass the options as a structure");
        pass_to_statement_end(scanner, '=');
        if (!scan_accept(scanner, "="))
            continue;
        at = inside(emit_if(&at, APPLY("le", expr_var(routine_variable(routine, "nargin")),
                                       expr_constant(list_index(routine->parameters, parameter)))));
        emit_assign(&at, expr_var(parameter), parse_operations(scanner));
    }
}

/* `arguments` is a keyword only where nothing but attributes follow it. */
static bool at_validation(Scanner *scanner)
{
    scan_separators(scanner);
    Scanner ahead = *scanner;
    ahead.remarks = list_new();
    if (!scan_word(&ahead, "arguments"))
        return false;
    scan_attributes(&ahead);
    return at_statement_end(&ahead);
}

/* heading = [(name | "[" names "]") "="] name ["(" parameters ")"] {"arguments" arguments} */
static Routine *parse_heading(Scanner *scanner, MatlabFile *file, Routine *parent)
{
    Routine *routine = scanner->routine = routine_new("", scan_span(scanner));
    routine->file = file;
    routine->parent = parent;
    list_add(file->routines, routine);
    if (scan_accept(scanner, "[")) {
        while (!scanner->fault && !scan_accept(scanner, "]"))
            if (!scan_accept(scanner, ","))
                add_result(scanner, scan_name(scanner));
        scan_require(scanner, "=");
    }
    routine->name = scan_dotted_name(scanner);
    if (scan_accept(scanner, "=")) {
        add_result(scanner, routine->name);
        routine->name = scan_dotted_name(scanner);
    }
    if (scan_accept(scanner, "("))
        parse_parameters(scanner, routine);
    while (at_validation(scanner))
        parse_validation(scanner, routine);
    return routine;
}

void parse_inner_function(Scanner *scanner)
{
    Routine *outer = scanner->routine;
    Stmt *loop = g_steal_pointer(&scanner->loop);
    parse_block(scanner, parse_heading(scanner, outer->file, outer)->body);
    scan_require(scanner, "endfunction");
    scanner->routine = outer;
    scanner->loop = loop;
}

/* Reads functions until `outer` is current again and its block ends. Whether functions have an `end`, and
 * so whether one that starts inside another is nested, is known only at the end of the file. */
static void parse_functions(Scanner *scanner, MatlabFile *file, Routine *outer, bool takes_statements)
{
    bool has_ends = false;
    Routine *open = NULL;
    while (!scanner->fault) {
        scanner->routine = open ? open : outer;
        if (open || takes_statements)
            parse_block(scanner, scanner->routine->body);
        scan_separators(scanner);
        if (scan_word(scanner, "function")) {
            open = parse_heading(scanner, file, open);
        } else if (open && scan_end(scanner, "function")) {
            open = open->parent;
            has_ends = true;
        } else {
            break;
        }
    }
    if (open && has_ends)
        scan_expected(scanner, arena_format("the 'end' of '%s', or of a block in it", open->name));
    FOR_EACH (Routine, routine, open ? file->routines : NULL)
        routine->parent = NULL;
    scanner->routine = outer;
}

static void parse_properties(Scanner *scanner, MatlabFile *file)
{
    const char *attributes = scan_attributes(scanner);
    for (scan_separators(scanner); *scanner->at && !scan_end(scanner, "properties");
         scan_separators(scanner)) {
        Property *property =
            NEW(Property, scan_name(scanner),
                .is_stored = !strstr(attributes, "Dependent") && !strstr(attributes, "Constant"));
        pass_to_statement_end(scanner, '=');
        property->initial = scan_accept(scanner, "=") ? parse_operations(scanner) : NULL;
        list_add(file->properties, property);
    }
}

static void parse_methods(Scanner *scanner, MatlabFile *file)
{
    bool is_static = strstr(scan_attributes(scanner), "Static") != NULL;
    int first = list_length(file->routines);
    /* A line without `function` declares a method that is abstract, or in a file of its own. */
    for (parse_functions(scanner, file, file->script, false); *scanner->at && !scan_end(scanner, "methods");
         parse_functions(scanner, file, file->script, false))
        pass_to_statement_end(scanner, 0);
    FOR_EACH_OF (Routine, method, list_rest(file->routines, first)) {
        method->is_method = !method->parent;
        method->is_static = is_static;
    }
}

/* class = [attributes] name ["<" name {"&" name}] {block} "end" */
static void parse_class(Scanner *scanner, MatlabFile *file)
{
    scan_attributes(scanner);
    file->class_name = scan_name(scanner);
    while (scan_accept(scanner, list_length(file->superclasses) ? "&" : "<"))
        list_add(file->superclasses, scan_dotted_name(scanner));
    for (scan_separators(scanner); !scanner->fault && !scan_end(scanner, "classdef");
         scan_separators(scanner)) {
        if (scan_word(scanner, "properties")) {
            parse_properties(scanner, file);
        } else if (scan_word(scanner, "methods")) {
            parse_methods(scanner, file);
        } else if (scan_word(scanner, "events") || scan_word(scanner, "enumeration")) {
            for (; *scanner->at && !scan_word(scanner, "end"); scan_separators(scanner))
                pass_to_statement_end(scanner, 0);
        } else {
            scan_expected(scanner, "'properties', 'methods' or 'end'");
        }
    }
}

/* Without a byte-order mark or the end mark of DOS, and with one kind of line end. */
static const char *plain_text(const char *text)
{
    GString *plain = text_new();
    for (const char *at = text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0); *at; at++)
        if ((*at != '\r' || at[1] != '\n') && (*at != '\x1A' || at[1]))
            g_string_append_c(plain, *at == '\r' ? '\n' : *at);
    return plain->str;
}

void parse_matlab_file(MatlabFile *file)
{
    Routine *script = file->script = routine_new("", (Span){file->path, 1, 1});
    script->file = file;
    file->routines = list_new();
    file->superclasses = list_new();
    file->properties = list_new();
    Scanner scanner = scanner_new(plain_text(file->text), (Span){file->path, 1}, script);
    scan_separators(&scanner);
    bool starts_with_function = g_strcmp0(peek_word(&scanner), "function") == 0;
    if (scan_word(&scanner, "classdef"))
        parse_class(&scanner, file);
    parse_functions(&scanner, file, script, true);
    if (*scanner.at)
        scan_expected(&scanner, "a statement");
    file->script = starts_with_function ? NULL : script;
    file->remarks = scanner.remarks;
    file->fault = scanner.fault;
    if (file->fault)
        list_truncate(file->routines, 0);
}

Block *parse_matlab_statements(const char *text, Span span, Routine *routine, const Diagnostic **fault)
{
    Scanner scanner = scanner_new(plain_text(text), span, routine);
    Block *block = list_new();
    parse_block(&scanner, block);
    if (*scanner.at)
        scan_expected(&scanner, "a statement");
    *fault = scanner.fault;
    return scanner.fault ? NULL : block;
}
