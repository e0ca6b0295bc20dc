/* Reads -set:
 *
 *     setting = part { ("." | "%") part } [ "=" values ]
 *     part    = name { "[" extent "]" }
 *     values  = value { "," value }, or the text of a string or the name of a routine
 *     value   = number [ ":" number ]
 */
#include "diff/extents.h"
#include "validate/parts.h"

#include <math.h>
#include <string.h>

static const char form_help[] = "write it as -set n=10, -set x=0.5,1.5, -set p.mass=1:2 or -set 'work[3*n]'";

Port *port_of_global(Signature *signature, Var *global)
{
    if (!signature_port(signature, global))
        list_add(signature->ports,
                 NEW(Port, global, global->name, list_new(), list_new(), .extents = map_new_by_text()));
    return signature_port(signature, global);
}

static Port *port_named(Signature *signature, const Program *program, const char *name, Diagnostics *diags)
{
    List *names = list_new();
    FOR_EACH (Port, port, signature->ports) {
        if (port->var && g_str_equal(port->name, name))
            return port;
        list_add(names, port->name);
    }
    FOR_EACH (Var, global, program->globals)
        if (!global->enclosing && !global->is_library && g_str_equal(global->name, name))
            return port_of_global(signature, global);
    diag_error(diags, signature->head->span, "-set names '%s', which is no argument of '%s', nor a global",
               name, signature->head->name);
    if (nearest_name(name, names))
        diag_help(diags, "did you mean '%s'?", nearest_name(name, names));
    else
        diag_help(diags, "%s", form_help);
    return NULL;
}

/* Fortran's names are kept in lower case. */
static const char *take_name(const char **at, bool is_fortran)
{
    size_t length = strspn(*at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$");
    char *name = is_fortran ? g_ascii_strdown(*at, (gssize)length) : g_strndup(*at, length);
    *at += length;
    return arena_adopt(name, g_free);
}

/* What stands between a bracket and its partner; NULL if it has none. */
static const char *take_bracketed(const char **at)
{
    const char *start = *at + 1;
    for (int depth = 0; **at; ++*at) {
        depth += (**at == '[') - (**at == ']');
        if (!depth)
            return arena_format("%.*s", (int)((*at)++ - start), start);
    }
    return NULL;
}

static Setting *refuse_form(const char *text, Diagnostics *diags)
{
    diag_error(diags, (Span){0}, "-set '%s' is not understood", text);
    diag_help(diags, "%s", form_help);
    return NULL;
}

static Setting *read_setting(const char *text, Signature *signature, const Analysis *analysis,
                             Diagnostics *diags)
{
    bool is_fortran = signature->head->interface;
    const char *at = text, *name = take_name(&at, is_fortran);
    if (!*name)
        return refuse_form(text, diags);
    Setting *setting =
        NEW(Setting, text, .port = port_named(signature, analysis->program, name, diags), .path = "");
    while (setting->port && *at && strchr("[.%", *at)) {
        if (*at != '[') {
            at++;
            setting->path = arena_format("%s.%s", setting->path, take_name(&at, is_fortran));
            setting->has_extent = false;
            continue;
        }
        const char *bracketed = take_bracketed(&at);
        Expr *extent = bracketed ? resolve_extent(signature, analysis, bracketed, diags) : NULL;
        if (!extent)
            return bracketed ? NULL : refuse_form(text, diags);
        const List *known = map_get(setting->port->extents, setting->path);
        if (!setting->has_extent && known && !expr_equal(list_at(known, 0), extent)) {
            diag_error(diags, (Span){0}, "-set '%s' gives a second extent to '%s%s'", text, name,
                       setting->path);
            diag_help(diags,
                      "brackets hold an extent, not a subscript; give all the values, as in x=0.5,1.5");
            return NULL;
        }
        if (!setting->has_extent)
            map_put(setting->port->extents, setting->path, list_new());
        list_add(map_get(setting->port->extents, setting->path), extent);
        setting->has_extent = true;
    }
    if (!setting->port)
        return NULL;
    setting->name = arena_format("%s%s", name, setting->path);
    setting->values = *at == '=' ? at + 1 : NULL;
    return setting->values || (!*at && setting->has_extent) ? setting : refuse_form(text, diags);
}

List *read_settings(const List *texts, Signature *signature, const Analysis *analysis, Diagnostics *diags)
{
    List *settings = list_new();
    FOR_EACH (const char, text, texts) {
        Setting *setting = read_setting(text, signature, analysis, diags);
        if (!setting)
            return NULL;
        FOR_EACH (Setting, earlier, setting->values ? settings : NULL)
            if (g_str_equal(earlier->name, setting->name))
                earlier->values = NULL, earlier->is_used = true;
        list_add(settings, setting);
    }
    return settings;
}

/* NaN unless it is one, as either language writes it. */
static double number_in(const char *text)
{
    g_autofree char *plain = g_strstrip(g_ascii_strdown(text, -1));
    if (g_strv_contains((const char *const[]){"true", ".true.", "false", ".false.", NULL}, plain))
        return strchr(plain, 'u') != NULL;
    char *end = NULL;
    double number = g_ascii_strtod(strchr(plain, 'x') ? plain : g_strdelimit(plain, "d", 'e'), &end);
    return *plain && !*end ? number : NAN;
}

static bool suits(double number, const Type *type)
{
    if (!isfinite(number) || !type_is_integral(type))
        return isfinite(number);
    double limit = type->kind == TYPE_BOOL ? 2 : ldexp(1, MIN(8 * type->bytes - !type->is_unsigned, 53));
    return number == floor(number) && number < limit && number >= (type->is_unsigned ? 0 : -limit);
}

bool settle_numbers(Setting *setting, const Type *type, Diagnostics *diags)
{
    GString *plain = text_new();
    g_auto(GStrv) values = g_strsplit(*setting->values ? setting->values : " ", ",", -1);
    for (char **value = values; *value; value++) {
        char *colon = strchr(*value, ':');
        double low = number_in(colon ? arena_format("%.*s", (int)(colon - *value), *value) : *value);
        double high = colon ? number_in(colon + 1) : low;
        if (!suits(low, type) || !suits(high, type) || high < low) {
            diag_error(diags, (Span){0}, "in -set '%s', '%s' is not %s", setting->text, *value,
                       colon                    ? "a rising range of such numbers as it holds"
                       : type_is_integral(type) ? "an integer that fits"
                                                : "a finite number");
            diag_help(diags, "%s", form_help);
            return false;
        }
        g_string_append_printf(plain, "%s%.17g", value == values ? "" : ",", low);
        if (colon)
            g_string_append_printf(plain, ":%.17g", high);
    }
    setting->values = plain->str;
    return true;
}

int count_values(const Setting *setting)
{
    int count = 1;
    for (const char *at = setting->values; *at; at++)
        count += *at == ',';
    return count;
}
