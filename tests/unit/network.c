#include "storage/network.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { NODES = 9, SEEDS = 200 };

/* Nodes are numbered from 0 here, and arcs lead only to later ones. */
typedef struct {
    int cost[NODES];
    bool is_fed[NODES], is_needed[NODES], leads[NODES][NODES];
} Graph;

static bool parts(const Graph *graph, unsigned removed)
{
    bool is_reached[NODES];
    for (int i = 0; i < NODES; i++) {
        is_reached[i] = graph->is_fed[i];
        for (int j = 0; j < i; j++)
            is_reached[i] |= is_reached[j] && graph->leads[j][i];
        is_reached[i] &= !(removed >> i & 1);
        if (is_reached[i] && graph->is_needed[i])
            return false;
    }
    return true;
}

static int cost_of(const Graph *graph, unsigned removed)
{
    int cost = 0;
    for (int i = 0; i < NODES; i++)
        cost += removed >> i & 1 ? graph->cost[i] : 0;
    return cost;
}

static void no_set_of_nodes_is_cheaper(void **unused)
{
    (void)unused;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int seed = 0; seed < SEEDS; seed++) {
        Graph graph = {{0}};
        g_autoptr(Network) network = network_new();
        int nodes[NODES];
        for (int i = 0; i < NODES; i++) {
            nodes[i] = network_add_node(network, graph.cost[i] = g_rand_int_range(random, 1, 6));
            graph.is_fed[i] = g_rand_int_range(random, 0, NODES) > i + 2;
            graph.is_needed[i] = g_rand_int_range(random, 2, NODES) < i;
            if (graph.is_fed[i])
                network_connect(network, NETWORK_SOURCE, nodes[i]);
            if (graph.is_needed[i])
                network_connect(network, nodes[i], NETWORK_SINK);
            for (int j = 0; j < i; j++) {
                graph.leads[j][i] = g_rand_int_range(random, 0, 3) == 0;
                if (graph.leads[j][i])
                    network_connect(network, nodes[j], nodes[i]);
            }
        }
        int least = G_MAXINT;
        for (unsigned removed = 0; removed < 1U << NODES; removed++)
            least = parts(&graph, removed) ? MIN(least, cost_of(&graph, removed)) : least;
        assert_int_equal(lround(network_solve(network)), least);
        unsigned chosen = 0;
        for (int i = 0; i < NODES; i++)
            chosen |= (unsigned)(network_side(network, nodes[i]) == IN_CUT) << i;
        assert_true(parts(&graph, chosen));
        assert_int_equal(cost_of(&graph, chosen), least);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_set_of_nodes_is_cheaper)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
