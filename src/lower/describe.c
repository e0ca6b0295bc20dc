#include "lower/describe.h"

#include "diff/cursor.h"

/* The role of one port, or of one listed component of it. */
typedef struct {
    const Port *port;
    const char *path;
    bool is_independent, is_dependent, is_written, is_read, has_unknown_extent;
} Role;

typedef struct {
    const char *status; /* Tapenade's word for it */
    const char *words;
} Fate;

static bool is_global(const Role *role)
{
    return role->port->var && role->port->var->kind == VAR_GLOBAL;
}

static Fate workspace_fate(const Role *role)
{
    return (Fate){"(loc)", is_global(role)
                               ? "workspace; it needs no setting, and is meaningless on exit"
                               : "workspace as large as its argument; ignored on entry, meaningless on exit"};
}

static Fate tangent_fate(const Role *role, const Directions *directions)
{
    if (!role->port->var || role->port->var->is_result)
        return (Fate){"out", directions->stride
                                 ? "the derivative of the result, after the argument that takes its value"
                                 : "returned; the value itself goes to the last argument"};
    if (role->is_independent)
        return role->is_written
                   ? (Fate){"in-out", "the direction on entry; the derivative of the final value on exit"}
                   : (Fate){"in", "the direction; left as it is"};
    if (role->is_dependent)
        return (Fate){"out", "ignored on entry; on exit, the derivative of each element that is written"};
    return workspace_fate(role);
}

static Fate reverse_fate(const Role *role, const Type *result)
{
    if (!role->port->var || role->port->var->is_result)
        return type_is_pointer(result)
                   ? (Fate){"in-killed", "not used: put the seed in the adjoint of what the result points to"}
                   : (Fate){"in-killed", "the seed of the result"};
    if (role->is_dependent && map_has(role->port->dead_paths, role->path))
        return (Fate){"in-zero", "the seed on entry; zero on exit"};
    if (role->is_dependent && role->is_written && !role->is_read)
        return (Fate){"in-out",
                      "the seed on entry; on exit, zero where the original writes and unchanged elsewhere"};
    if (role->is_dependent && role->is_written)
        return (Fate){"in-out", "the seed on entry; on exit, the adjoint of the entry value: zero where the "
                                "original writes before it reads"};
    if (role->is_dependent)
        return (Fate){"incr", "the gradient is added to what it holds"};
    if (role->is_independent && role->has_unknown_extent)
        return (Fate){"incr",
                      "the gradient is added to what it holds, since its extent is unknown: zero it first"};
    if (role->is_independent)
        return (Fate){"out", "ignored on entry; overwritten with the gradient"};
    return workspace_fate(role);
}

static List *find_roles(const Signature *signature, const Analysis *analysis)
{
    List *roles = list_new();
    Map *read = loaded_cells(analysis, analysis->active);
    const List *terminals = signature_terminals(signature, analysis);
    FOR_EACH (Port, port, signature->ports) {
        bool is_hidden =
            port->var && port->var->kind == VAR_GLOBAL && port->var->is_private && !port->is_named;
        if (!port->has_derivative || port->is_local || is_hidden)
            continue;
        Map *by_path = map_new_by_text();
        FOR_EACH (Terminal, terminal, port->var ? terminals : NULL) {
            if (terminal->port != port || !terminal->cell->has_shadow || !cell_is_floating(terminal->cell))
                continue;
            if (!map_has(by_path, terminal->path)) {
                list_add(roles,
                         NEW(Role, port, terminal->path, terminal->is_independent, terminal->is_dependent));
                map_put(by_path, terminal->path, list_last(roles));
            }
            Role *role = map_get(by_path, terminal->path);
            role->is_written |= terminal->cell->is_written && !is_by_value(terminal->cell);
            role->is_read |= map_has(read, terminal->cell);
            role->has_unknown_extent |= !has_known_extent(terminal->cell);
        }
        if (map_size(by_path) == 0)
            list_add(roles, NEW(Role, port, "", list_length(port->independent) > 0,
                                list_length(port->dependent) > 0));
    }
    return roles;
}

static void describe_directions(GString *text, const Directions *directions)
{
    g_string_append_printf(text,
                           "\nEach real has room for %d derivatives (nbdirsmax), which lie side by side.\n",
                           directions->stride);
    if (directions->source)
        g_string_append(text, "That number is from DIFFSIZES: run adjoin again if it changes there.\n");
    g_string_append(text, directions->is_fixed ? "All are computed.\n"
                          : directions->is_assumed
                              ? "nbdirs must be that number. For another, use -nbdirsmax.\n"
                              : "The first nbdirs are computed.\n");
}

const char *describe_head(const Signature *signature, const Analysis *analysis, const Shadows *shadows,
                          const Directions *directions)
{
    const Function *origin = signature->head->origin;
    bool is_tangent = signature->mode == MODE_TANGENT;
    GString *statuses = text_new();
    GString *text = text_new();
    g_string_printf(text, "The %s of %s.\n\n", is_tangent ? "tangent" : "adjoint", origin->name);
    const List *roles = find_roles(signature, analysis);
    FOR_EACH (Role, role, roles) {
        Fate fate = is_tangent ? tangent_fate(role, directions) : reverse_fate(role, origin->result);
        const char *path = g_strdelimit(arena_format("%s", role->path), ".", origin->interface ? '%' : '.');
        g_string_append_printf(text, "  %s%s%s: %s\n", shadow_name(shadows, role->port->name), path,
                               is_global(role) ? " (global)" : "", fate.words);
        g_string_append_printf(statuses, " %s%s:%s", role->port->name, path, fate.status);
    }
    if (directions->stride)
        describe_directions(text, directions);
    if (signature->is_recorded)
        g_string_append_printf(
            text,
            "\nIt sweeps the last recording, as often as it is called. Pass the arguments that were\n"
            "recorded, and leave alone what %s only reads.\n",
            origin->name);
    else if (signature->spares_dependents)
        g_string_append_printf(text, "\nIt also delivers what %s computes, but not the gradient itself.\n",
                               origin->name);
    else if (is_tangent || signature->with_value)
        g_string_append_printf(text, "\nIt also delivers everything that %s computes.\n", origin->name);
    else
        g_string_append_printf(
            text, "\nIt does not deliver the results of %s: the reals that it writes are left unspecified.\n",
            origin->name);
    if (needs_arguments_apart(signature) && !signature->is_recorded)
        g_string_append(text, "What it writes must not overlap another argument.\n");
    g_string_append_printf(text, "RW status of diff variables:%s", statuses->str);
    if (origin->comment)
        g_string_append_printf(text, "\n\n%s", origin->comment);
    return text->str;
}

const char *describe_callee(const Function *function, Part part)
{
    const Function *origin = function->origin;
    if (part == PART_RECORDING)
        return arena_format(
            "Does what %s does, and records it for the next routine. The adjoints need no values yet.\n"
            "What it writes must not overlap another argument.",
            origin->name);
    if (part == PART_BACKWARD)
        return arena_format(
            "The backward sweep of %s. It adds to the adjoints of what %s reads, from those of\n"
            "what it writes and returns, and takes back what the forward sweep stored.",
            origin->name, origin->name);
    const char *text =
        part == PART_FORWARD
            ? arena_format("The forward sweep of %s. It computes and stores what the gradient needs.",
                           origin->name)
        : function->shadow_result && part == PART_TANGENT
            ? arena_format(
                  "The tangent of %s. It returns the derivative, and the value goes to the last argument.",
                  origin->name)
            : arena_format("The tangent of %s. It also sets the derivatives of what it writes.",
                           origin->name);
    return origin->comment ? arena_format("%s\n\n%s", text, origin->comment) : text;
}
