#include "front/fortran/read.h"

#include "front/fortran/syntax/parse.h"
#include "front/fortran/translate/translate.h"

Program *read_fortran(const List *inputs, DefaultKinds kinds, Diagnostics *diags)
{
    List *files = list_new();
    FOR_EACH (FortranInput, input, inputs)
        list_add(files, parse_file(input, diags));
    const Meaning *meaning = diags->errors ? NULL : resolve_program(files, kinds, diags);
    Program *program = diags->errors ? NULL : translate_program(meaning, diags);
    return diags->errors ? NULL : program;
}
