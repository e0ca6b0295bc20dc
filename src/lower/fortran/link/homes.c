/* The order in which files and modules are compiled. */
#include "lower/fortran/link/linker.h"

static Home *home_new(Passage *passage, Module *module, Home *file)
{
    Home *home = NEW(Home, passage, module, .earlier = list_new(), .replicas = map_new(),
                     .additions = list_new(), .sources = list_new());
    home->file = file ? file : home;
    home->root = home;
    return home;
}

static void add_earlier(const Linker *linker, const Home *home, const List *modules)
{
    FOR_EACH (Module, module, modules) {
        Home *used = home_of(linker, module);
        if (used && used != home)
            list_add_once(home->earlier, used);
    }
}

static void connect_passage(const Linker *linker, const Passage *passage)
{
    Home *home = home_of_passage(linker, passage);
    if (passage->kind == PASSAGE_PROCEDURE || passage->kind == PASSAGE_MODULE)
        add_earlier(linker, home, passage->uses);
    if (passage->kind != PASSAGE_MODULE)
        return;
    list_add(home->file->earlier, home);
    for (Module *ancestor = passage->module->parent; home_of(linker, ancestor); ancestor = ancestor->parent) {
        home->root = home_of(linker, ancestor);
        list_add_once(home->earlier, home->root);
    }
}

static Home *add_file(const Linker *linker, SourceFile *source, bool is_new)
{
    if (is_new)
        list_add(linker->files, home_new(NULL, NEW(Module, .file = source, .uses = list_new()), NULL));
    Home *file = list_last(linker->files);
    list_add(file->sources, source);
    return file;
}

void make_homes(Linker *linker)
{
    const Program *program = linker->input->program;
    FOR_EACH (SourceFile, source, program->files) {
        Home *file = add_file(linker, source, !linker->input->single_name || !list_length(linker->files));
        map_put(linker->homes, source, file);
        FOR_EACH (Passage, passage, source->passages) {
            if (linker->input->is_split) {
                file = passage_index ? add_file(linker, source, true) : file;
                file->unit = passage;
                map_put(linker->homes, passage, file);
            }
            if (passage->kind != PASSAGE_MODULE)
                continue;
            list_add(linker->modules, home_new(passage, passage->module, file));
            map_put(linker->homes, passage->module, list_last(linker->modules));
        }
    }
    FOR_EACH (SourceFile, source, program->files)
        FOR_EACH (Passage, passage, source->passages)
            connect_passage(linker, passage);
    linker->pool =
        ((SourceFile *)list_at(program->files, 0))->form == SOURCE_C ? list_at(linker->files, 0) : NULL;
    FOR_EACH (Home, file, linker->pool ? linker->files : NULL)
        list_add(file->earlier, linker->pool);
}

Home *home_of(const Linker *linker, const void *module_or_file)
{
    return map_get(linker->homes, module_or_file);
}

Home *home_of_passage(const Linker *linker, const Passage *passage)
{
    if (passage->module)
        return home_of(linker, passage->module);
    return linker->input->is_split ? home_of(linker, passage) : home_of(linker, passage->file);
}

/* With `by_files`, a module brings along all that its file needs. */
static void add_reachable(Map *reached, const Home *home, bool by_files)
{
    if (!map_add(reached, home))
        return;
    FOR_EACH (Home, earlier, home->earlier)
        add_reachable(reached, earlier, by_files);
    if (by_files)
        add_reachable(reached, home->file, true);
}

bool home_sees(Home *home, const Home *other)
{
    if (!home->visible) {
        home->visible = map_new();
        add_reachable(home->visible, home, false);
    }
    /* Only its descendants can look into a submodule. */
    return map_has(home->visible, other) && (other->root == other || other->root == home->root);
}

bool home_can_follow(const Home *home, const Home *other)
{
    Map *reached = map_new();
    add_reachable(reached, other, home->file != other->file);
    return other->root == other && !map_has(reached, home);
}

bool home_follow(Home *home, Home *other)
{
    if (home_sees(home, other))
        return true;
    if (!home_can_follow(home, other))
        return false;
    list_add(home->earlier, other);
    add_reachable(home->visible, other, false);
    return true;
}

static void add_in_order(List *order, Map *seen, Home *home, const Home *file)
{
    if (home->file != file || !home->passage || !map_add(seen, home))
        return;
    FOR_EACH (Home, earlier, home->earlier)
        add_in_order(order, seen, earlier, file);
    list_add(order, home);
}

List *modules_in_order(const Linker *linker, const Home *file)
{
    List *order = list_new();
    Map *seen = map_new();
    FOR_EACH (SourceFile, source, file->sources)
        FOR_EACH (Passage, passage, source->passages)
            if (passage->kind == PASSAGE_MODULE)
                add_in_order(order, seen, home_of(linker, passage->module), file);
    return order;
}
