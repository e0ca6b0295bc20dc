#include "driver/diffsizes.h"

#include "driver/c_options.h"
#include "driver/inputs.h"

enum { ASSUMED_STRIDE = 16 };

static List *folders_to_search(const Job *job, const Program *program)
{
    List *folders = list_new();
    FOR_EACH (SourceFile, file, program->files)
        list_add(folders, arena_adopt(g_path_get_dirname(file->path), g_free));
    list_add(folders, job->output_folder ? job->output_folder : ".");
    list_add(folders, ".");
    FOR_EACH (const char, option, job->c_options)
        if (g_str_has_prefix(option, "-I"))
            list_add(folders, option[2] ? option + 2 : list_at(job->c_options, option_index + 1));
    return folders;
}

static int compare_paths(const void *a, const void *b, void *unused)
{
    (void)unused;
    return g_strcmp0(*(const char *const *)a, *(const char *const *)b);
}

static List *size_files(const List *folders)
{
    List *paths = list_new();
    Map *seen = map_new_by_text();
    FOR_EACH (const char, folder, folders) {
        g_autoptr(GDir) listing = map_add(seen, folder) ? g_dir_open(folder, 0, NULL) : NULL;
        for (const char *name; listing && (name = g_dir_read_name(listing));)
            if (g_regex_match_simple("^diffsizes\\.(inc|h|f|for|f90|f95|f03|f08)$", name,
                                     G_REGEX_CASELESS | G_REGEX_RAW, 0))
                list_add(paths, path_from(folder, arena_format("%s", name)));
    }
    list_sort(paths, compare_paths, NULL);
    return paths;
}

/* Comments of either language match first, and so are passed over. Group 1 is a value. */
static GRegex *definition_pattern(void)
{
    return g_regex_new("/\\*(?s:.*?)\\*/|//.*|!.*|^[c*].*|"
                       "(?:#[ \\t]*define[ \\t]+nbdirsmax[ \\t]|\\bnbdirsmax[ \\t]*=)"
                       "((?:[^,;!/\\r\\n]|/(?![*/]))*)",
                       G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
}

static int line_at(const char *text, int offset)
{
    int line = 1;
    for (int i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

static void take_definition(Directions *directions, char *value, Span span, Diagnostics *diags)
{
    gint64 stride = 0;
    if (!g_ascii_string_to_signed(g_strstrip(g_strdelimit(value, "()}", ' ')), 10, 1, MOST_DIRECTIONS,
                                  &stride, NULL)) {
        diag_error(diags, span, "nbdirsmax is not written as a number from 1 to %d", MOST_DIRECTIONS);
        diag_help(diags, "give its value with -nbdirsmax N");
    } else if (directions->stride && directions->stride != stride) {
        diag_error(diags, span, "nbdirsmax is %d here, but %d in '%s'", (int)stride, directions->stride,
                   directions->source);
        diag_help(diags, "choose one with -nbdirsmax N");
    } else {
        directions->stride = (int)stride;
        directions->source = span.file;
    }
}

static void read_stride(Directions *directions, const char *path, Diagnostics *diags)
{
    const char *text = read_text_file(path, diags);
    g_autoptr(GRegex) pattern = definition_pattern();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, text ? text : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start = -1;
        if (g_match_info_fetch_pos(match, 1, &start, NULL) && start >= 0)
            take_definition(directions, arena_adopt(g_match_info_fetch(match, 1), g_free),
                            (Span){path, line_at(text, start), 1}, diags);
    }
}

/* A module serves for either source form, but an include file only for fixed form, as in Tapenade. */
static const char *fortran_line(const Job *job, const Program *program, const char *path, Diagnostics *diags)
{
    const char *text = read_text_file(path, diags);
    bool is_fixed = job->output_language != LANGUAGE_FREE_FORM;
    FOR_EACH (SourceFile, file, program->files)
        is_fixed &= file->form != SOURCE_FREE_FORM;
    GRegexCompileFlags flags = G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW;
    if (!text || job->output_language == LANGUAGE_C || job->output_language == LANGUAGE_CXX ||
        job->output_language == LANGUAGE_IR)
        return NULL;
    if (g_regex_match_simple("^[ \\t]*module[ \\t]+diffsizes\\b", text, flags, 0))
        return "USE DIFFSIZES, ONLY: nbdirsmax";
    bool is_include =
        g_str_has_suffix(path, "DIFFSIZES.inc") && !g_regex_match_simple("^[ \\t]*#", text, flags, 0);
    return is_include && is_fixed ? "INCLUDE 'DIFFSIZES.inc'" : NULL;
}

static void add_build_check(const Program *program, int stride)
{
    const char *check = arena_format("#ifdef __has_include\n"
                                     "#if __has_include(\"DIFFSIZES.inc\")\n"
                                     "#include \"DIFFSIZES.inc\"\n"
                                     "#endif\n"
                                     "#endif\n"
                                     "#if defined NBDirsMax && NBDirsMax != %d\n"
                                     "#error \"this file is for NBDirsMax = %d: run adjoin again\"\n"
                                     "#endif",
                                     stride, stride);
    FOR_EACH (SourceFile, file, program->files)
        if (file->form == SOURCE_C)
            list_add(file->prologue, check);
}

Directions settle_directions(const Job *job, const Program *program, Diagnostics *diags)
{
    Directions directions = job->request.directions;
    if (!job->is_multi || directions.stride)
        return directions;
    const List *paths = size_files(folders_to_search(job, program));
    FOR_EACH (const char, path, paths)
        read_stride(&directions, path, diags);
    if (!directions.stride) {
        directions = (Directions){ASSUMED_STRIDE, .is_assumed = true};
        diag_note(diags, (Span){0},
                  "no DIFFSIZES file gives nbdirsmax, so the output is for exactly %d directions",
                  ASSUMED_STRIDE);
        diag_help(diags,
                  "for up to N, give -nbdirsmax N, or put the file's folder on the include path with -I");
    }
    if (directions.source)
        directions.fortran_source = fortran_line(job, program, directions.source, diags);
    add_build_check(program, directions.stride);
    return directions;
}
