/* Memory that is seen as two types whose rows would not lie over each other. */
#include "ir/runtime.h"
#include "lower/directions/widener.h"

enum { SEEN_AS_REAL = 1, SEEN_AS_COMPLEX = 2 };

typedef struct {
    Map *views; /* cell to the ways in which it is seen */
    bool is_mixed;
} Survey;

static int view_of(const Type *type)
{
    return !type                        ? 0
           : type->kind == TYPE_REAL    ? SEEN_AS_REAL
           : type->kind == TYPE_COMPLEX ? SEEN_AS_COMPLEX
                                        : 0;
}

static bool is_complex(const Type *type)
{
    return type->kind == TYPE_COMPLEX;
}

static void note_view(Expr **slot, void *context)
{
    Survey *survey = context;
    const Expr *place = *slot;
    if (!expr_is_place(place) || !type_is_floating(place->type) || !is_shadow(place))
        return;
    FOR_EACH_CELL (cell, place->cells) {
        const Type *declared = cell->parent ? cell->parent->type : NULL;
        int views = GPOINTER_TO_INT(map_get(survey->views, cell)) | view_of(place->type) |
                    (declared && type_contains(declared, is_complex) ? SEEN_AS_COMPLEX : view_of(declared));
        map_put(survey->views, cell, GINT_TO_POINTER(views));
        survey->is_mixed |= cell_is_floating(cell) && views == (SEEN_AS_REAL | SEEN_AS_COMPLEX);
    }
}

/* A statement at which memory turns out to be both, or NULL. */
static const Stmt *mixing_statement(const List *functions)
{
    Survey survey = {map_new(), false};
    FOR_EACH (Function, function, functions)
        FOR_EACH_STMT (stmt, function->body) {
            stmt_walk_unshared(stmt, note_view, &survey);
            if (survey.is_mixed)
                return stmt;
        }
    return NULL;
}

static bool shows_complex(const Widener *widener, const Signature *signature, const Port *port)
{
    const Type *type = port->var ? port->var->type : signature->head->origin->result;
    return port->has_derivative && (list_length(port->independent) || list_length(port->dependent)) &&
           type_reaches(shadow_type(widener->shadows, type), is_complex);
}

void settle_complex_layout(Widener *widener, const List *signatures, const List *functions)
{
    const Stmt *mixing = mixing_statement(functions);
    widener->splits_complex = mixing != NULL;
    if (!mixing)
        return;
    FOR_EACH (Function, function, functions)
        FOR_EACH_STMT (call, function->body)
            if (stmt_calls(call, "adjoin_mpi_tangent") || stmt_calls(call, "adjoin_mpi_backward")) {
                void **width = &call->arguments->pdata[list_length(call->arguments) - 1];
                *width = expr_negate(*width);
            }
    FOR_EACH (Signature, signature, signatures)
        FOR_EACH (Port, port, signature->ports) {
            widener->span = mixing->span;
            if (shows_complex(widener, signature, port))
                refuse_widening(
                    widener,
                    arena_format("memory cannot be used both as complex numbers and as reals while "
                                 "the caller sees complex derivatives, as of '%s'",
                                 port->name),
                    "copy between the two types, or declare that variable as pairs of reals");
        }
}

static bool holds_only_pointers(const Cell *position)
{
    bool has_pointer = false;
    FOR_EACH (Cell, child, position->children) {
        if (child->holds == HOLDS_CELLS || cell_is_floating(child))
            return false;
        has_pointer |= child->holds == HOLDS_POINTER;
    }
    return has_pointer && !list_length(position->views) && !(position->type && position->type->record);
}

bool is_among_pointers(const Widener *widener, const Expr *element)
{
    bool has_pointers = false;
    bool has_others = false;
    FOR_EACH_CELL (cell, element->cells) {
        Cell *position = position_current(cell->holds == HOLDS_CELLS ? cell : cell->parent);
        if (position->object->whole->has_shadow)
            *(holds_only_pointers(position) ? &has_pointers : &has_others) = true;
    }
    if (has_pointers && has_others)
        refuse_widening(widener,
                        "one pointer cannot count bytes both in an array of pointers and in one of reals",
                        "give the array of pointers code of its own, with pointers of its own type");
    return has_pointers;
}

typedef struct {
    const Stmt *stmt;
    const Stmt *overlay; /* one that needs the pointers in arrays to be spaced */
    bool uses_callers;   /* the head's caller has an array of pointers, which are not */
} PointerSurvey;

static bool is_callers(const Object *object)
{
    return object->kind == OBJECT_ENTRY ||
           (object->kind == OBJECT_VARIABLE && object->var->kind == VAR_GLOBAL && !object->var->is_private);
}

static void note_pointer_element(Expr **slot, void *context)
{
    PointerSurvey *survey = context;
    const Expr *place = *slot;
    bool is_word = place->kind == EXPR_FIELD && g_strcmp0(place->field->owner->name, MEMORY_WORD) == 0;
    bool is_stepped = place->kind == EXPR_ELEMENT && !expr_is_number(place->operands[1], 0);
    if (!(is_word || is_stepped) || !is_shadow(place) ||
        !(type_is_pointer(place->type) || type_is_integral(place->type)))
        return;
    FOR_EACH_CELL (cell, place->cells) {
        const Cell *position = position_current(cell->holds == HOLDS_CELLS ? cell : cell->parent);
        bool is_array = type_is_pointer(place->type) ? is_stepped : holds_only_pointers(position);
        if (type_is_pointer(place->type) && (is_word || position->is_merged))
            survey->overlay = survey->overlay ? survey->overlay : survey->stmt;
        survey->uses_callers |= is_array && is_callers(position->object);
    }
}

void settle_pointer_layout(Widener *widener, const List *functions)
{
    PointerSurvey survey = {NULL};
    FOR_EACH (Function, function, functions)
        FOR_EACH_STMT (stmt, function->body) {
            survey.stmt = stmt;
            stmt_walk_unshared(stmt, note_pointer_element, &survey);
        }
    widener->spaces_pointers = survey.overlay != NULL;
    if (survey.overlay && survey.uses_callers) {
        widener->span = survey.overlay->span;
        refuse_widening(
            widener,
            "pointers cannot share memory with other types while the caller passes an array of "
            "pointers to derivatives",
            "copy this memory a member at a time, and subscript only what is declared as an array");
    }
}
