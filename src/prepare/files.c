/* Keeps a copy of the reals that go to a scratch file, and replaces those that come back with their copies:
 *
 *     write(u) a          write(u) a;  for (i) mirror[put(a[i])] = a[i]
 *     read(u) b           read(u) b;   for (i) if ((slot = find(b[i])) >= 0) b[i] = mirror[slot]
 *
 * The values stay the same, but their derivatives now pass through an array. It is a variable of the head,
 * and runtime/files.c says which slot stands for which place in a file.
 */
#include "prepare/files.h"

#include "analysis/library.h"
#include "base/explanations.h"
#include "ir/arrays.h"
#include "ir/files.h"
#include "ir/runtime.h"
#include "prepare/prepare.h"

typedef struct {
    const Analysis *analysis;
    Map *mirrored; /* the set of calls */
    Map *holders;  /* instance, to the variable that leads to the mirror's pointer */
    Function *function;
} Mirroring;

/* INQUIRE tells the access and the position by their second letters. */
static const char probe[] =
    "SUBROUTINE @(unit, action, given)\n"
    "INTEGER(4), INTENT(IN) :: unit, action\n"
    "INTEGER(8), INTENT(IN) :: given\n"
    "INTERFACE\n"
    "SUBROUTINE TELL(unit, action, place, name, length, modes, bytes) BIND(C, NAME='adjoin_file_unit')\n"
    "INTEGER(4), VALUE :: unit, action, length\n"
    "INTEGER(8), VALUE :: place, bytes\n"
    "CHARACTER, INTENT(IN) :: name(*), modes(*)\n"
    "END SUBROUTINE TELL\n"
    "END INTERFACE\n"
    "INTRINSIC :: LEN_TRIM\n"
    "CHARACTER(4096) :: name\n"
    "CHARACTER(16) :: access, position\n"
    "INTEGER(8) :: place, bytes\n"
    "INTEGER :: status\n"
    "name = ''\n"
    "access = ''\n"
    "position = ''\n"
    "bytes = 0\n"
    "INQUIRE(unit, NAME=name, ACCESS=access, POSITION=position, IOSTAT=status)\n"
    "IF (access == 'SEQUENTIAL') INQUIRE(unit, SIZE=bytes)\n"
    "place = given\n"
    "IF (access == 'STREAM' .AND. given == 0) INQUIRE(unit, POS=place)\n"
    "CALL TELL(unit, action, place, name, LEN_TRIM(name, 4), access(2:2)//position(2:2), bytes)\n"
    "END SUBROUTINE @";

static const Transfer *transfer_of(const Stmt *stmt)
{
    const Function *callee = stmt_callee(stmt);
    return callee && callee->verbatim ? callee->verbatim->transfer : NULL;
}

static bool is_stream_transfer(const Stmt *stmt)
{
    return (stmt_calls(stmt, "fread") || stmt_calls(stmt, "fwrite")) && list_length(stmt->arguments) == 4;
}

static bool is_reader(const Stmt *stmt)
{
    return transfer_of(stmt) ? transfer_of(stmt)->action == FILE_READ : stmt_calls(stmt, "fread");
}

static const Type *stream_element(const Stmt *call)
{
    const Type *type = expr_uncast(call_argument(call, 0))->type;
    return type_is_pointer(type) ? type_innermost(type->element) : &type_void;
}

static bool is_odd_real(const Type *type)
{
    return type->kind == TYPE_COMPLEX || (type->kind == TYPE_REAL && type->bytes > type_double.bytes);
}

static bool can_mirror(const Stmt *stmt)
{
    if (transfer_of(stmt))
        return transfer_of(stmt)->action <= FILE_WRITE && !transfer_of(stmt)->hides_reals;
    const Type *element = is_stream_transfer(stmt) ? stream_element(stmt) : &type_void;
    return type_bytes(element) > 1 && !type_contains(element, is_odd_real) && !type_has_union(element);
}

/* Whether it brings no real back from a file, and sends none that could come back without being parsed. */
static bool only_passes_on(const Stmt *stmt)
{
    static const char *const names[] = {"fopen",    "freopen", "fclose", "fflush",  "fseek",   "fseeko",
                                        "rewind",   "ftell",   "ftello", "fgetpos", "fsetpos", "setvbuf",
                                        "clearerr", "feof",    "ferror", "rename",  "fprintf", "fputs",
                                        "fputc",    "fgets",   "fgetc",  NULL};
    if (transfer_of(stmt))
        return transfer_of(stmt)->action > FILE_WRITE;
    return stmt_callee(stmt) && stmt_callee(stmt)->is_library &&
           g_strv_contains(names, stmt_callee(stmt)->name);
}

/* ---- Elements ---- */

static void emit_skip(Builder *at, Expr *reals, Expr *bytes)
{
    emit_call(at, NULL, runtime_function("adjoin_file_skip"), reals, bytes, NULL);
}

static Expr *mirror_of(const Mirroring *mirroring)
{
    return expr_dereference(expr_var(map_get(mirroring->holders, mirroring->function)));
}

static void emit_real(const Mirroring *mirroring, Builder *at, Expr *real, bool is_read)
{
    Var *slot = emit_runtime_let(at, "slot", &type_offset, is_read ? "adjoin_file_find" : "adjoin_file_put",
                                 expr_copy(real), expr_sizeof(type_unqualified(real->type)), NULL);
    Expr *copy = expr_element(mirror_of(mirroring), expr_var(slot));
    if (is_read) {
        Builder found = inside(emit_if(at, expr_binary(OP_GE, expr_var(slot), expr_zero(&type_offset))));
        emit_assign(&found, real, copy);
        return;
    }
    Var *room = emit_runtime_let(at, "room", &type_size, "adjoin_file_growth", NULL, NULL, NULL);
    Builder full = inside(emit_if(at, expr_binary(OP_NE, expr_var(room), expr_zero(&type_size))));
    Var *grown = emit_runtime_let(&full, "grown", type_pointer(&type_double), "realloc", mirror_of(mirroring),
                                  expr_binary(OP_MUL, expr_var(room), expr_sizeof(&type_double)), NULL);
    emit_assign(&full, mirror_of(mirroring), expr_var(grown));
    emit_assign(at, copy, real);
}

static void emit_bytes_skipped(Builder *at, long bytes)
{
    if (bytes)
        emit_skip(at, expr_zero(&type_offset), expr_integer(&type_offset, bytes));
}

static void emit_parts(const Mirroring *mirroring, Builder *at, Expr *place, bool is_read)
{
    const Type *type = place->type;
    if (!type_contains(type, type_is_floating)) {
        emit_bytes_skipped(at, type_bytes(type));
    } else if (type->kind == TYPE_REAL) {
        emit_real(mirroring, at, place, is_read);
    } else if (type->kind == TYPE_ARRAY) {
        Stmt *loop = emit_for(at, "i", expr_zero(&type_offset), expr_integer(&type_offset, type->length));
        emit_parts(mirroring, &(Builder){loop->body, at->span}, expr_element(place, expr_var(loop->var)),
                   is_read);
    } else {
        long done = 0;
        FOR_EACH (Field, field, type->record->fields) {
            if (!type_contains(field->type, type_is_floating))
                continue;
            emit_bytes_skipped(at, field->offset - done);
            emit_parts(mirroring, at, expr_field(expr_copy(place), field), is_read);
            done = field->offset + type_bytes(field->type);
        }
        emit_bytes_skipped(at, type_bytes(type) - done);
    }
}

/* ---- Statements ---- */

static void mirror_stream(const Mirroring *mirroring, Builder *at, Stmt *call)
{
    const Type *element = stream_element(call);
    Expr *target = call->target;
    Var *data =
        emit_let(at, "data", expr_convert(type_pointer(element), expr_uncast(copy_of_argument(call, 0))));
    Expr *size = emit_snapshot(at, "size", copy_of_argument(call, 1));
    Var *done = emit_declare(at, var_new("done", type_unqualified(stmt_callee(call)->result)))->var;
    call->target = expr_var(done);
    list_add(at->block, call);
    Var *bytes = emit_let(at, "bytes", expr_binary(OP_MUL, expr_var(done), size));
    emit_call(at, NULL, runtime_function("adjoin_file_stream"), copy_of_argument(call, 3), expr_var(bytes),
              NULL);
    Stmt *loop =
        emit_for(at, "i", expr_zero(&type_size), expr_binary(OP_DIV, expr_var(bytes), expr_sizeof(element)));
    emit_parts(mirroring, &(Builder){loop->body, at->span}, expr_element(expr_var(data), expr_var(loop->var)),
               is_reader(call));
    if (target)
        emit_assign(at, target, expr_var(done));
}

static Expr *operand_value(const Stmt *call, const FileOperand *operand)
{
    if (!operand || operand->argument < 0)
        return expr_integer(&type_long_long, operand ? operand->constant : 0);
    Expr *argument = copy_of_argument(call, operand->argument);
    return type_is_pointer(argument->type) && !argument->type->rank ? expr_dereference(argument) : argument;
}

static void emit_probe(Builder *at, const Stmt *call, const Transfer *transfer)
{
    Function *callee = NEW(Function, "INQUIRE", &type_void, list_lasting(list_new()), .span = at->span,
                           .is_library = true, .verbatim = NEW(Verbatim, "{0}, {1}, {2}", NULL, probe));
    for (int i = 0; i < 3; i++)
        list_add(callee->parameters,
                 NEW(Var, "argument", i < 2 ? &type_int : &type_long_long, VAR_PARAMETER));
    emit_call(at, NULL, callee, operand_value(call, transfer->unit),
              expr_integer(&type_int, transfer->action), operand_value(call, transfer->position), NULL);
}

static void mirror_item(const Mirroring *mirroring, Builder at, const Stmt *call, const FileOperand *item)
{
    if (item->argument < 0) {
        emit_skip(&at, expr_integer(&type_offset, item->is_real),
                  expr_integer(&type_offset, item->bytes ? item->bytes : -1));
        return;
    }
    Expr *data = operand_value(call, item);
    List *subscripts = list_new();
    for (int i = data->type->rank - 1; i >= 0; i--) {
        Stmt *loop = emit_for(&at, "i", expr_bound(OP_LOWER, expr_copy(data), i),
                              expr_plus(expr_bound(OP_UPPER, expr_copy(data), i), 1));
        list_insert(subscripts, 0, expr_var(loop->var));
        at = inside(loop);
    }
    if (item->is_real)
        emit_real(mirroring, &at, data->type->rank ? expr_subscripted(data, subscripts) : data,
                  is_reader(call));
    else
        emit_bytes_skipped(&at, item->bytes);
}

static void follow_unit(const Mirroring *mirroring, Builder *at, Stmt *call, const Transfer *transfer)
{
    if (transfer->action != FILE_OPEN)
        emit_probe(at, call, transfer);
    list_add(at->block, call);
    if (transfer->action == FILE_OPEN)
        emit_probe(at, call, transfer);
    FOR_EACH (FileOperand, item, map_has(mirroring->mirrored, call) ? transfer->items : NULL)
        mirror_item(mirroring, *at, call, item);
}

static bool mirror_statement(Builder *at, Stmt *stmt, void *context)
{
    const Mirroring *mirroring = context;
    bool is_mirrored = map_has(mirroring->mirrored, stmt);
    if (map_has(mirroring->holders, stmt_callee(stmt)))
        list_insert(stmt->arguments, 0, expr_var(map_get(mirroring->holders, mirroring->function)));
    if (is_mirrored && is_reader(stmt)) {
        Function *passive = arena_copy(stmt_callee(stmt), sizeof(Function));
        passive->is_passive = true;
        stmt->value = expr_function(passive);
        explain(stmt->span, "what it reads back gets its derivative from a copy in memory");
    }
    if (transfer_of(stmt))
        follow_unit(mirroring, at, stmt, transfer_of(stmt));
    else if (is_mirrored)
        mirror_stream(mirroring, at, stmt);
    return is_mirrored || transfer_of(stmt);
}

static void bracket_head(Function *head, Var *holder)
{
    Builder at = {list_new(), head->span};
    Var *mirror = emit_let(&at, "file_copy", expr_zero(type_pointer(&type_double)));
    emit_declare(&at, holder);
    emit_assign(&at, expr_var(holder), expr_address(expr_var(mirror)));
    Var *result = head->result->kind == TYPE_VOID
                      ? NULL
                      : emit_declare(&at, var_new("result", type_unqualified(head->result)))->var;
    emit_call(&at, NULL, runtime_function("adjoin_files_begin"), NULL);
    returns_to_breaks(head->body, result);
    list_add_all(at.block, head->body);
    emit_call(&at, NULL, runtime_function("adjoin_files_end"), NULL);
    emit_call(&at, NULL, runtime_function("free"), expr_var(mirror), NULL);
    if (result)
        emit(&at, STMT_RETURN)->value = expr_var(result);
    list_replace(head->body, at.block);
}

/* ---- Deciding ---- */

static bool find_mirrored(const Activity *activity, Map *mirrored)
{
    bool has_reader = false;
    FOR_EACH (Gap, gap, flow_gaps(activity->analysis->graph)) {
        bool is_useful = spread_reaches(activity->useful, gap->node);
        bool is_crossed = is_useful && spread_reaches(activity->varied, gap->node);
        if (is_crossed && (gap->is_pun || !(can_mirror(gap->stmt) || only_passes_on(gap->stmt))))
            return false;
        if (!gap->is_pun && can_mirror(gap->stmt) && (is_reader(gap->stmt) ? is_crossed : is_useful))
            map_add(mirrored, gap->stmt);
        has_reader |= is_crossed && is_reader(gap->stmt);
    }
    return has_reader;
}

/* Those that use a file, and their callers. False if one can't take a further argument. */
static bool find_holders(const Mirroring *mirroring)
{
    const Analysis *analysis = mirroring->analysis;
    for (int known = -1; known < map_size(mirroring->holders);) {
        known = map_size(mirroring->holders);
        FOR_EACH_REVERSED (Function, function, analysis->functions)
            FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements) {
                bool is_needed = transfer_of(stmt) || map_has(mirroring->mirrored, stmt);
                FOR_EACH (Function, callee, stmt->facts->callees) {
                    if (map_has(mirroring->holders, callee) &&
                        (!stmt_callee(stmt) || callee == analysis->head))
                        return false;
                    is_needed |= map_has(mirroring->holders, callee);
                }
                if (is_needed && facts_of(analysis, function)->is_callback)
                    return false;
                if (is_needed && !map_has(mirroring->holders, function))
                    map_put(mirroring->holders, function,
                            NEW(Var, "file_copies", type_described(type_pointer(&type_double), 0, false),
                                function == analysis->head ? VAR_LOCAL : VAR_PARAMETER));
            }
    }
    return true;
}

bool mirror_files(const Activity *activity)
{
    const Analysis *analysis = activity->analysis;
    Mirroring mirroring = {analysis, map_new(), map_new()};
    if (!find_mirrored(activity, mirroring.mirrored) || !find_holders(&mirroring))
        return false;
    FOR_EACH (Function, function, analysis->functions) {
        Var *holder = map_get(mirroring.holders, function);
        mirroring.function = function;
        block_rewrite(holder ? function->body : list_new(), mirror_statement, &mirroring);
        if (function == analysis->head)
            bracket_head(function, holder);
        else if (holder)
            list_insert(function->parameters, 0, holder);
    }
    FOR_EACH (Function, function, analysis->functions)
        retype_calls(function->body);
    return true;
}
