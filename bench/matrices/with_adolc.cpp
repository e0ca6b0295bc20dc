/* ADOL-C, with ColPack's colours for a sparse matrix. The macro KERNEL names the kernel's file.
 *
 * Debian builds ADOL-C without ColPack, so sparse_jac and sparse_hess do not work. This takes their steps:
 * the tape, the pattern and the colours once, and then only sweeps, into buffers that are kept.
 *
 * The driver is `forward` or `reverse` and the most directions in a sweep, as in `forward32`. A Hessian's is
 * forward over reverse.
 */
#include "tool.h"

#include <ColPack/ColPackHeaders.h>
#include <adolc/adolc.h>
#include <adolc/adolc_sparse.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

typedef adouble real;
#include KERNEL

namespace
{

const short tape = 1;
/* Enough to keep every tape out of files. Pages that are not touched cost nothing. */
const unsigned tape_room = 1U << 26;

struct Entry {
    int row, column;
    const double *place; /* in `swept` */
};

struct Sweep {
    int directions;
    std::vector<double *> seeds, results;
    double ***second_seeds, ***second_results;
};

bool is_reverse;
std::vector<int> colours; /* of the columns, or in reverse of the rows */
int colour_count;
std::vector<Sweep> sweeps;
std::vector<double> seeds, swept, values;
std::vector<Entry> entries;
double ***tangents, **weights;

void record(const Problem *problem, unsigned taylor_room)
{
    trace_on(tape, 0, tape_room, tape_room, tape_room, taylor_room);
    std::vector<adouble> x(problem->n), y(problem->m);
    for (int i = 0; i < problem->n; i++)
        x[i] <<= problem->x[i];
    kernel(SIZES_OF(problem) problem->data, x.data(), y.data());
    for (int i = 0; i < problem->m; i++)
        y[i] >>= problem->y[i];
    trace_off();
}

/* Each row has its length, and then its columns. */
std::vector<unsigned *> coloured_pattern(const Problem *problem)
{
    std::vector<unsigned *> pattern(problem->rows);
    if (problem->is_hessian) {
        hess_pat(tape, problem->n, problem->x, pattern.data(), 0);
        ColPack::GraphColoringInterface graph(SRC_MEM_ADOLC, pattern.data(), problem->n);
        graph.Coloring("SMALLEST_LAST", "STAR");
        graph.GetVertexColors(colours);
    } else {
        int options[3] = {0, 0, 0};
        jac_pat(tape, problem->m, problem->n, problem->x, pattern.data(), options);
        ColPack::BipartiteGraphPartialColoringInterface graph(SRC_MEM_ADOLC, pattern.data(), problem->m,
                                                              problem->n);
        graph.PartialDistanceTwoColoring("SMALLEST_LAST", is_reverse ? "ROW_PARTIAL_DISTANCE_TWO"
                                                                     : "COLUMN_PARTIAL_DISTANCE_TWO");
        if (is_reverse)
            graph.GetLeftVertexColors(colours);
        else
            graph.GetRightVertexColors(colours);
    }
    return pattern;
}

/* Where a sweep leaves the sum over the entry's colour. A Hessian's follow the gradient's by turns. */
double *place_of(const Problem *problem, int row, int column)
{
    if (problem->is_hessian)
        return &swept[2 * (size_t(colours[column]) * problem->n + row) + 1];
    return is_reverse ? &swept[size_t(colours[row]) * problem->n + column]
                      : &swept[size_t(row) * colour_count + colours[column]];
}

Sweep sweep_for(const Problem *problem, int first, int directions)
{
    size_t m = problem->m, n = problem->n;
    Sweep sweep = {directions, {}, {}, nullptr, nullptr};
    if (problem->is_hessian) {
        sweep.second_seeds = myalloc3(n, directions, 1);
        sweep.second_results = new double **[directions];
        for (int d = 0; d < directions; d++) {
            sweep.second_results[d] = new double *[n];
            for (size_t i = 0; i < n; i++) {
                sweep.second_seeds[i][d][0] = colours[i] == first + d;
                sweep.second_results[d][i] = &swept[2 * ((first + d) * n + i)];
            }
        }
    } else if (is_reverse) {
        for (int colour = first; colour < first + directions; colour++) {
            sweep.seeds.push_back(&seeds[colour * m]);
            sweep.results.push_back(&swept[colour * n]);
        }
    } else {
        for (size_t i = 0; i < n; i++)
            sweep.seeds.push_back(&seeds[i * colour_count + first]);
        for (size_t i = 0; i < m; i++)
            sweep.results.push_back(&swept[i * colour_count + first]);
    }
    return sweep;
}

/* In a star colouring, an entry is alone in its colour in its row or in its column. */
void locate_entries(const Problem *problem, const std::vector<unsigned *> &pattern)
{
    for (int row = 0; row < problem->rows; row++) {
        const unsigned *first = pattern[row] + 1, *end = first + pattern[row][0];
        for (const unsigned *at = first; at < end; at++) {
            int column = int(*at);
            auto is_alike = [&](unsigned other) { return colours[other] == colours[column]; };
            bool is_mirrored = problem->is_hessian && std::count_if(first, end, is_alike) > 1;
            entries.push_back(
                {row, column, is_mirrored ? place_of(problem, column, row) : place_of(problem, row, column)});
        }
    }
    values.resize(entries.size());
}

} // namespace

void tool_prepare(const Problem *problem)
{
    is_reverse = problem->driver[0] == 'r';
    int widest = std::stoi(problem->driver + std::strlen("forward"));
    record(problem, tape_room);
    std::vector<unsigned *> pattern;
    if (problem->is_sparse) {
        pattern = coloured_pattern(problem);
    } else {
        colours.resize(is_reverse ? problem->m : problem->n);
        std::iota(colours.begin(), colours.end(), 0);
    }
    colour_count = *std::max_element(colours.begin(), colours.end()) + 1;
    /* Each sweep allocates the room for Taylor coefficients again, so too much of that would be slow. */
    size_t counts[STAT_SIZE];
    tapestats(tape, counts);
    size_t kept = problem->is_hessian ? 1 + std::min(widest, colour_count) : 1;
    record(problem, (counts[TAY_STACK_SIZE] + counts[NUM_MAX_LIVES] + 1) * kept);
    seeds.resize(colours.size() * colour_count);
    for (size_t i = 0; i < colours.size(); i++)
        seeds[is_reverse ? colours[i] * colours.size() + i : i * colour_count + colours[i]] = 1;
    swept.resize(size_t(colour_count) * (problem->is_hessian ? 2 * problem->n
                                         : is_reverse        ? problem->n
                                                             : problem->m));
    for (int first = 0; first < colour_count; first += widest)
        sweeps.push_back(sweep_for(problem, first, std::min(widest, colour_count - first)));
    tangents = myalloc3(1, widest, 1);
    weights = myalloc2(1, 2);
    weights[0][0] = 1;
    weights[0][1] = 0;
    if (problem->is_sparse)
        locate_entries(problem, pattern);
}

void tool_evaluate(const Problem *problem)
{
    int m = problem->m, n = problem->n;
    if (is_reverse)
        zos_forward(tape, m, n, 1, problem->x, problem->y);
    for (Sweep &sweep : sweeps)
        if (problem->is_hessian) {
            hov_wk_forward(tape, 1, n, 1, 2, sweep.directions, problem->x, sweep.second_seeds, problem->y,
                           tangents);
            hos_ov_reverse(tape, 1, n, 1, sweep.directions, weights, sweep.second_results);
        } else if (is_reverse) {
            fov_reverse(tape, m, n, sweep.directions, sweep.seeds.data(), sweep.results.data());
        } else {
            fov_forward(tape, m, n, sweep.directions, problem->x, sweep.seeds.data(), problem->y,
                        sweep.results.data());
        }
    for (size_t at = 0; at < entries.size(); at++)
        values[at] = *entries[at].place;
}

void tool_report(const Problem *problem)
{
    for (size_t at = 0; at < entries.size(); at++)
        take_entry(entries[at].row, entries[at].column, values[at]);
    for (int row = 0; !problem->is_sparse && row < problem->rows; row++)
        for (int column = 0; column < problem->n; column++)
            take_entry(row, column, *place_of(problem, row, column));
}
