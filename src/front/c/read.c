/* Parses every file, then links and lowers them together: what one file defines changes how another reads. */
#include "front/c/read.h"

#include "front/c/dissolve/dissolve.h"
#include "front/c/reader.h"
#include "front/c/requests.h"

#include <gmodule.h>

static AstParser *load_parser(const char *shim, Diagnostics *diags)
{
    GModule *module = g_module_open(shim, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
    AstParser *parse = NULL;
    if (!module || !g_module_symbol(module, AST_PARSER_SYMBOL, (void **)&parse)) {
        diag_error(diags, (Span){0}, "cannot load the C parser: %s", g_module_error());
        diag_help(diags, "install Clang 19's shared library, libclang-cpp, then build adjoin again");
        return NULL;
    }
    g_module_make_resident(module);
    g_module_close(module);
    return parse;
}

static const AstFile *parse_with(AstParser *parse, const SourceInput *input, const char *openmp)
{
    List *options = list_of((void *)openmp);
    list_add_all(options, input->options);
    list_add(options, NULL);
    List *heads = list_copy(input->heads);
    list_add(heads, NULL);
    return parse(&(AstSource){input->path, (const char *const *)options->pdata, input->is_cxx,
                              input->is_attached, input->is_included, (const char *const *)heads->pdata,
                              input->is_skimmed},
                 arena_alloc);
}

/* A file that Clang accepts only without OpenMP is read so. */
static const AstFile *parse_file(AstParser *parse, const SourceInput *input, SourceFile *file,
                                 Diagnostics *diags)
{
    static const char *const remedies[] = {
        [AST_ERROR_SOURCE] =
            "correct the source, or pass the -D, -I and -std options that it is compiled with",
        [AST_ERROR_HEADER] = "name the folder that holds this header with -I",
        [AST_ERROR_OPTION] = "check the file's path and the options given for it",
        [AST_ERROR_LIMIT] = "split it into smaller statements or functions",
    };
    const AstFile *tree = input->tree ? input->tree : parse_with(parse, input, "-fopenmp");
    if (*tree->errors && !input->has_openmp && (*tree->errors)->kind != AST_ERROR_LIMIT) {
        tree = parse_with(parse, input, "-fno-openmp");
        file->hides_openmp = true;
    }
    for (const AstError **error = tree->errors; *error; error++) {
        Span span = (*error)->position.file ? span_of((*error)->position) : (Span){.file = input->path};
        diag_error(diags, span, "%s", (*error)->cause);
        diag_help(diags, "%s", remedies[(*error)->kind]);
    }
    return tree;
}

bool parse_ahead(SourceInput *input, const char *shim, Diagnostics *diags)
{
    AstParser *parse = load_parser(shim, diags);
    input->tree = parse ? parse_file(parse, input, NEW(SourceFile, .path = input->path), diags) : NULL;
    return input->tree && !*input->tree->errors;
}

static Reader *reader_new(Diagnostics *diags)
{
    return NEW(Reader, .diags = diags,
               .program = NEW(Program, .files = list_new(), .functions = list_new(), .globals = list_new()),
               .symbols = map_new_by_text(), .homes = map_new(), .entities = map_new(), .types = map_new(),
               .tagged = map_new_by_text(), .extents = map_new(), .standard = map_new_by_text(),
               .exposed = map_new(), .modified = map_new(), .partly_assigned = map_new(),
               .temporaries = map_new(), .writers = map_new(), .left = map_new(),
               .comments = map_new_by_text(), .declared = map_new(), .labels = map_new(),
               .overriders = map_new_by_text(), .tangents = map_new_by_text(), .roots = list_new(),
               .starters = list_new());
}

static bool defines_head(const AstFile *tree, const SourceInput *input)
{
    for (const AstDecl **symbol = tree->symbols; *symbol; symbol++)
        if (is_named_head(*symbol, input->heads))
            return true;
    return input->is_attached;
}

/* One file as it is read. */
typedef struct {
    SourceInput *input;
    const AstFile *tree;
    /* Its own, but all of C++ goes with the first head: templates belong to no one file, and an output that
     * held only some would have to share its mirrors of classes with the others. */
    SourceFile *home;
    List *definitions; /* of AstDecl: those to lower */
} Part;

/* NULL if none is in C++. */
static const Part *choose_homes(const List *parts)
{
    const Part *leader = NULL;
    FOR_EACH_REVERSED (const Part, part, parts)
        if (part->input->is_cxx &&
            (!leader || defines_head(part->tree, part->input) || !defines_head(leader->tree, leader->input)))
            leader = part;
    FOR_EACH (Part, part, parts) {
        part->home = leader && part->input->is_cxx ? leader->home : part->home;
        for (const char **line = part->tree->prologue; *line; line++)
            if (!list_has_text(part->home->prologue, *line))
                list_add(part->home->prologue, *line);
    }
    return leader;
}

static void link_part(Reader *reader, const Part *part)
{
    link_file(reader, part->tree, part->home);
    link_records(reader, part->tree);
    for (const AstOverrider **overrider = part->tree->overriders; *overrider; overrider++)
        list_add(map_list(reader->overriders, (*overrider)->label), *overrider);
}

static void choose_definitions(Reader *reader, Part *part)
{
    for (const AstDecl **symbol = part->tree->symbols; *symbol; symbol++)
        if (is_chosen_definition(reader, *symbol))
            list_add(part->definitions, *symbol);
    for (const AstDecl **root = part->tree->roots; *root; root++)
        list_add_once(reader->roots, chosen_declaration(reader, *root));
}

/* The user's other functions stay, since they tell which state is set outside the heads. Gives the needed. */
static const List *drop_needless(Reader *reader, const List *parts, const Part *leader)
{
    List *definitions = list_new();
    FOR_EACH (const Part, part, parts)
        list_add_all(definitions, part->input->is_cxx ? part->definitions : NULL);
    const List *needed =
        find_needed(reader, definitions, leader->input->is_attached ? NULL : leader->input->heads);
    Map *kept = map_new();
    FOR_EACH (const AstDecl, decl, needed)
        map_add(kept, decl);
    FOR_EACH (Part, part, parts) {
        const List *all = g_steal_pointer(&part->definitions);
        part->definitions = list_new();
        FOR_EACH (const AstDecl, decl, all)
            if (!decl->is_from_header || decl->kind == AST_DECL_GLOBAL || map_has(kept, decl))
                list_add(part->definitions, decl);
    }
    survey_exceptions(reader, needed, leader->home);
    return needed;
}

static void lower_part(Reader *reader, const Part *part)
{
    index_comments(reader, part->tree, part->home);
    FOR_EACH (const AstDecl, decl, part->definitions) {
        reader->frame =
            (Frame){.file = part->home, .at = {list_new(), span_of(decl->position)}, .cleanups = list_new()};
        if (decl->kind == AST_DECL_FUNCTION)
            define_function(reader, decl, part->home);
        else
            define_global(reader, decl);
    }
}

static void give_requests(Reader *reader, const Part *part, List *undissolved)
{
    FoundRequests *found = part->input->requests;
    *found = (FoundRequests){part->tree->requests, map_new(), undissolved};
    for (const AstRequest **request = found->syntax->all; *request; request++)
        if ((*request)->function)
            map_put(found->functions, *request, function_of(reader, (*request)->function));
}

static void dissolve(Reader *reader, const Part *leader, const List *needed)
{
    List *functions = list_new();
    FOR_EACH (const AstDecl, decl, needed)
        if (decl->kind == AST_DECL_FUNCTION && function_of(reader, decl)->body &&
            function_of(reader, decl)->file->is_cxx)
            list_add(functions, function_of(reader, decl));
    if (leader->input->is_attached)
        give_requests(reader, leader, functions);
    else
        dissolve_abstractions(functions);
}

static bool needs_skipped_body(const List *parts, const List *needed)
{
    bool needs_one = false;
    FOR_EACH (const AstDecl, decl, needed)
        FOR_EACH (const Part, part, decl->is_skipped ? parts : NULL)
            for (const AstDecl **symbol = part->tree->symbols; *symbol; symbol++)
                if (*symbol == decl) {
                    part->input->is_skimmed = false;
                    part->input->tree = NULL;
                    needs_one = true;
                }
    return needs_one;
}

static bool lower_parts(Reader *reader, const List *parts)
{
    int errors = reader->diags->errors;
    const Part *leader = choose_homes(parts);
    FOR_EACH (const Part, part, parts)
        link_part(reader, part);
    if (reader->diags->errors > errors)
        return false;
    FOR_EACH (Part, part, parts)
        choose_definitions(reader, part);
    const List *needed = leader ? drop_needless(reader, parts, leader) : NULL;
    if (needs_skipped_body(parts, needed))
        return false;
    List *definitions = list_new();
    FOR_EACH (const Part, part, parts)
        list_add_all(definitions, part->definitions);
    survey_program(reader, definitions);
    FOR_EACH (const Part, part, parts)
        lower_part(reader, part);
    if (reader->diags->errors > errors)
        return false;
    if (needed) {
        reader->diags->reached = trace_calls(reader);
        dissolve(reader, leader, needed);
    }
    return true;
}

Program *read_c(const List *inputs, const char *shim, Diagnostics *diags)
{
    int errors = diags->errors;
    AstParser *parse = load_parser(shim, diags);
    if (!parse)
        return NULL;
    Reader *reader = reader_new(diags);
    List *parts = list_new();
    FOR_EACH (SourceInput, input, inputs) {
        SourceFile *file = NEW(SourceFile, .path = input->path, .prologue = list_new(),
                               .functions = list_new(), .globals = list_new(), .is_cxx = input->is_cxx);
        list_add(reader->program->files, file);
        list_add(parts, NEW(Part, input, parse_file(parse, input, file, diags), file, list_new()));
        if (input->is_attached && diags->errors == errors && !((Part *)list_last(parts))->tree->requests)
            return reader->program;
    }
    return diags->errors == errors && lower_parts(reader, parts) ? reader->program : NULL;
}
