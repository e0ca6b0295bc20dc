#include "front/fortran/read.h"

#include "analysis/keep.h"
#include "front/fortran/mismatches.h"
#include "front/fortran/passages.h"
#include "front/fortran/syntax/parse.h"
#include "front/fortran/translate/translate.h"

static Program *read_files(const List *inputs, DefaultKinds kinds, Diagnostics *diags)
{
    List *files = list_new();
    FOR_EACH (FortranInput, input, inputs) {
        ParsedFile *parsed = parse_file(input, diags);
        parsed->file->kinds = kinds;
        parsed->is_lenient = input->is_lenient;
        parsed->follows_messages = input->follows_messages;
        list_add(files, parsed);
    }
    const Meaning *meaning = diags->errors ? NULL : resolve_program(files, kinds, diags);
    if (!diags->errors)
        report_mismatches(meaning, diags);
    Program *program = diags->errors ? NULL : translate_program(meaning, diags);
    if (diags->errors)
        return NULL;
    keep_passages(meaning, program);
    return program;
}

/* The syntax trees and symbols take several times the memory of the program, and go when it is made. */
Program *read_fortran(const List *inputs, DefaultKinds kinds, Diagnostics *diags)
{
    Pool *outer = scratch_open_without_containers();
    Program *program = read_files(inputs, kinds, diags);
    if (program)
        program_keep(program);
    scratch_close(outer);
    return program;
}
