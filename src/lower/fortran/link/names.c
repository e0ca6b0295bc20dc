/* Gives what the output adds or copies a name that hides nothing, and that nothing else has. */
#include "lower/fortran/link/linker.h"
#include "lower/fortran/subset/subset.h"

#include <string.h>

#define PREFIX "adjoin_"

enum { ROOM_FOR_NUMBER = 4 };

typedef struct {
    Linker *linker;
    Map *global;   /* the set of the names of modules, external procedures and COMMON blocks */
    Map *declared; /* a name to the Homes that declare it */
    Map *written;  /* a word to the Homes whose copied text has it, or that a procedure with it uses whole */
    Map *modules;  /* a name to its Home */
} Namer;

static const char *candidate(const char *wish, int number)
{
    wish = g_ascii_isalpha(*wish) ? wish : arena_format("c%s", wish);
    if (number < 0 && strlen(wish) <= LONGEST_NAME)
        return wish;
    return arena_format("%.*s%d", LONGEST_NAME - ROOM_FOR_NUMBER, wish, MAX(number, 0));
}

static const char *folded(const char *name)
{
    return arena_adopt(g_ascii_strdown(name, -1), g_free);
}

static const char *claim_global(const Namer *namer, const char *wish)
{
    for (int number = -1;; number++)
        if (map_add(namer->global, folded(candidate(wish, number))))
            return candidate(wish, number);
}

/* A new name in a module would capture an undeclared variable of any text that sees the module, or collide
 * with a declared one. A head keeps its name even so, since such text may be calling it. */
static bool is_free(const Namer *namer, Home *home, const char *name, bool is_head)
{
    const List *declarers = map_get(namer->declared, name);
    FOR_EACH (Home, other, declarers)
        if (other->root == home->root || (!is_head && other->passage && home->passage &&
                                          (home_sees(home, other) || home_sees(other, home))))
            return false;
    const List *writers = is_head || !home->passage ? NULL : map_get(namer->written, name);
    FOR_EACH (Home, other, writers)
        if (other->root == home->root || home_sees(other, home))
            return false;
    return is_head || !map_has(namer->global, name);
}

static const char *claim_in(const Namer *namer, Home *home, const char *wish, bool is_head)
{
    int number = -1;
    while (!is_free(namer, home, folded(candidate(wish, number)), is_head))
        number++;
    list_add(map_list(namer->declared, folded(candidate(wish, number))), home);
    return candidate(wish, number);
}

static void note_word(const Namer *namer, const char *word, Home *home)
{
    List *homes = map_get(namer->written, word);
    if (home && list_last(homes) != home)
        list_add(homes ? homes : map_list(namer->written, arena_format("%s", word)), home);
}

static void note_words(const Namer *namer, const Passage *passage)
{
    Home *home = home_of_passage(namer->linker, passage);
    FOR_EACH (TextLine, line, map_has(namer->linker->translated, passage) ? NULL : passage->lines)
        FOR_EACH_WORD (word, line->text) {
            bool is_sheltered = line->shelter && map_has(line->shelter->names, word.name);
            if (word.before != '%' && !is_sheltered)
                note_word(namer, word.name, home);
            FOR_EACH (const char, module, is_sheltered ? line->shelter->modules : NULL)
                if (!list_has(map_get(namer->written, word.name), map_get(namer->modules, module)))
                    note_word(namer, word.name, map_get(namer->modules, module));
        }
    FOR_EACH (Passage, inner, passage->inner)
        note_words(namer, inner);
}

static void note_source_names(const Namer *namer)
{
    const Linker *linker = namer->linker;
    const Program *program = linker->input->program;
    FOR_EACH (Module, module, program->modules)
        map_add(namer->global, module->name);
    FOR_EACH (Function, function, program->functions)
        if (!function->module && map_has(linker->passages, function))
            map_add(namer->global, function->name);
    FOR_EACH (Var, global, program->globals)
        if (global->block && global->block->name)
            map_add(namer->global, global->block->name);
    FOR_EACH (Home, home, linker->modules) {
        map_put(namer->modules, home->module->name, home);
        FOR_EACH (const char, name, home->passage->names)
            list_add(map_list(namer->declared, name), home);
    }
    FOR_EACH (SourceFile, source, list_length(linker->modules) ? program->files : NULL)
        FOR_EACH (Passage, passage, source->passages)
            if (linker->is_primal || copy_kind(linker, passage))
                note_words(namer, passage);
}

/* A split file is named after what it holds: a module's copy, a derivative, or else a procedure's copy. */
static const char *stem_of(const Linker *linker, const Home *file)
{
    const LinkInput *input = linker->input;
    const Passage *unit = file->unit;
    const Function *procedure = list_at(unit->functions, 0);
    if (unit->module)
        return (linker->is_primal ? name_in_output : copied_module_name)(input, unit->module->name);
    if (!procedure)
        return name_in_output(input, arena_format("unit%d", list_index(linker->files, file)));
    bool has_derivative = linker->is_primal;
    FOR_EACH (Addition, addition, file->additions)
        has_derivative |= !addition->is_original;
    return named_by(has_derivative ? input->naming.routine : input->naming.copy, procedure->name);
}

static const char *own_name(const Linker *linker, const Home *file)
{
    if (file->stem)
        return arena_format(PREFIX "%s",
                            named_once_by(linker->input->naming.routine, arena_format("%.40s", file->stem)));
    const SourceFile *source = list_at(file->sources, 0);
    const char *single = linker->input->single_name;
    char *stem = arena_adopt(g_path_get_basename(single ? single : source->path), g_free);
    char *dot = single ? NULL : strrchr(stem, '.');
    if (dot)
        *dot = '\0';
    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    return folded(arena_format(PREFIX "%s", name_in_output(linker->input, arena_format("%.40s", stem))));
}

static void name_modules(const Namer *namer)
{
    const Linker *linker = namer->linker;
    FOR_EACH (Home, home, linker->modules) {
        if (!copy_kind(linker, home->passage))
            continue;
        const char *name = claim_global(namer, copied_module_name(linker->input, home->module->name));
        map_put(linker->old_names, home->module, home->module->name);
        if (home->root == home)
            map_put(linker->module_names, home->module->name, name);
        home->module->name = home->is_open ? claim_global(namer, arena_format("%s_all", name)) : name;
    }
    FOR_EACH (Home, file, linker->files) {
        file->support = claim_global(namer, own_name(linker, file));
        file->module->name =
            claim_global(namer, file == linker->pool ? arena_format("%s_data", file->support + strlen(PREFIX))
                                                     : arena_format("%s_own", file->support));
    }
}

static const char *label_of(const Function *function)
{
    const char *label = function->interface ? function->interface->label : NULL;
    return label && *label ? label : NULL;
}

static void relabel(Function *function, const char *label)
{
    Interface *interface = arena_copy(function->interface, sizeof *interface);
    interface->label = label;
    function->interface = interface;
}

static void name_copies(const Namer *namer, const Passage *passage)
{
    const Linker *linker = namer->linker;
    CopyKind kind = copy_kind(linker, passage);
    /* The other mode's output has copies of its own. */
    const char *pattern = linker->input->naming.copy;
    if (kind == COPY_FOR_STATE)
        pattern = name_in_output(linker->input, pattern);
    FOR_EACH (Function, function, kind ? passage->functions : NULL) {
        const char *label = label_of(function);
        if (label) {
            relabel(function, named_by(pattern, label));
            map_put(linker->labels, label, function->interface->label);
        }
        if (!passage->module) {
            map_put(linker->old_names, function, function->name);
            function->name = claim_global(namer, named_by(pattern, function->name));
        }
    }
    FOR_EACH (Passage, inner, passage->inner)
        name_copies(namer, inner);
}

/* A BIND(C) variable is one with the original's, unless both would give it an initial value. */
static void relabel_variables(const Linker *linker)
{
    const List *globals = linker->input->program->globals;
    FOR_EACH (Var, global, globals) {
        const Home *home = global->label && global->initial ? home_of(linker, global->module) : NULL;
        if (!home || !copy_kind(linker, home->passage))
            continue;
        global->label = copied_module_name(linker->input, global->label);
        map_list(linker->bound, global->module);
        diag_note(linker->input->diags, global->span,
                  "'%s' has an initial value, so its copy has the label '%s'", global->name, global->label);
    }
    FOR_EACH (Var, global, globals)
        if (global->label && map_has(linker->bound, global->module))
            list_add(map_get(linker->bound, global->module), global);
}

/* The original's label under the same pattern as its name, with the same tag or number. */
static const char *head_label(const LinkInput *input, const Function *head)
{
    const char *pattern = g_str_equal(head->name, head->origin->name) ? "%" : head_pattern(input, head);
    size_t plain = strlen(named_by(pattern, head->origin->name));
    return arena_format("%s%s", named_by(pattern, label_of(head)),
                        head->name + MIN(strlen(head->name), plain));
}

static void name_function(const Namer *namer, const Addition *addition)
{
    const LinkInput *input = namer->linker->input;
    Function *function = addition->function;
    Home *home = addition->home;
    bool is_head = list_has(input->heads, function);
    bool is_expected = is_head || addition->is_original;
    bool is_external = !home->passage && (is_expected || addition->is_shared || !function->is_private);
    function->module = is_external ? NULL : home->root->module;
    function->is_separate = home->root != home && addition->is_shared;
    function->is_private = !is_external && function->is_private && addition->is_original;
    if (addition->is_original)
        return;
    /* The two modes may make the same helper, with different bodies. */
    const char *wish =
        is_external && !is_head ? named_once_by(input->naming.routine, function->name) : function->name;
    function->name = is_external ? claim_global(namer, wish) : claim_in(namer, home->root, wish, is_head);
    /* An internal procedure may be passed as an argument, and must then keep its characteristics. */
    bool keeps_interface = function->host && !has_new_signature(function);
    function->host = NULL;
    /* As a dummy, a result needs no shape. */
    Var *result = is_head ? NULL : result_parameter(function);
    if (result && result->type->bounds && !result->shape)
        result->is_result = false;
    if (!is_head && !keeps_interface)
        function->interface = NULL;
    else if (is_head && label_of(function) && label_of(function) == label_of(function->origin))
        relabel(function, head_label(input, function));
}

static void name_record(const Namer *namer, Home *root, Record *record)
{
    /* The name is part of what makes it the same type as another, so it changes only if it must. */
    bool keeps_name = (record->is_sequence || record->is_interoperable) &&
                      !(record->name && list_has(map_get(namer->declared, folded(record->name)), root));
    if (!keeps_name)
        record->name = claim_in(namer, root, record->name ? record->name : "record", false);
    record->module = root->module;
    record->is_private = false;
    const List *family = record_family(record);
    FOR_EACH (Record, member, family)
        if (record_parent(member) == record)
            ((Field *)list_at(member->fields, 0))->name = record->name;
}

static void name_data(const Namer *namer, const Addition *addition)
{
    Home *root = addition->home->root;
    Var *global = addition->global;
    Record *record = addition->record;
    if (global) {
        const char *wish = global->name;
        global->name = claim_in(
            namer, root,
            global->enclosing ? arena_format("%s_%s", global->enclosing->name, global->name) : global->name,
            false);
        if (global->is_linear && addition->access == ACCESS_PUBLIC && !g_str_equal(global->name, wish)) {
            const Var *primal = shadow_primal(shadows_holding(namer->linker->input->shadows, global), global);
            diag_note(namer->linker->input->diags, primal->span,
                      "the derivative of '%s' is named '%s', since '%s' is taken", primal->name, global->name,
                      wish);
        }
        global->module = global->block ? NULL : root->module;
        global->enclosing = NULL;
        global->label = global->is_linear ? global->label : NULL;
        global->is_private = false;
    } else if (record) {
        name_record(namer, root, record);
    } else if (addition->block) {
        const Var *member = list_at(addition->block->members, 0);
        addition->block->name = claim_global(
            namer, name_in_output(namer->linker->input, arena_format("%s_common", member->name)));
    }
}

/* To a printer, what a submodule holds is part of its module. */
static void join_submodules(const Linker *linker)
{
    const Program *program = linker->input->program;
    FOR_EACH (Function, function, program->functions)
        if (home_of(linker, function->module))
            function->module = home_of(linker, function->module)->root->module;
    FOR_EACH (Var, global, program->globals)
        if (home_of(linker, global->module))
            global->module = home_of(linker, global->module)->root->module;
    FOR_EACH (Record, record, program->records)
        if (home_of(linker, record->module))
            record->module = home_of(linker, record->module)->root->module;
}

/* Whatever users call or declare goes first, so it is never the one to be numbered. */
static void name_functions(const Namer *namer, bool are_public)
{
    const Linker *linker = namer->linker;
    FOR_EACH (Function, function, linker->functions) {
        const Addition *addition = map_get(linker->additions, function);
        if (!list_has(linker->input->heads, function) && (addition->access == ACCESS_PUBLIC) == are_public)
            name_function(namer, addition);
    }
}

void name_everything(Linker *linker)
{
    const Program *program = linker->input->program;
    Namer namer = {linker, map_new_by_text(), map_new_by_text(), map_new_by_text(), map_new_by_text()};
    note_source_names(&namer);
    FOR_EACH (Home, file, linker->files)
        file->stem = file->unit ? stem_of(linker, file) : NULL;
    name_modules(&namer);
    relabel_variables(linker);
    join_submodules(linker);
    FOR_EACH (Function, head, linker->input->heads)
        if (map_has(linker->additions, head))
            name_function(&namer, map_get(linker->additions, head));
    name_functions(&namer, true);
    FOR_EACH (Function, function, program->functions)
        if (!function->module && !function->body)
            map_add(namer.global, function->name);
    List *homes = list_copy(linker->modules);
    list_add_all(homes, linker->files);
    FOR_EACH (Home, home, homes)
        FOR_EACH (Addition, addition, home->additions)
            name_data(&namer, addition);
    name_functions(&namer, false);
    FOR_EACH (SourceFile, source, program->files)
        FOR_EACH (Passage, passage, source->passages)
            name_copies(&namer, passage);
}
