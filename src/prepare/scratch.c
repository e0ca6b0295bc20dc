/* Gives a loop its own copy of each array that its trips fill before they read it, and a new one each time
 * that a trip fills it again. Trips then no longer depend on each other through it, so they can be fused and
 * vectorised, and what it holds can be kept or computed again whole. */
#include "analysis/coverage.h"
#include "base/explanations.h"
#include "ir/runtime.h"
#include "ir/views.h"
#include "prepare/prepare.h"

enum { MOST_WORK = 50000, MOST_USES = 32, LARGEST_SMALL = 256 };

typedef struct {
    NamedArray named;
    Var *var;       /* that the code calls it by: the array, or the pointer to its start */
    Stmt *creation; /* its declaration, or the assignment to that pointer */
    Block *home;    /* of that statement */
    const Type *type;
    Expr *length;     /* NULL if the type says it */
    const Stmt *loop; /* the innermost around its creation; may be NULL */
} Scratch;

/* Statements that use it without needing what it held before. */
typedef struct {
    Block *block;
    Stmt *first, *last;
} Life;

static bool is_numbers(const Type *element)
{
    return (type_is_floating(element) || type_is_integral(element)) && type_bytes(element) > 1 &&
           !(element->qualifiers & QUALIFIER_VOLATILE);
}

static Scratch *scratch_new(Scratch scratch, const Var *origin, const Polynomial *bytes)
{
    scratch.named = (NamedArray){origin, map_new(), bytes};
    map_add(scratch.named.names, scratch.var);
    return bytes ? arena_copy(&scratch, sizeof scratch) : NULL;
}

/* An array with a negative extent has no element to leave unwritten, so a clamp can be ignored. */
static void drop_clamp(Expr **slot, void *unused)
{
    (void)unused;
    if (expr_is_op(*slot, OP_IMAX) && clamped_count(*slot))
        *slot = clamped_count(*slot);
}

static const Polynomial *length_if_any(const Expr *length)
{
    Expr *copy = expr_copy(length);
    expr_walk(&copy, drop_clamp, NULL);
    return polynomial_of(copy);
}

static Scratch *declared_scratch(Stmt *stmt, Block *home)
{
    const Type *type = stmt->var->type;
    if (type->kind != TYPE_ARRAY || !is_numbers(type_innermost(type)) || stmt->var->is_target)
        return NULL;
    const Polynomial *bytes = stmt->value ? polynomial_product(length_if_any(stmt->value),
                                                               polynomial_constant(type_bytes(type->element)))
                                          : polynomial_constant(type_bytes(type));
    return scratch_new((Scratch){.var = stmt->var, stmt, home, type, stmt->value}, stmt->var, bytes);
}

static Expr *before_widening(const Expr *count)
{
    bool is_widened = expr_is_op(count, OP_CONVERT) && count->operands[0]->type->kind == TYPE_INTEGER &&
                      count->operands[0]->type->bytes <= count->type->bytes;
    return expr_copy(is_widened ? count->operands[0] : count);
}

/* The product without its factor `sizeof(element)`; NULL if it has none. */
static Expr *without_factor(const Expr *product, const Type *element)
{
    for (int side = 0; side < 2 && expr_is_op(product, OP_MUL); side++) {
        const Expr *factor = product->operands[side];
        if (factor->kind == EXPR_SIZEOF && type_bytes(factor->measured) == type_bytes(element))
            return before_widening(product->operands[!side]);
        Expr *rest = without_factor(factor, element);
        if (rest)
            return expr_binary(OP_MUL, expr_convert(&type_offset, rest),
                               expr_convert(&type_offset, before_widening(product->operands[!side])));
    }
    return NULL;
}

/* `block = malloc(n); p = block;`, where neither is set anywhere else and `block` is used nowhere else. */
static Scratch *allocated_scratch(Stmt *stmt, Block *home, Map *mentions, Map *assignments)
{
    const Expr *block = expr_uncast(stmt->value);
    Var *var = stmt->target->value ? stmt->target->var : NULL;
    const Stmt *call = block->kind == EXPR_VAR && block->value && block->value->kind == VALUE_ASSIGNED
                           ? block->value->stmt
                           : NULL;
    if (!var || !call || !type_is_data_pointer(var->type) || !is_numbers(var->type->element) ||
        !(stmt_calls(call, "malloc") || stmt_calls(call, "calloc")) || map_count(assignments, var, 0) != 1 ||
        map_count(mentions, block->var, 0) != 2)
        return NULL;
    for (int i = list_index(home, stmt) - 1; list_at(home, i) != call; i--)
        if (i < 0 || ((Stmt *)list_at(home, i))->kind != STMT_DECLARE)
            return NULL;
    const Type *element = type_unqualified(var->type->element);
    Expr *bytes = allocated_bytes(call);
    Expr *length = without_factor(bytes, element);
    length = length ? length : expr_binary(OP_DIV, expr_copy(bytes), expr_sizeof(element));
    return scratch_new((Scratch){.var = var, stmt, home, type_array(element, LENGTH_UNKNOWN), length},
                       block->var, polynomial_of(bytes));
}

static bool may_keep_pointer(const Stmt *call, Map *seen)
{
    const Function *callee = stmt_callee(call);
    CallKind kind = stmt_call_kind(call);
    if (call->target && type_contains(call->target->type, type_is_pointer))
        return true;
    if (kind != CALL_DEFINED)
        return kind != CALL_COPY && kind != CALL_MOVE && kind != CALL_FILL;
    FOR_EACH_STMT (stmt, map_add(seen, callee) ? callee->body : NULL) {
        bool is_store = stmt->kind == STMT_ASSIGN &&
                        (stmt->target->kind != EXPR_VAR || stmt->target->var->kind == VAR_GLOBAL);
        if ((is_store && type_contains(stmt->target->type, type_is_pointer)) ||
            (stmt->kind == STMT_CALL && may_keep_pointer(stmt, seen)))
            return true;
    }
    return false;
}

static bool leads_into(const Scratch *scratch, const Expr *pointer)
{
    while (pointer->kind != EXPR_VAR && pointer->count && !expr_is_op(pointer, OP_SELECT))
        pointer = pointer->operands[0];
    if (expr_is_op(pointer, OP_SELECT))
        return leads_into(scratch, pointer->operands[1]) || leads_into(scratch, pointer->operands[2]);
    return pointer->kind == EXPR_VAR && map_has(scratch->named.names, pointer->var);
}

/* Whether an operation looks at the address itself. */
static bool uses_address(const Expr *node, const void *scratch)
{
    bool is_pointer_operation =
        node->kind == EXPR_OP && (!type_is_pointer(node->type) || node->op != OP_CONVERT);
    for (int i = 0; is_pointer_operation && i < node->count; i++)
        if (type_is_pointer(node->operands[i]->type) && leads_into(scratch, node->operands[i]))
            return true;
    return false;
}

/* Freeing the original, and testing that it was allocated, stay as they are. */
static bool is_housekeeping(const Scratch *scratch, const Stmt *stmt)
{
    const Expr *freed = stmt_calls(stmt, "free") ? expr_uncast(list_at(stmt->arguments, 0)) : NULL;
    return stmt == scratch->creation || (freed && freed->kind == EXPR_VAR && freed->var == scratch->var);
}

/* Adds the pointers that are set to lead into it; false if one may get anywhere else. */
static bool find_names(const Scratch *scratch, const List *statements, Map *assignments)
{
    FOR_EACH (Stmt, stmt, statements) {
        if (is_housekeeping(scratch, stmt))
            continue;
        bool is_passed = false;
        FOR_EACH (Expr, argument, stmt->arguments)
            is_passed |= (type_is_pointer(argument->type) && leads_into(scratch, argument)) ||
                         expr_any(argument, uses_address, scratch);
        if (is_passed && may_keep_pointer(stmt, map_new()))
            return false;
        if (stmt->kind != STMT_ASSIGN && stmt->kind != STMT_RETURN)
            continue;
        bool is_copied =
            stmt->value && type_is_pointer(stmt->value->type) && leads_into(scratch, stmt->value);
        if (expr_any(stmt->value, uses_address, scratch) ||
            (is_copied &&
             !(stmt->target && stmt->target->value && map_count(assignments, stmt->target->var, 0) == 1)))
            return false;
        if (is_copied)
            map_add(scratch->named.names, stmt->target->var);
    }
    return true;
}

typedef struct {
    const Scratch *scratch;
    bool is_found;
} Search;

static void find_element(Expr **slot, void *context)
{
    Search *search = context;
    search->is_found |= (*slot)->kind == EXPR_ELEMENT && leads_into(search->scratch, *slot);
}

/* Whether it does more with the array than housekeeping. */
static bool is_use(const Scratch *scratch, Stmt *outer)
{
    Search search = {scratch, false};
    FOR_EACH_STMT (stmt, stmt_names_array(outer, &scratch->named) ? list_of(outer) : NULL) {
        if (stmt->body)
            stmt_walk(stmt, find_element, &search);
        else
            search.is_found |= !is_housekeeping(scratch, stmt) && stmt_names_array(stmt, &scratch->named);
    }
    return search.is_found;
}

/* A block of the heap may outlast the statements among which it is allocated. */
static bool is_used_away_from_home(const Scratch *scratch, const Block *block)
{
    FOR_EACH (Stmt, stmt, block == scratch->home ? NULL : block) {
        Search header = {scratch, false};
        stmt_walk(stmt, find_element, &header);
        if (stmt->body ? header.is_found || is_used_away_from_home(scratch, stmt->body) ||
                             is_used_away_from_home(scratch, stmt->other)
                       : is_use(scratch, stmt))
            return true;
    }
    return false;
}

/* Whether a pointer into the array that the earlier uses set is needed by the later ones. */
static bool shares_pointer(const Scratch *scratch, const List *uses, int split)
{
    NamedArray set = {.names = map_new()};
    for (int i = 0; i < split; i++)
        FOR_EACH_STMT (stmt, list_of(list_at(uses, i)))
            if (stmt_assigned(stmt) && stmt_assigned(stmt) != scratch->var &&
                map_has(scratch->named.names, stmt_assigned(stmt)))
                map_add(set.names, stmt_assigned(stmt));
    for (int i = split; i < list_length(uses); i++)
        if (stmt_names_array(list_at(uses, i), &set))
            return true;
    return false;
}

/* From the end, each life is as short as it can be. False if the first use needs what came before. */
static bool split_lives(const Scratch *scratch, Block *block, const List *uses, List *lives)
{
    int last = list_length(uses) - 1;
    FOR_EACH_REVERSED (Stmt, use, list_length(uses) <= MOST_USES ? uses : NULL) {
        Stmt *end = list_at(uses, last);
        if (!writes_before_reading(&scratch->named, block, list_index(block, use),
                                   list_index(block, end) + 1) ||
            shares_pointer(scratch, uses, use_index))
            continue;
        list_add(lives, NEW(Life, block, use, end));
        last = use_index - 1;
    }
    return last < 0;
}

/* As deep in loops as will do. */
static bool find_lives(const Scratch *scratch, Block *block, bool is_trip, List *lives)
{
    List *uses = list_new();
    FOR_EACH (Stmt, stmt, block) {
        if (is_use(scratch, stmt))
            list_add(uses, stmt);
    }
    int before = list_length(lives);
    bool is_inside = true;
    FOR_EACH (Stmt, use, uses) {
        Search header = {scratch, false};
        stmt_walk(use, find_element, &header);
        is_inside = is_inside && use->body && !header.is_found &&
                    find_lives(scratch, use->body, stmt_is_loop(use), lives) &&
                    find_lives(scratch, use->other, false, lives);
    }
    if (is_inside)
        return true;
    list_truncate(lives, before);
    return is_trip && block != scratch->home && split_lives(scratch, block, uses, lives);
}

/* Each life must set for itself the pointers into the array that it uses. */
static bool are_self_contained(const Scratch *scratch, const List *lives)
{
    FOR_EACH (Life, life, lives) {
        List *others = list_new();
        List *own = list_new();
        FOR_EACH (Life, other, lives)
            for (int i = list_index(other->block, other->first); i <= list_index(other->block, other->last);
                 i++)
                list_add(other == life ? own : others, list_at(other->block, i));
        int split = list_length(own);
        list_add_all(own, others);
        if (shares_pointer(scratch, own, split))
            return false;
    }
    return true;
}

static void mark_first_stores(const Scratch *scratch, const Block *block, int first)
{
    const List *firsts = first_stores(&scratch->named, block, first, list_length(block));
    FOR_EACH (Stmt, store, firsts)
        store->is_first_store = true;
}

static void give_own_array(const Scratch *scratch, const Life *life, const Expr *length)
{
    int first = list_index(life->block, life->first);
    Block *statements = list_new();
    for (int i = first; i <= list_index(life->block, life->last); i++)
        list_add(statements, list_at(life->block, i));
    mark_first_stores(scratch, statements, 0);
    Var *own = NEW(Var, scratch->var->name, scratch->type, VAR_LOCAL, scratch->var->span, .is_scratch = true);
    Map *replacements = map_new();
    map_put(replacements, scratch->var,
            type_is_pointer(scratch->var->type)
                ? expr_address(expr_element(expr_var(own), expr_zero(&type_int)))
                : expr_var(own));
    Map *freed = map_new();
    FOR_EACH_STMT (stmt, statements)
        if (is_housekeeping(scratch, stmt))
            map_put(freed, stmt, expr_copy(list_at(stmt->arguments, 0)));
    block_substitute(statements, replacements);
    FOR_EACH_STMT (stmt, statements)
        if (map_has(freed, stmt))
            stmt->arguments->pdata[0] = map_get(freed, stmt);
    Builder at = {list_new(), life->first->span};
    emit_declare(&at, own)->value = expr_copy(length);
    list_insert(life->block, first, list_last(at.block));
    explain(life->first->span, "'%s' is filled before it is read, so each trip has its own", own->name);
}

/* The statement that frees a block on the trip that allocates it; NULL if there is none. */
static Stmt *release_on_trip(const Scratch *scratch)
{
    const Stmt *call =
        scratch->creation->kind == STMT_ASSIGN ? expr_uncast(scratch->creation->value)->value->stmt : NULL;
    FOR_EACH_OF (Stmt, stmt,
                 scratch->loop && call && stmt_calls(call, "malloc")
                     ? list_rest(scratch->home, list_index(scratch->home, scratch->creation) + 1)
                     : NULL)
        if (is_housekeeping(scratch, stmt))
            return stmt;
    return NULL;
}

/* Such a block is the trip's own array already. */
static void declare_block(Scratch *scratch, Stmt *release)
{
    const Stmt *creation = scratch->creation;
    LoopScope scope = loop_scope(scratch->loop, NULL);
    Expr *length =
        scratch->loop->var ? expr_on_trip(&scope, scratch->length, expr_var(scratch->loop->var)) : NULL;
    length = length ? length : scratch->length;
    if (length->kind == EXPR_INTEGER && length->integer > 0) {
        scratch->type = type_array(scratch->type->element, (long)length->integer);
        length = NULL;
    }
    Stmt *first = list_at(scratch->home, list_index(scratch->home, creation) + 1);
    give_own_array(scratch, &(Life){scratch->home, first, release}, length);
    leave_anchor(expr_uncast(creation->value)->value->stmt);
    FOR_EACH_STMT (stmt, scratch->home)
        if (is_housekeeping(scratch, stmt))
            leave_anchor(stmt);
}

static void privatise(const Scratch *scratch)
{
    List *lives = list_new();
    if (!find_lives(scratch, scratch->home, false, lives) || !list_length(lives) ||
        !are_self_contained(scratch, lives)) {
        if (scratch->var->is_scratch)
            mark_first_stores(scratch, scratch->home, list_index(scratch->home, scratch->creation) + 1);
        return;
    }
    Builder at = {list_new(), scratch->creation->span};
    const Expr *length = scratch->length ? emit_snapshot(&at, arena_format("%s_length", scratch->var->name),
                                                         expr_copy(scratch->length))
                                         : NULL;
    FOR_EACH_REVERSED (Stmt, stmt, at.block)
        list_insert(scratch->home, list_index(scratch->home, scratch->creation) + 1, stmt);
    FOR_EACH (Life, life, lives)
        give_own_array(scratch, life, length);
}

typedef struct {
    Map *mentions, *assignments;
    List *found;
    bool only_small;
} Survey;

static void find_scratch(const Survey *survey, Block *block, const Stmt *loop)
{
    FOR_EACH (Stmt, stmt, block) {
        Scratch *scratch = stmt->kind == STMT_DECLARE ? declared_scratch(stmt, block)
                           : stmt->kind == STMT_ASSIGN
                               ? allocated_scratch(stmt, block, survey->mentions, survey->assignments)
                               : NULL;
        if (scratch &&
            (!survey->only_small || (!scratch->length && type_bytes(scratch->type) <= LARGEST_SMALL)))
            list_add(survey->found, scratch);
        if (scratch)
            scratch->loop = loop;
        find_scratch(survey, stmt->body, stmt_is_loop(stmt) ? stmt : loop);
        find_scratch(survey, stmt->other, stmt_is_loop(stmt) ? stmt : loop);
    }
}

void privatise_scratch(Function *function, bool only_small)
{
    flatten_blocks(function->body);
    const List *statements = block_flatten(function->body);
    Survey survey = {map_new(), map_new(), list_new(), only_small};
    bool has_loop = false;
    bool has_array = false;
    FOR_EACH (Stmt, stmt, statements) {
        has_loop |= stmt_is_loop(stmt);
        has_array |= stmt->kind == STMT_DECLARE ? stmt->var->type->kind == TYPE_ARRAY
                                                : call_allocates(stmt_call_kind(stmt));
    }
    if (!has_loop || !has_array)
        return;
    values_build(function);
    FOR_EACH (Stmt, stmt, statements) {
        stmt_walk(stmt, count_mention, survey.mentions);
        if (stmt_assigned(stmt))
            map_count(survey.assignments, stmt_assigned(stmt), 1);
    }
    find_scratch(&survey, function->body, NULL);
    if ((long)list_length(survey.found) * list_length(statements) > MOST_WORK)
        return;
    FOR_EACH (Scratch, scratch, survey.found) {
        if (!find_names(scratch, statements, survey.assignments) ||
            (scratch->creation->kind != STMT_DECLARE && is_used_away_from_home(scratch, function->body)))
            continue;
        Stmt *release = release_on_trip(scratch);
        if (release)
            declare_block(scratch, release);
        else
            privatise(scratch);
    }
}
