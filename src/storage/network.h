/* Finds the cheapest set of nodes whose removal parts a source from a sink, as a maximum flow. */
#ifndef ADJOIN_STORAGE_NETWORK_H
#define ADJOIN_STORAGE_NETWORK_H

#include "base/containers.h"

/* It is on the heap, so that it can outlast the pools of the functions that add to it. */
typedef struct Network Network;

enum { NETWORK_SOURCE = 1, NETWORK_SINK }; /* no node is 0 */

Network *network_new(void);
void network_free(Network *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Network, network_free)

/* The cost may be infinite, if every path through the node has another whose cost is not. */
int network_add_node(Network *network, double cost);
void network_connect(Network *network, int from, int to);

/* Returns the cost of the cut. Of several that are equally cheap, it takes the one nearest the source. */
double network_solve(Network *network);

typedef enum { BEFORE_CUT, IN_CUT, PAST_CUT } CutSide;

CutSide network_side(const Network *network, int node);

#endif
