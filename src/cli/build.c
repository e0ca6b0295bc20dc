#include "cli/build.h"

#include "cli/workshop.h"
#include "driver/c_options.h"
#include "driver/recipes.h"

#include <string.h>

static const struct {
    const char *name, *compiler, *usual, *flags;
} languages[] = {[TOOLCHAIN_C] = {"C", "CC", "cc", "CFLAGS"},
                 [TOOLCHAIN_CXX] = {"C++", "CXX", "c++", "CXXFLAGS"},
                 [TOOLCHAIN_FORTRAN] = {"Fortran", "FC", "gfortran", "FFLAGS"}};

/* Appends the words of a variable, split as a shell would but never expanded. */
static void add_variable(const Build *build, List *words, const char *name, const char *usual)
{
    const List *given = split_command(g_getenv(name) ? g_getenv(name) : "");
    if (!given) {
        diag_error(build->diags, (Span){0}, "the quotes in %s do not match", name);
        diag_help(build->diags, "write it as for a shell");
    }
    list_add_all(words, list_length(given) ? given : split_command(usual));
}

static List *compiler_of(const Build *build, Toolchain toolchain)
{
    List *words = list_new();
    add_variable(build, words, languages[toolchain].compiler, languages[toolchain].usual);
    return words;
}

static bool is_gfortran(const Build *build)
{
    static const char key;
    Map *known = map_cache(&key);
    if (!map_has(known, &key)) {
        List *words = compiler_of(build, TOOLCHAIN_FORTRAN);
        list_add(words, "--version");
        map_put(known, &key, strstr(workshop_run(build->folder, words).output, "GNU Fortran"));
    }
    return map_get(known, &key);
}

/* The user's flags come last, and so win. Sections let the linker drop a main program, with whatever that
 * alone calls. */
static List *command_for(const Build *build, const Recipe *recipe)
{
    Toolchain toolchain = recipe->toolchain;
    bool is_fortran = toolchain == TOOLCHAIN_FORTRAN;
    List *words = compiler_of(build, toolchain);
    list_add(words, "-O2");
    if (!is_fortran || is_gfortran(build))
        list_add(words, "-ffunction-sections");
    /* With these, gfortran would take the user's lines that are meant only for OpenMP. */
    if (!is_fortran || (!recipe->path && is_gfortran(build)))
        list_add_all(words, split_command(build->installation->cflags));
    if (is_fortran && is_gfortran(build))
        list_add_all(words, split_command("-ffree-line-length-none -fallow-argument-mismatch"));
    if (is_fortran)
        list_add_all(words, split_command(arena_format(
                                "-J %s", (char *)arena_adopt(g_shell_quote(build->folder), g_free))));
    for (char **option = recipe->options; option && *option; option++)
        list_add(words, *option);
    if (!is_fortran)
        add_variable(build, words, "CPPFLAGS", "");
    add_variable(build, words, languages[toolchain].flags, "");
    return words;
}

static bool run_compiler(Build *build, Toolchain toolchain, const List *words, const char *what,
                         const char *remedy)
{
    Ending ending = build->diags->errors ? (Ending){NULL} : workshop_run(build->folder, words);
    if (!ending.failure)
        return !build->diags->errors;
    build->output = ending.output;
    if (ending.has_started) {
        diag_error(build->diags, (Span){0}, "cannot %s: '%s' %s", what, (const char *)list_at(words, 0),
                   ending.failure);
        diag_help(build->diags, "%s", remedy);
    } else {
        diag_error(build->diags, (Span){0}, "cannot run the %s compiler: %s", languages[toolchain].name,
                   ending.failure);
        diag_help(build->diags, "install one, or name it in %s", languages[toolchain].compiler);
    }
    return false;
}

static bool compile(Build *build, const Recipe *recipe, const char *path, const char *object)
{
    List *words = command_for(build, recipe);
    for (const char **word = (const char *[]){"-c", path, "-o", object, NULL}; *word; word++)
        list_add(words, *word);
    /* The user's -Werror is meant for the user's code. */
    if (!recipe->path)
        list_add(words, "-w");
    const char *flags = languages[recipe->toolchain].flags;
    return run_compiler(build, recipe->toolchain, words,
                        recipe->path ? arena_format("compile '%s'", path) : "compile the derivatives",
                        recipe->path ? arena_format("give the options that it needs in %s", flags)
                                     : arena_format("if %s is not the cause, please report it", flags));
}

static bool compile_sources(Build *build, const Recipes *recipes)
{
    build->objects = list_new();
    for (guint i = 0; i < recipes->files->len; i++) {
        const Recipe *recipe = &g_array_index(recipes->files, Recipe, i);
        list_add(build->objects, path_from(build->folder, arena_format("source%u.o", i)));
        if (!compile(build, recipe, recipe->path, list_last(build->objects)))
            return false;
    }
    return true;
}

static Toolchain toolchain_of(const char *output)
{
    return g_str_has_suffix(output, ".c")   ? TOOLCHAIN_C
           : strrchr(output, '.')[1] == 'f' ? TOOLCHAIN_FORTRAN
                                            : TOOLCHAIN_CXX;
}

/* Their objects; NULL after reporting an error. */
static List *compile_outputs(Build *build, const Outcome *outcome)
{
    List *objects = list_new();
    FOR_EACH (OutputFile, file, outcome->files) {
        const char *path = path_from(build->folder, file->name);
        g_autoptr(GError) error = NULL;
        if (!g_file_set_contents_full(path, file->text, -1, G_FILE_SET_CONTENTS_NONE, 0600, &error)) {
            diag_error(build->diags, (Span){0}, "%s", error->message);
            diag_help(build->diags, "make room there, or set TMPDIR to another folder");
            return NULL;
        }
        if (file->is_log)
            continue;
        list_add(objects, arena_format("%s.o", path));
        if (!compile(build, &outcome->recipes->generated[toolchain_of(path)], path, list_last(objects)))
            return NULL;
    }
    return objects;
}

/* The first definition of a name wins: the check's main program over the user's, and an output over a file
 * that it replaces. */
const char *build_check(Build *build, const Outcome *outcome)
{
    const Recipes *recipes = outcome->recipes;
    const List *outputs =
        build->objects || compile_sources(build, recipes) ? compile_outputs(build, outcome) : NULL;
    if (!outputs)
        return NULL;
    Toolchain linker = TOOLCHAIN_FORTRAN;
    while (!recipes->generated[linker].options)
        linker--;
    const char *program = path_from(build->folder, "check");
    List *words = command_for(build, &(Recipe){.toolchain = linker});
    for (const char *const *flag = (const char *const[]){"-fopenmp", "-pthread", NULL}; *flag; flag++)
        if (g_strv_contains((const char *const *)recipes->generated[linker].options, *flag))
            list_add(words, *flag);
    list_add_all(words, split_command("-Wl,--allow-multiple-definition,--gc-sections,--whole-archive"));
    list_add(words, path_from(build->installation->runtime_programs, "libadjoin_check.a"));
    list_add_all(words, split_command("-Wl,--no-whole-archive -o"));
    list_add(words, program);
    list_add_all(words, outputs);
    list_add_all(words, build->objects);
    if (linker == TOOLCHAIN_FORTRAN && recipes->generated[TOOLCHAIN_CXX].options)
        list_add(words, "-lstdc++");
    /* The runtime may call the user's libraries, and those libm. */
    list_add_all(words, split_command(build->installation->libs));
    add_variable(build, words, "LDFLAGS", "");
    add_variable(build, words, "LDLIBS", "");
    list_add_all(words, split_command(build->installation->libs));
    return run_compiler(build, linker, words, "link the check",
                        "name the libraries and objects that are missing in LDFLAGS")
               ? program
               : NULL;
}
