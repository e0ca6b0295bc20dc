/* Input and output statements, each as one piece of text. A FORMAT goes inline, and a jump follows a status.
 */
#include "front/fortran/translate/text.h"

const Node *find_specifier(const Statement *statement, const char *name)
{
    FOR_EACH (Node, specifier, statement->values)
        if (g_str_equal(specifier->text, name))
            return specifier->a;
    return NULL;
}

static bool is_named(const Statement *statement, const char *name)
{
    return g_str_equal(statement->name, name);
}

/* ---- Formats ---- */

static void collect_formats(const List *body, Map *formats)
{
    FOR_EACH (Statement, statement, body) {
        if (statement->kind == STATEMENT_FORMAT)
            map_put(formats, GINT_TO_POINTER(statement->label), statement->name);
        collect_formats(statement->body, formats);
        collect_formats(statement->other, formats);
    }
}

static void say_format(Text *text, const Node *label)
{
    Map *by_unit = text_state(text->t)->formats;
    const ProgramUnit *unit = text->t->scope->unit;
    if (!map_has(by_unit, unit)) {
        map_put(by_unit, unit, map_new());
        collect_formats(unit->body, map_get(by_unit, unit));
    }
    const char *format = map_get(map_get(by_unit, unit), GINT_TO_POINTER(label->integer));
    if (format)
        say_string(text, format);
    else
        refuse(text->t, label->span, "add it, or correct the label", "no FORMAT has the label %lld",
               label->integer);
}

/* ---- Lists ---- */

static bool is_counter_or_call(const Node *node, const void *controls)
{
    FOR_EACH (Node, control, (const List *)controls)
        if (node->kind == NODE_VARIABLE && node->symbol == control->d->symbol)
            return true;
    return node->kind == NODE_CALL;
}

/* The section that an implied DO such as `((a(i, j), i = 1, m), j = 1, n)` stands for, with its controls
 * added to `controls`; NULL if it is of another form. */
static const Node *as_section(const Node *item, List *controls)
{
    List *own = list_new();
    for (; item->kind == NODE_IMPLIED && list_length(item->items) == 1; item = list_at(item->items, 0))
        list_insert(own, 0, item->a);
    if (item->kind != NODE_SUBSCRIPT || item->rank > 0 || node_has(item->a, is_counter_or_call, own))
        return NULL;
    Node *section = arena_copy(item, sizeof *item);
    section->items = list_new();
    FOR_EACH (Node, subscript, item->items) {
        const Node *control = list_at(own, section->rank);
        if (control && subscript->kind == NODE_VARIABLE && subscript->symbol == control->d->symbol) {
            subscript = NEW(Node, NODE_RANGE, 1, control->span, NULL, control->a, control->b, control->c,
                            .type = subscript->type);
            section->rank++;
        }
        if (node_has(subscript, is_counter_or_call, own))
            return NULL;
        list_add(section->items, subscript);
    }
    if (section->rank < list_length(own))
        return NULL;
    list_add_all(controls, own);
    return section;
}

/* Leaves the counter as a loop would. */
static void emit_final_count(Translator *t, const Node *control)
{
    Expr *first = translate_scalar(t, control->a);
    Expr *step = control->c ? translate_scalar(t, control->c) : expr_integer(&type_int, 1);
    Expr *distance = expr_binary(OP_SUB, translate_scalar(t, control->b), expr_copy(first));
    Expr *trips = expr_binary(OP_DIV, expr_binary(OP_ADD, distance, expr_copy(step)), expr_copy(step));
    trips = expr_op(OP_IMAX, trips->type, trips, expr_zero(type_unqualified(trips->type)), NULL);
    emit_assign(&t->at, translate_place(t, control->d),
                expr_binary(OP_ADD, first, expr_binary(OP_MUL, trips, step)));
}

static void say_read(Text *text, const Node *item, bool may_be_skipped)
{
    say_result(text, item, may_be_skipped);
    /* A later item may have this one in a subscript or a bound. */
    if (item->kind != NODE_FOREIGN && item->type->class == DATA_INTEGER)
        list_add_once(text->changed, designator_base(item));
}

static void say_read_in_loop(Text *text, const Node *item)
{
    if (item->kind == NODE_IMPLIED)
        say_implied(text, item, say_read_in_loop);
    else
        say_read(text, item, true);
}

/* Only a procedure of the user's can transfer such a type, and text cannot call one. */
static bool needs_defined_transfer(Translator *t, const Node *item)
{
    return item->type && item->type->class == DATA_DERIVED &&
           (item->type->is_polymorphic || type_contains(element_type(t, item->type), type_is_pointer));
}

/* Whether an item after this implied DO may read what it leaves in its counter. */
static bool is_counter_read_later(const Statement *statement, int index)
{
    const List *control = list_of(((const Node *)list_at(statement->items, index))->a);
    FOR_EACH (Node, item, statement->items)
        if (item_index > index && item->kind != NODE_IMPLIED && node_has(item, is_counter_or_call, control))
            return true;
    return false;
}

/* Returns the controls of the implied DOs that have become sections. */
static List *say_list(Text *text, const Statement *statement, bool may_be_skipped)
{
    List *controls = list_new();
    FOR_EACH (const Node, item, statement->items) {
        say(text, "%s", item_index ? ", " : " ");
        if (needs_defined_transfer(text->t, item))
            refuse(text->t, item->span, "call the procedure that transfers it by name",
                   "defined input and output is not supported");
        const Node *section = item->kind == NODE_IMPLIED && !is_counter_read_later(statement, item_index)
                                  ? as_section(item, controls)
                                  : NULL;
        int first = list_length(text->arguments);
        if (!is_named(statement, "read"))
            say_value(text, section ? section : item);
        else if (section || item->kind != NODE_IMPLIED)
            say_read(text, section ? section : item, may_be_skipped);
        else
            say_read_in_loop(text, item);
        note_item(text, section ? section : item, first);
    }
    return controls;
}

/* ---- Specifiers ---- */

static bool is_jump(const char *name)
{
    return g_strv_contains((const char *[]){"err", "end", "eor", NULL}, name);
}

static bool is_result(const Statement *statement, const Node *specifier)
{
    const char *name = specifier->text;
    if (is_named(statement, "inquire"))
        return !g_strv_contains((const char *[]){"unit", "file", "id", NULL}, name);
    if (g_str_equal(name, "unit"))
        return is_named(statement, "write") && specifier->a->type &&
               specifier->a->type->class == DATA_CHARACTER;
    return g_strv_contains((const char *[]){"iostat", "iomsg", "size", "newunit", NULL}, name) ||
           (g_str_equal(name, "id") && !is_named(statement, "wait"));
}

bool is_replaced_by_status(const Node *specifier, const Var *status)
{
    return status && (is_jump(specifier->text) || g_str_equal(specifier->text, "iostat"));
}

void say_specifier(Text *text, const Statement *statement, const Node *specifier)
{
    const Node *value = specifier->a;
    bool is_format = g_str_equal(specifier->text, "fmt");
    if (value->kind == NODE_LABEL)
        say_format(text, value);
    else if (is_format && value->type && value->type->class == DATA_INTEGER && value->rank == 0)
        refuse(text->t, value->span, "keep the format in a character variable",
               "an ASSIGNed format is not supported");
    else
        (is_result(statement, specifier) ? say_target : say_value)(text, value);
}

/* With a `status`, that takes the place of IOSTAT= and the jumps. */
static void say_specifiers(Text *text, const Statement *statement, Var *status)
{
    static const char *const positional[] = {"unit", "fmt"};
    int count = 0, unnamed = 0;
    say(text, "%s(", text->name);
    FOR_EACH (Node, specifier, statement->values) {
        if (is_replaced_by_status(specifier, status))
            continue;
        say(text, "%s", count ? ", " : "");
        if (count == unnamed && count < (int)G_N_ELEMENTS(positional) &&
            g_str_equal(specifier->text, positional[count]))
            unnamed++;
        else
            say(text, "%s=", specifier->text);
        count++;
        int first = list_length(text->arguments);
        say_specifier(text, statement, specifier);
        note_specifier(text, specifier, first);
    }
    if (status)
        say(text, ", iostat=%s", text_output(text, expr_address(expr_var(status))));
    say(text, ")");
}

/* ---- Jumps ---- */

static Expr *status_test(Translator *t, const char *jump, Var *status)
{
    if (g_str_equal(jump, "err"))
        return expr_binary(OP_GT, expr_var(status), expr_zero(status->type));
    Text *text = text_start(t, "text");
    say(text, "IS_IOSTAT_%s(%s)", in_capitals(jump), text_input(text, expr_var(status)));
    return text_value(text, element_type(t, NEW(DataType, DATA_LOGICAL, t->meaning->kinds.integer, true)));
}

static void emit_jumps(Translator *t, const Statement *statement, Var *status)
{
    const Node *own_status = find_specifier(statement, "iostat");
    if (own_status)
        emit_assign(&t->at, translate_place(t, own_status), expr_var(status));
    Block *block = t->at.block;
    FOR_EACH (Node, specifier, statement->values) {
        if (!is_jump(specifier->text))
            continue;
        t->at.block = emit_if(&t->at, status_test(t, specifier->text, status))->body;
        emit_goto(t, (int)specifier->a->integer);
        t->at.block = block;
    }
    if (own_status)
        return;
    /* A failure that the statement has no label for still ends the program. */
    t->at.block = emit_if(&t->at, expr_binary(OP_NE, expr_var(status), expr_zero(status->type)))->body;
    Text *text = text_start(t, "ERROR STOP");
    text->has_effects = true;
    say(text, "ERROR STOP '%s failed'", in_capitals(statement->name));
    stmt_callee(emit_text(text, NULL))->is_noreturn = true;
    t->at.block = block;
}

static Var *declare_status(Translator *t, const Statement *statement)
{
    FOR_EACH (Node, specifier, statement->values)
        if (is_jump(specifier->text)) {
            Var *status = var_new(
                "status", element_type(t, NEW(DataType, DATA_INTEGER, t->meaning->kinds.integer, true)));
            emit_declare(&t->at, status);
            return status;
        }
    return NULL;
}

void translate_io(Translator *t, const Statement *statement)
{
    Var *status = declare_status(t, statement);
    Block *outer = open_cleanup(t);
    Text *text = text_start(t, in_capitals(statement->name));
    text->has_effects = true;
    list_add_all(text->imports, statement->imports);
    text->transfer = start_transfer(statement);
    (namelist_of(statement) ? say_namelist : say_specifiers)(text, statement, status);
    /* List-directed input may hold null values, or end early at a slash. */
    const Node *format = find_specifier(statement, "fmt");
    bool may_be_skipped =
        status || find_specifier(statement, "iostat") || (format && format->kind == NODE_STAR);
    const List *sections = say_list(text, statement, may_be_skipped);
    link_files(text, statement);
    emit_text(text, NULL);

    emit_deliveries(text);
    FOR_EACH (Node, control, sections)
        emit_final_count(t, control);
    FOR_EACH (Counter, counter, text->finished)
        emit_assign(&t->at, translate_place(t, counter->control->d), expr_var(counter->var));
    close_cleanup(t, outer);
    if (status)
        emit_jumps(t, statement, status);
}
