#include "ir/openmp.h"

#include "ir/runtime.h"

#include <string.h>

Stmt *emit_construct(Builder *at, Directive directive)
{
    Stmt *construct = emit(at, STMT_BLOCK);
    construct->directive = arena_copy(&directive, sizeof directive);
    return construct;
}

List *emit_team_request(Builder *at, Expr *if_clause, Expr *num_threads)
{
    if (!if_clause && !num_threads)
        return NULL;
    Expr *count = num_threads ? expr_convert(&type_int, num_threads) : expr_zero(&type_int);
    if (if_clause)
        count = expr_select(if_clause, count, expr_integer(&type_int, 1));
    return list_of(emit_snapshot(at, "threads_asked", count));
}

Block *emit_section(Builder *at, Stmt **loop)
{
    if (!*loop) {
        *loop = emit_for(at, "section", expr_zero(&type_int), expr_zero(&type_int));
        (*loop)->directive = NEW(Directive, DIRECTIVE_TRIPS, .is_balanced = true);
    }
    Expr *number = (*loop)->limit;
    (*loop)->limit = expr_integer(&type_int, number->integer + 1);
    Builder body = inside(*loop);
    return emit_if(&body, expr_binary(OP_EQ, expr_var((*loop)->var), number))->body;
}

bool directive_kind_among(char *const *words, DirectiveKind *kind)
{
    static const struct {
        const char *word;
        DirectiveKind kind;
    } meanings[] = {
        {"for", DIRECTIVE_LOOP},
        {"do", DIRECTIVE_LOOP},
        {"loop", DIRECTIVE_LOOP},
        {"sections", DIRECTIVE_LOOP},
        {"single", DIRECTIVE_SINGLE},
        {"workshare", DIRECTIVE_WORKSHARE},
        {"master", DIRECTIVE_MASTER},
        {"masked", DIRECTIVE_MASTER},
        {"critical", DIRECTIVE_CRITICAL},
        {"atomic", DIRECTIVE_CRITICAL},
        {"ordered", DIRECTIVE_CRITICAL},
        {"task", DIRECTIVE_CRITICAL},
        {"taskloop", DIRECTIVE_CRITICAL},
        {"barrier", DIRECTIVE_BARRIER},
        {"flush", DIRECTIVE_FLUSH},
        {"last", DIRECTIVE_LAST},
        {"broadcast", DIRECTIVE_BROADCAST},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++)
        if (g_strv_contains((const char *const *)words, meanings[i].word)) {
            *kind = meanings[i].kind;
            return true;
        }
    return false;
}

bool block_has_update(const Block *block)
{
    FOR_EACH_STMT (stmt, block)
        if (stmt->update)
            return true;
    return false;
}

void note_openmp_routine(Function *function)
{
    if (!g_str_has_prefix(function->name, "omp_"))
        return;
    function->is_library |= function->interface != NULL;
    function->needs_openmp = true;
    function->counts_threads = strstr(function->name, "_get_num_") || strstr(function->name, "_get_max_") ||
                               strstr(function->name, "_test_");
}

static Var *emit_query(Builder *at, const char *name, const char *routine, bool counts_threads)
{
    Function *query = runtime_function(routine);
    query->needs_openmp = query->is_stateless = true;
    query->counts_threads = counts_threads;
    Var *result = emit_declare(at, var_new(name, &type_int))->var;
    emit_call(at, expr_var(result), query, NULL);
    return result;
}

Var *emit_thread_query(Builder *at, const char *name, const char *routine)
{
    return emit_query(at, name, routine, true);
}

Expr *emit_has_openmp(Builder *at)
{
    return expr_var(emit_query(at, "has_openmp", "omp_get_num_procs", false));
}

Var *emit_team_size(Builder *at, const char *name, const List *arguments)
{
    const Expr *asked = list_at(arguments, 0);
    if (asked && asked->kind == EXPR_INTEGER && asked->integer > 0)
        return emit_let(at, name, expr_copy(asked));
    Var *usual = emit_thread_query(at, asked ? "usual_threads" : name, "omp_get_max_threads");
    if (!asked)
        return usual;
    Expr *is_given = expr_binary(OP_GT, expr_copy(asked), expr_zero(asked->type));
    return emit_let(at, name, expr_select(is_given, expr_copy(asked), expr_var(usual)));
}
