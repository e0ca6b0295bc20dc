/* Parses every file, then links and lowers them together: what one file defines changes how another reads. */
#include "front/c/read.h"

#include "front/c/reader.h"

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
    return parse(input->path, (const char *const *)options->pdata, arena_alloc);
}

/* A file that Clang accepts only without OpenMP is read so, and added to `without_openmp`. */
static const AstFile *parse_file(AstParser *parse, const SourceInput *input, Map *without_openmp,
                                 Diagnostics *diags)
{
    static const char *const remedies[] = {
        [AST_ERROR_SOURCE] =
            "correct the source, or pass the -D, -I and -std options that it is compiled with",
        [AST_ERROR_HEADER] = "name the folder that holds this header with -I",
        [AST_ERROR_OPTION] = "check the file's path and the options given for it",
        [AST_ERROR_LIMIT] = "split it into smaller statements or functions",
    };
    const AstFile *tree = parse_with(parse, input, "-fopenmp");
    if (*tree->errors && !input->has_openmp && (*tree->errors)->kind != AST_ERROR_LIMIT) {
        tree = parse_with(parse, input, "-fno-openmp");
        map_add(without_openmp, input);
    }
    for (const AstError **error = tree->errors; *error; error++) {
        Span span = (*error)->position.file ? span_of((*error)->position) : (Span){.file = input->path};
        diag_error(diags, span, "%s", (*error)->cause);
        diag_help(diags, "%s", remedies[(*error)->kind]);
    }
    return tree;
}

static Reader *reader_new(Diagnostics *diags)
{
    return NEW(Reader, .diags = diags,
               .program = NEW(Program, .files = list_new(), .functions = list_new(), .globals = list_new()),
               .symbols = map_new_by_text(), .homes = map_new(), .entities = map_new(), .types = map_new(),
               .tagged = map_new_by_text(), .extents = map_new(), .standard = map_new_by_text(),
               .exposed = map_new(), .modified = map_new(), .partly_assigned = map_new(),
               .temporaries = map_new(), .writers = map_new(), .left = map_new(),
               .comments = map_new_by_text());
}

static SourceFile *file_new(const char *path, const AstFile *tree)
{
    SourceFile *file =
        NEW(SourceFile, .path = path, .prologue = list_new(), .functions = list_new(), .globals = list_new());
    for (const char **line = tree->prologue; *line; line++)
        list_add(file->prologue, *line);
    return file;
}

static List *chosen_definitions(Reader *reader, const AstFile *tree)
{
    List *definitions = list_new();
    for (const AstDecl **symbol = tree->symbols; *symbol; symbol++)
        if (is_chosen_definition(reader, *symbol))
            list_add(definitions, *symbol);
    return definitions;
}

static void lower_file(Reader *reader, const AstFile *tree, SourceFile *file)
{
    index_comments(reader, tree, file);
    const List *definitions = chosen_definitions(reader, tree);
    FOR_EACH (const AstDecl, decl, definitions) {
        reader->frame = (Frame){.file = file, .at = {list_new(), span_of(decl->position)}};
        if (decl->kind == AST_DECL_FUNCTION)
            define_function(reader, decl, file);
        else
            define_global(reader, decl);
    }
}

Program *read_c(const List *inputs, const char *shim, Diagnostics *diags)
{
    int errors = diags->errors;
    AstParser *parse = load_parser(shim, diags);
    if (!parse)
        return NULL;
    List *trees = list_new();
    Map *without_openmp = map_new();
    FOR_EACH (const SourceInput, input, inputs)
        list_add(trees, parse_file(parse, input, without_openmp, diags));
    if (diags->errors > errors)
        return NULL;

    Reader *reader = reader_new(diags);
    List *files = reader->program->files;
    FOR_EACH (const AstFile, tree, trees) {
        const SourceInput *input = list_at(inputs, tree_index);
        list_add(files, file_new(input->path, tree));
        ((SourceFile *)list_last(files))->hides_openmp = map_has(without_openmp, input);
        link_file(reader, tree, list_last(files));
        link_records(reader, tree);
    }
    List *definitions = list_new();
    FOR_EACH (const AstFile, tree, trees)
        list_add_all(definitions, chosen_definitions(reader, tree));
    if (diags->errors > errors)
        return NULL;

    survey_program(reader, definitions);
    FOR_EACH (const AstFile, tree, trees)
        lower_file(reader, tree, list_at(files, tree_index));
    return diags->errors > errors ? NULL : reader->program;
}
