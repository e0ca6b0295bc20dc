/* The texts go to a scratch folder inside the output folder, then take their places by renaming. Renames can
 * be undone, so a failure at any step leaves the old outputs where they were. */
#include "cli/write.h"

#include "driver/c_options.h"
#include "driver/inputs.h"

#include <errno.h>
#include <glib/gstdio.h>

static const char write_help[] = "check the folder's permissions and free space, or choose another with -O";

typedef struct {
    const char *from, *to;
} Move;

bool require_output_folder(const char *folder, Diagnostics *diags)
{
    if (!folder || g_file_test(folder, G_FILE_TEST_IS_DIR))
        return true;
    diag_error(diags, (Span){0}, "the output folder '%s' %s", folder,
               g_file_test(folder, G_FILE_TEST_EXISTS) ? "is not a folder" : "does not exist");
    diag_help(diags, "create the folder, or choose another with -O");
    return false;
}

static bool may_replace(const List *paths, const List *sources, Diagnostics *diags)
{
    Map *inputs = map_new_by_text();
    FOR_EACH (const char, source, sources) {
        const char *identity = file_identity(source);
        if (identity)
            map_add(inputs, identity);
    }
    FOR_EACH (const char, path, paths) {
        const char *identity = file_identity(path);
        if (identity && map_has(inputs, identity)) {
            diag_error(diags, (Span){0}, "the output '%s' would replace an input", path);
            diag_help(diags, "leave it out of the inputs, or write elsewhere with -O or -o");
        } else if (identity && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            diag_error(diags, (Span){0}, "the output '%s' would replace something that is not a file", path);
            diag_help(diags, "move it away, or write elsewhere with -O or -o");
        }
    }
    return diags->errors == 0;
}

static bool stage(const List *files, const char *scratch, Diagnostics *diags)
{
    FOR_EACH (OutputFile, file, files) {
        g_autoptr(GError) error = NULL;
        if (!g_file_set_contents_full(path_from(scratch, file->name), file->text, -1,
                                      G_FILE_SET_CONTENTS_NONE, 0666, &error)) {
            diag_error(diags, (Span){0}, "cannot write '%s': %s", file->name, error->message);
            diag_help(diags, write_help);
            return false;
        }
    }
    return true;
}

static List *plan_moves(const List *files, const char *scratch, const char *folder)
{
    List *moves = list_new();
    FOR_EACH (OutputFile, file, files) {
        const char *path = path_from(folder, file->name);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            list_add(moves, NEW(Move, path, arena_format("%s~", path)));
        list_add(moves, NEW(Move, path_from(scratch, file->name), path));
    }
    return moves;
}

static bool move_all(const List *moves, Diagnostics *diags)
{
    List *done = list_new();
    FOR_EACH (Move, move, moves) {
        if (g_rename(move->from, move->to) != 0) {
            diag_error(diags, (Span){0}, "cannot write '%s': %s", move->to, g_strerror(errno));
            diag_help(diags, write_help);
            FOR_EACH_REVERSED (Move, made, done)
                (void)g_rename(made->to, made->from);
            return false;
        }
        list_add(done, move);
    }
    return true;
}

List *write_outputs(const Outcome *outcome, const char *folder, Diagnostics *diags)
{
    List *paths = list_new();
    FOR_EACH (OutputFile, file, outcome->files)
        list_add(paths, path_from(folder, file->name));
    if (!may_replace(paths, outcome->sources, diags))
        return NULL;

    const char *scratch = g_mkdtemp(arena_format("%s", path_from(folder, ".adjoin-XXXXXX")));
    if (!scratch) {
        diag_error(diags, (Span){0}, "cannot write in '%s': %s", folder ? folder : ".", g_strerror(errno));
        diag_help(diags, write_help);
        return NULL;
    }
    bool written =
        stage(outcome->files, scratch, diags) && move_all(plan_moves(outcome->files, scratch, folder), diags);
    FOR_EACH (OutputFile, file, outcome->files)
        (void)g_remove(path_from(scratch, file->name));
    (void)g_rmdir(scratch);
    FOR_EACH_REVERSED (OutputFile, file, outcome->files)
        if (file->is_log)
            list_remove_at(paths, file_index);
    return written ? paths : NULL;
}
