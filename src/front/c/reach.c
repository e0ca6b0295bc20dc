/* Finds what the heads need of a program in C++, most of which is its libraries' and is never lowered. */
#include "base/chains.h"
#include "base/words.h"
#include "front/c/reader.h"

void walk_tree(const AstNode *node, void (*visit)(const AstNode *, void *), void *context)
{
    if (!node)
        return;
    visit(node, context);
    if (node->kind == AST_DECLARATION)
        walk_tree(node->decl->body, visit, context);
    for (int i = 0; i < node->count; i++)
        walk_tree(node->children[i], visit, context);
}

typedef struct {
    Reader *reader;
    List *found;
} Search;

static void note_mention(const AstNode *node, void *context)
{
    const Search *search = context;
    if (node->kind == AST_NAME && node->decl->kind != AST_DECL_LOCAL)
        list_add(search->found, chosen_declaration(search->reader, node->decl));
}

List *mentioned_in(Reader *reader, const AstNode *node)
{
    Search search = {reader, list_new()};
    walk_tree(node, note_mention, &search);
    return search.found;
}

List *mentioned_by(Reader *reader, const AstDecl *decl)
{
    List *found = mentioned_in(reader, decl->body);
    list_add_all(found, derivatives_given(reader, decl));
    if (decl->starter)
        list_add(found, decl->starter);
    FOR_EACH (const AstOverrider, overrider,
              decl->is_virtual ? map_get(reader->overriders, decl->label) : NULL)
        list_add(found, chosen_declaration(reader, overrider->function));
    return found;
}

List *reached_from(Reader *reader, const List *decls)
{
    Map *seen = map_new();
    List *pending = list_copy(decls);
    List *reached = list_new();
    FOR_EACH (const AstDecl, decl, pending)
        if (map_add(seen, decl)) {
            list_add(reached, decl);
            list_add_all(pending, mentioned_by(reader, decl));
        }
    return reached;
}

static bool is_users_function(const AstDecl *decl)
{
    return decl->kind == AST_DECL_FUNCTION && decl->definition != AST_DECLARED && !decl->is_from_header &&
           !decl->is_library;
}

static bool is_public_function(const AstDecl *decl)
{
    return is_users_function(decl) && !decl->is_private && !decl->is_inline &&
           !g_str_equal(decl->name, "main");
}

bool is_named_head(const AstDecl *decl, const List *heads)
{
    FOR_EACH (const char, name, is_users_function(decl) ? heads : NULL)
        if (g_str_equal(name, decl->name) || ends_qualified_name(name, decl->qualified_name) ||
            g_strcmp0(name, decl->label) == 0)
            return true;
    return false;
}

static void note_indirect_call(const AstNode *node, void *signatures)
{
    if (is_call_through_pointer(node) && node->children[0]->type->element)
        list_add_once(signatures, node->children[0]->type->element);
}

/* A pointer that the caller passes in may be to any linkable function of its type. */
static List *possible_callbacks(Reader *reader, const List *needed, const List *definitions)
{
    List *signatures = list_new();
    FOR_EACH (const AstDecl, decl, needed)
        walk_tree(decl->body, note_indirect_call, signatures);
    List *found = list_new();
    FOR_EACH (const AstDecl, decl, definitions)
        FOR_EACH (const AstType, signature, is_public_function(decl) ? signatures : NULL)
            if (type_same(lower_type(reader, signature), lower_type(reader, decl->type)))
                list_add(found, decl);
    return found;
}

/* Each comes after those of the globals that it uses. */
static void add_starters(Reader *reader, const List *decls, Map *seen)
{
    FOR_EACH (const AstDecl, decl, decls)
        if (decl->starter && map_add(seen, decl)) {
            add_starters(reader, reached_from(reader, list_of((void *)decl->starter)), seen);
            list_add(reader->starters, decl->starter);
        }
}

List *find_needed(Reader *reader, const List *definitions, const List *heads)
{
    FOR_EACH (const AstDecl, decl, heads ? definitions : NULL)
        if (list_length(heads) ? is_named_head(decl, heads) : is_public_function(decl))
            list_add_once(reader->roots, decl);
    List *seeds = list_copy(reader->roots);
    /* The head may be in C or Fortran, and call any of these. */
    FOR_EACH (const AstDecl, decl, heads && !list_length(reader->roots) ? definitions : NULL)
        if (is_public_function(decl))
            list_add(seeds, decl);
    List *needed = reached_from(reader, seeds);
    for (int before = 0; before < list_length(needed);) {
        before = list_length(needed);
        list_add_all(needed, possible_callbacks(reader, needed, definitions));
        needed = reached_from(reader, needed);
    }
    add_starters(reader, needed, map_new());
    return needed;
}

typedef struct {
    Reader *reader;
    Map *seen;
    List *decls, *found; /* in step */
    const Reached *caller;
} Tracing;

static void reach(Tracing *tracing, const AstDecl *decl, Span call)
{
    if (decl->kind != AST_DECL_FUNCTION || !decl->qualified_name || !map_add(tracing->seen, decl))
        return;
    list_add(tracing->decls, decl);
    list_add(tracing->found,
             NEW(Reached, decl->qualified_name, span_of(decl->start), decl->last_line, decl->is_from_header,
                 function_of(tracing->reader, decl)->unreadable, tracing->caller, call));
}

static void reach_mention(const AstNode *node, void *context)
{
    Tracing *tracing = context;
    if (node->kind != AST_NAME || node->decl->kind != AST_DECL_FUNCTION)
        return;
    const AstDecl *callee = chosen_declaration(tracing->reader, node->decl);
    FOR_EACH_OF (const AstDecl, each,
                 callee->is_virtual ? mentioned_by(tracing->reader, callee) : list_of((void *)callee))
        if (each->body)
            reach(tracing, each, span_of(node->position));
}

List *trace_calls(Reader *reader)
{
    Tracing tracing = {reader, map_new(), list_new(), list_new()};
    FOR_EACH (const AstDecl, root, reader->roots)
        reach(&tracing, root, (Span){0});
    FOR_EACH (const AstDecl, decl, tracing.decls) {
        tracing.caller = list_at(tracing.found, decl_index);
        walk_tree(decl->body, reach_mention, &tracing);
    }
    return tracing.found;
}

/* A copy starts later than the original did, so it must start from nothing that may have changed since. */
static void require_repeatable(Reader *reader, const AstDecl *starter)
{
    FOR_EACH_OF (const AstDecl, decl, reached_from(reader, list_of((void *)starter))) {
        bool may_differ = decl->kind == AST_DECL_GLOBAL
                              ? !decl->is_from_header && !decl->is_weak && !decl->starter &&
                                    !type_is_const(variable_of(reader, decl)->type)
                              : decl->is_library && is_one_of(decl->name, "rand random drand48 time clock");
        if (may_differ)
            refuse_code(
                reader, starter->position,
                arena_format(
                    "the output needs its own copy of this variable, whose first value depends on '%s'",
                    decl->name),
                "let the two share it, by declaring it 'extern'");
    }
}

void start_head(Reader *reader)
{
    clear_exception(reader);
    FOR_EACH (const AstDecl, starter, reader->starters) {
        require_repeatable(reader, starter);
        emit_call(&reader->frame.at, NULL, function_of(reader, starter), NULL);
    }
}
