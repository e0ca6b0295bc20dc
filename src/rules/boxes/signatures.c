/* The argument lists of the user's routines: what is wanted, and whether a supplied one has it.
 *
 * An argument has a derivative if any call needs one. A routine that is among the inputs may have more.
 */
#include "rules/boxes/sites.h"
#include "rules/own.h"

#include <string.h>

Mode part_mode(BoxPart part)
{
    return part == PART_TANGENT_OF_BOX ? MODE_TANGENT : MODE_REVERSE;
}

BoxPart derivative_part(const Site *site, Mode mode)
{
    return mode == MODE_TANGENT ? PART_TANGENT_OF_BOX
           : site->is_split     ? PART_BACKWARD_OF_BOX
                                : PART_ADJOINT_OF_BOX;
}

static const Request *request_for(const Site *site, BoxPart part)
{
    return site->box->requests[part_mode(part)];
}

bool takes_directions(const Site *site, BoxPart part)
{
    const Directions *directions = &request_for(site, part)->directions;
    return directions->stride && !directions->is_fixed && part != PART_FORWARD_OF_BOX;
}

/* Tapenade gives a forward sweep the derivatives of pointers, which in C are all that it can write through.
 */
bool may_be_paired(const Site *site, BoxPart part, const Operand *operand)
{
    if (part != PART_FORWARD_OF_BOX)
        return operand->has_reals;
    return operand->has_reals && operand->role == ROLE_ARGUMENT && type_is_pointer(operand->given) &&
           (!site->routine->interface || type_is_pointer(operand->held));
}

/* ---- Matching ---- */

typedef enum { BY_NAMES, BY_NEED, ALL_REALS } Guess;

static const Type *held_by(const Type *type)
{
    return type_innermost(type_is_data_pointer(type) ? type->element : type);
}

static bool takes_value(const Site *site, const Var *parameter, const Operand *operand)
{
    if (!parameter)
        return false;
    if (!site->routine->interface)
        return type_same(parameter->type, operand->given) ||
               (type_is_data_pointer(parameter->type) && type_is_data_pointer(operand->given) &&
                type_same(held_by(parameter->type), held_by(operand->given)));
    const Type *held = held_by(parameter->type), *given = held_by(operand->given);
    return parameter->type->rank == operand->given->rank &&
           (type_same(held, given) || (held->is_verbatim && given->is_verbatim) ||
            (type_is_pointer(held) && type_is_pointer(given)));
}

static bool takes_derivative(const Site *site, BoxPart part, const Var *parameter, const Operand *operand)
{
    if (!parameter)
        return false;
    const Type *held = held_by(parameter->type);
    bool is_by_address =
        request_for(site, part)->directions.stride ||
        (operand->role == ROLE_ARGUMENT && (type_is_pointer(operand->given) || part != PART_TANGENT_OF_BOX));
    return (type_is_floating(operand->held) ? type_same(held, operand->held)
                                            : held->kind == operand->held->kind) &&
           (site->routine->interface || type_is_pointer(parameter->type) == is_by_address);
}

static bool is_named_for(const Site *site, BoxPart part, const Var *derivative, const Var *value)
{
    if (!derivative->name || !value->name)
        return false;
    const char *letter = part == PART_TANGENT_OF_BOX ? "d" : "b";
    const char *names[] = {named_by(request_for(site, part)->naming.variable, value->name),
                           arena_format("%s_%s", value->name, letter),
                           arena_format("%s%s0", value->name, letter),
                           arena_format("%s%s", part == PART_TANGENT_OF_BOX ? "d" : "ad", value->name)};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_ascii_strcasecmp(derivative->name, names[i]) == 0)
            return true;
    return false;
}

/* The function's own result, where the part has one. */
static bool match_result(const Site *site, BoxPart part, const Function *supplied, Taken *taken,
                         int *position)
{
    const Operand *result = list_at(site->operands, site->arguments);
    const Type *type = site->routine->result;
    bool is_reverse = part == PART_ADJOINT_OF_BOX || part == PART_BACKWARD_OF_BOX;
    int spare = list_length(supplied->parameters) - *position - takes_directions(site, part);
    bool is_paired = result && result->role == ROLE_RESULT && part != PART_FORWARD_OF_BOX && spare > 0;
    bool is_wide = request_for(site, part)->directions.stride;
    if (is_paired && !is_reverse) {
        taken->value = list_at(supplied->parameters, (*position)++);
        taken->derivative = taken->value;
        if (!type_is_pointer(taken->value->type) || !type_same(taken->value->type->element, type))
            return false;
    }
    if (is_paired && (is_reverse || is_wide)) {
        taken->derivative = list_at(supplied->parameters, (*position)++);
        if (!takes_derivative(site, part, taken->derivative, result))
            return false;
    }
    return type_same(supplied->result, is_reverse || (is_paired && is_wide) ? &type_void : type);
}

static List *match(const Site *site, BoxPart part, Guess guess, Map *needed)
{
    const Function *supplied = site->box->supplied[part];
    List *all = list_new();
    int position = 0;
    for (int i = 0; i < site->arguments; i++) {
        const Operand *operand = list_at(site->operands, i);
        Taken *taken = NEW(Taken, list_at(supplied->parameters, position++));
        Var *next = list_at(supplied->parameters, position);
        if (!takes_value(site, taken->value, operand))
            return NULL;
        if (may_be_paired(site, part, operand) && takes_derivative(site, part, next, operand) &&
            (guess == BY_NAMES ? is_named_for(site, part, next, taken->value)
                               : guess == ALL_REALS || map_has(needed, operand->key)))
            taken->derivative = list_at(supplied->parameters, position++);
        else if (may_be_paired(site, part, operand) &&
                 (guess == ALL_REALS || (guess == BY_NEED && map_has(needed, operand->key))))
            return NULL;
        list_add(all, taken);
    }
    list_add(all, NEW(Taken, NULL));
    if (!match_result(site, part, supplied, list_last(all), &position))
        return NULL;
    const Var *count = takes_directions(site, part) ? list_at(supplied->parameters, position++) : NULL;
    return position == list_length(supplied->parameters) && (!count || type_is_integral(held_by(count->type)))
               ? all
               : NULL;
}

List *match_supplied(const Site *site, BoxPart part, Map *needed)
{
    List *found = NULL;
    for (Guess guess = BY_NAMES; site->box->supplied[part] && !found && guess <= ALL_REALS; guess++)
        found = guess != BY_NEED || needed ? match(site, part, guess, needed) : NULL;
    return found;
}

static bool is_needed(const Site *site, BoxPart part, const Operand *operand)
{
    return may_be_paired(site, part, operand) && map_has(site->box->needed[part_mode(part)], operand->key);
}

bool is_paired(const Site *site, BoxPart part, int index)
{
    const Operand *operand = list_at(site->operands, index);
    const List *taken =
        operand->role <= ROLE_RESULT ? match_supplied(site, part, site->box->needed[part_mode(part)]) : NULL;
    return taken ? ((const Taken *)list_at(taken, index))->derivative != NULL
                 : is_needed(site, part, operand);
}

/* ---- Saying what is wanted ---- */

static void add_item(GString *list, const char *item)
{
    g_string_append_printf(list, "%s%s", list->len ? ", " : "", item);
}

/* A pointer to rows keeps their lengths. `last` is a further dimension, or empty. */
static const char *c_pointer(const char *held, const Type *target, const char *name, const char *last)
{
    GString *lengths = text_new();
    for (; target->kind == TYPE_ARRAY; target = target->element)
        g_string_append_printf(lengths, "[%ld]", target->length);
    return lengths->len || *last ? arena_format("%s(*%s)%s%s", held, name, lengths->str, last)
                                 : arena_format("%s*%s", held, name);
}

static const char *c_argument(const Operand *operand)
{
    const Type *type = operand->given;
    if (type_is_data_pointer(type))
        return c_pointer(c_type_text(type_innermost(type->element)), type->element, operand->name, "");
    return type_is_pointer(type)
               ? arena_format("%s(*%s)()", c_type_text(type->element->element), operand->name)
               : arena_format("%s%s", c_type_text(type), operand->name);
}

static const char *c_derivative(const Site *site, BoxPart part, const Operand *operand, const char *name)
{
    const Request *request = request_for(site, part);
    const char *held =
        type_is_floating(operand->held) || !operand->held->record
            ? c_type_text(operand->held)
            : arena_format("%s ", named_by(request->naming.module,
                                           g_strchomp(arena_format("%s", c_type_text(operand->held)))));
    const char *row = request->directions.stride && type_is_floating(operand->held) ? "[NBDirsMax]" : "";
    bool is_tangent = part == PART_TANGENT_OF_BOX;
    if (operand->role == ROLE_ARGUMENT && type_is_pointer(operand->given))
        return c_pointer(is_tangent && type_is_const(operand->given->element) ? arena_format("const %s", held)
                                                                              : held,
                         operand->given->element, name, row);
    return is_tangent == (operand->role == ROLE_RESULT) ? c_pointer(held, operand->held, name, row)
                                                        : arena_format("%s%s%s", held, name, row);
}

static const char *wanted_blocks(const Site *site, BoxPart part)
{
    const Naming *naming = &request_for(site, part)->naming;
    GString *text = text_new();
    const SharedBlock *block = NULL;
    FOR_EACH (Operand, operand, site->operands) {
        if (!operand->global || operand->is_unread_by_adjoint || !is_needed(site, part, operand))
            continue;
        if (operand->global->block != block) {
            block = operand->global->block;
            g_string_append_printf(text, ", with COMMON /%s/",
                                   named_by(naming->routine, *block->name ? block->name : "blank"));
        } else {
            g_string_append_c(text, ',');
        }
        g_string_append_printf(text, " %s", named_by(naming->variable, operand->name));
    }
    return text->str;
}

static const char *wanted_signature(const Site *site, BoxPart part)
{
    const Request *request = request_for(site, part);
    bool is_c = !site->routine->interface;
    bool has_result = site->routine->result->kind != TYPE_VOID &&
                      (part == PART_TANGENT_OF_BOX || part == PART_FORWARD_OF_BOX);
    GString *list = text_new();
    FOR_EACH (Operand, operand, site->operands) {
        bool is_result = operand->role == ROLE_RESULT;
        bool has_derivative = operand->role <= ROLE_RESULT && is_needed(site, part, operand);
        const char *name = named_by(request->naming.variable, operand->name);
        if (operand->role == ROLE_ARGUMENT || (is_result && has_derivative && part == PART_TANGENT_OF_BOX))
            add_item(list, is_c ? c_argument(operand) : operand->name);
        if (has_derivative && !(is_result && part == PART_TANGENT_OF_BOX && !request->directions.stride))
            add_item(list, is_c ? c_derivative(site, part, operand, name) : name);
        has_result &= !(is_result && has_derivative && request->directions.stride);
    }
    if (takes_directions(site, part))
        add_item(list, is_c ? "int nbdirs" : "nbdirs");
    const char *start = is_c         ? c_type_text(has_result ? site->routine->result : &type_void)
                        : has_result ? "FUNCTION "
                                     : "SUBROUTINE ";
    return arena_format("%s%s(%s)%s", start, site->box->names[part], list->str, wanted_blocks(site, part));
}

static const char *describe_part(BoxPart part)
{
    static const char *const descriptions[] = {"tangent", "adjoint", "forward sweep", "backward sweep"};
    return descriptions[part];
}

bool report_part(const Site *site, BoxPart part, Diagnostics *diags)
{
    const Box *box = site->box;
    const Function *supplied = box->supplied[part];
    if (!supplied) {
        diag_note(diags, site->span, "'%s' has no source, so the output calls your %s: %s", box->name,
                  describe_part(part), wanted_signature(site, part));
        diag_help(diags, "%s",
                  box->description ? "link it with the output; if it is among the inputs, it is checked"
                                   : "link it with the output. The routine is taken to read and write all "
                                     "its arguments, and nothing else; -ext can say otherwise");
        diag_code(diags, "AD09", site->caller->name);
        return true;
    }
    const List *taken = match_supplied(site, part, box->needed[part_mode(part)]);
    const Operand *missed = NULL;
    FOR_EACH (Operand, operand, taken ? site->operands : NULL)
        if (operand->role <= ROLE_RESULT && is_needed(site, part, operand) &&
            !is_paired(site, part, operand_index))
            missed = missed ? missed : operand;
    if (taken && !missed)
        return true;
    if (missed)
        diag_error(diags, supplied->span,
                   "'%s' has no derivative for '%s', and one passes through that at %s:%d", supplied->name,
                   missed->name, site->span.file, site->span.line);
    else
        diag_error(diags, supplied->span,
                   "'%s' does not have the signature of the %s of '%s', as that is called at %s:%d",
                   supplied->name, describe_part(part), box->name, site->span.file, site->span.line);
    diag_help(diags, "declare it as %s%s", wanted_signature(site, part),
              missed && !box->description ? "; or say with -ext what the routine reads and writes" : "");
    diag_code(diags, "AD16", supplied->name);
    return false;
}

static bool are_alike(const Record *a, const Record *b)
{
    FOR_EACH (Field, field, list_length(a->fields) == list_length(b->fields) ? a->fields : NULL) {
        const Field *other = list_at(b->fields, field_index);
        if (g_strcmp0(field->name, other->name) != 0 || type_bytes(field->type) != type_bytes(other->type))
            return false;
    }
    return list_length(a->fields) == list_length(b->fields);
}

void check_members(const Site *site, BoxPart part, int index, const Record *wanted, Diagnostics *diags)
{
    const Taken *taken = list_at(match_supplied(site, part, site->box->needed[part_mode(part)]), index);
    const Record *given = taken ? held_by(taken->derivative->type)->record : NULL;
    if (!given || !given->fields || are_alike(given, wanted))
        return;
    GString *members = text_new();
    FOR_EACH (Field, field, wanted->fields)
        add_item(members, field->name ? field->name : "an anonymous one");
    const Function *supplied = site->box->supplied[part];
    diag_error(diags, supplied->span, "the type of '%s' in '%s' does not have just the active members",
               taken->derivative->name, supplied->name);
    diag_help(diags, "give it these, in order: %s", members->str);
    diag_code(diags, "AD16", supplied->name);
}
