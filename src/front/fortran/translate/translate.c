#include "front/fortran/translate/translate.h"

#include "front/fortran/translate/procedures.h"
#include "front/fortran/translate/text.h"

TextState *text_state(Translator *t)
{
    if (!t->globals->text)
        t->globals->text = NEW(TextState, map_new_by_text(), map_new(), map_new_by_text());
    return t->globals->text;
}

static Translator *program_translator(const Meaning *meaning)
{
    Program *program =
        NEW(Program, list_new(), list_new(), list_new(), list_copy(meaning->modules), list_new());
    FOR_EACH (const ParsedFile, parsed, meaning->files) {
        SourceFile *file = parsed->file;
        file->functions = list_new();
        file->globals = list_new();
        list_add(program->files, file);
    }
    Globals *globals = NEW(Globals, program, .overrun = list_new(), .bodiless = list_new());
    Map **maps[] = {&globals->numbers,  &globals->records, &globals->fields,     &globals->statics,
                    &globals->areas,    &globals->faults,  &globals->signatures, &globals->interfaces,
                    &globals->implicit, &globals->surveys, &globals->sequenced};
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
        *maps[i] = map_new();
    return scratch_translator(&(Translator){meaning, globals}, NULL);
}

static void define_records(Translator *t)
{
    FOR_EACH (Symbol, derived, t->meaning->types) {
        Record *record = element_type(t, &(DataType){DATA_DERIVED, .derived = derived})->record;
        if (!derived->same_as)
            list_add(t->globals->program->records, record);
        Module *module = record->module;
        if (module && record->name) {
            module->type_names = module->type_names ? module->type_names : list_lasting(list_new());
            list_add(module->type_names, record->name);
        }
    }
}

static void define_scope(Translator *t, const Scope *scope)
{
    if (scope->procedure && !scope->is_interface)
        define_procedure(t, scope->procedure);
    FOR_EACH (const Symbol, entry, scope->entries)
        define_procedure(t, entry);
    FOR_EACH (const Symbol, symbol, scope->procedure ? NULL : scope->symbols)
        if (symbol->kind == SYMBOL_VARIABLE && symbol->type && scope->module)
            static_storage(t, symbol);
    FOR_EACH (const Scope, child, scope->children)
        define_scope(t, child);
}

Program *translate_program(const Meaning *meaning, Diagnostics *diags)
{
    (void)diags;
    Translator *t = program_translator(meaning);
    survey_procedures(t->globals, meaning->procedures);
    FOR_EACH (Common, common, t->globals->overrun)
        join_areas(meaning, common);
    define_records(t);
    FOR_EACH (const Common, common, meaning->commons)
        define_common(t, common);
    FOR_EACH (const Scope, scope, meaning->scopes)
        if (scope->unit->kind != UNIT_PROGRAM)
            define_scope(t, scope);
    FOR_EACH (const Symbol, procedure, meaning->procedures)
        if (procedure->is_intrinsic && !list_has(meaning->scopes, procedure->definition))
            define_procedure(t, procedure);
    FOR_EACH (const Signature, signature, t->globals->bodiless)
        describe_parameters(t, signature);
    return t->globals->program;
}
