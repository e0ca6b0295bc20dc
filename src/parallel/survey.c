/* Gives each marked loop a directive of its own, with what the last analysis knows of its trips. */
#include "parallel/parallel.h"

#include "parallel/regions.h"

static Map *guarded_objects(const Analysis *analysis, const Reach *reach, Map *own)
{
    Map *objects = map_new();
    FOR_EACH (Stmt, stmt, reach->statements)
        FOR_EACH_CELL (cell, stmt->is_guarded && !stmt->body ? stmt_writes(analysis, stmt) : NULL)
            if (!map_has(own, cell->object)) {
                map_add(objects, cell->object);
                cell->is_contended = true;
            }
    return objects;
}

static void survey(const Analysis *analysis, const Function *function, Stmt *loop)
{
    Directive *directive = arena_copy(loop->directive, sizeof *directive);
    Reach reach = reach_of(analysis, loop->body, true);
    directive->own = objects_made(analysis, &reach);
    FOR_EACH (Object, object, directive->is_team ? analysis->memory->objects : NULL)
        if (object->kind == OBJECT_VARIABLE && object->var->is_per_thread)
            map_add(directive->own, object);
    directive->guarded = guarded_objects(analysis, &reach, directive->own);
    directive->is_doubted |= function->file && function->file->hides_openmp;
    loop->directive = directive;
}

void survey_loops(const Analysis *analysis, const Request *request)
{
    bool wishes = request->adds_threads && request->mode == MODE_REVERSE;
    FOR_EACH (Function, function, analysis->active)
        FOR_EACH_STMT (loop, function->body) {
            if (wishes && loop->kind == STMT_FOR && !loop->directive)
                loop->directive = NEW(Directive, DIRECTIVE_TRIPS, .is_doubted = true, .is_wished = true);
            if (has_directive(loop, DIRECTIVE_TRIPS))
                survey(analysis, function, loop);
        }
}
