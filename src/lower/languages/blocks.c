#include "lower/languages/blocks.h"

static SharedBlock *block_named_by(const char *pattern, const SharedBlock *block)
{
    return NEW(SharedBlock, named_by(pattern, *block->name ? block->name : "blank"),
               block->label ? named_by(pattern, block->label) : NULL, list_new());
}

/* Drivers declare the block of the derivatives that routines exchange, so any others go in a second. */
static void make_shadow_block(Shadows *shadows, const SharedBlock *block)
{
    const char *pattern = shadows_naming(shadows)->routine;
    SharedBlock *exchanged = block_named_by(pattern, block);
    SharedBlock *own = block_named_by(named_by(pattern, "%_own"), block);
    FOR_EACH (Var, member, block->members) {
        if (!has_shadow_variable(shadows, member))
            continue;
        Var *variable = shadow_variable(shadows, member);
        SharedBlock *shadow = variable->block = is_shadow_exchanged(shadows, member) ? exchanged : own;
        variable->module = NULL;
        list_add(shadow->members, variable);
    }
}

void make_shadow_blocks(const LinkInput *input)
{
    FOR_EACH (Var, global, input->program->globals)
        if (global->block && list_at(global->block->members, 0) == global)
            FOR_EACH (Shadows, shadows, input->shadows)
                make_shadow_block(shadows, global->block);
}

const char *block_symbol(const SharedBlock *block)
{
    return block->label ? block->label : *block->name ? arena_format("%s_", block->name) : "__BLNK__";
}

Structures *structures_new(void)
{
    return NEW(Structures, map_new(), list_new());
}

Var *structure_of(const Structures *structures, const SharedBlock *block)
{
    if (map_has(structures->made, block))
        return map_get(structures->made, block);
    Record *record = NEW(Record, arena_format("common_%s", block->name), .fields = list_new());
    Var *structure = NEW(Var, block_symbol(block), type_record(record), .kind = VAR_GLOBAL);
    Expr *initial = expr_new(EXPR_AGGREGATE, structure->type, list_length(block->members));
    Map *names = map_new_by_text();
    FOR_EACH (Var, member, block->members) {
        /* Members come from several layouts, which may use a name for different things. */
        const char *name =
            map_add(names, member->name) ? member->name : arena_format("%s_%d", member->name, member_index);
        list_add(record->fields, NEW(Field, name, member->type, record, .offset = record->size));
        map_put(structures->made, member, list_last(record->fields));
        record->size += type_bytes(member->type);
        initial->operands[member_index] = member->initial ? member->initial : expr_zero(member->type);
        structure->initial = member->initial ? initial : structure->initial;
        structure->is_linear = member->is_linear;
        structure->is_thread_local = member->is_thread_local;
    }
    map_put(structures->made, block, structure);
    list_add(structures->order, structure);
    return structure;
}

void use_structure(Expr **slot, void *structures)
{
    const Var *member = (*slot)->kind == EXPR_VAR ? (*slot)->var : NULL;
    if (!member || !member->block)
        return;
    Var *structure = structure_of(structures, member->block);
    *slot = expr_field(expr_var(structure), map_get(((Structures *)structures)->made, member));
}
