/* The files that users call: an entry with ADiMat's signature, around the derivative. */
#include "driver/matlab/files.h"

#include "base/format.h"
#include "driver/matlab/guesses.h"
#include "dynamic/derive/derive.h"
#include "front/matlab/directives.h"

#include <string.h>

/* A digit for each of the variables: 1 where it is listed. */
static char *digits_for(const Routine *head, const List *variables, const List *listed, const char *role,
                        Diagnostics *diags)
{
    int count = list_length(variables);
    char *digits = memset(arena_alloc((size_t)count + 1), list_length(listed) ? '0' : '1', (size_t)count);
    FOR_EACH (const char, item, listed) {
        int position = g_ascii_isdigit(*item) ? (int)MIN(g_ascii_strtoull(item, NULL, 10), G_MAXSHORT) - 1
                                              : list_index(variables, map_get(head->by_name, item));
        position = ends_with_rest(variables) ? MIN(position, count - 1) : position;
        if (position >= 0 && position < count) {
            digits[position] = '1';
        } else {
            diag_error(diags, head->span, "'%s' has no %s '%s'", head->name, role, item);
            diag_help(diags, "list its %ss by name, or by position from 1", role);
        }
    }
    return digits;
}

static void force_activity(const Routine *head, const List *variables, char *digits)
{
    FOR_EACH_OF (const char, name, directive_values(head->file, " AD_ACTIVE "))
        FOR_EACH (Var, var, variables)
            if (g_str_equal(var->name, name))
                digits[var_index] = '1';
}

typedef struct {
    const Routine *head;
    const char *name, *mode, *prefix;
    char *varied, *dependents;
    const List *handles;    /* the parameters that FUNCTION_HANDLE marks, by name */
    List *inputs, *outputs; /* of strings: the signature */
    List *passed;           /* the inputs less those that only ADiMat's handles need */
    List *guards;           /* the inputs that the code takes for numbers */
} Entry;

static const char *commas(const List *names)
{
    GString *text = text_new();
    FOR_EACH (const char, name, names)
        text_add(text, "%s%s", name_index ? ", " : "", name);
    return text->str;
}

static const char *derivative_name(const Entry *entry, const Var *var)
{
    const char *name = arena_format("%s%s", entry->prefix, var->name);
    const Var *other = map_get(entry->head->by_name, name);
    return other ? derivative_name(entry, other) : name;
}

static void add_input(Entry *entry, const char *name, bool is_passed)
{
    list_add(entry->inputs, name);
    if (is_passed)
        list_add(entry->passed, name);
}

static void lay_out(Entry *entry, bool is_reverse)
{
    FOR_EACH (Var, parameter, entry->head->parameters) {
        bool is_varied = entry->varied[parameter_index] == '1',
             is_handle = list_has_text(entry->handles, parameter->name);
        if (is_varied && is_reverse)
            list_add(entry->outputs, derivative_name(entry, parameter));
        if (!is_reverse && (is_varied || is_handle))
            add_input(entry, derivative_name(entry, parameter), is_varied);
        add_input(entry, parameter->name, true);
        FOR_EACH_OF (const char, sweep, is_reverse && is_handle ? LIST("rec_", "ret_") : NULL)
            add_input(entry, arena_format("%s%s", sweep, parameter->name), false);
    }
    FOR_EACH (Var, result, entry->head->results) {
        /* A result that is a parameter too has two adjoints, which may share their name as it does. */
        if (entry->dependents[result_index] == '1' && is_reverse)
            add_input(entry, derivative_name(entry, result), true);
        else if (entry->dependents[result_index] == '1')
            list_add(entry->outputs, derivative_name(entry, result));
        list_add(entry->outputs, result->name);
    }
}

static void print_heading(GString *text, const Entry *entry, const char *outputs, const char *inputs)
{
    const char *meaning = g_str_equal(entry->mode, "tangent")  ? "A directional derivative"
                          : g_str_equal(entry->mode, "vector") ? "Derivatives, with the direction first,"
                          : g_str_equal(entry->mode, "taylor") ? "Taylor coefficients"
                                                               : "The adjoint";
    text_add(text, "%sfunction [%s] = %s(%s)\n%% %s of %s.\n", generated_opening, outputs, entry->name,
             inputs, meaning, entry->head->name);
}

static const char *general_call(const Entry *entry, const char *outputs, const char *inputs)
{
    return arena_format("[%s] = adjoin_entry('%s', @%s, '%s', '%s', %s);", outputs, entry->mode,
                        entry->head->name, entry->varied, entry->dependents, inputs);
}

/* Arguments that are left out, or that are not as the code assumes, get a variant of their own. */
static void print_guard(GString *text, const Entry *entry)
{
    int count = list_length(entry->inputs);
    text_add(text, "  if nargin < %d", count);
    FOR_EACH (const char, name, entry->guards)
        text_add(text, " || %s", name);
    g_string_append(text, "\n    adjoin_given = {};\n");
    FOR_EACH (const char, name, entry->passed)
        text_add(text, "    if nargin > %d, adjoin_given{end + 1} = %s; end\n",
                 list_index(entry->inputs, name), name);
    text_add(text, "    %s\n    return\n  end\n",
             general_call(entry, commas(entry->outputs), "adjoin_given"));
}

/* The derivatives are held against their values on the way in, and put in ADiMat's layout on the way out. */
static void print_wide_call(GString *text, const Entry *entry, const Routine *tangent)
{
    List *derivatives = list_new(), *pairs = list_new();
    FOR_EACH (Var, parameter, entry->head->parameters) {
        if (entry->varied[parameter_index] != '1')
            continue;
        list_add(derivatives, derivative_name(entry, parameter));
        list_add_all(pairs, LIST(list_last(derivatives), parameter->name));
    }
    text_add(text, "  [adjoin_count, %s] = adjoin_wide_received(%s);\n", commas(derivatives), commas(pairs));
    text_add(text, "  [%s] = %s(adjoin_count, %s);\n", commas(entry->outputs), tangent->name,
             commas(entry->passed));
    FOR_EACH (Var, result, entry->head->results) {
        const char *name = derivative_name(entry, result);
        if (entry->dependents[result_index] == '1')
            text_add(text, "  %s = adjoin_wide_stacked(%s, adjoin_count);\n", name, name);
    }
}

static void print_calls(GString *text, const Entry *entry, const List *routines, const List *kinds)
{
    const Routine *head = entry->head, *first = list_at(routines, 0), *second = list_at(routines, 1);
    if (*entry->mode != 'r') {
        text_add(text, "  [%s] = %s(%s);\n", commas(entry->outputs), first->name, commas(entry->passed));
        return;
    }
    int parameters = list_length(head->parameters),
        adjoints = list_length(entry->outputs) - list_length(head->results);
    List *arguments = list_copy(entry->passed), *gradients = list_copy(entry->outputs),
         *seeds = list_rest(entry->passed, parameters);
    list_truncate(arguments, parameters);
    list_truncate(gradients, adjoints);
    list_insert(seeds, 0, "adjoin_tape");
    FOR_EACH (Var, parameter, head->parameters)
        if (entry->varied[parameter_index] == '1' && ((Kind *)list_at(kinds, parameter_index))->guessed)
            text_add(text, "  adjoin_is_real_%d = isreal(%s);\n", parameter_index + 1, parameter->name);
    text_add(text, "  [%s, adjoin_tape] = %s(%s);\n", commas(list_rest(entry->outputs, adjoints)),
             first->name, commas(arguments));
    text_add(text, "  [%s] = %s(%s);\n", commas(gradients), second->name, commas(seeds));
    FOR_EACH (Var, parameter, head->parameters) {
        const char *adjoint = derivative_name(entry, parameter);
        if (entry->varied[parameter_index] == '1' && ((Kind *)list_at(kinds, parameter_index))->guessed)
            text_add(text, "  if adjoin_is_real_%d, %s = real(%s); end\n", parameter_index + 1, adjoint,
                     adjoint);
    }
}

static void print_derivative(GString *text, Entry *entry, Specialisation *job, Diagnostics *diags)
{
    job->arguments = list_new();
    job->dependents = list_new();
    FOR_EACH (Var, parameter, entry->head->parameters) {
        Kind *kind = guess_parameter(entry->head, parameter);
        kind->is_varied = entry->varied[parameter_index] == '1';
        list_add(job->arguments, kind);
    }
    for (const char *digit = entry->dependents; *digit; digit++)
        list_add(job->dependents, *digit == '1' ? digit : NULL);
    const Specialised *program = specialise(job, diags);
    FOR_EACH (Var, parameter, entry->head->parameters) {
        const Kind *kind = list_at(job->arguments, parameter_index);
        if (kind->guessed)
            list_add(entry->guards, test_against_guess(kind));
        if (entry->varied[parameter_index] == '1' && job->mode == MODE_TANGENT)
            list_add(entry->guards, arena_format("isobject(%s)", derivative_name(entry, parameter)));
    }
    FOR_EACH (Var, result, job->mode == MODE_REVERSE ? entry->head->results : NULL)
        if (entry->dependents[result_index] == '1')
            list_add(entry->guards, arena_format("isobject(%s)", derivative_name(entry, result)));
    /* Only the general way holds its copy of that state against the original. */
    if (program->has_private_state)
        list_insert(entry->guards, 0, "true");
    const char *inner = job->mode == MODE_REVERSE
                            ? entry->head->name
                            : arena_format("%s_%s", entry->head->name, job->is_wide ? "wide" : "plain");
    const List *routines = derive(program, (Derivation){inner, entry->prefix}, diags);
    print_heading(text, entry, commas(entry->outputs), commas(entry->inputs));
    print_guard(text, entry);
    if (job->is_wide)
        print_wide_call(text, entry, list_at(routines, 0));
    else
        print_calls(text, entry, routines, job->arguments);
    g_string_append(text, "end\n");
    print_program(text, program, routines);
}

static const List *listed_or_directed(const List *listed, const MatlabFile *job_file, const Routine *head,
                                      const char *directives)
{
    listed = list_length(listed) || !job_file ? listed : directive_values(job_file, directives);
    return list_length(listed) ? listed : directive_values(head->file, directives);
}

MatlabOutput write_public(Specialisation *job, Signature signature, Diagnostics *diags)
{
    /* It goes by its file's name. */
    const char *base = arena_adopt(g_path_get_basename(job->head->file->path), g_free);
    if (job->head == list_at(job->head->file->routines, 0))
        job->head->name = arena_format("%.*s", (int)strcspn(base, "."), base);
    const Routine *head = job->head;
    job->is_wide = job->is_vector && !signature.is_series;
    const char *usual = job->mode == MODE_REVERSE ? "a_"
                        : signature.is_series     ? "t_"
                        : job->is_vector          ? "d_"
                                                  : "g_";
    Entry entry = {
        head,
        arena_format("%s%s", signature.function_prefix ? signature.function_prefix : usual, head->name),
        job->mode == MODE_REVERSE ? "reverse"
        : signature.is_series     ? "taylor"
        : job->is_vector          ? "vector"
                                  : "tangent",
        signature.variable_prefix ? signature.variable_prefix : usual,
        digits_for(head, head->parameters,
                   listed_or_directed(signature.independents, signature.job_file, head,
                                      " AD_IVARS AD_IVAR AD_INDEPENDENT "),
                   "parameter", diags),
        digits_for(head, head->results,
                   listed_or_directed(signature.dependents, signature.job_file, head,
                                      " AD_DVARS AD_DVAR AD_DEPENDENT "),
                   "result", diags),
        directive_values(head->file, " FUNCTION_HANDLE "),
        list_new(),
        list_new(),
        list_new(),
        list_new()};
    force_activity(head, head->parameters, entry.varied);
    force_activity(head, head->results, entry.dependents);
    if (!strchr(entry.varied, '1') || !strchr(entry.dependents, '1')) {
        diag_error(diags, head->span, "'%s' has no %s to differentiate", head->name,
                   *entry.varied ? "result" : "parameter");
        diag_help(diags, "name a function that takes numbers and returns some");
    }
    if (diags->errors)
        return (MatlabOutput){entry.name};
    lay_out(&entry, job->mode == MODE_REVERSE);
    GString *text = text_new();
    if (signature.is_series || ends_with_rest(head->parameters) || ends_with_rest(head->results)) {
        bool is_fixed = !ends_with_rest(head->parameters) && !ends_with_rest(head->results);
        const char *outputs = is_fixed ? commas(entry.outputs) : "varargout";
        /* What it will do at run time must be possible. */
        if (is_fixed)
            print_derivative(text_new(), &entry, job, diags);
        print_heading(text, &entry, outputs, is_fixed ? commas(entry.inputs) : "varargin");
        text_add(text, "  %s\nend\n",
                 general_call(&entry, is_fixed ? outputs : "varargout{1:max(nargout, 1)}",
                              is_fixed ? arena_format("{%s}", commas(entry.passed)) : "varargin"));
    } else {
        print_derivative(text, &entry, job, diags);
    }
    return (MatlabOutput){entry.name, diags->errors ? NULL : text->str};
}
