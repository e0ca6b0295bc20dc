/* Looks over every body before any is lowered, so that lowering needs few temporaries and meets nothing that
 * it can't represent. When unsure, it answers "exposed", "modified" and "writes". */
#include "front/c/reader.h"

typedef struct {
    Reader *reader;
    Function *function; /* NULL in a global's initialiser */
    Map *callers;       /* Function to a list of them */
    const Diagnostic *obstacle;
} Survey;

static void obstruct(Survey *survey, AstPosition position, const char *what)
{
    if (!survey->obstacle)
        survey->obstacle = NEW(Diagnostic, .severity = SEVERITY_ERROR, .span = span_of(position),
                               .cause = arena_format("adjoin cannot read %s", what),
                               .remedy = "write it another way, or move it to a function that computes "
                                         "nothing that needs a derivative");
}

/* The local that a place is part of, or NULL. */
static Var *local_around(Reader *reader, const AstNode *place)
{
    if (place->kind == AST_NAME || place->kind == AST_TEMPORARY)
        return place->decl->kind == AST_DECL_LOCAL ? variable_of(reader, place->decl) : NULL;
    if (place->kind == AST_MEMBER || place->kind == AST_PART || place->kind == AST_ASSIGN ||
        place->kind == AST_INCREMENT)
        return local_around(reader, place->children[0]);
    if (place->kind == AST_SUBSCRIPT && place->children[0]->kind == AST_DECAY)
        return local_around(reader, place->children[0]->children[0]);
    return NULL;
}

static void note_write(Survey *survey, const AstNode *place)
{
    Reader *reader = survey->reader;
    Var *local = local_around(reader, place);
    if (!local) {
        map_add(reader->writers, survey->function);
        return;
    }
    map_add(reader->modified, local);
    if (place->kind == AST_PART && place->children[0]->kind == AST_NAME)
        map_add(reader->partly_assigned, local);
}

static void note_call(Survey *survey, const AstNode *call)
{
    Reader *reader = survey->reader;
    const AstDecl *callee = named_callee(call);
    if (callee && is_pure_builtin(reader, call))
        return;
    if (callee && is_defined(reader, callee)) {
        if (survey->function)
            list_add(map_list(survey->callers, function_of(reader, callee)), survey->function);
        return;
    }
    map_add(reader->writers, survey->function);
    if (callee && !callee->type->has_prototype)
        infer_parameters(reader, callee, call);
}

/* Clang checks a file's declarations against each other, but not against another file's. */
static bool agrees_with(const Type *declared, const Type *defined)
{
    if (declared->kind == TYPE_ARRAY && defined->kind == TYPE_ARRAY)
        return agrees_with(declared->element, defined->element) &&
               type_bytes(declared->element) == type_bytes(defined->element);
    return type_same(declared, defined) || (type_is_pointer(declared) && type_is_pointer(defined)) ||
           (type_is_integral(declared) && type_is_integral(defined) && declared->bytes == defined->bytes);
}

static void note_name(Survey *survey, const AstNode *name)
{
    Reader *reader = survey->reader;
    const AstDecl *decl = name->decl;
    if (decl->kind == AST_DECL_FUNCTION && !is_defined(reader, decl) && unsupported_builtin(decl->name))
        obstruct(survey, name->position, unsupported_builtin(decl->name));
    if (decl->kind != AST_DECL_GLOBAL)
        return;
    const Var *var = variable_of(reader, decl);
    if (!survey->obstacle && !agrees_with(lower_type(reader, name->type), var->type))
        survey->obstacle = NEW(Diagnostic, .severity = SEVERITY_ERROR, .span = span_of(name->position),
                               .cause = arena_format("'%s' has another type at %s:%d", var->name,
                                                     var->span.file, var->span.line),
                               .remedy = "declare it once, in a header that both files include");
}

static void survey_node(Survey *survey, const AstNode *node);

static void survey_extents(Survey *survey, const AstType *type)
{
    const List *extents = type_extents(type);
    FOR_EACH (const AstNode, extent, extents)
        survey_node(survey, extent);
}

static void check_type(Survey *survey, const AstType *type, AstPosition position)
{
    while (type->kind == AST_TYPE_ARRAY)
        type = type->element;
    if (type->kind == AST_TYPE_UNSUPPORTED)
        obstruct(survey, position, arena_format("a value of type '%s'", type->spelling));
}

static void survey_own(Survey *survey, const AstNode *node)
{
    switch (node->kind) {
    case AST_UNSUPPORTED:
        obstruct(survey, node->position, node->text);
        break;
    case AST_NAME:
        note_name(survey, node);
        break;
    case AST_ADDRESS:
    case AST_DECAY:
        map_add(survey->reader->exposed, local_around(survey->reader, node->children[0]));
        break;
    case AST_ASSIGN:
    case AST_INCREMENT:
        note_write(survey, node->children[0]);
        break;
    case AST_THROW:
        map_add(survey->reader->writers, survey->function);
        break;
    case AST_CALL:
        note_call(survey, node);
        break;
    case AST_DECLARATION:
        if (node->decl->kind != AST_DECL_TYPEDEF)
            check_type(survey, node->decl->type, node->position);
        survey_extents(survey, node->decl->type);
        survey_node(survey, node->decl->body);
        break;
    case AST_SIZEOF:
        survey_extents(survey, node->operand_type);
        break;
    default:
        if ((node->is_explicit && node->type) || node->kind == AST_LITERAL)
            survey_extents(survey, node->type);
    }
}

static void survey_node(Survey *survey, const AstNode *node)
{
    if (!node || node->kind == AST_ZERO)
        return;
    survey_own(survey, node);
    if (node->type)
        check_type(survey, node->type, node->position);
    for (int i = 0; i < node->count; i++) {
        const AstNode *child = node->children[i];
        /* Subscripting an array lets no pointer to it out. */
        survey_node(survey,
                    node->kind == AST_SUBSCRIPT && child->kind == AST_DECAY ? child->children[0] : child);
    }
}

static void spread_writing(Reader *reader, const List *functions, Map *callers)
{
    List *writers = list_new();
    FOR_EACH (Function, function, functions)
        if (map_has(reader->writers, function))
            list_add(writers, function);
    FOR_EACH (Function, writer, writers)
        FOR_EACH (Function, caller, map_get(callers, writer))
            if (map_add(reader->writers, caller))
                list_add(writers, caller);
}

void survey_program(Reader *reader, const List *definitions)
{
    Map *callers = map_new();
    List *functions = list_new();
    FOR_EACH (const AstDecl, decl, definitions)
        if (decl->kind == AST_DECL_FUNCTION && !is_tgmath_helper(decl))
            list_add(functions, function_of(reader, decl));
    FOR_EACH (const AstDecl, decl, definitions) {
        if (decl->kind != AST_DECL_FUNCTION || is_tgmath_helper(decl))
            continue;
        Survey survey = {reader, function_of(reader, decl), callers, NULL};
        for (int i = 0; i < decl->count; i++)
            survey_extents(&survey, decl->members[i]->written);
        survey_node(&survey, decl->body);
        survey.function->unreadable = survey.obstacle;
        if (survey.obstacle || decl->is_virtual)
            map_add(reader->writers, survey.function);
    }
    spread_writing(reader, functions, callers);
}

const Diagnostic *survey_initialiser(Reader *reader, const AstNode *initialiser)
{
    Survey survey = {.reader = reader};
    survey_node(&survey, initialiser);
    return survey.obstacle;
}
