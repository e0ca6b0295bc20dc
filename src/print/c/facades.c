/* The functions that a user of C++ calls: see ir/facade.h. They end the unit, so that the headers which they
 * need can change nothing else in it. */
#include "ir/facade.h"
#include "print/c/printer.h"

#include <string.h>

typedef struct {
    Printer *printer;
    Page *page;
    const Facade *facade;
    const Var *value, *derivative; /* the parameters where a result is built; each may be NULL */
    bool has_seed;                 /* that derivative is given, rather than built */
} Writer;

bool has_facade(const Printer *printer, const Function *function)
{
    FOR_EACH (const Facade, facade, printer->unit->facades)
        if (facade->head == function)
            return true;
    return false;
}

/* The names of the source's typedefs are in the unit's namespace. */
static const Type *without_aliases(const Type *type)
{
    Type *plain = arena_copy(type, sizeof *type);
    plain->alias = NULL;
    plain->element = type->element ? without_aliases(type->element) : NULL;
    return plain;
}

static const char *name_of(const Writer *writer, const Var *parameter)
{
    return name_declare(writer->printer->names, parameter, parameter->name, RANK_PARAMETER);
}

static void print_before(const Writer *writer, CxxDeclarator declarator, const Type *type)
{
    if (declarator.text)
        put_format(writer->page, "%.*s", (int)strcspn(declarator.text, "@"), declarator.text);
    else
        print_before_name(writer->printer, writer->facade->signature ? without_aliases(type) : type);
}

static void print_after(const Writer *writer, CxxDeclarator declarator, const Type *type)
{
    if (declarator.text)
        put(writer->page, strchr(declarator.text, '@') + 1);
    else
        print_after_name(writer->printer, writer->facade->signature ? without_aliases(type) : type);
}

static void print_parameter(const Writer *writer, CxxDeclarator declarator, const Type *type,
                            const char *name, int *count)
{
    put(writer->page, (*count)++ ? "," GAP : "");
    print_before(writer, declarator, type);
    put_apart(writer->page, name);
    print_after(writer, declarator, type);
}

/* As with any other result, a seed comes last, and so does a tangent's pointer to the value. */
static void print_signature(const Writer *writer)
{
    const Facade *facade = writer->facade;
    put(writer->page, facade->signature ? "" : "extern \"C\" ");
    print_before(writer, facade->result, type_unqualified(facade->head->result));
    put_apart(writer->page, facade->name);
    put(writer->page, "(" OPEN);
    int count = 0;
    FOR_EACH (const Var, parameter, facade->head->parameters)
        if (facade->parameters[parameter_index].passing != CXX_BUILT)
            print_parameter(writer, facade->parameters[parameter_index], parameter->type,
                            name_of(writer, parameter), &count);
    if (facade->signature && writer->has_seed)
        print_parameter(writer, facade->signature->result, NULL, name_of(writer, writer->derivative), &count);
    else if (facade->signature && writer->derivative)
        print_parameter(writer, facade->signature->result_pointer, NULL,
                        name_declare(writer->printer->names, facade, "value", RANK_PARAMETER), &count);
    put(writer->page, CLOSE ")");
    print_after(writer, facade->result, type_unqualified(facade->head->result));
    put_line(writer->page, "");
}

static const char *result_type(const Writer *writer)
{
    g_autoptr(GString) text = g_string_new(writer->facade->signature->result.text);
    g_string_replace(text, "@", "", 1);
    return arena_format("%s", g_strchomp(text->str));
}

static void print_argument(const Writer *writer, const Var *parameter, CxxPassing passing)
{
    static const char *const forms[] = {[CXX_NUMBER] = "%s",
                                        [CXX_BITS] = "::adjoin_bits(%s)",
                                        [CXX_BY_ADDRESS] = "::adjoin_bits(__builtin_addressof(%s))",
                                        [CXX_BUILT] = "::adjoin_bits(%s.place())"};
    bool is_seed = writer->has_seed && parameter == writer->derivative;
    put_format(writer->page, forms[is_seed ? CXX_BY_ADDRESS : passing], name_of(writer, parameter));
}

static void print_passing_on(const Writer *writer)
{
    Printer *printer = writer->printer;
    const Facade *facade = writer->facade;
    bool is_cast = facade->result.passing == CXX_BITS;
    put(writer->page, facade->head->result->kind == TYPE_VOID ? "" : "return ");
    put(writer->page, is_cast ? arena_format("::adjoin_cast<%s>(", result_type(writer)) : "");
    put_format(writer->page, "%s::%s(" OPEN, scope_name(printer), function_name(printer, facade->head));
    FOR_EACH (const Var, parameter, facade->head->parameters) {
        put(writer->page, parameter_index ? "," GAP : "");
        print_argument(writer, parameter, facade->parameters[parameter_index].passing);
    }
    put_line(writer->page, is_cast ? CLOSE "));" : CLOSE ");");
}

static void print_guarded(const Writer *writer)
{
    put(writer->page, writer->facade->head->result->kind == TYPE_VOID ? "" : "return ");
    put_line(writer->page, "adjoin_guarded([&] {");
    writer->page->depth++;
    print_passing_on(writer);
    writer->page->depth--;
    put_line(writer->page, "});");
}

static void print_room(const Writer *writer, const Var *built)
{
    if (built)
        put_line(writer->page,
                 arena_format("adjoin_room<%s> %s;", result_type(writer), name_of(writer, built)));
}

static void print_statements(const Writer *writer)
{
    const Var *tangent = writer->has_seed ? NULL : writer->derivative;
    print_room(writer, writer->value);
    print_room(writer, tangent);
    if (writer->facade->is_guarded)
        print_guarded(writer);
    else
        print_passing_on(writer);
    if (tangent)
        put_line(writer->page,
                 arena_format("*%s = %s.take();", name_local(writer->printer->names, writer->facade),
                              name_of(writer, writer->value)));
    if (writer->value)
        put_line(writer->page, arena_format("%s%s.take();", writer->facade->result.text ? "return " : "",
                                            name_of(writer, tangent ? tangent : writer->value)));
}

static const Var *built_parameter(const Facade *facade, int position)
{
    const Var *parameter = list_at(facade->head->parameters, position);
    return parameter && facade->parameters[position].passing == CXX_BUILT ? parameter : NULL;
}

static void print_facade(Printer *printer, const Facade *facade)
{
    Writer writer = {printer, printer->page, facade, built_parameter(facade, 0), built_parameter(facade, 1)};
    writer.has_seed = writer.derivative && facade->is_adjoint;
    const CxxSignature *signature = facade->signature;
    const char *opening =
        signature ? signature->opening : arena_format("namespace %s {", scope_name(printer));
    if (!map_has(printer->facade_frames, facade))
        map_put(printer->facade_frames, facade, frame_new(printer->names));
    printer->names->frame = map_get(printer->facade_frames, facade);
    put_c_blank_line(printer->page);
    if (*opening)
        put_line(printer->page, opening);
    put_c_comment(printer->page, facade->head->comment);
    print_signature(&writer);
    put_line(printer->page, "{");
    printer->page->depth++;
    print_statements(&writer);
    printer->page->depth--;
    put_line(printer->page, "}");
    if (*opening)
        put_line(printer->page, signature ? signature->closing : "}");
    printer->names->frame = NULL;
}

void print_facades(Printer *printer)
{
    Map *seen = map_new_by_text();
    FOR_EACH (const char, line, printer->unit->prologue)
        map_add(seen, line);
    put_c_blank_line(printer->page);
    FOR_EACH (const Facade, facade, printer->unit->facades)
        for (const char **line = facade->signature ? facade->signature->preamble : NULL; line && *line;
             line++)
            if (map_add(seen, *line))
                put_c_directive(printer->page, *line);
    FOR_EACH (const Facade, facade, printer->unit->facades)
        print_facade(printer, facade);
}
