#include "analysis/timeline.h"

typedef struct {
    Analysis *analysis;
    int clock;
    List *numbered; /* statements, in order */
} Timeline;

typedef struct {
    double weight;
    bool is_repeated;
    const Stmt *guard;
    const Period *loop;
    bool is_shared;
} Context;

static void number_block(Timeline *timeline, const Block *block, Context context);

static void number_statement(Timeline *timeline, Stmt *stmt, Context context)
{
    StmtFacts *facts = stmt->facts;
    int first = list_length(timeline->numbered);
    list_add(timeline->numbered, stmt);
    facts->earliest = facts->latest = ++timeline->clock;
    facts->weight = context.weight;
    facts->is_repeated = context.is_repeated;
    facts->guard = context.guard;

    Context inner = context;
    if (stmt_is_loop(stmt))
        inner = (Context){context.weight * guessed_trips(stmt), true, context.guard, &facts->own,
                          context.is_shared};
    else if (stmt->kind == STMT_IF)
        inner.guard = stmt;
    number_block(timeline, stmt->body, inner);
    number_block(timeline, stmt->other, inner);
    FOR_EACH (Function, callee, facts->callees) {
        const FunctionFacts *called = facts_of(timeline->analysis, callee);
        if (called && called->call_sites == 1)
            number_block(timeline, callee->body, context);
        if (called)
            facts->latest = ++timeline->clock;
    }
    if (!context.is_shared)
        facts->own =
            (Period){facts->earliest, stmt_is_loop(stmt) ? ++timeline->clock : facts->latest, context.loop};
    if (stmt_is_loop(stmt) && !context.is_repeated) {
        int end = ++timeline->clock;
        for (int i = first; i < list_length(timeline->numbered); i++) {
            const Stmt *member = list_at(timeline->numbered, i);
            member->facts->earliest = facts->earliest;
            member->facts->latest = end;
        }
    }
}

static void number_block(Timeline *timeline, const Block *block, Context context)
{
    FOR_EACH (Stmt, stmt, block)
        number_statement(timeline, stmt, context);
}

static void cover(const Analysis *analysis, const List *callees, int earliest, int latest, List *pending)
{
    FOR_EACH (Function, callee, callees) {
        FunctionFacts *facts = facts_of(analysis, callee);
        if (!facts || (facts->latest >= latest && facts->earliest <= earliest))
            continue;
        facts->earliest = facts->latest ? MIN(facts->earliest, earliest) : earliest;
        facts->latest = MAX(facts->latest, latest);
        list_add(pending, callee);
    }
}

/* Gives the instances that were not numbered in line the intervals of their callers. */
static void cover_shared(const Analysis *analysis, const List *numbered)
{
    List *pending = list_new();
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < list_length(numbered); i++) {
            /* The first and the last call settle an instance at once. */
            const Stmt *stmt = list_at(numbered, side ? list_length(numbered) - 1 - i : i);
            FOR_EACH (Function, callee, stmt->facts->callees)
                if (facts_of(analysis, callee) && facts_of(analysis, callee)->call_sites > 1)
                    cover(analysis, list_of(callee), stmt->facts->earliest, stmt->facts->latest, pending);
        }
    FOR_EACH (Function, function, pending) {
        const FunctionFacts *facts = facts_of(analysis, function);
        FOR_EACH (Stmt, stmt, facts->statements)
            cover(analysis, stmt->facts->callees, facts->earliest, facts->latest, pending);
    }
}

void timeline_build(Analysis *analysis)
{
    Timeline timeline = {analysis, TIME_ENTRY, list_new()};
    number_block(&timeline, analysis->head->body, (Context){.weight = 1});
    cover_shared(analysis, timeline.numbered);
    FOR_EACH (Function, function, analysis->functions) {
        const FunctionFacts *facts = facts_of(analysis, function);
        const Stmt *first = list_at(function->body, 0);
        if (facts->latest && first && !first->facts->latest)
            number_block(&timeline, function->body, (Context){GUESSED_TRIPS, true, first, .is_shared = true});
    }
    FOR_EACH (Function, function, analysis->functions) {
        FunctionFacts *facts = facts_of(analysis, function);
        FOR_EACH (Stmt, stmt, facts->statements) {
            facts->is_callback = !facts->latest && !stmt->facts->latest;
            stmt->facts->earliest = facts->latest ? facts->earliest : stmt->facts->earliest;
            stmt->facts->latest = facts->latest ? facts->latest : stmt->facts->latest;
        }
    }
}

Period period_within(const StmtFacts *facts, const Period *trip)
{
    const Period *period = trip && facts->own.latest ? &facts->own : NULL;
    while (period && period->outer != trip)
        period = period->outer;
    return period ? *period : (Period){facts->earliest, facts->latest};
}
