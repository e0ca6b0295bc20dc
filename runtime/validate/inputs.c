/* The values of the head's arguments, from -set or by default, and the reals that its lists name. */
#include "validate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SIZE = 10, MOST_SHOWN = 4 };
/* Logarithms, roots and inverse sines are all at ease here. */
static const double least_default = 0.1, most_default = 0.9;

/* A variable or component that is being filled. */
typedef struct {
    char *name;
    ptrdiff_t filled;
    bool is_shown;
    double first[MOST_SHOWN];
} Filling;

/* How far a setting has been read. */
typedef struct {
    const char *next;
    ptrdiff_t taken;
} Reading;

Side adjoin_trial_inputs, adjoin_trial_outputs;
static Filling *fillings;
static int filling_count;
static Reading *readings;

static char *copy_of(const char *text)
{
    return memcpy(adjoin_resize(NULL, strlen(text) + 1), text, strlen(text) + 1);
}

/* SplitMix64's finaliser. */
static uint64_t mixed(uint64_t bits)
{
    bits += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

double adjoin_trial_random(const char *name, ptrdiff_t index)
{
    uint64_t bits = mixed(adjoin_trial_options.seed);
    for (; *name; name++)
        bits = mixed(bits ^ (unsigned char)*name);
    return ldexp((double)(mixed(bits ^ (uint64_t)index) >> 11), -53);
}

static Filling *filling_of(const char *name)
{
    for (int i = filling_count - 1; i >= 0; i--)
        if (strcmp(fillings[i].name, name) == 0)
            return &fillings[i];
    fillings = adjoin_resize(fillings, sizeof *fillings * (size_t)(filling_count + 1));
    fillings[filling_count] = (Filling){copy_of(name)};
    return &fillings[filling_count++];
}

static const char *values_of(int setting)
{
    return strchr(adjoin_trial_options.settings[setting], '=') + 1;
}

/* The command has checked the text, which is numbers and ranges LOW:HIGH between commas. It starts again when
 * it runs out. */
static double next_given(int setting, bool is_integer, double random)
{
    readings =
        readings ? readings : adjoin_zeros((size_t)adjoin_trial_options.setting_count, sizeof *readings);
    Reading *reading = &readings[setting];
    char *end = NULL;
    double low = strtod(reading->next ? reading->next : values_of(setting), &end), value = low;
    if (*end == ':') {
        double high = strtod(end + 1, &end);
        value = is_integer ? low + floor(random * (high - low + 1)) : low + random * (high - low);
    }
    reading->next = *end ? end + 1 : NULL;
    reading->taken++;
    return value;
}

double adjoin_check_value(const char *name, int setting, int kind)
{
    Filling *filling = filling_of(name);
    filling->is_shown = kind == ADJOIN_CHECK_INTEGER || kind == ADJOIN_CHECK_SIZE;
    kind &= ~ADJOIN_CHECK_MAY_CHANGE;
    double random = adjoin_trial_random(name, filling->filled);
    double value = setting >= 0                ? next_given(setting, kind != ADJOIN_CHECK_REAL, random)
                   : kind == ADJOIN_CHECK_SIZE ? DEFAULT_SIZE
                                               : least_default + random * (most_default - least_default);
    if (filling->filled < MOST_SHOWN)
        filling->first[filling->filled] = value;
    filling->filled++;
    return value;
}

void adjoin_trial_settle_inputs(void)
{
    for (int i = 0; readings && i < adjoin_trial_options.setting_count; i++) {
        ptrdiff_t given = 1;
        for (const char *at = values_of(i); *at; at++)
            given += *at == ',';
        if (given == 1 || !readings[i].taken || readings[i].taken == given)
            continue;
        const char *setting = adjoin_trial_options.settings[i];
        adjoin_trial_report("error -set gives %td values to '%.*s', which has %td", given,
                            (int)strcspn(setting, "="), setting, readings[i].taken);
        adjoin_trial_give_up("give one value for all of them or one for each, or set the size to match");
    }
}

const char *adjoin_trial_sizes_text(void)
{
    static char text[1024];
    enum { ROOM_FOR_ONE = 200 };
    char *end = text;
    for (const Filling *filling = fillings; filling < fillings + filling_count; filling++) {
        if (!filling->is_shown || filling->filled > MOST_SHOWN || end + ROOM_FOR_ONE > text + sizeof text)
            continue;
        end += sprintf(end, "%.64s =", filling->name);
        for (int i = 0; i < filling->filled; i++)
            end += sprintf(end, " %.16g", filling->first[i]);
        end += sprintf(end, ", ");
    }
    return text;
}

void adjoin_check_list(const char *name, int is_output, double value)
{
    Side *side = is_output ? &adjoin_trial_outputs : &adjoin_trial_inputs;
    if (!side->variable_count || strcmp(side->variables[side->variable_count - 1].name, name) != 0) {
        side->variables =
            adjoin_resize(side->variables, sizeof *side->variables * (size_t)(side->variable_count + 1));
        side->variables[side->variable_count++] = (Stretch){copy_of(name), side->count};
    }
    side->variables[side->variable_count - 1].count++;
    bool is_full = !(side->count & (side->count - 1));
    if (is_full)
        side->values = adjoin_resize(side->values, sizeof(double) * (size_t)(2 * side->count + 1));
    side->values[side->count++] = value;
}

Name adjoin_trial_name_of(const Side *side, Stretch stretch)
{
    Name name = {""};
    const Stretch *variable = side->variables;
    while (variable->first + variable->count <= stretch.first)
        variable++;
    bool is_fortran = adjoin_trial_options.how & ADJOIN_CHECK_FORTRAN;
    if (stretch.count == 1 && variable->count > 1)
        snprintf(name.text, sizeof name.text, is_fortran ? "%.64s(%td)" : "%.64s[%td]", variable->name,
                 stretch.first - variable->first + is_fortran);
    else
        snprintf(name.text, sizeof name.text, "%s",
                 stretch.count <= variable->count ? variable->name
                 : side == &adjoin_trial_inputs   ? "the inputs"
                                                  : "the outputs");
    return name;
}
