#include "cli/compile/parsed.h"

#include "base/words.h"
#include "driver/c_options.h"
#include "driver/inputs.h"
#include "front/c/reader.h"

/* Left to itself, Clang takes the headers of the newest GCC that it finds. */
static void add_library_of(const Invocation *compiler, List *options)
{
    static const char owner;
    Map *known = map_cache(&owner);
    if (!map_has(known, compiler)) {
        bool is_clang = strstr(list_last(compiler->program), "clang");
        const char *library = is_clang ? NULL : ask_compiler(compiler, LIST("-print-libgcc-file-name"));
        const char *folder = library ? arena_adopt(g_path_get_dirname(library), g_free) : NULL;
        bool is_gccs = folder && g_file_test(path_from(folder, "cc1plus"), G_FILE_TEST_EXISTS);
        is_gccs |= folder && g_file_test(path_from(folder, "libstdc++.a"), G_FILE_TEST_EXISTS);
        map_put(known, compiler, is_gccs ? LIST(arena_format("--gcc-install-dir=%s", folder)) : NULL);
    }
    list_add_all(options, map_get(known, compiler));
}

static void add_dialect(const List *dialect, List *options)
{
    const char *level = "-O0";
    FOR_EACH (const char, option, dialect)
        if (g_str_has_prefix(option, "-O"))
            level = option;
        else
            list_add(options, g_str_has_prefix(option, "-fopenmp") ? "-fopenmp" : option);
    /* The option itself would also have the C library put its internals in the place of its functions. */
    if (!g_str_equal(level, "-O0"))
        list_add(options, "-D__OPTIMIZE__");
    if (is_one_of(level, "-Os -Oz"))
        list_add(options, "-D__OPTIMIZE_SIZE__");
    if (g_str_equal(level, "-Ofast"))
        list_add(options, "-ffast-math");
    list_add(options, "-U_FORTIFY_SOURCE");
}

/* Clang's driver would take a header's precompiled form, which was made with other options. */
static void add_reading(const List *reading, List *options)
{
    FOR_EACH (const char, option, reading) {
        const char *value = c_option_has_value(option) ? list_at(reading, ++option_index) : NULL;
        list_add_all(options, g_str_equal(option, "-include") ? LIST("-Xclang", option, "-Xclang", value)
                              : value                         ? LIST(option, value)
                                                              : LIST(option));
    }
}

SourceInput *parse_operand(const Operand *source, bool is_attached, const Invocation *compiler,
                           const Job *job, Diagnostics *diags)
{
    List *options = LIST("-fno-openmp", "--system-header-prefix=adjoin", "-I", job->runtime_headers);
    add_library_of(compiler, options);
    add_reading(options_for_c(source->invocation->reading, source->is_cxx), options);
    add_reading(options_for_c(job->c_options, source->is_cxx), options);
    add_dialect(source->invocation->dialect, options);
    add_mpi_headers(options);
    SourceInput *input =
        NEW(SourceInput, .path = source->path, .options = options, .has_openmp = true,
            .is_cxx = source->is_cxx, .is_attached = is_attached, .is_skimmed = source->is_cxx);
    return parse_ahead(input, job->shim, diags) ? input : NULL;
}

bool parse_in_full(const List *inputs, const Job *job, Diagnostics *diags)
{
    bool has_parsed = false;
    FOR_EACH (SourceInput, input, inputs) {
        if (input->tree)
            continue;
        input->heads = NULL;
        if (!parse_ahead(input, job->shim, diags))
            return false;
        has_parsed = true;
    }
    return has_parsed;
}

static const AstDecl *find_symbol(const SourceInput *input, const char *label)
{
    for (const AstDecl **symbol = input->tree->symbols; *symbol; symbol++)
        if (g_strcmp0(input->is_cxx ? (*symbol)->label : (*symbol)->name, label) == 0)
            return *symbol;
    return NULL;
}

bool parsed_defines(const SourceInput *input, const char *label)
{
    const AstDecl *symbol = find_symbol(input, label);
    return symbol && symbol->definition != AST_DECLARED && !symbol->is_private;
}

const char *parsed_name(const List *inputs, const char *label)
{
    FOR_EACH (const SourceInput, input, inputs) {
        const AstDecl *symbol = find_symbol(input, label);
        if (symbol)
            return symbol->qualified_name ? symbol->qualified_name : symbol->name;
    }
    return NULL;
}

/* Each label to the AstDecls that a mention of it may lead to. */
static Map *targets_by_label(const List *inputs)
{
    Map *targets = map_new_by_text();
    FOR_EACH (const SourceInput, input, inputs) {
        for (const AstDecl **symbol = input->tree->symbols; *symbol; symbol++)
            if ((*symbol)->label && (*symbol)->body && !(*symbol)->is_private)
                list_add(map_list(targets, (*symbol)->label), *symbol);
        for (const AstOverrider **overrider = input->tree->overriders; *overrider; overrider++)
            list_add(map_list(targets, (*overrider)->label), (*overrider)->function);
    }
    return targets;
}

static void note_name(const AstNode *node, void *pending)
{
    if (node->kind == AST_NAME && node->decl->kind != AST_DECL_LOCAL)
        list_add(pending, node->decl);
}

List *dispatching_classes(const List *inputs)
{
    Map *targets = targets_by_label(inputs), *seen = map_new();
    List *pending = list_new(), *names = list_new();
    for (const AstDecl **root = ((const SourceInput *)list_at(inputs, 0))->tree->roots; *root; root++)
        list_add(pending, *root);
    FOR_EACH (const AstDecl, decl, pending) {
        if (!map_add(seen, decl))
            continue;
        walk_tree(decl->body, note_name, pending);
        list_add_all(pending, decl->label ? map_get(targets, decl->label) : NULL);
        const char *name =
            decl->is_virtual ? decl->members[decl->index]->type->element->record->qualified_name : NULL;
        if (name && !g_regex_match_simple("^(\\w+ )?std::", name, G_REGEX_RAW, 0))
            list_add(names, name);
    }
    return names;
}
