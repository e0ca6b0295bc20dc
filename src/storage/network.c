/* Dinic's method. Each node is two vertices, an entrance and an exit, joined by an arc with its cost. */
#include "storage/network.h"

#include <math.h>

/* Arcs come in pairs: arc ^ 1 runs the other way. */
typedef struct {
    int to, next;
    double room;
} Arc;

typedef struct {
    int first, untried; /* of its arcs; -1 for none */
    int distance;       /* from the source, along arcs with room; -1 if it is out of reach */
} Vertex;

struct Network {
    GArray *arcs, *vertices;
};

static Vertex *vertex_at(const Network *network, int index)
{
    return &g_array_index(network->vertices, Vertex, index);
}

static Arc *arc_at(const Network *network, int index)
{
    return &g_array_index(network->arcs, Arc, index);
}

static int entrance_of(int node)
{
    return 2 * node;
}

static int exit_of(int node)
{
    return (2 * node) + 1;
}

static void add_arcs(const Network *network, int from, int to, double room)
{
    Arc pair[] = {{to, vertex_at(network, from)->first, room}, {from, vertex_at(network, to)->first, 0}};
    vertex_at(network, from)->first = (int)network->arcs->len;
    vertex_at(network, to)->first = (int)network->arcs->len + 1;
    g_array_append_vals(network->arcs, pair, 2);
}

int network_add_node(Network *network, double cost)
{
    static const Vertex pair[] = {{-1, -1, -1}, {-1, -1, -1}};
    int node = (int)network->vertices->len / 2;
    g_array_append_vals(network->vertices, pair, 2);
    add_arcs(network, entrance_of(node), exit_of(node), cost);
    return node;
}

void network_connect(Network *network, int from, int to)
{
    add_arcs(network, exit_of(from), entrance_of(to), INFINITY);
}

Network *network_new(void)
{
    Network *network = g_new(Network, 1);
    *network = (Network){g_array_new(FALSE, FALSE, sizeof(Arc)), g_array_new(FALSE, FALSE, sizeof(Vertex))};
    for (int node = 0; node <= NETWORK_SINK; node++)
        network_add_node(network, INFINITY);
    return network;
}

void network_free(Network *network)
{
    g_array_unref(network->arcs);
    g_array_unref(network->vertices);
    g_free(network);
}

/* True if the sink is still in reach, and then what lies beyond it is not measured. */
static bool measure_distances(const Network *network)
{
    int count = (int)network->vertices->len;
    int *queue = g_new(int, network->vertices->len);
    for (int i = 0; i < count; i++)
        *vertex_at(network, i) = (Vertex){vertex_at(network, i)->first, vertex_at(network, i)->first, -1};
    queue[0] = exit_of(NETWORK_SOURCE);
    vertex_at(network, queue[0])->distance = 0;
    const Vertex *sink = vertex_at(network, entrance_of(NETWORK_SINK));
    for (int next = 0, end = 1; next < end && sink->distance < 0; next++) {
        const Vertex *from = vertex_at(network, queue[next]);
        for (int i = from->first; i >= 0; i = arc_at(network, i)->next) {
            const Arc *arc = arc_at(network, i);
            if (arc->room > 0 && vertex_at(network, arc->to)->distance < 0) {
                vertex_at(network, arc->to)->distance = from->distance + 1;
                queue[end++] = arc->to;
            }
        }
    }
    g_free(queue);
    return sink->distance >= 0;
}

/* Sends up to `most` along one shortest path, and returns how much. */
static double augment(const Network *network, int index, double most)
{
    if (index == entrance_of(NETWORK_SINK))
        return most;
    for (Vertex *from = vertex_at(network, index); from->untried >= 0;) {
        Arc *arc = arc_at(network, from->untried);
        bool leads_on = arc->room > 0 && vertex_at(network, arc->to)->distance == from->distance + 1;
        double sent = leads_on ? augment(network, arc->to, MIN(most, arc->room)) : 0;
        if (sent > 0) {
            arc->room -= sent;
            arc_at(network, from->untried ^ 1)->room += sent;
            return sent;
        }
        from->untried = arc->next;
    }
    return 0;
}

double network_solve(Network *network)
{
    double total = 0;
    while (measure_distances(network)) {
        double sent = 0;
        while ((sent = augment(network, exit_of(NETWORK_SOURCE), INFINITY)) > 0)
            total += sent;
    }
    return total;
}

CutSide network_side(const Network *network, int node)
{
    if (vertex_at(network, exit_of(node))->distance >= 0)
        return BEFORE_CUT;
    return vertex_at(network, entrance_of(node))->distance >= 0 ? IN_CUT : PAST_CUT;
}
