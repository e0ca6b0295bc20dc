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

static List *options_of(const List *command, const char *folder)
{
    List *words = expand_responses(command, folder);
    FOR_EACH_REVERSED (const char, word, words)
        if (g_str_equal(word, "-Xclang"))
            list_remove_at(words, word_index);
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
static RecordedCommand *entry_of(const json_t *entry, const char *database_folder)
{
    const char *directory = text_of(json_object_get(entry, "directory"));
    const char *file = text_of(json_object_get(entry, "file"));
    const List *command = command_of(entry);
    if (!directory || !file || !command)
        return NULL;
    const char *folder = path_from(database_folder, directory);
    return NEW(RecordedCommand, path_from(folder, file), folder, command);
}

static List *commands_of(const json_t *entries, const char *path, Diagnostics *diags)
{
    const char *folder = arena_adopt(g_path_get_dirname(path), g_free);
    List *commands = list_new();
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const RecordedCommand *command = entry_of(json_array_get(entries, i), folder);
        if (!command) {
            diag_error(diags, (Span){.file = path},
                       "entry %zu needs a \"directory\", a \"file\", and \"arguments\" or a \"command\"",
                       i + 1);
            diag_help(diags, remake_help);
            return NULL;
        }
        list_add(commands, command);
    }
    return commands;
}

List *database_commands(const char *path, const char *text, Diagnostics *diags)
{
    json_error_t error;
    json_t *entries = json_loads(text, 0, &error);
    List *commands = NULL;
    if (json_is_array(entries)) {
        commands = commands_of(entries, path, diags);
    } else {
        Span span = entries ? (Span){.file = path} : (Span){path, error.line, error.column};
        diag_error(diags, span, "not a compilation database: %s",
                   entries ? "it is not an array" : error.text);
        diag_help(diags, remake_help);
    }
    json_decref(entries);
    return commands;
}

List *parse_database(const char *path, const char *text, Diagnostics *diags)
{
    const List *commands = database_commands(path, text, diags);
    List *inputs = commands ? list_new() : NULL;
    FOR_EACH (const RecordedCommand, command, commands)
        list_add(inputs, NEW(SourceInput, .path = command->path,
                             .options = options_of(command->words, command->folder)));
    return inputs;
}
