#include "analysis/flow.h"

#include "analysis/puns.h"

enum { UNREACHED = G_MAXINT };

typedef struct {
    int ends[2]; /* source, target */
    int next[2]; /* the next edge with the same source, and with the same target */
    EdgeKind kind;
    const StmtFacts *when;
} Edge;

struct Graph {
    const Analysis *analysis;
    int cells, nodes;
    GArray *edges;
    int *first[2]; /* for each node, its first edge out and in; 0 for none */
    List *gaps;
};

/* Times are negated when going backward, so that a smaller one always reaches more. */
struct Spread {
    const Graph *graph;
    EdgeKind kinds;
    bool is_backward;
    int *times;
    int *unfollowed; /* for each node, its first edge that is */
    GArray *pending;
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
    Edge edge = {{source, target}, {0, 0}, kind, link->stmt ? link->stmt->facts : NULL};
    g_array_append_val(link->graph->edges, edge);
}

static int add_gap(const Link *link, bool is_pun)
{
    list_add(link->graph->gaps, NEW(Gap, link->stmt, link->graph->nodes, is_pun));
    return link->graph->nodes++;
}

bool operand_has_derivative(const Expr *operation, int index)
{
    const Type *operand = operation->operands[index]->type;
    OpForm form = op_info(operation->op)->form;
    if (form == FORM_COMPARISON || form == FORM_LOGICAL || type_is_pointer(operand))
        return false;
    if (operation->op == OP_SELECT)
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
    if (stmt_callee(call))
        return kind == CALL_UNKNOWN || kind == CALL_PRINT || kind == CALL_SCAN || kind == CALL_READ ||
               kind == CALL_SPLIT;
    FOR_EACH (Function, callee, call->facts->callees)
        if (indirect_call_kind(callee) == CALL_UNKNOWN)
            return true;
    return call->facts->may_call_unknown && !call->facts->callees;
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
    if (!is_opaque_call(call))
        return;
    link.target = stmt_call_kind(call) == CALL_SPLIT ? facts->node : add_gap(&link, false);
    link.kind = EDGE_DERIVATIVE;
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

static void free_array(void *array)
{
    g_array_unref(array);
}

/* A statement sees what has reached a cell before this time. */
static int deadline(const StmtFacts *when, bool is_backward)
{
    return !when ? UNREACHED : is_backward ? -when->earliest : when->latest;
}

static int by_deadline(const void *a, const void *b, void *side)
{
    int first = deadline((*(Edge *const *)a)->when, *(int *)side);
    int second = deadline((*(Edge *const *)b)->when, *(int *)side);
    return (first > second) - (first < second);
}

static void prepend_edge(const Graph *graph, Edge *edge, int side)
{
    edge->next[side] = graph->first[side][edge->ends[side]];
    graph->first[side][edge->ends[side]] = (int)(edge - &g_array_index(graph->edges, Edge, 0));
}

/* A cell's edges are listed latest deadline first, so a spread need follow each only once. */
static void index_edges(Graph *graph)
{
    for (int side = 0; side < 2; side++) {
        g_autoptr(List) timed = list_on_heap();
        graph->first[side] = NEW_ARRAY(int, graph->nodes);
        for (guint i = graph->edges->len - 1; i > 0; i--) {
            Edge *edge = &g_array_index(graph->edges, Edge, i);
            if (edge->ends[side] < graph->cells)
                list_add(timed, edge);
            else
                prepend_edge(graph, edge, side);
        }
        list_sort(timed, by_deadline, &side);
        FOR_EACH (Edge, edge, timed)
            prepend_edge(graph, edge, side);
    }
}

Graph *flow_build(Analysis *analysis)
{
    int cells = list_length(analysis->memory->cells);
    Graph *graph = NEW(Graph, analysis, cells, cells, .gaps = list_new(),
                       .edges = arena_adopt(g_array_new(FALSE, TRUE, sizeof(Edge)), free_array));
    g_array_set_size(graph->edges, 1);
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
    index_edges(graph);
    return graph;
}

const List *flow_gaps(const Graph *graph)
{
    return graph->gaps;
}

static Spread *spread_new(const Graph *graph, EdgeKind kinds, bool is_backward)
{
    Spread *spread = NEW(Spread, graph, kinds, is_backward, NEW_ARRAY(int, graph->nodes),
                         arena_copy(graph->first[is_backward], sizeof(int) * (size_t)graph->nodes),
                         arena_adopt(g_array_new(FALSE, FALSE, sizeof(int)), free_array));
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
        g_array_append_val(spread->pending, node);
    }
}

static bool is_reached_by(const Spread *spread, int node, const StmtFacts *when)
{
    return spread->times[node] < deadline(when, spread->is_backward);
}

static int time_of(const Spread *spread, const StmtFacts *when)
{
    return !when ? TIME_ENTRY : spread->is_backward ? when->latest : when->earliest;
}

void spread_from(Spread *spread, int node, int time)
{
    const Graph *graph = spread->graph;
    int side = spread->is_backward;
    visit(spread, node, time);
    for (guint i = 0; i < spread->pending->len; i++) {
        int from = g_array_index(spread->pending, int, i);
        while (spread->unfollowed[from]) {
            const Edge *edge = &g_array_index(graph->edges, Edge, spread->unfollowed[from]);
            if (!is_reached_by(spread, from, edge->when))
                break;
            if (edge->kind & spread->kinds)
                visit(spread, edge->ends[!side], time_of(spread, edge->when));
            spread->unfollowed[from] = edge->next[side];
        }
    }
    g_array_set_size(spread->pending, 0);
}

void spread_from_read(Spread *spread, const Expr *place, const StmtFacts *when)
{
    if (place->value)
        spread_from(spread, place->value->node, TIME_ENTRY);
    else
        FOR_EACH_CELL (cell, place->cells)
            FOR_EACH (Cell, overlapping, cell->parent->children)
                spread_from(spread, overlapping->id, time_of(spread, when));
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
