#include "driver/recipes.h"

#include "driver/c_options.h"
#include "driver/fortran_inputs.h"
#include "driver/inputs.h"
#include "front/c/read.h"
#include "ir/source.h"

#include <string.h>

static char **as_vector(const List *words)
{
    char **vector = g_new0(char *, (size_t)list_length(words) + 1);
    FOR_EACH (const char, word, words)
        vector[word_index] = g_strdup(word);
    return vector;
}

/* Generated code has been preprocessed, and is in a standard of its own. */
static List *options_in_c(const SourceInput *input, const SourceFile *file, bool is_generated)
{
    List *options = split_command(file->is_cxx ? "-x c++ -std=gnu++17" : "-x c");
    if (input->has_openmp)
        list_add(options, "-fopenmp");
    FOR_EACH (const char, option, input->options) {
        const char *value = c_option_has_value(option) ? list_at(input->options, ++option_index) : NULL;
        if (is_generated && (g_str_has_prefix(option, "-std=") || g_str_equal(option, "-ansi") ||
                             g_str_equal(option, "-include") || g_str_equal(option, "-imacros")))
            continue;
        list_add(options, option);
        if (value)
            list_add(options, value);
    }
    return options;
}

/* As the front end has it: by the name, or by a directive. */
static bool is_preprocessed(const SourceInput *input)
{
    const char *text = read_text_file(input->path, diagnostics_new());
    return name_asks_for_preprocessor(input->path) || list_has_text(input->options, "-cpp") ||
           (text && (*text == '#' || strstr(text, "\n#")));
}

/* In the words that gfortran and flang share. */
static List *options_in_fortran(const SourceInput *input, const SourceFile *file, bool is_generated)
{
    List *options = input->has_openmp ? list_of((void *)"-fopenmp") : list_new();
    if (file->kinds.integer == type_long_long.bytes)
        list_add(options, "-fdefault-integer-8");
    if (file->kinds.real == type_double.bytes)
        list_add(options, "-fdefault-real-8");
    if (file->kinds.real == type_double.bytes && file->kinds.double_precision == type_double.bytes)
        list_add(options, "-fdefault-double-8");
    FOR_EACH (const char, option, input->options) {
        const char *value = c_option_has_value(option) ? list_at(input->options, ++option_index) : NULL;
        bool is_macro = g_str_equal(option, "-D") || g_str_equal(option, "-U");
        if (value &&
            (is_macro ? !is_generated : !g_str_equal(option, "-include") && !g_str_equal(option, "-imacros")))
            list_add(options, arena_format("%s%s", is_macro ? option : "-I", value));
        else if (!is_generated && g_str_has_prefix(option, "-ffixed-line-length-"))
            list_add(options, option);
    }
    if (is_generated)
        return options;
    list_add(options, file->form == SOURCE_FIXED_FORM ? "-ffixed-form" : "-ffree-form");
    list_add_all(options, split_command(is_preprocessed(input) ? "-x f95-cpp-input -cpp" : "-x f95"));
    return options;
}

static void add_in_order(List *order, Map *seen, const SourceFile *file);

static void add_needed(List *order, Map *seen, const Passage *passage)
{
    FOR_EACH (Module, module, passage->uses)
        add_in_order(order, seen, module->file);
    if (passage->module && passage->module->parent)
        add_in_order(order, seen, passage->module->parent->file);
    FOR_EACH (Passage, inner, passage->inner)
        add_needed(order, seen, inner);
}

/* A file with only a main program is left out: it may well use the derivatives' modules. */
static void add_in_order(List *order, Map *seen, const SourceFile *file)
{
    if (!file || !map_add(seen, file))
        return;
    bool is_needed = file->form == SOURCE_C;
    FOR_EACH (Passage, passage, file->passages) {
        add_needed(order, seen, passage);
        is_needed |= passage->kind != PASSAGE_PROGRAM;
    }
    if (is_needed)
        list_add(order, file);
}

static const char *kept(const Recipes *recipes, const char *text)
{
    return text ? g_string_chunk_insert(recipes->texts, text) : NULL;
}

static Recipe recipe_for(const Recipes *recipes, const SourceInput *input, const SourceFile *file,
                         bool is_generated)
{
    bool is_fortran = file->form != SOURCE_C;
    return (Recipe){kept(recipes, is_generated ? NULL : input->path),
                    is_fortran     ? TOOLCHAIN_FORTRAN
                    : file->is_cxx ? TOOLCHAIN_CXX
                                   : TOOLCHAIN_C,
                    as_vector(is_fortran ? options_in_fortran(input, file, is_generated)
                                         : options_in_c(input, file, is_generated))};
}

Recipes *recipes_new(const Program *program, const List *inputs, const Trial *trial)
{
    Recipes *recipes = g_new(Recipes, 1);
    *recipes =
        (Recipes){g_array_new(FALSE, FALSE, sizeof(Recipe)), .settings = as_vector(trial->settings),
                  .suspects = g_array_new(FALSE, FALSE, sizeof(Suspect)), .texts = g_string_chunk_new(1024)};
    recipes->head = kept(recipes, trial->original->name);
    List *order = list_new();
    Map *seen = map_new();
    FOR_EACH (SourceFile, file, program->files)
        add_in_order(order, seen, file);
    FOR_EACH (SourceFile, file, order)
        FOR_EACH (SourceInput, input, inputs) {
            if (!g_str_equal(input->path, file->path))
                continue;
            Recipe recipe = recipe_for(recipes, input, file, false),
                   *generated = &recipes->generated[recipe.toolchain];
            g_array_append_val(recipes->files, recipe);
            if (generated->options && file != trial->harness->file)
                continue;
            g_strfreev(generated->options);
            *generated = recipe_for(recipes, input, file, true);
        }
    FOR_EACH (Suspect, suspect, trial->suspects) {
        Suspect lasting = {kept(recipes, suspect->routine), suspect->span};
        lasting.span.file = kept(recipes, suspect->span.file);
        g_array_append_val(recipes->suspects, lasting);
    }
    return recipes;
}

void recipes_free(Recipes *recipes)
{
    if (!recipes)
        return;
    for (guint i = 0; i < recipes->files->len; i++)
        g_strfreev(g_array_index(recipes->files, Recipe, i).options);
    for (size_t i = 0; i < G_N_ELEMENTS(recipes->generated); i++)
        g_strfreev(recipes->generated[i].options);
    g_array_unref(recipes->files);
    g_array_unref(recipes->suspects);
    g_strfreev(recipes->settings);
    g_string_chunk_free(recipes->texts);
    g_free(recipes);
}
