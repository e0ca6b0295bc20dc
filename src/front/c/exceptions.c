/* Exceptions. One that the heads' own code may catch must stay in sight of the analyses, so it becomes a flag
 * and jumps: it is put in private globals, and each call that may have set those is followed by a test.
 *
 *     try { f(x); } catch (const Failure &) { g(); }     attempt: { f(x);  if (thrown) break attempt; }
 *                                                        if (thrown == 1) { thrown = 0;  g(); }
 *
 * Where no `try` of theirs can be waiting, it is thrown for real, and ends the derivative. An object that
 * holds reals is made on the heap, where derivatives can follow it, and is moved only then.
 */
#include "base/words.h"
#include "front/c/reader.h"
#include "ir/runtime.h"

/* An object on the heap has a pointer of its own, which the library's routines never see. */
enum { PART_KIND, PART_OBJECT, PART_TYPE, PART_DESTRUCTOR, PART_ON_HEAP, PART_COUNT };

typedef struct Exception {
    Var *parts[PART_COUNT];
} Exception;

typedef struct Exceptions {
    Exception pending; /* its variables are NULL if the heads catch nothing */
    List *kinds;       /* of strings, as an AST_THROW has them; kind 1 is the first */
    List *on_heap;     /* of an AST_THROW for each kind whose objects come from malloc */
    Map *flagging;     /* the set of functions that may return with one pending */
    Function *throw_routine, *free_routine;
} Exceptions;

static const Type *part_type(int part)
{
    const Type *memory = type_pointer(&type_void);
    if (part == PART_DESTRUCTOR)
        return type_pointer(type_function(&type_void, list_of((void *)memory), false));
    return part == PART_KIND ? &type_int : memory;
}

static const char *part_name(const char *stem, int part)
{
    static const char *const endings[] = {"", "_object", "_type", "_destructor", "_on_heap"};
    return arena_format("%s%s", stem, endings[part]);
}

static Function *abi_routine(Reader *reader, const char *name, const char *label, int parts)
{
    List *parameters = list_new();
    for (int part = PART_OBJECT; part <= parts; part++)
        list_add(parameters, part_type(part));
    Function *routine = external_function(name, type_function(&type_void, parameters, false));
    routine->label = label;
    list_add(reader->program->functions, routine);
    return routine;
}

typedef struct {
    Reader *reader;
    List *guarded; /* of AstDecl: what the bodies of `try` mention */
    bool has_try, has_throw, calls_indirectly;
} Survey;

static void note_indirect(const AstNode *node, void *is_found)
{
    *(bool *)is_found |= is_call_through_pointer(node);
}

static void note_exception(const AstNode *node, void *context)
{
    Survey *survey = context;
    List *kinds = survey->reader->exceptions->kinds;
    survey->has_throw |= node->kind == AST_THROW;
    if (node->kind == AST_THROW && node->text && !list_has_text(kinds, node->text)) {
        list_add(kinds, node->text);
        if (node->integer)
            list_add(survey->reader->exceptions->on_heap, node);
    }
    if (node->kind == AST_TRY) {
        survey->has_try = true;
        walk_tree(node->children[0], note_indirect, &survey->calls_indirectly);
        list_add_all(survey->guarded, mentioned_in(survey->reader, node->children[0]));
    }
}

/* `throwers` grows to all that may pass an exception on. */
static void find_flagging(Reader *reader, const List *guarded, List *throwers)
{
    Map *callers = map_new(), *is_guarded = map_new();
    FOR_EACH (const AstDecl, decl, guarded) {
        bool calls_indirectly = false;
        walk_tree(decl->body, note_indirect, &calls_indirectly);
        if (calls_indirectly)
            list_add(throwers, decl);
        map_add(is_guarded, decl);
        FOR_EACH_OF (const AstDecl, callee, mentioned_by(reader, decl))
            list_add(map_list(callers, callee), decl);
    }
    FOR_EACH (const AstDecl, decl, throwers)
        if (decl->kind == AST_DECL_FUNCTION && map_has(is_guarded, decl) && !list_has(reader->roots, decl) &&
            map_add(reader->exceptions->flagging, function_of(reader, decl)))
            list_add_all(throwers, map_get(callers, decl));
}

void survey_exceptions(Reader *reader, const List *needed, SourceFile *file)
{
    Exceptions *exceptions = reader->exceptions =
        NEW(Exceptions, .kinds = list_new(), .on_heap = list_new(), .flagging = map_new(),
            .throw_routine = abi_routine(reader, "throw_exception", "__cxa_throw", PART_DESTRUCTOR),
            .free_routine = abi_routine(reader, "free_exception", "__cxa_free_exception", PART_OBJECT));
    exceptions->throw_routine->is_noreturn = true;
    Survey survey = {reader, list_new()};
    List *throwers = list_new();
    FOR_EACH (const AstDecl, decl, needed) {
        survey.has_throw = false;
        walk_tree(decl->body, note_exception, &survey);
        if (survey.has_throw)
            list_add(throwers, decl);
    }
    if (!survey.has_try || !list_length(exceptions->kinds))
        return;
    /* A call through a pointer may reach what no `try` mentions. */
    const List *guarded = reached_from(reader, survey.guarded);
    FOR_EACH (const AstDecl, decl, guarded)
        walk_tree(decl->body, note_indirect, &survey.calls_indirectly);
    find_flagging(reader, survey.calls_indirectly ? needed : guarded, throwers);
    for (int part = 0; part < PART_COUNT; part++) {
        Var *var = exceptions->pending.parts[part] =
            NEW(Var, part_name("thrown", part), part_type(part), VAR_GLOBAL, .is_private = true,
                .is_thread_local = true, .file = file);
        list_add(file->globals, var);
        list_add(reader->program->globals, var);
    }
}

/* NULL if the heads catch nothing. */
static const Exception *pending_exception(const Reader *reader)
{
    return reader->exceptions && reader->exceptions->pending.parts[0] ? &reader->exceptions->pending : NULL;
}

static void set_part(Reader *reader, const Exception *exception, int part, Expr *value)
{
    emit_assign(&reader->frame.at, expr_var(exception->parts[part]), converted(part_type(part), value));
}

static void hand_over(Reader *reader, const Exception *from, const Exception *to)
{
    for (int part = 0; part < PART_COUNT; part++)
        set_part(reader, to, part, expr_var(from->parts[part]));
    set_part(reader, from, PART_KIND, expr_zero(&type_int));
}

void clear_exception(Reader *reader)
{
    for (int part = 0; pending_exception(reader) && part < PART_COUNT; part++)
        set_part(reader, pending_exception(reader), part, expr_zero(part_type(part)));
}

static Expr *kind_of(const Reader *reader, const AstNode *thrown)
{
    FOR_EACH (const char, kind, reader->exceptions->kinds)
        if (g_str_equal(kind, thrown->text))
            return expr_integer(&type_int, kind_index + 1);
    return expr_zero(&type_int);
}

static Builder if_of_kind(const Reader *reader, Builder *at, const Exception *exception,
                          const AstNode *thrown)
{
    Stmt *branch =
        emit_if(at, expr_binary(OP_EQ, expr_var(exception->parts[PART_KIND]), kind_of(reader, thrown)));
    at->block = branch->other;
    return inside(branch);
}

/* `size` is 0 unless the object is on the heap, and must move to where the library wants it. */
static void throw_for_real(Reader *reader, Builder *at, Expr **parts, long long size)
{
    if (size) {
        Var *object = emit_let(at, "object", parts[PART_ON_HEAP]);
        Var *copy = var_new("copy", object->type);
        emit_declare(at, copy);
        Function *copier = runtime_function("adjoin_copy_exception");
        copier->is_passive = true;
        emit_call(at, expr_var(copy), copier, expr_var(object), expr_integer(&type_size, size), NULL);
        emit_call(at, NULL, runtime_function("free"), expr_var(object), NULL);
        parts[PART_OBJECT] = expr_var(copy);
    }
    emit_call(at, NULL, reader->exceptions->throw_routine, parts[PART_OBJECT], parts[PART_TYPE],
              parts[PART_DESTRUCTOR], NULL);
}

static void throw_pending(Reader *reader)
{
    const Exception *pending = pending_exception(reader);
    Builder at = reader->frame.at;
    for (int i = 0; i <= list_length(reader->exceptions->on_heap); i++) {
        Expr *parts[PART_COUNT];
        for (int part = 0; part < PART_COUNT; part++)
            parts[part] = expr_var(pending->parts[part]);
        const AstNode *thrown = list_at(reader->exceptions->on_heap, i);
        Builder chosen = thrown ? if_of_kind(reader, &at, pending, thrown) : at;
        throw_for_real(reader, &chosen, parts, thrown ? thrown->integer : 0);
    }
}

static bool may_be_caught(const Reader *reader)
{
    return reader->frame.on_throw.construct || map_has(reader->exceptions->flagging, reader->frame.function);
}

/* Moves the pending exception to new locals. */
static const Exception *take_exception(Reader *reader, const char *name)
{
    Exception *taken = NEW(Exception, {NULL});
    for (int part = 0; part < PART_COUNT; part++)
        emit_declare(&reader->frame.at, taken->parts[part] = var_new(part_name(name, part), part_type(part)));
    hand_over(reader, pending_exception(reader), taken);
    return taken;
}

/* What destructors call must not take the exception for its own. */
static void unwind(Reader *reader)
{
    const Exception *waiting = take_exception(reader, "waiting");
    run_cleanups(reader, reader->frame.on_throw.cleanups, LEAVES_BY_THROW);
    hand_over(reader, waiting, pending_exception(reader));
}

static void propagate(Reader *reader)
{
    Frame *frame = &reader->frame;
    if (!may_be_caught(reader)) {
        throw_pending(reader);
        return;
    }
    if (pending_cleanups(reader) > frame->on_throw.cleanups)
        unwind(reader);
    List *cleanups = frame->cleanups;
    frame->cleanups = list_new();
    if (frame->on_throw.construct)
        emit_exit(reader, STMT_BREAK, frame->on_throw);
    else
        emit_return(reader, NULL);
    frame->cleanups = cleanups;
}

void pass_exception_on(Reader *reader, const Function *callee)
{
    const Exception *pending = pending_exception(reader);
    if (!pending || (callee && !map_has(reader->exceptions->flagging, callee)))
        return;
    Block *outer = divert(reader, emit_if(&reader->frame.at, expr_var(pending->parts[PART_KIND]))->body);
    propagate(reader);
    divert(reader, outer);
}

static void lower_rethrow(Reader *reader, const AstNode *node)
{
    if (!reader->frame.caught) {
        refuse_code(reader, node->position, "adjoin cannot read a 'throw;' that is outside its handler",
                    "move it into the catch block");
        return;
    }
    hand_over(reader, reader->frame.caught, pending_exception(reader));
    propagate(reader);
}

void lower_throw(Reader *reader, const AstNode *node)
{
    if (!node->count) {
        lower_rethrow(reader, node);
        return;
    }
    Expr *parts[PART_COUNT];
    for (int part = 0; part < PART_COUNT; part++)
        parts[part] = expr_zero(part_type(part));
    const int given[] = {node->integer ? PART_ON_HEAP : PART_OBJECT, PART_TYPE, PART_DESTRUCTOR};
    for (int i = 0; i < node->count; i++)
        if (node->children[i])
            parts[given[i]] = converted(part_type(given[i]), lower_value(reader, node->children[i]));
    if (!pending_exception(reader) || !may_be_caught(reader)) {
        throw_for_real(reader, &reader->frame.at, parts, node->integer);
        return;
    }
    parts[PART_KIND] = kind_of(reader, node);
    for (int part = 0; part < PART_COUNT; part++)
        set_part(reader, pending_exception(reader), part, parts[part]);
    propagate(reader);
}

static void destroy_and_free(Builder *at, const Exception *caught, int part, Function *freer)
{
    Builder destroyed = inside(emit_if(at, expr_var(caught->parts[PART_DESTRUCTOR])));
    Stmt *destruction = emit(&destroyed, STMT_CALL);
    destruction->value = expr_var(caught->parts[PART_DESTRUCTOR]);
    destruction->arguments = list_of(expr_var(caught->parts[part]));
    emit_call(at, NULL, freer, expr_var(caught->parts[part]), NULL);
}

void release_exception(Reader *reader, const Exception *caught)
{
    Builder held = inside(emit_if(&reader->frame.at, expr_var(caught->parts[PART_KIND])));
    FOR_EACH (const AstNode, thrown, reader->exceptions->on_heap) {
        Builder chosen = if_of_kind(reader, &held, caught, thrown);
        destroy_and_free(&chosen, caught, PART_ON_HEAP, runtime_function("free"));
    }
    destroy_and_free(&held, caught, PART_OBJECT, reader->exceptions->free_routine);
}

static bool catches(const AstNode *handler, const char *kind)
{
    return handler->text && is_one_of(handler->text, kind);
}

/* A variable that points to it. */
static Var *caught_object(Reader *reader, const Exception *caught, const AstNode *handler)
{
    int kinds = 0, on_heap = 0;
    FOR_EACH (const char, kind, reader->exceptions->kinds)
        kinds += catches(handler, kind);
    FOR_EACH (const AstNode, thrown, reader->exceptions->on_heap)
        on_heap += catches(handler, thrown->text);
    Var *own = caught->parts[PART_ON_HEAP], *other = caught->parts[PART_OBJECT];
    if (on_heap == 0 || on_heap == kinds)
        return on_heap ? own : other;
    Expr *is_own = expr_binary(OP_NE, expr_var(own), expr_zero(own->type));
    return emit_let(&reader->frame.at, "either",
                    expr_op(OP_SELECT, own->type, is_own, expr_var(own), expr_var(other)));
}

/* NULL if it catches nothing that is thrown. */
static Expr *catch_condition(Reader *reader, const AstNode *handler)
{
    Var *thrown = pending_exception(reader)->parts[PART_KIND];
    Expr *condition = handler->text ? NULL : expr_var(thrown);
    FOR_EACH (const char, kind, reader->exceptions->kinds)
        if (catches(handler, kind)) {
            Expr *test = expr_binary(OP_EQ, expr_var(thrown), expr_integer(&type_int, kind_index + 1));
            condition = condition ? expr_binary(OP_OR, condition, test) : test;
        }
    return condition;
}

static void lower_handler(Reader *reader, const AstNode *handler)
{
    Frame *frame = &reader->frame;
    const Exception *caught = take_exception(reader, "caught");
    rebind_variable(reader, handler->decl, caught_object(reader, caught, handler));
    const Exception *outer = frame->caught;
    int cleanups = pending_cleanups(reader);
    frame->caught = caught;
    add_cleanup(reader, (Cleanup){.caught = caught});
    lower_statement(reader, handler->children[0]);
    close_scope(reader, cleanups);
    frame->caught = outer;
}

void lower_try(Reader *reader, const AstNode *node)
{
    Frame *frame = &reader->frame;
    Exit outer = frame->on_throw;
    Stmt *attempt = emit(&frame->at, STMT_BLOCK);
    attempt->name = "end_try";
    frame->on_throw = (Exit){attempt, pending_cleanups(reader)};
    lower_body(reader, node->children[0], attempt->body);
    frame->on_throw = outer;
    if (!map_has(reader->left, attempt))
        return;
    Block *after = frame->at.block;
    for (int i = 1; i < node->count; i++) {
        Expr *condition = catch_condition(reader, node->children[i]);
        if (!condition)
            continue;
        Stmt *branch = emit_if(&frame->at, condition);
        divert(reader, branch->body);
        lower_handler(reader, node->children[i]);
        divert(reader, branch->other);
    }
    pass_exception_on(reader, NULL);
    divert(reader, after);
}
