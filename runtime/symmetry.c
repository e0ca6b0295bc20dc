/* Keeps a few long rows of a Hessian from making every column a colour.
 *
 * Such a row is read from its column instead. That leaves the entries where two long ones cross, so each long
 * column has a colour to itself. `is_long` has a flag for each row, and a group has `span` columns.
 */
#include "matrix.h"

#include <stdlib.h>

enum { SHORTEST_LONG_ROW = 32 };

static int length_of(const Pattern *pattern, ptrdiff_t row)
{
    return pattern->starts[row + 1] - pattern->starts[row];
}

/* A pass is due for each long row, and about one for each entry of the longest that is left. */
bool adjoin_mark_long_rows(const Pattern *pattern, bool *is_long)
{
    int *rows_of_length = adjoin_new_integers(pattern->groups + 1), longest = 0;
    bool has_any = false;
    for (ptrdiff_t row = 0; row < pattern->sinks; row++) {
        int length = is_long[row] ? 0 : length_of(pattern, row);
        rows_of_length[length]++;
        longest = length > longest ? length : longest;
    }
    int limit = longest, least = longest < SHORTEST_LONG_ROW ? 0 : longest / 2;
    for (int length = longest, longer = 0; length >= 0 && longer < least; longer += rows_of_length[length--])
        if (longer + length < least) {
            least = longer + length;
            limit = length;
        }
    for (ptrdiff_t row = 0; row < pattern->sinks; row++) {
        is_long[row] = is_long[row] || length_of(pattern, row) > limit;
        has_any = has_any || is_long[row];
    }
    free(rows_of_length);
    return has_any;
}

/* Gives the groups that hold long columns, in order, and returns their number. */
static int list_long_groups(const Pattern *pattern, const bool *is_long, ptrdiff_t span, int *groups)
{
    int count = 0;
    for (ptrdiff_t column = 0; column < pattern->sinks; column++)
        if (is_long[column] && (!count || groups[count - 1] != column / span))
            groups[count++] = (int)(column / span);
    return count;
}

static void colour_apart(Pattern *pattern, const int *groups, int count)
{
    int *uses = adjoin_new_integers(pattern->colour_count);
    for (ptrdiff_t group = 0; group < pattern->groups; group++)
        uses[pattern->colours[group]]++;
    for (int i = 0; i < count; i++)
        if (uses[pattern->colours[groups[i]]]-- > 1)
            pattern->colours[groups[i]] = pattern->colour_count++;
    free(uses);
}

Pattern adjoin_shortened(const Pattern *pattern, const bool *is_long, ptrdiff_t span, int width)
{
    int *groups = adjoin_new_integers(pattern->groups);
    int count = list_long_groups(pattern, is_long, span, groups), end = 0;
    ptrdiff_t most = pattern->starts[pattern->sinks];
    for (ptrdiff_t row = 0; span > 1 && row < pattern->sinks; row++)
        most += is_long[row] ? count : 0;
    Pattern shorter = adjoin_new_pattern(pattern->sinks, pattern->groups, most);
    for (ptrdiff_t row = 0; row < pattern->sinks; row++) {
        /* A search may learn only now that a column is long, and so cannot have ruled it out. */
        bool takes_all = is_long[row] && span > 1;
        for (int i = 0; takes_all && i < count; i++)
            shorter.members[end++] = groups[i];
        for (int at = pattern->starts[row]; !takes_all && at < pattern->starts[row + 1]; at++)
            if (!is_long[row] || is_long[pattern->members[at]])
                shorter.members[end++] = pattern->members[at];
        shorter.starts[row + 1] = end;
    }
    adjoin_colour_pattern(&shorter);
    if (span == 1)
        adjoin_recolour_pattern(&shorter, width);
    colour_apart(&shorter, groups, count);
    free(groups);
    return shorter;
}

Pattern adjoin_lengthened(const Pattern *shorter, const bool *is_long, int **origins)
{
    int count = shorter->starts[shorter->sinks], end = 0;
    int *places = adjoin_new_integers(count);
    Pattern turned = adjoin_transposed(shorter, places);
    ptrdiff_t most = count;
    for (ptrdiff_t row = 0; row < shorter->sinks; row++)
        most += is_long[row] ? length_of(&turned, row) : 0;
    Pattern whole = adjoin_new_pattern(shorter->sinks, shorter->groups, most);
    *origins = adjoin_new_integers(most);
    for (ptrdiff_t row = 0; row < shorter->sinks; row++) {
        const Pattern *source = is_long[row] ? &turned : shorter;
        for (int at = source->starts[row]; at < source->starts[row + 1]; at++, end++) {
            whole.members[end] = source->members[at];
            (*origins)[end] = is_long[row] ? places[at] : at;
        }
        whole.starts[row + 1] = end;
    }
    free(places);
    adjoin_free_pattern(&turned);
    return whole;
}
