#include "analysis/flow.h"

#include "analysis/messages.h"
#include "analysis/puns.h"

enum { UNREACHED = G_MAXINT, MOST_NODES = (1 << 29) - 1 };

typedef struct {
    int ends[2]; /* source, target */
    EdgeKind kind;
    const StmtFacts *when;
} Edge;

/* An edge as seen from one end. */
typedef struct {
    int deadline; /* it passes on what reaches that end before this */
    int time;     /* at which that reaches the other */
    unsigned node : 29;
    EdgeKind kind : 3;
} Arc;

struct Graph {
    const Analysis *analysis;
    Pool *pool; /* of its spreads too */
    int cells, nodes;
    GArray *edges; /* while it is being built */
    /* Out and in. Those of node n start at first[n]. */
    Arc *arcs[2];
    int *first[2];
    List *gaps;
};

/* Times are negated when going backward, so that a smaller one always reaches more. */
struct Spread {
    const Graph *graph;
    EdgeKind kinds;
    bool is_backward;
    int *times;
    int *unfollowed; /* for each cell, its first arc that is */
    List *pending;   /* of nodes */
};

/* The statement whose edges are being added. */
typedef struct {
    Graph *graph;
    Stmt *stmt;
    int target;
    EdgeKind kind;
} Link;

static void add_edge(const Link *link, int source, int target, EdgeKind kind)
{
    const StmtFacts *when = link->stmt ? link->stmt->facts : NULL;
    bool is_frozen = kind == EDGE_DERIVATIVE && when && when->is_frozen;
    Edge edge = {{source, target}, is_frozen ? EDGE_VALUE : kind, when};
    g_array_append_val(link->graph->edges, edge);
}

static int add_gap(const Link *link, bool is_pun)
{
    list_add(link->graph->gaps, SCRATCH(Gap, link->stmt, link->graph->nodes, is_pun));
    return link->graph->nodes++;
}

bool operand_has_derivative(const Expr *operation, int index)
{
    const Type *operand = operation->operands[index]->type;
    OpForm form = op_info(operation->op)->form;
    if (form == FORM_COMPARISON || form == FORM_LOGICAL || type_is_pointer(operand))
        return false;
    if (operation->op == OP_SELECT || form == FORM_BLEND)
        return index > 0;
    /* Integers pass on the derivative that a pun would lose, so that the loss is noticed. */
    if (!type_is_floating(operand))
        return form == FORM_OPERATOR || operation->op == OP_CONVERT;
    switch (operation->op) {
    case OP_FLOOR:
    case OP_CEIL:
    case OP_TRUNC:
    case OP_ROUND:
    case OP_RINT:
    case OP_NEARBYINT:
    case OP_LOGB:
        return false;
    case OP_COPYSIGN:
    case OP_NEXTAFTER:
    case OP_NEXTTOWARD:
        return index == 0;
    default:
        return type_is_floating(operation->type);
    }
}

/* The other kinds of scalar stored where a cell is read. */
static void link_overlapping(const Link *link, const Cell *cell, bool is_pun)
{
    FOR_EACH (Cell, other, cell->parent->children) {
        if (other == cell || other->holds == HOLDS_CELLS)
            continue;
        bool is_bits = other->holds == HOLDS_INTEGER && cell_is_floating(cell);
        add_edge(link, other->id, link->target, is_bits ? link->kind : EDGE_VALUE);
        if (is_pun && cell_is_floating(other) && link->kind == EDGE_DERIVATIVE) {
            int gap = add_gap(link, true);
            add_edge(link, other->id, gap, EDGE_DERIVATIVE);
            add_edge(link, gap, link->target, EDGE_DERIVATIVE);
        }
    }
}

static void link_read(Expr **slot, void *context)
{
    const Link *link = context;
    const Expr *place = *slot;
    if (place->value) {
        add_edge(link, place->value->node, link->target, link->kind);
        return;
    }
    FOR_EACH_CELL (cell, place->cells) {
        add_edge(link, cell->id, link->target, link->kind);
        if (list_length(cell->parent->children) > 1)
            link_overlapping(link, cell, type_is_scalar(place->type) && is_type_pun(link->stmt, place, cell));
    }
}

static void link_derivatives(Link *link, Expr *expr)
{
    if (expr_is_place(expr) && !type_is_pointer(expr->type))
        link_read(&expr, link);
    else if (expr->kind == EXPR_OP)
        for (int i = 0; i < expr->count; i++)
            if (operand_has_derivative(expr, i))
                link_derivatives(link, expr->operands[i]);
}

static void link_write(const Link *link, int source, const Expr *place, EdgeKind kind)
{
    if (place->value)
        add_edge(link, source, place->value->node, kind);
    else
        FOR_EACH_CELL (cell, place->cells)
            add_edge(link, source, cell->id, kind);
}

static void link_cells(const Link *link, const CellSet *from, int node, const CellSet *to, EdgeKind kind)
{
    FOR_EACH_CELL (cell, from)
        add_edge(link, cell->id, node, cell->holds == HOLDS_POINTER ? EDGE_VALUE : kind);
    FOR_EACH_CELL (cell, to)
        add_edge(link, node, cell->id, cell->holds == HOLDS_POINTER ? EDGE_VALUE : kind);
}

static void link_transfers(Link link)
{
    const StmtFacts *facts = link.stmt->facts;
    FOR_EACH (Move, move, facts->moves) {
        link.target = link.stmt->kind == STMT_CALL ? link.graph->nodes++ : facts->node;
        link.kind = EDGE_DERIVATIVE;
        link_derivatives(&link, move->source);
        link_write(&link, link.target, move->target, EDGE_DERIVATIVE);
        if (link.target != facts->node) {
            link.kind = EDGE_VALUE;
            expr_walk_reads(&move->source, link_read, &link);
            add_edge(&link, facts->node, link.target, EDGE_CONTROL);
        }
    }
    FOR_EACH (Copy, copy, facts->copies) {
        link.target = link.graph->nodes++;
        link.kind = EDGE_DERIVATIVE;
        link_cells(&link, copy->from, link.target, copy->to, EDGE_DERIVATIVE);
        FOR_EACH_CELL (cell, copy->from)
            link_overlapping(&link, cell, facts->element && type_bytes(facts->element) == 1);
        add_edge(&link, facts->node, link.target, EDGE_CONTROL);
    }
}

static bool is_opaque_call(const Stmt *call)
{
    CallKind kind = stmt_call_kind(call);
    if (stmt_callee(call) || kind == CALL_RULED)
        return kind == CALL_UNKNOWN || kind == CALL_PRINT || kind == CALL_SCAN || kind == CALL_READ ||
               kind == CALL_SPLIT;
    FOR_EACH (Function, callee, call->facts->callees)
        if (indirect_call_kind(callee) == CALL_UNKNOWN)
            return true;
    return call->facts->may_call_unknown && !call->facts->callees;
}

/* A routine of MPI that has no rule may move any real that it is given, but keeps none in a handle. */
static void link_to_wire(const Link *link)
{
    const StmtFacts *facts = link->stmt->facts;
    add_edge(link, facts->wire->node, link->target, EDGE_DERIVATIVE);
    add_edge(link, link->target, facts->wire->node, EDGE_DERIVATIVE);
    FOR_EACH (Expr, place, floating_places(facts->reads))
        link_cells(link, place->cells, link->target, NULL, EDGE_DERIVATIVE);
    FOR_EACH (Expr, place, floating_places(facts->writes))
        link_cells(link, NULL, link->target, place->cells, EDGE_DERIVATIVE);
}

static void link_call(Link link)
{
    const Stmt *call = link.stmt;
    const StmtFacts *facts = call->facts;
    link_cells(&link, facts->reads, facts->node, facts->writes, EDGE_VALUE);
    if (call->target)
        link_write(&link, facts->node, call->target, EDGE_VALUE);
    FOR_EACH (Function, callee, facts->callees)
        if (facts_of(link.graph->analysis, callee))
            FOR_EACH (Stmt, inner, callee->body)
                add_edge(&link, facts->node, inner->facts->node, EDGE_CONTROL);
    if (!is_opaque_call(call) || (stmt_callee(call) && stmt_callee(call)->is_passive) ||
        is_inert_mpi_routine(stmt_callee(call)))
        return;
    link.target = stmt_call_kind(call) == CALL_SPLIT ? facts->node : add_gap(&link, false);
    link.kind = EDGE_DERIVATIVE;
    if (facts->wire) {
        link_to_wire(&link);
        return;
    }
    FOR_EACH (Expr, argument, call->arguments)
        link_derivatives(&link, argument);
    link_cells(&link, facts->reads, link.target, NULL, EDGE_DERIVATIVE);
    /* Only sincos stores a derivative through its pointers; the others store whole numbers. */
    if (stmt_call_kind(call) != CALL_SPLIT || g_str_has_prefix(stmt_callee(call)->name, "sincos"))
        link_cells(&link, NULL, link.target, facts->writes, EDGE_DERIVATIVE);
    if (call->target && type_contains(call->target->type, type_is_floating))
        link_write(&link, link.target, call->target, EDGE_DERIVATIVE);
}

static void link_statement(Graph *graph, Stmt *stmt)
{
    const StmtFacts *facts = stmt->facts;
    Link link = {graph, stmt, facts->node, EDGE_VALUE};
    stmt_walk_reads(stmt, link_read, &link);
    if (facts->parent)
        add_edge(&link, facts->parent->facts->node, facts->node, EDGE_CONTROL);
    if (stmt->construct)
        add_edge(&link, facts->node, stmt->construct->facts->node, EDGE_CONTROL);
    link_transfers(link);
    if (stmt->kind == STMT_CALL)
        link_call(link);
}

static void link_values(Graph *graph, const Values *values)
{
    Link link = {.graph = graph};
    FOR_EACH (Value, value, values->all) {
        FOR_EACH (Value, operand, value->operands)
            add_edge(&link, operand->node, value->node, EDGE_DERIVATIVE);
        if (value->kind == VALUE_COUNTER)
            add_edge(&link, value->stmt->facts->node, value->node, EDGE_VALUE);
    }
}

/* A statement sees what has reached a cell before this time. */
static int deadline(const StmtFacts *when, bool is_backward)
{
    return !when ? UNREACHED : is_backward ? -when->earliest : when->latest;
}

static int time_of(const StmtFacts *when, bool is_backward)
{
    return !when ? TIME_ENTRY : is_backward ? when->latest : when->earliest;
}

static int latest_first(const void *a, const void *b)
{
    int first = ((const Arc *)a)->deadline;
    int second = ((const Arc *)b)->deadline;
    return (first < second) - (first > second);
}

static bool is_ordered(const Arc *arcs, int count)
{
    for (int i = 1; i < count; i++)
        if (arcs[i - 1].deadline < arcs[i].deadline)
            return false;
    return true;
}

/* A cell's arcs are listed latest deadline first, so a spread need follow each only once. */
static void index_edges(Graph *graph, int side)
{
    const Edge *edges = (const Edge *)graph->edges->data;
    int count = (int)graph->edges->len;
    int *first = graph->first[side] = SCRATCH_ARRAY(int, graph->nodes + 1);
    Arc *arcs = graph->arcs[side] = pool_take(pool_current(), sizeof(Arc) * (size_t)count);
    for (int i = 0; i < count; i++)
        first[edges[i].ends[side]]++;
    for (int node = 0; node < graph->nodes; node++)
        first[node + 1] += first[node];
    for (int i = 0; i < count; i++) {
        const Edge *edge = &edges[i];
        arcs[--first[edge->ends[side]]] = (Arc){deadline(edge->when, side), time_of(edge->when, side),
                                                (unsigned)edge->ends[!side] & MOST_NODES, edge->kind};
    }
    for (int cell = 0; cell < graph->cells; cell++)
        if (!is_ordered(arcs + first[cell], first[cell + 1] - first[cell]))
            qsort(arcs + first[cell], (size_t)(first[cell + 1] - first[cell]), sizeof(Arc), latest_first);
}

Graph *flow_build(Analysis *analysis)
{
    int cells = list_length(analysis->memory->cells);
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(Edge));
    Pool *outer = pool_enter(pool_new());
    Graph *graph = NEW(Graph, analysis, pool_current(), cells, cells, edges, .gaps = list_new());
    FOR_EACH (Value, wire, analysis->wires)
        wire->node = graph->nodes++;
    FOR_EACH (Function, function, analysis->functions) {
        const FunctionFacts *facts = facts_of(analysis, function);
        FOR_EACH (Value, value, facts->values->all)
            value->node = graph->nodes++;
        FOR_EACH (Stmt, stmt, facts->statements)
            stmt->facts->node = graph->nodes++;
    }
    FOR_EACH (Function, function, analysis->functions) {
        const FunctionFacts *facts = facts_of(analysis, function);
        if (facts->is_callback)
            continue;
        link_values(graph, facts->values);
        FOR_EACH (Stmt, stmt, facts->statements)
            link_statement(graph, stmt);
    }
    g_assert(graph->nodes <= MOST_NODES);
    index_edges(graph, 0);
    index_edges(graph, 1);
    graph->edges = NULL;
    pool_enter(outer);
    return graph;
}

void flow_release(Graph *graph)
{
    pool_clear(graph->pool);
}

const List *flow_gaps(const Graph *graph)
{
    return graph->gaps;
}

static Spread *spread_new(const Graph *graph, EdgeKind kinds, bool is_backward)
{
    Pool *outer = pool_enter(graph->pool);
    Spread *spread =
        SCRATCH(Spread, graph, kinds, is_backward, SCRATCH_ARRAY(int, graph->nodes),
                scratch_copy(graph->first[is_backward], sizeof(int) * (size_t)graph->cells), list_new());
    pool_enter(outer);
    for (int node = 0; node < graph->nodes; node++)
        spread->times[node] = UNREACHED;
    return spread;
}

Spread *spread_forward(const Graph *graph, EdgeKind kinds)
{
    return spread_new(graph, kinds, false);
}

Spread *spread_backward(const Graph *graph, EdgeKind kinds)
{
    return spread_new(graph, kinds, true);
}

static void visit(Spread *spread, int node, int time)
{
    time = node >= spread->graph->cells ? G_MININT : spread->is_backward ? -time : time;
    if (time < spread->times[node]) {
        spread->times[node] = time;
        list_add(spread->pending, GINT_TO_POINTER(node));
    }
}

static bool is_reached_by(const Spread *spread, int node, const StmtFacts *when)
{
    return spread->times[node] < deadline(when, spread->is_backward);
}

static void follow_arcs(Spread *spread, int node)
{
    const Graph *graph = spread->graph;
    const int *first = graph->first[spread->is_backward];
    const Arc *arcs = graph->arcs[spread->is_backward];
    int at = node < graph->cells ? spread->unfollowed[node] : first[node];
    for (; at < first[node + 1] && spread->times[node] < arcs[at].deadline; at++)
        if (arcs[at].kind & spread->kinds)
            visit(spread, arcs[at].node, arcs[at].time);
    if (node < graph->cells)
        spread->unfollowed[node] = at;
}

void spread_from(Spread *spread, int node, int time)
{
    visit(spread, node, time);
    while (list_length(spread->pending))
        follow_arcs(spread, GPOINTER_TO_INT(list_pop(spread->pending)));
}

void spread_from_read(Spread *spread, const Expr *place, const StmtFacts *when)
{
    if (place->value)
        spread_from(spread, place->value->node, TIME_ENTRY);
    else
        FOR_EACH_CELL (cell, place->cells)
            FOR_EACH (Cell, overlapping, cell->parent->children)
                spread_from(spread, overlapping->id, time_of(when, spread->is_backward));
}

bool spread_reaches(const Spread *spread, int node)
{
    return is_reached_by(spread, node, NULL);
}

bool spread_reaches_cell(const Spread *spread, const Cell *cell, const StmtFacts *when)
{
    return is_reached_by(spread, cell->id, when);
}

bool spread_reaches_place(const Spread *spread, const Expr *place, const StmtFacts *when)
{
    if (place->value)
        return spread_reaches(spread, place->value->node);
    FOR_EACH_CELL (cell, place->cells)
        if (spread_reaches_cell(spread, cell, when))
            return true;
    return false;
}

int spread_time(const Spread *spread, const Cell *cell)
{
    return spread->is_backward ? -spread->times[cell->id] : spread->times[cell->id];
}
