/* OpenMP's constructs as those of ir/openmp.h, and the statements that only a build with OpenMP has. */
#include "ir/openmp.h"
#include "front/fortran/translate/procedures.h"
#include "ir/runtime.h"

static bool is_named(const Statement *statement, const char *name)
{
    return statement->kind == STATEMENT_OPENMP && g_str_equal(statement->name, name);
}

static List *team_request(Translator *t, const Statement *construct)
{
    Expr *condition = construct->a ? translate_scalar(t, construct->a) : NULL;
    return emit_team_request(&t->at, condition, construct->b ? translate_integer(t, construct->b) : NULL);
}

static void translate_part(Translator *t, const Statement *construct, const Statement *part, Stmt **sections)
{
    int start = list_length(t->at.block);
    translate_statements(t, is_named(part, "section") ? part->body : list_of((void *)part),
                         is_named(part, "section") ? emit_section(&t->at, sections) : t->at.block);
    for (int i = start; i < list_length(t->at.block); i++) {
        Stmt *loop = list_at(t->at.block, i);
        if (loop->kind == STMT_FOR && (part->is_shared_out || loop == *sections))
            loop->directive =
                NEW(Directive, DIRECTIVE_TRIPS, .is_balanced = construct->is_balanced || loop == *sections,
                    .is_doubted = construct->is_doubted);
    }
}

/* The private variables end their lives inside the construct. */
static void translate_contents(Translator *t, const Statement *construct)
{
    Frame *frame = t->control->frame;
    Block *outer = open_cleanup(t);
    frame->cleanup = t->cleanup;
    enter_scope(t, construct->scope);
    Stmt *sections = NULL;
    FOR_EACH (const Statement, part, construct->body)
        if (!is_named(part, "broadcast"))
            translate_part(t, construct, part, &sections);
    close_cleanup(t, outer);
    frame->cleanup = outer;
}

void translate_openmp(Translator *t, const Statement *construct)
{
    Block *outer = t->at.block;
    g_auto(GStrv) words = g_strsplit(construct->name, " ", -1);
    bool is_region = g_strv_contains((const char *const *)words, "parallel");
    Directive directive = {DIRECTIVE_REGION, .is_doubted = construct->is_doubted};
    if (is_region) {
        List *request = team_request(t, construct);
        Stmt *region = emit_construct(&t->at, directive);
        region->arguments = request;
        t->at.block = region->body;
    }
    directive.is_nowait = is_region || construct->is_nowait;
    if (directive_kind_among(words, &directive.kind))
        t->at.block = emit_construct(&t->at, directive)->body;
    t->function->has_directives |= t->at.block != outer;
    translate_contents(t, construct);
    t->at.block = outer;

    const Statement *last = list_last(construct->body);
    if (is_named(construct, "single") && construct->is_doubted)
        emit_construct(&t->at, (Directive){DIRECTIVE_BROADCAST, .is_doubted = true});
    if (last && is_named(last, "broadcast"))
        translate_statements(t, list_of((void *)last), outer);
}

Block *enter_conditional(Translator *t)
{
    Block *outer = t->at.block;
    Expr *has_openmp = emit_has_openmp(&t->at);
    t->at.block = emit_if(&t->at, has_openmp)->body;
    return outer;
}

/* The queries go through our runtime, which does without OpenMP's library. Other calls of that library, and
 * of modules that may be there only with it, are made only if the user has promised it. */
static void settle_conditional_call(SourceFile *file, Stmt *call)
{
    static const char *const queries[] = {"omp_get_max_threads", "omp_get_num_threads", "omp_get_thread_num",
                                          NULL};
    Function *callee = stmt_callee(call);
    if (g_strv_contains(queries, callee->name) && type_same(callee->result, &type_int)) {
        call->value = expr_function(runtime_function(callee->name));
        note_openmp_routine(stmt_callee(call));
        return;
    }
    callee->needs_openmp = true;
    if (file->assumes_openmp)
        return;
    const char *text = callee->verbatim ? callee->verbatim->text : callee->name;
    file->hides_openmp |= g_regex_match_simple("_lock", text, G_REGEX_CASELESS, 0);
    if (!call->target) {
        leave_anchor(call);
        return;
    }
    call->kind = STMT_ASSIGN;
    call->value = expr_number(type_unqualified(call->target->type), callee->counts_threads);
    call->arguments = NULL;
}

void leave_conditional(Translator *t, Block *outer)
{
    FOR_EACH_STMT (stmt, t->at.block) {
        const Function *callee = stmt_callee(stmt);
        bool is_number = !stmt->target || type_is_scalar(stmt->target->type);
        if (callee && is_number && !stmt_calls(stmt, "omp_get_num_procs") &&
            (callee->needs_openmp || (callee->verbatim && list_length(callee->verbatim->imports))))
            settle_conditional_call(t->function->file, stmt);
    }
    t->at.block = outer;
}
