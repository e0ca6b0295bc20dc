/* Writes a loop as parts, each a range of its trips, that threads take. runtime/adjoin.h has the whole form.
 */
#include "parallel/trips.h"

#include "analysis/values.h"
#include "base/explanations.h"
#include "diff/shadows.h"
#include "ir/runtime.h"
#include "optimise/accesses.h"

/* As in runtime/adjoin.h. */
enum { DEFERS = 32, SUMS_FLOATS = 4, SUMS_DOUBLES = 5 };
enum { COLOURED_PARTS = 2, BALANCED_PARTS = 8 };

typedef struct {
    const Trips *trips;
    Var *threads, *team, *parts;
    List *partials; /* for each sum, an array with an element for each part */
} Parts;

static Expr *number(long long value)
{
    return expr_integer(&type_int, value);
}

static Var *ask(const Parts *parts, Builder *at, const char *name, const char *routine, Expr *a, Expr *b)
{
    return emit_runtime_let(at, name, runtime_function(routine)->result, routine, expr_var(parts->team), a,
                            b);
}

static bool has_remedy(const Trips *trips, Remedy remedy)
{
    FOR_EACH (Use, use, trips->uses)
        if (use->remedy == remedy)
            return true;
    return false;
}

static bool are_same_lists(const List *a, const List *b)
{
    FOR_EACH (Polynomial, one, a)
        if (!polynomial_equal(one, list_at(b, one_index)))
            return false;
    return list_length(a) == list_length(b);
}

/* The first use that the runtime would be told the same of. */
static const Use *first_alike(const Trips *trips, const Use *use)
{
    const Form *form = use->form;
    FOR_EACH (Use, other, trips->uses)
        if (other->remedy == use->remedy && other->kind == use->kind &&
            type_same(other->place->type, use->place->type) &&
            expr_identical(other->form->base, form->base) &&
            polynomial_equal(other->form->start, form->start) &&
            polynomial_equal(other->form->step, form->step) &&
            are_same_lists(other->form->slopes, form->slopes) &&
            are_same_lists(other->form->counts, form->counts))
            return other;
    return use;
}

static void emit_note(const Parts *parts, Builder *at, Use *use)
{
    const Form *form = use->form;
    const Type *type = type_unqualified(use->place->type);
    int kind = use->remedy == REMEDY_COLOURS     ? (int)use->kind
               : type->bytes == type_float.bytes ? SUMS_FLOATS
                                                 : SUMS_DOUBLES;
    emit_call(at, use->note ? expr_var(use->note) : NULL, runtime_function("adjoin_note"),
              expr_var(parts->team), number(kind), expr_copy(form->base), polynomial_expr(form->start),
              polynomial_expr(form->step), expr_sizeof(type), NULL);
    FOR_EACH (Polynomial, slope, form->slopes)
        emit_call(at, NULL, runtime_function("adjoin_note_span"), expr_var(parts->team),
                  polynomial_expr(slope), polynomial_expr(list_at(form->counts, slope_index)), NULL);
}

/* Returns the number of colours; NULL if that is sure to be 1. */
static Var *emit_notes(const Parts *parts, Builder *at)
{
    const Trips *trips = parts->trips;
    if (!has_remedy(trips, REMEDY_COLOURS) && !has_remedy(trips, REMEDY_BLOCK))
        return NULL;
    Builder notes = {list_new(), at->span};
    FOR_EACH (Use, use, trips->uses) {
        if ((use->remedy != REMEDY_COLOURS && use->remedy != REMEDY_BLOCK) || first_alike(trips, use) != use)
            continue;
        use->note = use->remedy == REMEDY_BLOCK ? emit_let(at, "note", number(0)) : NULL;
        emit_note(parts, &notes, use);
    }
    /* A loop that makes no trip may have no arrays. */
    emit_if(at, expr_binary(OP_LT, expr_copy(trips->loop->value), expr_copy(trips->loop->limit)))->body =
        notes.block;
    return ask(parts, at, "colours", "adjoin_colours", NULL, NULL);
}

/* Leaves it as `place = place + amount`. */
static void isolate_amount(Stmt *stmt)
{
    Expr **old = incremented_operand(stmt);
    const Type *type = type_unqualified(stmt->target->type);
    Expr *amount = stmt->value;
    if (expr_is_op(amount, OP_ADD) && (old == &amount->operands[0] || old == &amount->operands[1]))
        amount = amount->operands[old == &amount->operands[0]];
    else if (old == &amount->operands[0])
        amount = expr_negate(amount->operands[1]);
    else
        *old = expr_zero(type);
    stmt->value = expr_op(OP_ADD, type, expr_copy(stmt->target), amount, NULL);
}

static void apply_remedies(const Parts *parts, Builder *at, Var *part)
{
    Map *blocks = map_new();
    FOR_EACH (Use, use, parts->trips->uses) {
        if (use->note) {
            const Type *type = type_pointer(type_unqualified(use->place->type));
            Var *block =
                emit_runtime_let(at, arena_format("%s_part", place_name(use->place)), type, "adjoin_block",
                                 expr_var(parts->team), expr_var(part), expr_var(use->note));
            block->is_linear = is_shadow(use->place);
            use->block_start = ask(parts, at, "start", "adjoin_block_start", expr_var(use->note), NULL);
            map_put(blocks, use, block);
        }
    }
    FOR_EACH (Use, use, parts->trips->uses) {
        if (use->remedy == REMEDY_BLOCK) {
            const Use *first = first_alike(parts->trips, use);
            Expr *element = expr_element(
                expr_var(map_get(blocks, first)),
                expr_binary(OP_SUB, polynomial_expr(use->form->index), expr_var(first->block_start)));
            element->cells = use->place->cells;
            *incremented_operand(use->stmt) = expr_copy(element);
            use->stmt->target = element;
        } else if (use->remedy > REMEDY_BLOCK && use->stmt->update != UPDATE_ATOMIC) {
            isolate_amount(use->stmt);
            use->stmt->update = use->remedy == REMEDY_ATOMIC ? UPDATE_ATOMIC : UPDATE_DEFERRED;
        }
    }
    FOR_EACH (Stmt, flag, parts->trips->flags) {
        flag->value = expr_op(OP_CONVERT, flag->value->type, flag->value, NULL, NULL);
        flag->update = UPDATE_ATOMIC;
    }
}

static Expr *part_bound(const Parts *parts, Builder *at, const char *name, Expr *part, const Expr *first)
{
    Expr *before = expr_var(ask(parts, at, arena_format("%s_trip", name), "adjoin_part_start", part, NULL));
    Expr *bound = expr_binary(OP_ADD, expr_convert(&type_offset, expr_copy(first)), before);
    return expr_var(emit_let(at, name, expr_convert(parts->trips->loop->var->type, bound)));
}

static void emit_part(const Parts *parts, Builder *at, Expr *colour, Var *turn)
{
    const Trips *trips = parts->trips;
    Stmt *loop = trips->loop;
    Var *part = ask(parts, at, "part", "adjoin_begin_part", colour, expr_var(turn));
    loop->limit = part_bound(parts, at, "limit", expr_plus(expr_var(part), 1), loop->value);
    loop->value = part_bound(parts, at, "first", expr_var(part), loop->value);
    apply_remedies(parts, at, part);
    Map *replacements = map_new();
    FOR_EACH (Var, sum, trips->sums) {
        Var *own = emit_let(at, arena_format("%s_part", sum->name), expr_zero(type_unqualified(sum->type)));
        own->is_linear = sum->is_linear;
        map_put(replacements, sum, expr_var(own));
    }
    block_substitute(loop->body, replacements);
    list_add(at->block, loop);
    FOR_EACH (Var, sum, trips->sums)
        emit_assign(at, expr_element(expr_var(list_at(parts->partials, sum_index)), expr_var(part)),
                    expr_copy(map_get(replacements, sum)));
    emit_call(at, NULL, runtime_function("adjoin_end_part"), expr_var(parts->team), expr_var(part), NULL);
}

static Stmt *emit_threaded(const Parts *parts, Builder *at, const char *counter, Var *count)
{
    Expr *is_many = expr_binary(OP_GT, expr_var(count), number(1));

    Stmt *loop = emit_for(at, counter, number(0), expr_var(count));
    loop->is_threaded = true;
    loop->directive = parts->trips->loop->directive;
    loop->arguments = list_of(expr_select(is_many, expr_var(parts->threads), number(1)));
    return loop;
}

static void emit_merges(const Parts *parts, Builder *at)
{
    const Trips *trips = parts->trips;
    if (has_remedy(trips, REMEDY_BLOCK) || has_remedy(trips, REMEDY_DEFERRED)) {
        Stmt *loop = emit_threaded(parts, at, "part", parts->parts);
        emit_call(&(Builder){loop->body, at->span}, NULL, runtime_function("adjoin_merge"),
                  expr_var(parts->team), expr_var(loop->var), NULL);
    }
    if (!list_length(trips->sums))
        return;
    Stmt *loop = emit_for(at, "part", number(0), expr_var(parts->parts));
    FOR_EACH (Var, sum, trips->sums) {
        Expr *partial = expr_element(expr_var(list_at(parts->partials, sum_index)), expr_var(loop->var));
        emit_assign(&(Builder){loop->body, at->span}, expr_var(sum),
                    expr_binary(OP_ADD, expr_var(sum), partial));
    }
}

static void explain_remedies(const Trips *trips)
{
    static const char *const texts[] = {
        [REMEDY_COLOURS] = "parts of the loop that may meet in '%s' run at different times",
        [REMEDY_BLOCK] = "each part of the loop adds to its own copy of '%s'",
        [REMEDY_DEFERRED] = "each part of the loop keeps what it adds to '%s' until all are done",
        [REMEDY_ATOMIC] = "the loop adds to '%s' atomically",
    };
    FOR_EACH (Use, use, trips->uses) {
        g_auto(GStrv) halves = use->remedy ? g_strsplit(texts[use->remedy], "%s", 2) : NULL;
        if (halves)
            explain(trips->loop->span, "%s%s%s", halves[0], place_name(use->place), halves[1]);
    }
}

static bool is_guard(Builder *at, Stmt *stmt, void *guards)
{
    (void)at;
    return list_has(guards, stmt);
}

static void emit_fork(Parts *parts, Builder *at, int site)
{
    const Trips *trips = parts->trips;
    Stmt *loop = trips->loop;
    loop->value = emit_snapshot(at, "first", loop->value);
    loop->limit = emit_snapshot(at, "limit", loop->limit);
    parts->threads = emit_team_size(at, "threads", loop->arguments);
    parts->team = emit_declare(at, var_new("team", type_pointer(&type_void)))->var;
    int each = loop->directive->is_balanced ? BALANCED_PARTS : trips->is_coloured ? COLOURED_PARTS : 1;
    Expr *count = expr_binary(OP_SUB, expr_convert(&type_offset, expr_copy(loop->limit)),
                              expr_convert(&type_offset, expr_copy(loop->value)));
    emit_call(at, expr_var(parts->team), runtime_function("adjoin_fork"), number(site),
              number(trips->how | (has_remedy(trips, REMEDY_DEFERRED) ? DEFERS : 0)),
              expr_var(parts->threads), number(each), count, NULL);
    parts->parts = ask(parts, at, "parts", "adjoin_parts", NULL, NULL);
    FOR_EACH (Var, sum, trips->sums) {
        Var *array = NEW(Var, arena_format("%s_parts", sum->name),
                         type_array(type_unqualified(sum->type), LENGTH_UNKNOWN), .is_linear = sum->is_linear,
                         .is_tape = true);
        emit_declare(at, array)->value = expr_var(parts->parts);
        list_add(parts->partials, array);
    }
}

void emit_parts(Builder *outer, const Trips *trips, int site)
{
    Stmt *loop = trips->loop, *whole = emit(outer, STMT_BLOCK);
    Builder at = inside(whole);
    move_comment(loop, whole);
    explain_remedies(trips);
    if (list_length(trips->guards))
        list_add(at.block, guarding_loop(trips));
    block_rewrite(loop->body, is_guard, trips->guards);
    Parts parts = {trips, .partials = list_new()};
    emit_fork(&parts, &at, site);
    Var *colours = emit_notes(&parts, &at);
    Stmt *colouring = colours ? emit_for(&at, "colour", number(0), expr_var(colours)) : NULL;
    Builder within = colouring ? inside(colouring) : at;
    Var *turns = colouring ? ask(&parts, &within, "turns", "adjoin_turns", expr_var(colouring->var), NULL)
                           : parts.parts;
    Stmt *threaded = emit_threaded(&parts, &within, "turn", turns);
    emit_part(&parts, &(Builder){threaded->body, at.span}, colouring ? expr_var(colouring->var) : number(0),
              threaded->var);
    emit_merges(&parts, &at);
    emit_call(&at, NULL, runtime_function("adjoin_join"), expr_var(parts.team), NULL);
}
