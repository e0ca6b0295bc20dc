/* An excerpt of the runtime as one Fortran module, which nothing uses. Generated code reaches its entries by
 * their labels, as it would the library's, so files can be compiled in any order. */
#include "carry/excerpt.h"
#include "ir/source.h"
#include "lower/fortran/subset/subset.h"
#include "print/fortran/procedure/printer.h"

#include <string.h>

/* A dummy promises to be neither null nor another name for something. A POINTER made from an address
 * promises nothing. */
static void take_addresses(Function *function)
{
    Builder at = {list_new(), function->span};
    FOR_EACH (Var, parameter, function->parameters) {
        if (!type_is_pointer(parameter->type) || is_c_pointer(parameter->type))
            continue;
        Var *address = NEW(Var, "address", type_pointer(&type_void), VAR_PARAMETER);
        function->parameters->pdata[parameter_index] = address;
        parameter->kind = VAR_LOCAL;
        parameter->shape = NULL;
        emit_declare(&at, parameter);
        emit_assign(&at, expr_var(parameter), expr_var(address));
    }
    FOR_EACH (Var, parameter, function->parameters)
        parameter->is_value = true;
    list_add_all(at.block, function->body);
    function->body = at.block;
}

static void retype_function(Expr **slot, void *unused)
{
    (void)unused;
    if ((*slot)->kind == EXPR_FUNCTION)
        *slot = expr_function((*slot)->function);
}

/* gfortran takes no procedure component to be bound to C, so one goes by way of a variable. */
static bool give_addresses(Builder *at, Stmt *stmt, void *unused)
{
    (void)unused;
    if (!stmt_callee(stmt) || !stmt_callee(stmt)->body)
        return false;
    FOR_EACH (Expr, argument, stmt->arguments)
        if (argument->kind == EXPR_FIELD && type_is_pointer(argument->type) &&
            !type_is_data_pointer(argument->type))
            stmt->arguments->pdata[argument_index] = expr_var(emit_let(at, "routine", argument));
    convert_arguments(stmt);
    return false;
}

/* Unsigned arithmetic is slow to imitate. Only the runtime's hashes, which multiply by a huge constant,
 * overflow. */
static void treat_as_size(Expr **slot, void *unused)
{
    (void)unused;
    const Expr *expr = *slot;
    bool is_size_arithmetic =
        expr_is_op(expr, OP_ADD) || expr_is_op(expr, OP_SUB) || expr_is_op(expr, OP_MUL);
    for (int i = 0; i < (expr_is_op(expr, OP_MUL) ? expr->count : 0); i++)
        is_size_arithmetic &= expr->operands[i]->kind != EXPR_INTEGER ||
                              (unsigned long long)expr->operands[i]->integer <= G_MAXINT32;
    if (is_size_arithmetic && expr->type->is_unsigned && expr->type->bytes == type_size.bytes)
        expr_own(slot)->type = &type_size;
    if (expr->kind == EXPR_ELEMENT && expr->operands[1]->type->is_unsigned)
        expr_own(slot)->operands[1] = expr_convert(&type_offset, expr->operands[1]);
}

static bool is_stride(const Expr *node, const void *unused)
{
    (void)unused;
    return expr_is_op(node, OP_MUL) && !node->type->is_unsigned && node->operands[1]->kind != EXPR_INTEGER;
}

/* A check of bounds would refuse a negative stride, and all but the first element of a flexible array member.
 * Those are reached by their addresses. */
static void leave_bounds(Expr **slot, void *unused)
{
    (void)unused;
    if ((*slot)->kind != EXPR_ELEMENT)
        return;
    Expr *array = (*slot)->operands[0], *index = (*slot)->operands[1];
    if (array->type->kind == TYPE_ARRAY ? array->type->length != LENGTH_UNKNOWN
                                        : !expr_any(index, is_stride, NULL))
        return;
    Expr *first = expr_address(expr_element(array, expr_zero(&type_offset)));
    Expr *offset = expr_binary(OP_MUL, expr_convert(&type_offset, index),
                               expr_convert(&type_offset, expr_sizeof((*slot)->type)));
    Expr *address = expr_binary(OP_ADD, expr_convert(&type_offset, first), offset);
    *slot = expr_dereference(expr_convert(first->type, address));
}

static void bind_function(Expr **slot, void *unused)
{
    (void)unused;
    Function *function = (*slot)->kind == EXPR_FUNCTION ? (*slot)->function : NULL;
    if (function && function->body && !function->interface)
        function->interface = NEW(Interface, "");
}

/* Fortran 2008 turns addresses into procedure pointers, and back, only if those are bound to C. */
static void bind_procedure_pointers(const Excerpt *excerpt)
{
    FOR_EACH (Type, signature, excerpt->signatures)
        signature->model = c_model(model_of_type(type_pointer(signature)), "procedure", "");
    FOR_EACH (Function, function, excerpt->functions)
        FOR_EACH_STMT (stmt, function->body)
            FOR_EACH_EXPR (expr, stmt)
                if (!stmt_callee(stmt) || expr != stmt->value)
                    expr_walk(&expr, bind_function, NULL);
}

/* The number keeps names apart whatever their case, and from those of intrinsics. */
static const char *numbered(const char *name, int *count)
{
    name = !name ? "record" : is_runtime_name(name) ? name + strlen("adjoin_") : name;
    return arena_format("%.50s_%d", name + strspn(name, "_"), ++*count);
}

static void move_into(const Excerpt *excerpt, Module *module, const char *tag)
{
    int count = 0;
    FOR_EACH (Function, function, excerpt->functions) {
        if (list_has(excerpt->entries, function))
            function->interface = NEW(Interface, runtime_label(function->name, tag));
        function->name = numbered(function->name, &count);
        function->module = module;
        function->file = module->file;
        function->is_private = true;
    }
    FOR_EACH (Var, global, excerpt->globals) {
        global->name = numbered(global->name, &count);
        global->module = module;
        global->file = module->file;
        global->enclosing = NULL;
        global->is_private = false;
        global->is_target = true;
    }
    FOR_EACH (Record, record, excerpt->records) {
        record->name = numbered(record->name, &count);
        record->module = module;
    }
    if (excerpt->exchange)
        excerpt->exchange->name = runtime_label(EXCHANGE, tag);
}

/* A line that starts with `$` is a directive. */
static void add_text(const Unit *unit, int depth, const char *comment, const char *text)
{
    List *lines = list_new();
    g_auto(GStrv) split = g_strsplit(text, "\n", -1);
    for (char **line = split; *line; line++) {
        const char *code = arena_format("%s", *line + strspn(*line, " "));
        list_add(lines, NEW(TextLine, code, .comment = line == split ? comment : NULL,
                            .depth = depth + (int)strspn(*line, " "), .is_directive = *code == '$'));
    }
    list_add(unit->pieces, NEW(Piece, PIECE_TEXT, .is_set_apart = comment != NULL, .lines = lines));
}

static void lay_out(const Unit *unit, const Excerpt *excerpt, const Module *module)
{
    add_text(unit, 0, "What these derivatives need of adjoin's runtime, translated from C.",
             arena_format("MODULE %s", module->name));
    Piece data = {PIECE_USES, 1, .module = module, .records = excerpt->records, .globals = excerpt->globals};
    list_add(unit->pieces, arena_copy(&data, sizeof data));
    add_text(unit, 1, NULL, "IMPLICIT NONE\nPRIVATE");
    data.kind = PIECE_DEFINITIONS;
    list_add(unit->pieces, arena_copy(&data, sizeof data));
    /* gfortran drops a private procedure that only C_FUNLOC names. */
    FOR_EACH (Function, function, excerpt->functions)
        if (function->interface->label)
            add_text(unit, 1, NULL, arena_format("PUBLIC :: %s", function->name));
    add_text(unit, 0, NULL, "CONTAINS");
    FOR_EACH (Function, function, excerpt->functions)
        list_add(unit->pieces, NEW(Piece, PIECE_PROCEDURE, 1, true, .function = function));
    add_text(unit, 0, NULL, arena_format("END MODULE %s", module->name));
    if (excerpt->exchange)
        add_text(unit, 0, "Sets a flag that threads share, and gives what it held.",
                 arena_format("FUNCTION %s(address, new) RESULT(old) BIND(C)\n"
                              " USE, INTRINSIC :: ISO_C_BINDING\n"
                              " TYPE(C_PTR), VALUE :: address\n"
                              " INTEGER(C_INT32_T), VALUE :: new\n"
                              " INTEGER(C_INT32_T) :: old\n"
                              " INTEGER(C_INT32_T), POINTER :: flag\n"
                              " CALL C_F_POINTER(address, flag)\n"
                              " $omp critical (adjoin)\n"
                              " old = flag\n"
                              " flag = new\n"
                              " $omp end critical (adjoin)\n"
                              "END FUNCTION",
                              excerpt->exchange->name));
}

const char *excerpt_in_fortran(const Excerpt *excerpt, SourceForm form, const char *tag, Diagnostics *diags)
{
    /* No kind is a default one, so a compiler's options change none. */
    SourceFile *file = NEW(SourceFile, "runtime", .kinds = {-1, -1, -1});
    Module *module = NEW(Module, arena_format("adjoin_runtime_%s", tag), file, .uses = list_new());
    move_into(excerpt, module, tag);
    bind_procedure_pointers(excerpt);
    FOR_EACH (Function, function, excerpt->functions)
        take_addresses(function);
    FOR_EACH (Function, function, excerpt->functions) {
        block_walk(function->body, retype_function, NULL);
        block_rewrite(function->body, give_addresses, NULL);
        block_walk(function->body, treat_as_size, NULL);
        block_walk(function->body, leave_bounds, NULL);
    }
    lower_for_fortran(excerpt->functions, diags);
    if (diags->errors)
        return "";
    Unit *unit = NEW(Unit, file, .form = form, .pieces = list_new(),
                     .support = arena_format("adjoin_library_%s", tag));
    lay_out(unit, excerpt, module);
    return print_source(unit, NULL);
}
