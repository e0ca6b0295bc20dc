/* Sparsity patterns in compressed rows, and their colouring. */
#include "matrix.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_RECOLOURED = 63 }; /* colours, so that a set of them is one word */

void *adjoin_new_zeros(ptrdiff_t count, size_t size)
{
    return memset(adjoin_resize(NULL, (size_t)count * size), 0, (size_t)count * size);
}

int *adjoin_new_integers(ptrdiff_t count)
{
    return adjoin_new_zeros(count, sizeof(int));
}

Pattern adjoin_new_pattern(ptrdiff_t sinks, ptrdiff_t groups, ptrdiff_t count)
{
    if (count >= INT32_MAX)
        adjoin_fail_with("a sparse matrix has %td entries or more, which overflows its indices", count);
    return (Pattern){sinks, groups, adjoin_new_integers(sinks + 1), adjoin_new_integers(count), NULL, 0};
}

void adjoin_free_pattern(Pattern *pattern)
{
    free(pattern->starts);
    free(pattern->members);
    free(pattern->colours);
    *pattern = (Pattern){0};
}

/* `origins`, unless it is NULL, gets the place that each member had. */
Pattern adjoin_transposed(const Pattern *pattern, int *origins)
{
    int count = pattern->starts[pattern->sinks];
    Pattern turned = adjoin_new_pattern(pattern->groups, pattern->sinks, count);
    for (int at = 0; at < count; at++)
        turned.starts[pattern->members[at]]++;
    for (ptrdiff_t group = 0; group < pattern->groups; group++)
        turned.starts[group + 1] += turned.starts[group];
    for (ptrdiff_t sink = pattern->sinks; sink-- > 0;)
        for (int at = pattern->starts[sink]; at < pattern->starts[sink + 1]; at++) {
            int place = --turned.starts[pattern->members[at]];
            turned.members[place] = (int)sink;
            if (origins)
                origins[place] = at;
        }
    return turned;
}

/* Greedy, in the order of the groups. Each sink remembers how many of the first colours it has in full, which
 * keeps a dense one from making this quadratic. */
void adjoin_colour_pattern(Pattern *pattern)
{
    Pattern turned = adjoin_transposed(pattern, NULL);
    int *barred_for = adjoin_new_integers(pattern->groups + 1), *filled = adjoin_new_integers(pattern->sinks);
    pattern->colours = adjoin_new_integers(pattern->groups);
    pattern->colour_count = 0;
    for (int group = 0; group < pattern->groups; group++) {
        int colour = 0;
        for (int at = turned.starts[group]; at < turned.starts[group + 1]; at++) {
            int sink = turned.members[at];
            const int *members = pattern->members + pattern->starts[sink];
            colour = filled[sink] > colour ? filled[sink] : colour;
            for (int i = filled[sink]; members[i] != group; i++)
                barred_for[pattern->colours[members[i]]] = group + 1;
        }
        while (barred_for[colour] == group + 1)
            colour++;
        pattern->colours[group] = colour;
        pattern->colour_count += colour == pattern->colour_count;
        for (int at = turned.starts[group]; at < turned.starts[group + 1]; at++) {
            int sink = turned.members[at];
            filled[sink] +=
                filled[sink] == colour && pattern->members[pattern->starts[sink] + colour] == group;
        }
    }
    free(barred_for);
    free(filled);
    adjoin_free_pattern(&turned);
}

/* The groups that have no colour yet, in a ring for each number of colours that they are barred from. The
 * nodes after the groups' are the rings' heads. */
typedef struct {
    int *next, *previous, *levels;
    uint64_t *barred;
} Waiting;

static void leave_ring(const Waiting *waiting, int node)
{
    waiting->next[waiting->previous[node]] = waiting->next[node];
    waiting->previous[waiting->next[node]] = waiting->previous[node];
}

static void join_ring(const Waiting *waiting, int node, int head)
{
    waiting->previous[node] = waiting->previous[head];
    waiting->next[node] = head;
    waiting->next[waiting->previous[head]] = node;
    waiting->previous[head] = node;
}

/* Brelaz's order: next comes the group with the fewest colours left. False if `most` are too few. */
static bool colour_by_saturation(const Pattern *pattern, const Waiting *waiting, int *colours, int most)
{
    int groups = (int)pattern->groups, level = 0;
    for (int head = groups; head <= groups + most; head++)
        waiting->next[head] = waiting->previous[head] = head;
    for (int group = 0; group < groups; group++)
        join_ring(waiting, group, groups);
    Pattern turned = adjoin_transposed(pattern, NULL);
    for (int left = groups; left > 0 && level < most; left--) {
        while (waiting->next[groups + level] == groups + level)
            level--;
        int group = waiting->next[groups + level];
        leave_ring(waiting, group);
        while (waiting->barred[group] >> colours[group] & 1)
            colours[group]++;
        uint64_t bit = UINT64_C(1) << colours[group];
        waiting->barred[group] = UINT64_MAX;
        for (int at = turned.starts[group]; at < turned.starts[group + 1]; at++)
            for (int i = pattern->starts[turned.members[at]]; i < pattern->starts[turned.members[at] + 1];
                 i++) {
                int other = pattern->members[i];
                if (waiting->barred[other] & bit)
                    continue;
                waiting->barred[other] |= bit;
                leave_ring(waiting, other);
                join_ring(waiting, other, groups + ++waiting->levels[other]);
                level = waiting->levels[other] > level ? waiting->levels[other] : level;
            }
    }
    adjoin_free_pattern(&turned);
    return level < most;
}

void adjoin_recolour_pattern(Pattern *pattern, int width)
{
    int most = pattern->colour_count / width * width - 1;
    if (most < 1 || most > MOST_RECOLOURED || pattern->groups >= INT32_MAX - MOST_RECOLOURED - 1)
        return;
    for (ptrdiff_t sink = 0; sink < pattern->sinks; sink++)
        if (pattern->starts[sink + 1] - pattern->starts[sink] > most)
            return;
    ptrdiff_t nodes = pattern->groups + most + 1;
    Waiting waiting = {adjoin_new_integers(nodes), adjoin_new_integers(nodes), adjoin_new_integers(nodes),
                       adjoin_new_zeros(pattern->groups, sizeof(uint64_t))};
    int *colours = adjoin_new_integers(pattern->groups);
    if (colour_by_saturation(pattern, &waiting, colours, most)) {
        pattern->colour_count = 0;
        for (ptrdiff_t group = 0; group < pattern->groups; group++) {
            pattern->colours[group] = colours[group];
            if (colours[group] >= pattern->colour_count)
                pattern->colour_count = colours[group] + 1;
        }
    }
    free(colours);
    free(waiting.next);
    free(waiting.previous);
    free(waiting.levels);
    free(waiting.barred);
}

Pattern adjoin_refined(const Pattern *pattern, const uint64_t *masks, int width, ptrdiff_t groups)
{
    ptrdiff_t count = 0;
    for (int at = 0; at < pattern->starts[pattern->sinks]; at++)
        for (uint64_t mask = masks[at]; mask; mask &= mask - 1)
            count++;
    Pattern finer = adjoin_new_pattern(pattern->sinks, groups, count);
    int end = 0;
    for (ptrdiff_t sink = 0; sink < pattern->sinks; sink++) {
        for (int at = pattern->starts[sink]; at < pattern->starts[sink + 1]; at++)
            for (ptrdiff_t part = 0, group = (ptrdiff_t)pattern->members[at] * width; part < width; part++)
                if (masks[at] >> part & 1 && group + part < groups)
                    finer.members[end++] = (int)(group + part);
        finer.starts[sink + 1] = end;
    }
    return finer;
}

Pattern adjoin_united(const Pattern *a, const Pattern *b)
{
    Pattern both =
        adjoin_new_pattern(a->sinks, a->groups, (ptrdiff_t)a->starts[a->sinks] + b->starts[b->sinks]);
    int end = 0;
    for (ptrdiff_t sink = 0; sink < a->sinks; sink++) {
        for (int i = a->starts[sink], k = b->starts[sink];
             i < a->starts[sink + 1] || k < b->starts[sink + 1];) {
            int one = i < a->starts[sink + 1] ? a->members[i] : INT32_MAX;
            int other = k < b->starts[sink + 1] ? b->members[k] : INT32_MAX;
            both.members[end++] = one < other ? one : other;
            i += one <= other;
            k += other <= one;
        }
        both.starts[sink + 1] = end;
    }
    return both;
}
