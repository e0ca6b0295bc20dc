/* Writes the IR's text. It is most wanted when a pass has gone wrong, so it accepts unverified functions. */
#include "ir/text.h"
#include "ir/text_writer.h"

enum { INDENT = 4, DEEPEST_INDENT = 80 };

static void write_block(Writer *writer, const Block *block);

static void start_line(Writer *writer)
{
    for (int i = 0; i < MIN(writer->depth * INDENT, DEEPEST_INDENT); i++)
        g_string_append_c(writer->out, ' ');
}

static void write_label(Writer *writer, const Stmt *construct)
{
    write_text(writer, " #");
    write_name(writer, &writer->labels, construct, construct && construct->name ? construct->name : "L");
}

static void write_comment(Writer *writer, const char *comment)
{
    if (!comment)
        return;
    char **lines = g_strsplit(comment, "\n", -1);
    for (char **line = lines; *line; line++) {
        for (char *next = *line; *next; next++)
            if (g_ascii_iscntrl(*next))
                *next = ' ';
        start_line(writer);
        g_string_append_printf(writer->out, "//%s%s\n", *g_strchomp(*line) ? " " : "", *line);
    }
    g_strfreev(lines);
}

static Numbering numbering_new(void)
{
    return (Numbering){map_new(), map_new_by_text()};
}

static void write_clause(Writer *writer, const char *words, const Expr *expr)
{
    if (expr) {
        write_text(writer, words);
        write_expr(writer, expr, 0);
    }
}

static void write_variable(Writer *writer, const char *keyword, const Var *var)
{
    write_if(writer, var->is_linear, "linear ");
    write_text(writer, keyword);
    write_variable_name(writer, var);
    write_text(writer, ": ");
    write_type(writer, var->type);
    write_number(writer, "align", var->alignment);
}

static void write_local(Writer *writer, const Var *var, bool is_counter)
{
    write_variable(writer, !var->span.line ? "temp " : is_counter ? "" : "var ", var);
}

static void write_call(Writer *writer, const Stmt *call)
{
    write_text(writer, "call ");
    write_clause(writer, "", call->target);
    write_clause(writer, ", ", call->shadow);
    write_if(writer, call->target || call->shadow, " = ");
    /* A bare name before a parenthesis would be an operation. */
    write_if(writer, !stmt_callee(call), "(");
    write_expr(writer, call->value, 0);
    write_if(writer, !stmt_callee(call), ")");
    write_expr_list(writer, call->arguments);
}

static void write_range(Writer *writer, const Stmt *loop)
{
    write_text(writer, " ");
    write_local(writer, loop->var, true);
    write_clause(writer, " from ", loop->value);
    write_clause(writer, " to ", loop->limit);
    write_if(writer, loop->is_reversed, " reversed");
    write_if(writer, loop->is_simd, " simd");
    FOR_EACH (const Var, sum, loop->reductions) {
        write_text(writer, sum_index ? ", " : " sums ");
        write_variable_name(writer, sum);
    }
}

static void write_braced(Writer *writer, const char *opening, const Block *block)
{
    write_text(writer, opening);
    writer->depth++;
    write_block(writer, block);
    writer->depth--;
    start_line(writer);
    write_text(writer, "}");
}

static void write_statement(Writer *writer, const Stmt *stmt)
{
    static const char *const keywords[] = {
        [STMT_IF] = "if",         [STMT_LOOP] = "loop",   [STMT_FOR] = "for",
        [STMT_BLOCK] = "block",   [STMT_BREAK] = "break", [STMT_CONTINUE] = "continue",
        [STMT_RETURN] = "return", [STMT_LABEL] = "label", [STMT_GOTO] = "goto"};
    if (stmt->kind == STMT_DECLARE) {
        write_local(writer, stmt->var, false);
        write_clause(writer, " length ", stmt->value);
    } else if (stmt->kind == STMT_ASSIGN) {
        write_clause(writer, stmt->is_linear ? "linear " : stmt->is_undo ? "undo " : "", stmt->target);
        write_clause(writer, " = ", stmt->value);
        write_if(writer, stmt->update, stmt->update == UPDATE_ATOMIC ? " // atomic\n" : " // deferred\n");
    } else if (stmt->kind == STMT_CALL) {
        write_if(writer, stmt->is_linear, "linear ");
        write_call(writer, stmt);
    } else {
        write_text(writer, keywords[stmt->kind]);
        if (stmt->construct || map_has(writer->targets, stmt))
            write_label(writer, stmt->construct ? stmt->construct : stmt);
        if (stmt->kind == STMT_FOR)
            write_range(writer, stmt);
        else
            write_clause(writer, " ", stmt->value);
        write_clause(writer, ", ", stmt->shadow);
    }
    bool has_body = stmt->kind >= STMT_IF && stmt->kind <= STMT_BLOCK;
    if (has_body)
        write_braced(writer, " {\n", stmt->body);
    if (list_length(stmt->other))
        write_braced(writer, stmt->kind == STMT_IF ? " else {\n" : " step {\n", stmt->other);
    write_text(writer, has_body ? "\n" : ";\n");
}

static void write_block(Writer *writer, const Block *block)
{
    FOR_EACH (const Stmt, stmt, block) {
        write_comment(writer, stmt->comment);
        start_line(writer);
        write_statement(writer, stmt);
    }
}

static bool is_stranger(const Expr *node, const void *parameters)
{
    return node->kind == EXPR_VAR && node->var->kind != VAR_GLOBAL && !list_has(parameters, node->var);
}

static void write_parameters(Writer *writer, const Function *function)
{
    write_text(writer, "(");
    FOR_EACH (const Var, parameter, function->parameters) {
        write_if(writer, parameter_index, ", ");
        write_variable(writer, "", parameter);
        write_if(writer, parameter->may_overlap, " overlapping");
        bool has_shape = list_length(parameter->shape);
        FOR_EACH (const Expr, extent, parameter->shape)
            has_shape &= !expr_any(extent, is_stranger, function->parameters);
        write_if(writer, has_shape, " shape");
        if (has_shape)
            write_expr_list(writer, parameter->shape);
    }
    write_if(writer, function->is_variadic, list_length(function->parameters) ? ", ..." : "...");
    write_text(writer, ") -> ");
    write_type(writer, function->result);
}

static void write_body(Writer *writer, const Function *function)
{
    FOR_EACH_STMT (stmt, function->body)
        map_add(writer->targets, stmt->construct);
    write_text(writer, " {\n");
    writer->depth++;
    write_block(writer, function->body);
    writer->depth--;
    write_text(writer, "}\n");
}

static void write_function(Writer *writer, const Function *function)
{
    writer->locals = numbering_new();
    writer->labels = numbering_new();
    write_comment(writer, function->comment);
    write_if(writer, function->is_private, "private ");
    write_if(writer, function->is_library, "library ");
    write_if(writer, function->is_noreturn, "noreturn ");
    write_text(writer, "function ");
    write_symbol(writer, function, function->name);
    write_parameters(writer, function);
    if (function->op)
        g_string_append_printf(writer->out, " computes %s", op_info(function->op)->name);
    write_if(writer, function->verbatim, " verbatim ");
    if (function->verbatim)
        write_quoted(writer, function->verbatim->text);
    if (function->body)
        write_body(writer, function);
    else
        write_text(writer, ";\n");
}

static Writer writer_new(bool is_program)
{
    return (Writer){.out = text_new(),
                    .is_program = is_program,
                    .symbols = numbering_new(),
                    .tags = numbering_new(),
                    .locals = numbering_new(),
                    .targets = map_new(),
                    .records = list_new()};
}

const char *ir_function_text(const Function *function)
{
    Writer writer = writer_new(false);
    write_function(&writer, function);
    return writer.out->str;
}

static void write_global(Writer *writer, const Var *global)
{
    write_comment(writer, global->comment);
    write_if(writer, global->is_private, "private ");
    write_if(writer, global->is_library, "library ");
    write_if(writer, global->is_thread_local, "thread_local ");
    write_variable(writer, "global ", global);
    write_if(writer, global->enclosing, " in ");
    if (global->enclosing)
        write_symbol(writer, global->enclosing, global->enclosing->name);
    write_clause(writer, " = ", global->initial);
    write_text(writer, ";\n");
}

static void write_file(Writer *writer, const SourceFile *file)
{
    write_text(writer, "file ");
    write_quoted(writer, file->path);
    write_text(writer, " {\n");
    FOR_EACH (const char, line, file->prologue) {
        write_text(writer, "    ");
        write_quoted(writer, line);
        write_text(writer, "\n");
    }
    FOR_EACH (const Var, global, file->globals) {
        write_text(writer, "    ");
        write_variable_name(writer, global);
        write_text(writer, "\n");
    }
    FOR_EACH (const Function, function, file->functions) {
        write_text(writer, "    ");
        write_symbol(writer, function, function->name);
        write_text(writer, "\n");
    }
    write_text(writer, "}\n");
}

/* After the records that it holds by value. */
static void write_record(Writer *writer, const Record *record, Map *written)
{
    if (!map_add(written, record))
        return;
    FOR_EACH (const Field, field, record->fields)
        if (type_innermost(field->type)->kind == TYPE_RECORD)
            write_record(writer, type_innermost(field->type)->record, written);
    write_if(writer, record->is_library, "library ");
    write_record_name(writer, record);
    write_number(writer, "size", record->size);
    write_number(writer, "pack", record->packing);
    write_number(writer, "align", record->alignment);
    write_text(writer, record->fields ? " {\n" : ";\n");
    FOR_EACH (const Field, field, record->fields) {
        write_text(writer, field->name ? arena_format("    %s: ", readable_name(field->name))
                                       : arena_format("    _'%d: ", field_index));
        write_type(writer, field->type);
        write_number(writer, "at", field->offset);
        write_number(writer, "bits", field->bits);
        write_number(writer, "align", field->alignment);
        write_if(writer, field->is_parent, " parent");
        write_text(writer, ";\n");
    }
    write_if(writer, record->fields, "}\n");
}

/* The program's functions and globals, and any others that those mention. */
typedef struct {
    List *functions, *globals;
    Map *seen;
} Contents;

static void include(Contents *contents, List *list, const void *item)
{
    if (item && map_add(contents->seen, item))
        list_add(list, item);
}

static void include_mentioned(Expr **slot, void *context)
{
    Contents *contents = context;
    if ((*slot)->kind == EXPR_FUNCTION)
        include(contents, contents->functions, (*slot)->function);
    else if ((*slot)->kind == EXPR_VAR && (*slot)->var->kind == VAR_GLOBAL)
        include(contents, contents->globals, (*slot)->var);
}

static void include_all(Contents *contents, const List *functions, const List *globals)
{
    FOR_EACH (const Function, function, functions)
        include(contents, contents->functions, function);
    FOR_EACH (const Var, global, globals)
        include(contents, contents->globals, global);
}

static Contents contents_of(const Program *program)
{
    Contents contents = {list_new(), list_new(), map_new()};
    include_all(&contents, program->functions, program->globals);
    FOR_EACH (const SourceFile, file, program->files)
        include_all(&contents, file->functions, file->globals);
    for (int functions = 0, globals = 0;;) {
        const Function *function = list_at(contents.functions, functions);
        Var *global = list_at(contents.globals, globals);
        if (function) {
            block_walk(function->body, include_mentioned, &contents);
            FOR_EACH (const Var, parameter, function->parameters)
                FOR_EACH (Expr, extent, parameter->shape)
                    expr_walk(&extent, include_mentioned, &contents);
            functions++;
        } else if (global) {
            expr_walk(&global->initial, include_mentioned, &contents);
            include(&contents, contents.functions, global->enclosing);
            globals++;
        } else {
            return contents;
        }
    }
}

const char *ir_program_text(const Program *program)
{
    Writer writer = writer_new(true);
    Contents contents = contents_of(program);
    FOR_EACH (const Var, global, contents.globals)
        write_global(&writer, global);
    FOR_EACH (const Function, function, contents.functions)
        write_function(&writer, function);
    FOR_EACH (const SourceFile, file, program->files)
        write_file(&writer, file);

    const GString *definitions = writer.out;
    writer.out = text_new();
    Map *written = map_new();
    FOR_EACH (const Record, record, writer.records)
        write_record(&writer, record, written);
    write_text(&writer, definitions->str);
    return writer.out->str;
}
