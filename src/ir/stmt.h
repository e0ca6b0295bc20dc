/* Building, walking and copying statements and functions. */
#ifndef ADJOIN_IR_STMT_H
#define ADJOIN_IR_STMT_H

#include "ir/expr.h"

enum { GUESSED_TRIPS = 32 }; /* of a loop whose bounds are not constants */

/* Where new statements go, and the source position that they take. */
typedef struct {
    Block *block;
    Span span;
} Builder;

Var *var_new(const char *name, const Type *type);

/* A mark that no variable has yet. Those that get it are a set, at no cost, until another mark is given out.
 */
unsigned mark_new(void);

/* True if it did not have that mark. */
static inline bool var_mark(Var *var, unsigned mark)
{
    bool is_new = var->mark != mark;
    var->mark = mark;
    return is_new;
}

/* Appends a statement with its blocks empty and nothing else filled in. */
Stmt *emit(Builder *at, StmtKind kind);
Stmt *emit_declare(Builder *at, Var *var);
/* Converts a scalar to the target's type. */
Stmt *emit_assign(Builder *at, Expr *target, Expr *value);
/* Declares a new variable that holds the value. */
Var *emit_let(Builder *at, const char *name, Expr *value);
/* The value itself if it is a constant, else a new variable that holds it. */
Expr *emit_snapshot(Builder *at, const char *name, Expr *value);
/* The arguments end with NULL, and are converted to the parameters' types. */
Stmt *emit_call(Builder *at, Expr *target, Function *callee, ...) G_GNUC_NULL_TERMINATED;
Stmt *emit_if(Builder *at, Expr *condition);
/* The counter has the type of `limit`. */
Stmt *emit_for(Builder *at, const char *counter, Expr *first, Expr *limit);
Stmt *emit_jump(Builder *at, StmtKind kind, Stmt *construct);
/* Appends to a statement's `body`. */
Builder inside(const Stmt *stmt);

/* Puts the comment of `from` before any that `to` has. */
void move_comment(Stmt *from, Stmt *to);

/* Makes a statement an empty block, which keeps its place, comment and facts. */
void leave_anchor(Stmt *stmt);

/* The function that a statement calls by name, or NULL. */
static inline Function *stmt_callee(const Stmt *stmt)
{
    return stmt->kind == STMT_CALL && stmt->value->kind == EXPR_FUNCTION ? stmt->value->function : NULL;
}

/* NULL past the last. */
static inline Expr *call_argument(const Stmt *call, int index)
{
    return list_at(call->arguments, index);
}

static inline Expr *copy_of_argument(const Stmt *call, int index)
{
    return expr_copy(call_argument(call, index));
}

/* The variable that a statement assigns whole, or NULL. */
static inline Var *stmt_assigned(const Stmt *stmt)
{
    return stmt->target && stmt->target->kind == EXPR_VAR ? stmt->target->var : NULL;
}

/* Whether one of its own expressions is a variable that it assigns, and so does not read. */
static inline bool stmt_sets_whole(const Stmt *stmt, const Expr *expr)
{
    return expr->kind == EXPR_VAR &&
           (expr == stmt->target || (expr == stmt->shadow && stmt->kind == STMT_CALL));
}

bool stmt_is_loop(const Stmt *stmt);
bool block_has_loop(const Block *block);
/* Whether a jump or a return may cut it short; for a loop, one of its trips. */
bool stmt_is_cut_short(const Stmt *outer);
/* How often a loop's body may be expected to run. */
double guessed_trips(const Stmt *loop);
/* Whether control can't reach the end of the block. May answer false when unsure. */
bool block_never_ends(const Block *block);

/* Every statement at any depth, each before those inside it. */
List *block_flatten(const Block *block);
/* How many those are. */
int block_size(const Block *block);
/* Adds them to `all`, and returns it. */
List *block_gather(List *all, const Block *block);

/* Visits, as `Stmt *stmt`, the statements that were in the block at any depth when the loop began. */
#define FOR_EACH_STMT(stmt, block)                                                                           \
    for (g_autoptr(List) stmt##_all = block_gather(list_on_heap(), block); stmt##_all;                       \
         list_free(g_steal_pointer(&stmt##_all)))                                                            \
        FOR_EACH (Stmt, stmt, stmt##_all)

/* Its value, limit, target and shadow, any of which may be NULL, and then its arguments. */
static inline Expr *stmt_expr_at(const Stmt *stmt, int index)
{
    Expr *const own[] = {stmt->value, stmt->limit, stmt->target, stmt->shadow};
    return index < 4 ? own[index] : list_at(stmt->arguments, index - 4);
}

/* Visits, as `Expr *expr`, the root of each of a statement's own expressions. It can't be left by `break`. */
#define FOR_EACH_EXPR(expr, stmt)                                                                            \
    for (int expr##_index = 0; expr##_index < 4 + list_length((stmt)->arguments); expr##_index++)            \
        for (Expr *expr = stmt_expr_at(stmt, expr##_index); expr; expr = NULL)

/* expr_walk and expr_walk_reads over a statement's own expressions, not those of statements inside it. */
void stmt_walk(Stmt *stmt, ExprVisitor *visit, void *context);
void stmt_walk_reads(Stmt *stmt, ExprVisitor *visit, void *context);
/* expr_walk over every expression at any depth. */
void block_walk(const Block *block, ExprVisitor *visit, void *context);
/* The same two with expr_walk_unshared. */
void stmt_walk_unshared(Stmt *stmt, ExprVisitor *visit, void *context);
void block_walk_unshared(const Block *block, ExprVisitor *visit, void *context);
/* And with expr_survey. */
void stmt_survey(const Stmt *stmt, Recent *met, ExprVisitor *visit, void *context);
void block_survey(const Block *block, Recent *met, ExprVisitor *visit, void *context);

/* Replaces each statement, inner ones first, with what `rewrite` appends at `at`. If it returns false, the
 * statement stays, after anything appended. A block changes only when all of it is done, so a recursive
 * call sees its callee whole; `at` does not outlast that. */
typedef bool StmtRewriter(Builder *at, Stmt *stmt, void *context);
void block_rewrite(Block *block, StmtRewriter *rewrite, void *context);

/* Builds a node again from its operands, so that what the builders can fold is folded. */
Expr *expr_refolded(Expr *expr);
/* Replaces each variable in `replacements` (Var to Expr) with a copy of its expression, and folds the result.
 */
void expr_substitute(Expr **slot, Map *replacements);
void block_substitute(const Block *block, Map *replacements);

/* A deep copy that declares its own variables. `renamed` maps old variables to new; it may come with entries.
 */
Block *block_copy(const Block *block, Map *renamed);
Function *function_copy(const Function *function);
/* A copy that is to be differentiated in its place: see rules/own.h. */
Function *copy_as_stand_in(Function *routine);

/* Bring the types of callees up to date, after their signatures have changed. */
void retype_call(const Stmt *stmt);
void retype_calls(const Block *block);
const Type *function_type(const Function *function);
/* The source's function that this one was made from, or itself. */
Function *function_origin(const Function *function);
/* The same, but for a stand-in, the routine that it stands for. */
static inline Function *function_source(const Function *function)
{
    return function->stands_for ? function->stands_for : function_origin(function);
}

/* Its name in a message. */
static inline const char *function_title(const Function *function)
{
    return function->qualified_name ? function->qualified_name : function->name;
}

#endif
