/* Legal names that are unique whatever their case, and the USE statements that bring others' names in. */
#include "print/fortran/procedure/printer.h"

#include <string.h>

enum { LONGEST_NAME = 63, ROOM_FOR_NUMBER = 7 };

/* Moves the letters from `first` on to those from `target` on. */
static const char *recased(const char *text, char first, char target)
{
    char *copy = scratch_copy(text, strlen(text) + 1);
    for (char *c = copy; *c; c++)
        if (*c >= first && *c <= first + ('z' - 'a'))
            *c = (char)(*c - first + target);
    return copy;
}

const char *upper(const char *text)
{
    return recased(text, 'a', 'A');
}

static const char *lower(const char *text)
{
    return recased(text, 'A', 'a');
}

static bool is_name_character(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

static const char *legal(const char *wish)
{
    char *name = scratch_format("%s%.*s", g_ascii_isalpha(*wish) ? "" : "x",
                                LONGEST_NAME - !g_ascii_isalpha(*wish), wish);
    for (char *c = name; *c; c++)
        if (!is_name_character(*c))
            *c = '_';
    return name;
}

static const char *numbered(const char *name, int number)
{
    return scratch_format("%.*s%s%d", LONGEST_NAME - ROOM_FOR_NUMBER, name,
                          g_ascii_isdigit(name[strlen(name) - 1]) ? "_" : "", number);
}

static const char *claim_plainly(Printer *p, const char *wish)
{
    const char *base = legal(wish);
    const char *name = base;
    const char *key = lower(name);
    for (const char *counter = NULL; map_has(p->taken, key) || map_has(p->reserved, key); key = lower(name)) {
        counter = counter ? counter : scratch_format("#%s", key);
        name = numbered(base, map_count(p->taken, counter, 1));
    }
    map_put(p->taken, key, name);
    return name;
}

/* gfortran takes a local for its host's derived type of that name, where it is an actual argument. */
static bool may_hide_type(const Module *host, const char *name)
{
    bool is_hiding = host && list_has_text(host->type_names, name);
    FOR_EACH (Module, used, host ? host->uses : NULL)
        is_hiding |= list_has_text(used->type_names, name);
    return is_hiding;
}

const char *claim_name(Printer *p, const char *wish)
{
    return claim_plainly(
        p, p->sees_unknown_names || may_hide_type(p->module, wish) ? scratch_format("%s_", wish) : wish);
}

const char *claim_exactly(Printer *p, const char *name)
{
    const char *key = lower(name);
    const char *holder = map_get(p->taken, key);
    if (map_add(p->reserved, key) && holder && strcmp(holder, name) != 0)
        p->must_retry = true;
    if (!holder)
        map_put(p->taken, key, name);
    return name;
}

/* Calls `visit` on each word outside quotes that is no component, operator or part of a number, and whose
 * first character has one of these classes. */
static void scan_words(Printer *p, const char *text, GAsciiType first,
                       void (*visit)(Printer *, const char *word, const char *after))
{
    for (const char *c = text; *c;) {
        const char *end = c + 1;
        if (*c == '\'' || *c == '"') {
            end = strchr(end, *c) ? strchr(end, *c) + 1 : end;
        } else if (is_name_character(*c)) {
            while (is_name_character(*end))
                end++;
            if (g_ascii_table[(guchar)*c] & first && (c == text || c[-1] != '%') && *end != '.')
                visit(p, scratch_format("%.*s", (int)MIN(LONGEST_NAME, end - c), c), end);
        }
        c = end;
    }
}

static void reserve_word(Printer *p, const char *word, const char *after)
{
    bool is_keyword = after[0] == '=' && after[1] != '=' && after[1] != '>';
    if (!is_keyword)
        map_add(p->reserved, lower(word));
}

void reserve_words(Printer *p, const char *verbatim_text)
{
    scan_words(p, verbatim_text, G_ASCII_ALPHA, reserve_word);
}

static void note_word(Printer *p, const char *word, const char *after)
{
    static const char *const keywords[] = {"TYPE",   "CLASS",   "INTENT",  "BIND",
                                           "RESULT", "INTEGER", "COMPLEX", NULL};
    static const char *const c_names[] = {"C_PTR",
                                          "C_NULL_PTR",
                                          "C_LOC",
                                          "C_FUNLOC",
                                          "C_F_POINTER",
                                          "C_F_PROCPOINTER",
                                          "C_FUNPTR",
                                          "C_ASSOCIATED",
                                          "C_NULL_FUNPTR",
                                          "C_INT8_T",
                                          "C_INT16_T",
                                          "C_INT32_T",
                                          "C_INT64_T",
                                          "C_FLOAT",
                                          "C_DOUBLE",
                                          "C_LONG_DOUBLE",
                                          "C_FLOAT_COMPLEX",
                                          "C_DOUBLE_COMPLEX",
                                          "C_LONG_DOUBLE_COMPLEX",
                                          "C_BOOL",
                                          NULL};
    if ((*after != '(' && !g_str_has_prefix(word, "C_")) || map_has(p->keyed, word) ||
        g_strv_contains(keywords, word))
        return;
    map_put(p->keyed, word, claim_exactly(p, word));
    if (g_strv_contains(c_names, word))
        add_use(p, (Use){"ISO_C_BINDING", word, word, true});
}

void put_code(Printer *p, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *statement = scratch_vformat(format, arguments);
    va_end(arguments);
    scan_words(p, statement, G_ASCII_UPPER, note_word);
    put_labelled(p->page, 0, statement);
}

FortranPage *write_to(Printer *p, FortranPage *page)
{
    FortranPage *outer = p->page;
    p->page = page;
    return outer;
}

const char *joined(const List *texts)
{
    if (list_length(texts) <= 1)
        return list_length(texts) ? list_at(texts, 0) : "";
    size_t size = 0;
    FOR_EACH (const char, text, texts)
        size += strlen(text) + strlen(", ");
    char *all = pool_take(pool_current(), size);
    char *end = all;
    FOR_EACH (const char, text, texts)
        end = g_stpcpy(text_index ? g_stpcpy(end, ", ") : end, text);
    return all;
}

void add_use(Printer *p, Use use)
{
    use.module = claim_exactly(p, upper(use.module));
    use.is_conditional = p->page->is_conditional;
    FOR_EACH (Use, known, use.is_conditional ? NULL : p->uses)
        known->is_conditional &= strcmp(known->module, use.module) != 0;
    if (map_add(p->keyed, lower(scratch_format("use %s %s", use.module, use.name ? use.local : ""))))
        list_add(p->uses, scratch_copy(&use, sizeof use));
}

void add_imports(Printer *p, const List *imports)
{
    FOR_EACH (const Import, import, imports) {
        const char *local = import->local ? import->local : import->name;
        if (local)
            claim_exactly(p, upper(local));
        if (import->module != p->module)
            add_use(p, (Use){import->module->name, import->name, local, import->module->is_intrinsic});
        else if (p->is_interface && local && !list_has_text(p->imports, local))
            list_add(p->imports, local);
    }
}

const char *module_entity(Printer *p, const void *entity, const Module *module, const char *name)
{
    const char *local = map_get(p->names, entity);
    if (local)
        return local;
    const char *key = scratch_format("%s of %s", name, module->name);
    local = map_get(p->keyed, key);
    if (!local && module == p->module) {
        local = claim_exactly(p, name);
        /* The host may have a variable of that name as much as this unit. */
        if (p->host)
            claim_exactly(p->host, name);
        if (p->is_interface && !p->function->is_separate)
            list_add(p->imports, name);
    } else if (!local) {
        /* A name that an earlier attempt reserved is free for what it was reserved for. */
        bool is_free = g_ascii_isupper(*name) && !map_has(p->taken, lower(name));
        local = is_free ? claim_exactly(p, name) : claim_name(p, name);
        add_use(p, (Use){module->name, name, local, module->is_intrinsic});
    }
    map_put(p->keyed, key, local);
    map_put(p->names, entity, local);
    return local;
}

/* A variable of this unit's module keeps its name, so a local that has taken it must give way. */
static const char *host_variable(Printer *p, const Var *var)
{
    const char *name = lower(var->name);
    if (map_has(p->taken, name) && !map_has(p->reserved, name))
        p->must_retry = true;
    return module_entity(p, var, var->module, name);
}

const char *name_of_variable(Printer *p, const Var *var)
{
    const char *name = map_get(p->names, var);
    if (name)
        return name;
    bool is_in_module = var->kind == VAR_GLOBAL && var->module && !var->block;
    if (is_in_module)
        return var->module == p->module ? host_variable(p, var)
                                        : module_entity(p, var, var->module, lower(var->name));
    name = (var->kind == VAR_PARAMETER ? claim_plainly : claim_name)(p, lower(var->name));
    map_put(p->names, var, name);
    if (var->kind == VAR_GLOBAL && (!var->block || map_add(p->names, var->block)))
        list_add(p->globals, var);
    else if (var->kind == VAR_LOCAL && var != p->result)
        list_add(p->locals, var);
    return name;
}

const char *name_of_function(Printer *p, const Function *function)
{
    const char *name = map_get(p->names, function);
    if (name)
        return name;
    if (function->module && !is_c_routine(function))
        return module_entity(p, function, function->module, upper(function->name));
    if (is_c_routine(function) && function->is_library)
        return support_routine(p, function);
    const char *key = scratch_format("external %s", function->name);
    name = map_get(p->keyed, key);
    if (!name) {
        name = is_c_routine(function) ? claim_name(p, upper(function->name))
                                      : claim_exactly(p, upper(function->name));
        map_put(p->keyed, key, name);
        list_add(p->externals, is_c_routine(function)
                                   ? c_model(function, name, support_label(p, function->name))
                                   : function);
    }
    map_put(p->names, function, name);
    return name;
}

const char *name_of_record(Printer *p, const Record *record)
{
    const char *name = map_get(p->names, record);
    if (name)
        return name;
    if (record->module)
        return module_entity(p, record, record->module, upper(record->name));
    /* A sequence type is the same as another only under the same name. */
    if (p->host)
        list_add(p->imports, name = claim_exactly(p, name_of_record(p->host, record)));
    else if (record->name && (record->is_sequence || record->is_interoperable) &&
             !map_has(p->keyed, upper(record->name)))
        name = claim_exactly(p, upper(record->name));
    else
        name = claim_name(p, upper(record->name ? record->name : "record"));
    map_put(p->keyed, name, name);
    map_put(p->names, record, name);
    if (!p->host)
        list_add(p->records, record);
    return name;
}

const char *name_of_field(const Field *field)
{
    const char *name = lower(legal(field->name ? field->name : "part"));
    int position = 0;
    bool is_repeated = false;
    FOR_EACH (const Field, other, field->owner->fields) {
        position = other == field ? other_index + 1 : position;
        is_repeated |= !position && g_ascii_strcasecmp(other->name ? other->name : "part", name) == 0;
    }
    return is_repeated ? scratch_format("%.*s_%d", LONGEST_NAME - ROOM_FOR_NUMBER, name, position) : name;
}

static void print_use(Printer *p, const Use *first)
{
    g_autoptr(List) names = list_on_heap();
    const char *nature = first->is_intrinsic ? ", INTRINSIC ::" : "";
    FOR_EACH (const Use, use, p->uses) {
        if (strcmp(use->module, first->module) != 0)
            continue;
        if (!use->name)
            put_statement(p->page, "USE%s %s", nature, use->module);
        else if (g_ascii_strcasecmp(use->name, use->local) == 0)
            list_add(names, use->name);
        else
            list_add(names, scratch_format("%s => %s", use->local, use->name));
    }
    if (list_length(names))
        put_statement(p->page, "USE%s %s, ONLY: %s", nature, first->module, joined(names));
}

void print_uses(Printer *p)
{
    Map *printed = map_new_by_text();
    FOR_EACH (const Use, use, p->uses) {
        p->page->is_conditional = use->is_conditional;
        if (map_add(printed, use->module))
            print_use(p, use);
    }
    p->page->is_conditional = false;
    if (list_length(p->imports))
        put_statement(p->page, "IMPORT :: %s", joined(p->imports));
}
