/* Reads Clang's JSON Compilation Database format, keeping of each command only what driver/c_options.h knows.
 */
#include "driver/database.h"

#include "driver/c_options.h"

#include <jansson.h>

static const char remake_help[] =
    "have the build write it again; CMake does with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON";

/* NULL if the value is not a string. */
static const char *text_of(const json_t *value)
{
    return json_is_string(value) ? arena_format("%s", json_string_value(value)) : NULL;
}

/* NULL if the entry has neither form of command. */
static List *command_of(const json_t *entry)
{
    const json_t *arguments = json_object_get(entry, "arguments");
    if (!json_is_array(arguments)) {
        const char *command = text_of(json_object_get(entry, "command"));
        return command ? split_command(command) : NULL;
    }
    List *words = list_new();
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const char *word = text_of(json_array_get(arguments, i));
        if (!word)
            return NULL;
        list_add(words, word);
    }
    return words;
}

/* Replaces `@FILE` by the words in that file, and unwraps `-Xclang OPTION`. */
static List *unwrap(const List *command, const char *folder)
{
    List *words = list_new();
    FOR_EACH (const char, word, command) {
        g_autofree char *response = NULL;
        if (word[0] == '@' && g_file_get_contents(path_from(folder, word + 1), &response, NULL, NULL))
            list_add_all(words, split_command(g_strdelimit(response, "\r", ' ')));
        else if (!g_str_equal(word, "-Xclang"))
            list_add(words, word);
    }
    return words;
}

static List *options_of(const List *command, const char *folder)
{
    const List *words = unwrap(command, folder);
    List *options = list_new();
    for (int i = 1; i < list_length(words); i++) {
        /* A precompiled header suits one compiler only, and the command names its source too. */
        if (g_str_equal(list_at(words, i), "-include-pch"))
            i++;
        else
            take_c_option(words, &i, folder, options);
    }
    return options;
}

/* NULL if the entry is malformed. */
static SourceInput *input_of(const json_t *entry, const char *database_folder)
{
    const char *directory = text_of(json_object_get(entry, "directory"));
    const char *file = text_of(json_object_get(entry, "file"));
    const List *command = command_of(entry);
    if (!directory || !file || !command)
        return NULL;
    const char *folder = path_from(database_folder, directory);
    return NEW(SourceInput, .path = path_from(folder, file), .options = options_of(command, folder));
}

static List *inputs_of(const json_t *entries, const char *path, Diagnostics *diags)
{
    const char *folder = arena_adopt(g_path_get_dirname(path), g_free);
    List *inputs = list_new();
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const SourceInput *input = input_of(json_array_get(entries, i), folder);
        if (!input) {
            diag_error(diags, (Span){.file = path},
                       "entry %zu needs a \"directory\", a \"file\", and \"arguments\" or a \"command\"",
                       i + 1);
            diag_help(diags, remake_help);
            return NULL;
        }
        list_add(inputs, input);
    }
    return inputs;
}

List *parse_database(const char *path, const char *text, Diagnostics *diags)
{
    json_error_t error;
    json_t *entries = json_loads(text, 0, &error);
    List *inputs = NULL;
    if (json_is_array(entries)) {
        inputs = inputs_of(entries, path, diags);
    } else {
        Span span = entries ? (Span){.file = path} : (Span){path, error.line, error.column};
        diag_error(diags, span, "not a compilation database: %s",
                   entries ? "it is not an array" : error.text);
        diag_help(diags, remake_help);
    }
    json_decref(entries);
    return inputs;
}
