#include "storage/jacobian.h"

/* Elimination may multiply this many times for each edge that there was. */
enum { MOST_PRODUCTS_PER_EDGE = 2 };

Slope *slope_of(Expr *coefficient, bool is_strong)
{
    return SCRATCH(Slope, .value = coefficient, .is_strong = is_strong);
}

static bool is_constant(const Slope *slope)
{
    return slope->op ? is_constant(slope->operands[0]) && is_constant(slope->operands[1])
                     : slope->value->kind == EXPR_REAL;
}

Slope *slope_product(Slope *outer, Slope *inner)
{
    if (!outer->op && expr_is_number(outer->value, 1))
        return inner;
    if (!inner->op && expr_is_number(inner->value, 1))
        return outer;
    return SCRATCH(Slope, inner->is_strong && !is_constant(outer) ? OP_STRONG_MUL : OP_MUL, {outer, inner},
                   .is_strong = outer->is_strong || inner->is_strong);
}

Vertex *jacobian_add_vertex(const Jacobian *jacobian)
{
    list_add(jacobian->vertices, SCRATCH(Vertex, list_new(), list_new()));
    return list_last(jacobian->vertices);
}

static void remove_edge(Jacobian *jacobian, Edge *edge)
{
    edge->died = jacobian->steps;
    jacobian->variable -= !is_constant(edge->slope);
}

void jacobian_connect(Jacobian *jacobian, Vertex *from, Vertex *to, Slope *slope)
{
    FOR_EACH (Edge, parallel, to->in) {
        if (parallel->from != from || parallel->died)
            continue;
        slope = SCRATCH(Slope, OP_ADD, {parallel->slope, slope},
                        .is_strong = parallel->slope->is_strong || slope->is_strong);
        remove_edge(jacobian, parallel);
        if (parallel->born < jacobian->steps)
            break;
        list_remove_at(to->in, parallel_index);
        list_remove(from->out, parallel);
        break;
    }
    Edge *edge = SCRATCH(Edge, from, to, slope, jacobian->steps);
    list_add(from->out, edge);
    list_add(to->in, edge);
    jacobian->variable += !is_constant(slope);
}

static int count_edges(const List *edges)
{
    int count = 0;
    FOR_EACH (Edge, edge, edges)
        count += !edge->died;
    return count;
}

static int products_for(const Vertex *vertex)
{
    return count_edges(vertex->in) * count_edges(vertex->out);
}

/* One with a single successor never repeats a slope, so those go first. Of equals it is the last, as in an
 * adjoint. */
static Vertex *cheapest_vertex(const Jacobian *jacobian)
{
    Vertex *cheapest = NULL;
    int least = G_MAXINT;
    FOR_EACH (Vertex, vertex, jacobian->vertices) {
        int products = vertex->is_needed || vertex->eliminated ? 0 : products_for(vertex);
        int cost = count_edges(vertex->out) == 1 ? 0 : products;
        if (products && cost <= least) {
            cheapest = vertex;
            least = cost;
        }
    }
    return cheapest;
}

static void eliminate(Jacobian *jacobian, Vertex *vertex)
{
    vertex->eliminated = ++jacobian->steps;
    FOR_EACH (Edge, in, vertex->in)
        FOR_EACH (Edge, out, in->died ? NULL : vertex->out)
            if (!out->died)
                jacobian_connect(jacobian, in->from, out->to, slope_product(out->slope, in->slope));
    for (int side = 0; side < 2; side++)
        FOR_EACH (Edge, edge, side ? vertex->out : vertex->in)
            if (!edge->died)
                remove_edge(jacobian, edge);
}

void jacobian_eliminate(Jacobian *jacobian)
{
    int products = 0;
    FOR_EACH (Vertex, vertex, jacobian->vertices)
        products += MOST_PRODUCTS_PER_EDGE * list_length(vertex->in);
    Jacobian best = *jacobian;
    for (Vertex *vertex; (vertex = cheapest_vertex(jacobian)) && (products -= products_for(vertex)) >= 0;) {
        eliminate(jacobian, vertex);
        if (jacobian->variable < best.variable)
            best = *jacobian;
    }
    *jacobian = best;
}

bool jacobian_has_vertex(const Jacobian *jacobian, const Vertex *vertex)
{
    return !vertex->eliminated || vertex->eliminated > jacobian->steps;
}

bool jacobian_has_edge(const Jacobian *jacobian, const Edge *edge)
{
    return edge->born <= jacobian->steps && (!edge->died || edge->died > jacobian->steps);
}
