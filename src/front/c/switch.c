/* Lowers a switch. Its body first becomes a block with a label for each group of cases. If no group falls
 * into the next, they become the arms of an if/else-if chain; otherwise the chain's arms are gotos. */
#include "front/c/reader.h"

typedef struct {
    Stmt *label;
    Expr *condition; /* NULL for the group that holds `default` */
    Block *body;
} Group;

typedef struct Switch {
    Expr *value;
    List *groups;
} Switch;

static Expr *case_condition(Reader *reader, const AstNode *node)
{
    const Expr *value = reader->frame.cases->value;
    Expr *lowest = converted(value->type, lower_value(reader, node->children[0]));
    if (!node->children[1])
        return expr_binary(OP_EQ, expr_copy(value), lowest);
    Expr *highest = converted(value->type, lower_value(reader, node->children[1]));
    return expr_binary(OP_AND, expr_binary(OP_GE, expr_copy(value), lowest),
                       expr_binary(OP_LE, expr_copy(value), highest));
}

void lower_case(Reader *reader, const AstNode *node)
{
    Frame *frame = &reader->frame;
    Expr *condition = node->children[0] ? case_condition(reader, node) : NULL;
    Group *group = list_last(frame->cases->groups);
    if (group && group->label == list_last(frame->at.block)) {
        group->condition =
            group->condition && condition ? expr_binary(OP_OR, group->condition, condition) : NULL;
    } else {
        Stmt *label = emit(&frame->at, STMT_LABEL);
        label->name = "next_case";
        list_add(frame->cases->groups,
                 NEW(Group, .label = label, .condition = condition, .body = list_new()));
    }
    lower_statement(reader, node->children[2]);
}

/* Hands each group its statements. False unless they all lie side by side, with nothing before the first. */
static bool split_groups(const List *groups, const Block *body)
{
    int found = 0;
    FOR_EACH (Stmt, stmt, body) {
        const Group *next = list_at(groups, found);
        const Group *current = list_at(groups, found - 1);
        if (next && next->label == stmt)
            found++;
        else if (current)
            list_add(current->body, stmt);
        else
            return false;
    }
    return found == list_length(groups);
}

/* A scope that ends where the arm ends needs no block of its own. */
static void open_last_scope(Reader *reader, Block *arm)
{
    const Stmt *last = list_last(arm);
    if (!last || last->kind != STMT_BLOCK || map_has(reader->left, last) || !list_length(last->body))
        return;
    Stmt *leader = list_at(last->body, 0);
    leader->comment = join_comments(last->comment, leader->comment);
    list_truncate(arm, list_length(arm) - 1);
    list_add_all(arm, last->body);
}

static bool falls_through(Reader *reader, const Block *arm)
{
    const Stmt *last = list_last(arm);
    if (last && last->kind == STMT_BLOCK && !map_has(reader->left, last))
        return falls_through(reader, last->body);
    return !block_never_ends(arm) && !(last && stmt_callee(last) && stmt_callee(last)->is_noreturn);
}

/* A variable declared directly in the switch is in scope in later groups too. */
static bool shares_variable(Reader *reader, const Block *arm)
{
    FOR_EACH (const Stmt, stmt, arm)
        if (stmt->kind == STMT_DECLARE && !map_has(reader->temporaries, stmt->var))
            return true;
    return false;
}

static bool are_independent(Reader *reader, const List *groups)
{
    FOR_EACH (const Group, group, groups)
        if (group != list_last(groups) &&
            (falls_through(reader, group->body) || shares_variable(reader, group->body)))
            return false;
    return true;
}

static void drop_final_break(Block *arm, const Stmt *construct)
{
    Stmt *last = list_last(arm);
    if (last && last->kind == STMT_BREAK && last->construct == construct) {
        list_truncate(arm, list_length(arm) - 1);
    } else if (last && (last->kind == STMT_IF || last->kind == STMT_BLOCK)) {
        drop_final_break(last->body, construct);
        drop_final_break(last->other, construct);
    }
}

/* `otherwise` runs if no group matches and none is the default. */
static void emit_chain(Builder at, const List *groups, const Block *otherwise)
{
    FOR_EACH (const Group, group, groups) {
        if (!group->condition) {
            otherwise = group->body;
            continue;
        }
        Stmt *branch = emit_if(&at, group->condition);
        branch->body = group->body;
        at.block = branch->other;
    }
    list_add_all(at.block, otherwise);
}

static void chain_groups(Reader *reader, const List *groups, Stmt *construct)
{
    FOR_EACH (const Group, group, groups) {
        open_last_scope(reader, group->body);
        drop_final_break(group->body, construct);
    }
    construct->body = list_new();
    emit_chain(inside(construct), groups, NULL);
    map_remove(reader->left, construct);
    FOR_EACH_STMT (stmt, construct->body)
        if (stmt->construct == construct)
            map_add(reader->left, construct);
}

static void jump_to_groups(Reader *reader, const List *groups, Stmt *construct)
{
    const Block *body = construct->body;
    FOR_EACH (Group, group, groups) {
        group->body = list_new();
        emit_jump(&(Builder){group->body, construct->span}, STMT_GOTO, group->label);
    }
    Builder otherwise = {list_new(), construct->span};
    emit_jump(&otherwise, STMT_BREAK, construct);
    map_add(reader->left, construct);
    construct->body = list_new();
    emit_chain(inside(construct), groups, otherwise.block);
    list_add_all(construct->body, body);
    drop_final_break(construct->body, construct);
}

/* Every test runs before any arm, so a value is saved only to spare repeating it. */
static Expr *lower_selector(Reader *reader, const AstNode *node)
{
    Expr *value = lower_sequenced(reader, node, NULL);
    const Expr *plain = expr_is_op(value, OP_CONVERT) ? value->operands[0] : value;
    bool is_simple = expr_is_place(plain) && !(plain->type->qualifiers & QUALIFIER_VOLATILE);
    return is_simple ? value : save_value(reader, "selector", value);
}

void lower_switch(Reader *reader, const AstNode *node)
{
    Frame *frame = &reader->frame;
    Switch cases = {lower_selector(reader, node->children[0]), list_new()};
    Switch *outer_cases = frame->cases;
    Exit on_break = frame->on_break;
    Stmt *construct = emit(&frame->at, STMT_BLOCK);
    construct->name = "end_switch";
    frame->cases = &cases;
    frame->on_break = (Exit){construct, pending_cleanups(reader)};
    lower_body(reader, node->children[1], construct->body);
    frame->cases = outer_cases;
    frame->on_break = on_break;

    if (split_groups(cases.groups, construct->body) && are_independent(reader, cases.groups))
        chain_groups(reader, cases.groups, construct);
    else
        jump_to_groups(reader, cases.groups, construct);
    dissolve_if_needless(reader, construct);
}
