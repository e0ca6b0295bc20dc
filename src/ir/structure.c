/* Removes gotos, block by block from the outside in, without copying or reordering any statement.
 *
 *     goto out; A; out:           block out { break out; A }
 *     again: A; goto again; B     loop { A; continue }  B
 *
 * A jump into a construct sets the variable `entry` to its label's number and goes to the construct's start.
 * The construct's condition then lets it through, and its body begins with a goto that takes it further in.
 * The label sets `entry` back to 0. A jump into a loop made here goes the same way, which covers irreducible
 * flow. Statements that no goto passes keep their place and shape.
 */
#include "ir/structure.h"

#include "ir/stmt.h"

typedef struct {
    Var *entry;      /* NULL until a jump needs it */
    Map *numbers;    /* of a label that is entered so, and of each goto on the way to it */
    Map *announcing; /* the set of gotos that set `entry` */
    Map *addressed;  /* the set of variables whose address is taken */
    int last_number;
} Structurer;

/* Where a label or goto lies in a block: within statement `index`, and within `part` of it, if any. */
typedef struct {
    Stmt *stmt;
    int index;
    Block *part;
} Site;

/* The labels at any depth in a block, and the gotos that go to them. */
typedef struct {
    Map *labels; /* to Site */
    List *gotos; /* of Site, in order */
    List *sites; /* owns them */
} Jumps;

/* Nested blocks are searched once for each level, so this memory does not wait for the arena. */
static void release_jumps(Jumps *jumps)
{
    map_free(jumps->labels);
    list_free(jumps->gotos);
    FOR_EACH (Site, site, jumps->sites)
        g_free(site);
    list_free(jumps->sites);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Jumps, release_jumps)

static void find_sites(const Jumps *jumps, Stmt *stmt, int index, Block *part)
{
    if (stmt->kind == STMT_LABEL || stmt->kind == STMT_GOTO)
        list_add(jumps->sites, g_memdup2(&(Site){stmt, index, part}, sizeof(Site)));
    if (stmt->kind == STMT_LABEL)
        map_put(jumps->labels, stmt, list_last(jumps->sites));
    FOR_EACH (Stmt, inner, stmt->body)
        find_sites(jumps, inner, index, part ? part : stmt->body);
    FOR_EACH (Stmt, inner, stmt->other)
        find_sites(jumps, inner, index, part ? part : stmt->other);
}

static Jumps find_jumps(const Block *block)
{
    Jumps jumps = {map_on_heap(), list_on_heap(), list_on_heap()};
    FOR_EACH (Stmt, stmt, block)
        find_sites(&jumps, stmt, stmt_index, NULL);
    FOR_EACH (Site, site, jumps.sites)
        if (map_has(jumps.labels, site->stmt->construct))
            list_add(jumps.gotos, site);
    return jumps;
}

static const Site *destination(const Jumps *jumps, const Site *jump)
{
    return map_get(jumps->labels, jump->stmt->construct);
}

static Stmt *stmt_new(StmtKind kind, Span span)
{
    return emit(&(Builder){list_new(), span}, kind);
}

/* Moves the statements from `first` on to the end of another block. */
static void move_tail(Block *block, int first, Block *into)
{
    for (int i = first; i < list_length(block); i++)
        list_add(into, list_at(block, i));
    list_truncate(block, first);
}

static bool holds_label(const Stmt *stmt)
{
    FOR_EACH (const Stmt, inner, stmt->body)
        if (holds_label(inner))
            return true;
    FOR_EACH (const Stmt, inner, stmt->other)
        if (holds_label(inner))
            return true;
    return stmt->kind == STMT_LABEL;
}

static bool has_jumps(const Block *block)
{
    g_auto(Jumps) jumps = find_jumps(block);
    return list_length(jumps.gotos) > 0;
}

/* An array of unknown length can't be declared earlier, so its scope becomes a block, which stays whole. */
static void enclose_variable_array(Block *block)
{
    bool follows_label = false;
    FOR_EACH (Stmt, stmt, block) {
        if (stmt->kind == STMT_DECLARE && stmt->value && follows_label) {
            Stmt *scope = stmt_new(STMT_BLOCK, stmt->span);
            move_tail(block, stmt_index, scope->body);
            list_add(block, scope);
            return;
        }
        follows_label = follows_label || holds_label(stmt);
    }
}

static int number_for(Structurer *structurer, Stmt *jump)
{
    Map *numbers = structurer->numbers;
    if (!structurer->entry)
        structurer->entry = var_new("entry", &type_int);
    if (!map_has(numbers, jump)) {
        if (!map_has(numbers, jump->construct))
            map_count(numbers, jump->construct, ++structurer->last_number);
        map_count(numbers, jump, map_count(numbers, jump->construct, 0));
        map_add(structurer->announcing, jump);
    }
    return map_count(numbers, jump, 0);
}

static Expr *entry_is(const Structurer *structurer, Op comparison, int number)
{
    return expr_binary(comparison, expr_var(structurer->entry), expr_integer(&type_int, number));
}

/* Lets the jumps that carry a number into `part` of a construct, and on to a label. */
static void admit(Structurer *structurer, Stmt *construct, Block *part, int number, Stmt *label)
{
    if (construct->kind == STMT_IF && part == construct->other)
        construct->value = expr_binary(OP_AND, entry_is(structurer, OP_NE, number), construct->value);
    else if (construct->value)
        construct->value = expr_binary(OP_OR, entry_is(structurer, OP_EQ, number), construct->value);
    Stmt *test = stmt_new(STMT_IF, construct->span);
    test->value = entry_is(structurer, OP_EQ, number);
    Builder onward = inside(test);
    map_count(structurer->numbers, emit_jump(&onward, STMT_GOTO, label), number);
    list_insert(part, 0, test);
}

/* Leaves only gotos whose label is in this block itself, or in the same part as they are. */
static void reroute_entries(Structurer *structurer, Block *block)
{
    g_auto(Jumps) jumps = find_jumps(block);
    Map *doors = map_new();
    Map *admitted = map_new();
    FOR_EACH (const Site, jump, jumps.gotos) {
        const Site *label = destination(&jumps, jump);
        if (!label->part || label->part == jump->part)
            continue;
        Stmt *construct = list_at(block, label->index);
        int number = number_for(structurer, jump->stmt);
        if (list_add_once(map_list(admitted, construct), GINT_TO_POINTER(number)))
            admit(structurer, construct, label->part, number, label->stmt);
        if (!map_has(doors, construct))
            map_put(doors, construct,
                    NEW(Stmt, .kind = STMT_LABEL, .name = label->stmt->name, .span = construct->span));
        jump->stmt->construct = map_get(doors, construct);
    }
    const Block *old = list_copy(block);
    list_truncate(block, 0);
    FOR_EACH (Stmt, stmt, old) {
        if (map_has(doors, stmt))
            list_add(block, map_get(doors, stmt));
        list_add(block, stmt);
    }
}

typedef struct {
    Map *latest; /* Var to the index of the last statement that mentions it */
    int index;
} Mentions;

static void note_mention(Expr **slot, void *context)
{
    const Mentions *mentions = context;
    if ((*slot)->kind == EXPR_VAR)
        map_put(mentions->latest, (*slot)->var, GINT_TO_POINTER(mentions->index));
}

static Map *latest_mentions(const Block *block)
{
    Mentions mentions = {map_new(), 0};
    FOR_EACH (Stmt, stmt, block) {
        mentions.index = stmt_index;
        stmt_walk(stmt, note_mention, &mentions);
        block_walk(stmt->body, note_mention, &mentions);
        block_walk(stmt->other, note_mention, &mentions);
    }
    return mentions.latest;
}

/* For each statement, the first later one before which a new construct may end or be entered. `*first` is the
 * first statement that any may hold. */
static int *find_cuts(const Block *block, int *first)
{
    g_auto(Jumps) jumps = find_jumps(block);
    int length = list_length(block);
    bool *is_cut = NEW_ARRAY(bool, length + 1);
    *first = length;
    FOR_EACH (const Site, jump, jumps.gotos) {
        const Site *label = destination(&jumps, jump);
        if (label->part)
            continue;
        is_cut[label->index] = true;
        is_cut[jump->index + 1] |= label->index < jump->index;
        *first = MIN(*first, MIN(label->index, jump->index));
    }
    int *cuts = NEW_ARRAY(int, length + 1);
    cuts[length] = length + 1;
    for (int i = length - 1; i >= 0; i--)
        cuts[i] = is_cut[i + 1] ? i + 1 : cuts[i + 1];
    return cuts;
}

/* Moves ahead of all the jumps each declaration whose variable a new construct would cut off from a use. */
static void hoist_declarations(const Structurer *structurer, Block *block)
{
    int first = 0;
    const int *cuts = find_cuts(block, &first);
    int length = list_length(block);
    if (first == length)
        return;
    Map *latest = latest_mentions(block);
    Block *region = list_new();
    Block *rest = list_new();
    move_tail(block, first, region);
    FOR_EACH (Stmt, stmt, region) {
        int end = map_has(structurer->addressed, stmt->var) ? length : map_count(latest, stmt->var, 0);
        bool is_cut_off = stmt->kind == STMT_DECLARE && !stmt->value && cuts[first + stmt_index] <= end;
        Stmt *next = list_at(region, stmt_index + 1);
        if (is_cut_off && next && !next->comment && stmt_assigned(next) == stmt->var)
            next->comment = g_steal_pointer(&stmt->comment);
        list_add(is_cut_off ? block : rest, stmt);
    }
    list_add_all(block, rest);
}

static void retarget(Stmt *jump, StmtKind kind, Stmt *construct)
{
    jump->kind = kind;
    jump->construct = construct;
}

static bool is_plain_jump(const Structurer *structurer, const Stmt *stmt, StmtKind kind,
                          const Stmt *construct)
{
    return stmt && stmt->kind == kind && stmt->construct == construct && !stmt->comment &&
           !map_has(structurer->announcing, stmt);
}

/* `if (c) jump;` and nothing more. */
static bool is_guarded_jump(const Structurer *structurer, const Stmt *stmt, StmtKind kind,
                            const Stmt *construct)
{
    return stmt && stmt->kind == STMT_IF && list_length(stmt->body) == 1 && !list_length(stmt->other) &&
           is_plain_jump(structurer, list_at(stmt->body, 0), kind, construct);
}

/* Control that reaches the end of a new loop's statements must leave it. */
static void close_loop(const Structurer *structurer, Stmt *loop)
{
    Stmt *last = list_last(loop->body);
    if (is_plain_jump(structurer, last, STMT_CONTINUE, loop)) {
        list_truncate(loop->body, list_length(loop->body) - 1);
    } else if (is_guarded_jump(structurer, last, STMT_CONTINUE, loop)) {
        last->value = expr_not(last->value);
        retarget(list_at(last->body, 0), STMT_BREAK, loop);
    } else {
        emit_jump(&(Builder){loop->body, last->span}, STMT_BREAK, loop);
    }
}

/* Makes the outermost loops. Each runs from a label to the last jump back to it, or to a label within. */
static void make_loops(const Structurer *structurer, Block *block)
{
    g_auto(Jumps) jumps = find_jumps(block);
    Map *returning = map_new(); /* label to a list of Site */
    FOR_EACH (const Site, jump, jumps.gotos) {
        const Site *label = destination(&jumps, jump);
        if (!label->part && label->index < jump->index)
            list_add(map_list(returning, label->stmt), jump);
    }
    const Block *old = list_copy(block);
    list_truncate(block, 0);
    Stmt *loop = NULL;
    int end = 0;
    FOR_EACH (Stmt, stmt, old) {
        list_add(loop ? loop->body : block, stmt);
        const List *sources = map_get(returning, stmt);
        if (sources)
            end = MAX(end, ((const Site *)list_last(sources))->index);
        if (sources && !loop) {
            loop = emit(&(Builder){block, stmt->span}, STMT_LOOP);
            loop->name = stmt->name;
            FOR_EACH (const Site, jump, sources)
                retarget(jump->stmt, STMT_CONTINUE, loop);
        } else if (loop && stmt_index == end) {
            close_loop(structurer, loop);
            loop = NULL;
        }
    }
}

/* A goto to just after its loop, or to the end of the loop's body, needs no block. */
static void use_loop_exits(const Structurer *structurer, const Block *block, Stmt *owner)
{
    g_auto(Jumps) jumps = find_jumps(block);
    FOR_EACH (const Site, jump, jumps.gotos) {
        const Site *label = destination(&jumps, jump);
        Stmt *source = list_at(block, jump->index);
        if (label->part)
            continue;
        if (stmt_is_loop(source) && label->index == jump->index + 1)
            retarget(jump->stmt, STMT_BREAK, source);
        else if (owner && owner->kind == STMT_LOOP && block == owner->body &&
                 label->stmt == list_last(block) && !map_has(structurer->numbers, label->stmt))
            retarget(jump->stmt, STMT_CONTINUE, owner);
    }
}

/* `{ if (c) break; A }` is `if (!c) A`, and a break at the very end does nothing. */
static void add_block(const Structurer *structurer, Block *into, Stmt *scope, int breaks)
{
    if (is_plain_jump(structurer, list_last(scope->body), STMT_BREAK, scope)) {
        list_truncate(scope->body, list_length(scope->body) - 1);
        breaks--;
    }
    Stmt *first = list_at(scope->body, 0);
    if (breaks == 0) {
        list_add_all(into, scope->body);
    } else if (breaks == 1 && is_guarded_jump(structurer, first, STMT_BREAK, scope)) {
        first->value = expr_not(first->value);
        first->body = list_new();
        move_tail(scope->body, 1, first->body);
        if (list_length(first->body) || first->comment)
            list_add(into, first);
    } else {
        list_add(into, scope);
    }
}

/* Ends a block at each label. It starts at the first goto, or earlier if it would cut another block. */
static void make_blocks(const Structurer *structurer, Block *block)
{
    g_auto(Jumps) jumps = find_jumps(block);
    Map *arriving = map_new(); /* label to a list of Site */
    FOR_EACH (const Site, jump, jumps.gotos)
        if (!destination(&jumps, jump)->part)
            list_add(map_list(arriving, jump->stmt->construct), jump);
    const Block *old = list_copy(block);
    int *holders =
        NEW_ARRAY(int, list_length(old)); /* where in the new block each old statement's holder is */
    list_truncate(block, 0);
    FOR_EACH (Stmt, stmt, old) {
        const List *sources = map_get(arriving, stmt);
        if (sources) {
            int from = ((const Site *)list_at(sources, 0))->index;
            int start = holders[from];
            Stmt *scope = stmt_new(STMT_BLOCK, ((const Stmt *)list_at(block, start))->span);
            scope->name = stmt->name;
            move_tail(block, start, scope->body);
            FOR_EACH (const Site, jump, sources)
                retarget(jump->stmt, STMT_BREAK, scope);
            add_block(structurer, block, scope, list_length(sources));
            for (int i = from; i < stmt_index; i++)
                holders[i] = start;
        }
        holders[stmt_index] = list_length(block);
        list_add(block, stmt);
    }
}

/* Every goto to a label in the block is itself in the block. */
static void structure_block(Structurer *structurer, Block *block, Stmt *owner)
{
    if (!list_length(block) || !has_jumps(block))
        return;
    enclose_variable_array(block);
    reroute_entries(structurer, block);
    hoist_declarations(structurer, block);
    make_loops(structurer, block);
    reroute_entries(structurer, block);
    use_loop_exits(structurer, block, owner);
    FOR_EACH (Stmt, stmt, block) {
        structure_block(structurer, stmt->body, stmt);
        structure_block(structurer, stmt->other, stmt);
    }
    make_blocks(structurer, block);
}

static bool finish_statement(Builder *at, Stmt *stmt, void *context)
{
    const Structurer *structurer = context;
    bool is_label = stmt->kind == STMT_LABEL;
    if (is_label ? map_has(structurer->numbers, stmt) : map_has(structurer->announcing, stmt))
        emit_assign(at, expr_var(structurer->entry),
                    expr_integer(&type_int, is_label ? 0 : map_count(structurer->numbers, stmt, 0)));
    return is_label;
}

static void note_address(Expr **slot, void *addressed)
{
    if ((*slot)->kind == EXPR_ADDRESS && place_variable((*slot)->operands[0]))
        map_add(addressed, place_variable((*slot)->operands[0]));
}

void structure_gotos(Function *function)
{
    Structurer structurer = {.numbers = map_new(), .announcing = map_new(), .addressed = map_new()};
    block_walk(function->body, note_address, structurer.addressed);
    structure_block(&structurer, function->body, NULL);
    block_rewrite(function->body, finish_statement, &structurer);
    if (!structurer.entry)
        return;
    Builder start = {list_new(), function->span};
    emit_declare(&start, structurer.entry);
    emit_assign(&start, expr_var(structurer.entry), expr_zero(&type_int));
    list_add_all(start.block, function->body);
    function->body = start.block;
}
