/* Lets the analysis see a value that goes out to a file and comes back, so that its derivative is kept
 * (prepare/files.c) or its loss refused.
 *
 * Hidden globals stand for three stages of data: written to a unit, readable from a unit, and in a closed
 * file. Each is kept apart by unit number or file name where that is a constant; anything else may be any of
 * them. Written data only becomes readable by positioning, so a log and an input file do not meet.
 */
#include "front/fortran/translate/text.h"
#include "front/fortran/translate/values/values.h"

#include <string.h>

static Expr *hidden(Text *text, const char *stage, const char *key)
{
    Map *globals = text_state(text->t)->hidden;
    const char *name = arena_format("%s_%s", stage, key);
    Var *global = map_get(globals, name);
    if (!global) {
        global = NEW(Var, arena_format("adjoin_file%u", (unsigned)map_size(globals)), &type_int, VAR_GLOBAL,
                     .is_library = true);
        map_put(globals, name, global);
    }
    return expr_address(expr_var(global));
}

/* In both of these, a NULL key is one that is not known. */
static void takes(Text *text, const char *stage, const char *key)
{
    text_input(text, hidden(text, stage, key ? key : "all"));
    if (key)
        text_input(text, hidden(text, stage, "unknown"));
}

static void gives(Text *text, const char *stage, const char *key)
{
    text_output(text, hidden(text, stage, key ? key : "unknown"));
    text_only_writes(text);
    text_output(text, hidden(text, stage, "all"));
    text_only_writes(text);
}

static const char *file_key(const Statement *open)
{
    const Node *file = find_specifier(open, "file");
    if (!file || file->kind != NODE_STRING)
        return NULL;
    return arena_format("'%s", g_strchomp(arena_adopt(g_path_get_basename(file->text), g_free)));
}

/* The OPEN statements of this procedure for a unit, since its last CLOSE. */
static List *openings(Text *text, const Node *unit)
{
    const void *variable = unit->kind == NODE_VARIABLE ? unit->symbol : (const void *)unit;
    return map_list(text_state(text->t)->opened,
                    unit->kind == NODE_INTEGER
                        ? arena_format("%p %lld", (void *)text->t->function, unit->integer)
                        : arena_format("%p %p", (void *)text->t->function, variable));
}

static bool is_specified_as(const Statement *statement, const char *name, const char *word)
{
    const Node *value = find_specifier(statement, name);
    return value && value->kind == NODE_STRING && g_ascii_strcasecmp(value->text, word) == 0;
}

static void link_close(Text *text, const Node *unit, const char *key)
{
    List *opens = openings(text, unit);
    takes(text, "written", key);
    FOR_EACH (Statement, open, opens)
        if (!is_specified_as(open, "action", "read") && !is_specified_as(open, "status", "scratch"))
            gives(text, "closed", file_key(open));
    if (!opens->len)
        gives(text, "closed", NULL);
    list_truncate(opens, 0);
}

void link_renaming(Text *text)
{
    takes(text, "closed", NULL);
    gives(text, "closed", NULL);
}

static bool opens_old_data(const Statement *open)
{
    return !is_specified_as(open, "action", "write") && !is_specified_as(open, "status", "new") &&
           !is_specified_as(open, "status", "replace") && !is_specified_as(open, "status", "scratch");
}

void link_files(Text *text, const Statement *statement)
{
    const char *action = statement->name;
    bool is_read = g_str_equal(action, "read");
    const Node *unit = find_specifier(statement, "unit");
    unit = unit ? unit : find_specifier(statement, "newunit");
    if (!unit || unit->kind == NODE_STAR || (unit->type && unit->type->class == DATA_CHARACTER))
        return;
    const char *key = unit->kind == NODE_INTEGER ? arena_format("%lld", unit->integer) : NULL;
    /* The standard streams cannot be read back. */
    if (key && (unit->integer == 0 || unit->integer == 6) && !g_str_equal(action, "open"))
        return;
    bool positions = find_specifier(statement, "rec") || find_specifier(statement, "pos") ||
                     g_str_equal(action, "rewind") || g_str_equal(action, "backspace");
    if (positions) {
        takes(text, "written", key);
        gives(text, "readable", key);
    }
    /* A unit that is never opened has a file of its own, which outlasts CLOSE. */
    const char *unopened =
        key && !openings(text, unit)->len ? arena_format("%p %s", (void *)text->t->function, key) : NULL;
    if (is_read) {
        takes(text, "readable", key);
        if (unopened)
            takes(text, "unopened", unopened);
    } else if (g_str_equal(action, "write")) {
        gives(text, "written", key);
    } else if (g_str_equal(action, "close")) {
        if (unopened)
            gives(text, "unopened", unopened);
        link_close(text, unit, key);
    } else if (g_str_equal(action, "open")) {
        list_add(openings(text, unit), statement);
        if (!opens_old_data(statement))
            return;
        takes(text, "closed", file_key(statement));
        /* No constant is the number of a new unit. */
        gives(text, "readable", find_specifier(statement, "newunit") ? "new" : key);
    }
}

Transfer *start_transfer(const Statement *statement)
{
    static const char *const actions[] = {
        [FILE_READ] = "read",           [FILE_WRITE] = "write", [FILE_REWIND] = "rewind",
        [FILE_BACKSPACE] = "backspace", [FILE_END] = "endfile", [FILE_OPEN] = "open",
        [FILE_CLOSE] = "close"};
    if (find_specifier(statement, "fmt") || namelist_of(statement))
        return NULL;
    for (FileAction action = FILE_READ; action <= FILE_CLOSE; action++)
        if (g_str_equal(statement->name, actions[action]))
            return NEW(Transfer, action, .items = list_lasting(list_new()));
    return NULL;
}

int whole_argument(const Text *text, const Node *node, int first)
{
    const Expr *argument = list_length(text->arguments) == first + 1 ? list_last(text->arguments) : NULL;
    const char *name = arena_format("{%d}", first);
    const Type *type = !argument                         ? NULL
                       : type_is_pointer(argument->type) ? argument->type->element
                                                         : argument->type;
    bool is_whole = type && type_is_scalar(type) && !type_is_pointer(type) &&
                    g_str_has_suffix(text->text->str, name) &&
                    strchr(" (=", text->text->str[text->text->len - strlen(name) - 1]);
    return is_whole && (argument->type->rank > 0) == (node->rank > 0) && !depends_on_text(text, node) ? first
                                                                                                      : -1;
}

void note_specifier(Text *text, const Node *specifier, int first)
{
    const Node *value = specifier->a;
    bool is_unit = g_str_equal(specifier->text, "unit") || g_str_equal(specifier->text, "newunit");
    if (!text->transfer ||
        !(is_unit || g_str_equal(specifier->text, "rec") || g_str_equal(specifier->text, "pos")))
        return;
    FileOperand *operand = NEW(FileOperand, whole_argument(text, value, first), value->integer);
    if (operand->argument < 0 && value->kind != NODE_INTEGER)
        text->transfer = NULL;
    else
        *(is_unit ? &text->transfer->unit : &text->transfer->position) = operand;
}

static bool may_be_real(const Node *node, const void *unused)
{
    (void)unused;
    return node->type && node->type->class != DATA_INTEGER && node->type->class != DATA_LOGICAL &&
           node->type->class != DATA_CHARACTER;
}

void note_item(Text *text, const Node *item, int first)
{
    if (!text->transfer)
        return;
    bool is_number = item->kind != NODE_IMPLIED && item->type &&
                     (item->type->class == DATA_REAL || item->type->class == DATA_INTEGER ||
                      item->type->class == DATA_LOGICAL);
    FileOperand *operand = NEW(FileOperand, -1);
    if (is_number) {
        operand->is_real = item->type->class == DATA_REAL;
        operand->argument = operand->is_real || item->rank ? whole_argument(text, item, first) : -1;
        operand->bytes =
            item->rank && operand->argument < 0 ? 0 : (int)type_bytes(element_type(text->t, item->type));
    }
    bool is_constant = item->rank == 0 && list_length(text->arguments) == first;
    if (operand->is_real)
        text->transfer->hides_reals |=
            (operand->argument < 0 && !is_constant) || operand->bytes > type_double.bytes;
    else if (!is_number)
        text->transfer->hides_reals |= node_has(item, may_be_real, NULL);
    list_add(text->transfer->items, operand);
}
