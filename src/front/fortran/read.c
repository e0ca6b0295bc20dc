#include "front/fortran/read.h"

#include "front/fortran/syntax/parse.h"
#include "front/fortran/translate/translate.h"

Program *read_fortran(const List *inputs, DefaultKinds kinds, Diagnostics *diags)
{
    List *files = list_new();
    FOR_EACH (FortranInput, input, inputs)
        list_add(files, parse_file(input, diags));
    (void)kinds;
    diag_error(diags, (Span){0}, "this version of adjoin only checks the syntax of Fortran");
    diag_help(diags, "name C files");
    return NULL;
}
