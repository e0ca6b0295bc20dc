/* Internal procedures that do what an argument association allows and a statement does not. They are internal
 * so that they can name the procedure's own types. */
#include "print/fortran/procedure/printer.h"

#include "ir/runtime.h"

#include <string.h>

/* `@` in the text stands for the name. A line that starts with blanks is indented. */
static const char *define(Printer *p, const char *wish, const char *text)
{
    const char *name = map_get(p->keyed, text);
    if (name)
        return name;
    map_put(p->keyed, text, name = claim_name(p, wish));
    GString *named = g_string_assign(text_new(), text);
    g_string_replace(named, "@", name, 0);
    FortranPage *outer = write_to(p, p->helpers);
    put_lines(p, named->str);
    write_to(p, outer);
    return name;
}

void put_lines(Printer *p, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        int depth = (int)strspn(*line, " ");
        p->page->depth += depth;
        put_code(p, "%s", *line + depth);
        p->page->depth -= depth;
    }
}

/* A dummy takes its length from the actual argument. */
static const char *dummy_text(Printer *p, const Type *pointer)
{
    const char *text = pointee_text(p, pointer);
    return g_str_has_prefix(text, "CHARACTER") && !strstr(text, "kind=") ? "CHARACTER(len=*)" : text;
}

const char *verbatim_helper(Printer *p, const Verbatim *verbatim)
{
    return define(p, "TRANSFER_GROUP", verbatim->subroutine);
}

const char *address_helper(Printer *p, const Type *element, bool is_array)
{
    return define(p, "ADDRESS_OF",
                  scratch_format("FUNCTION @(the_object)\n"
                                 " %s, TARGET :: the_object%s\n"
                                 " TYPE(C_PTR) :: @\n"
                                 " @ = C_LOC(the_object%s)\n"
                                 "END FUNCTION @",
                                 dummy_text(p, type_pointer(element)), is_array ? "(*)" : "",
                                 is_array && !type_is_scalar(element) ? "(1)" : ""));
}

const char *procedure_address_helper(Printer *p)
{
    return define(p, "ADDRESS_OF",
                  "FUNCTION @(the_procedure)\n"
                  " USE, INTRINSIC :: ISO_C_BINDING, ONLY: C_FUNPTR\n"
                  " TYPE(C_FUNPTR), VALUE :: the_procedure\n"
                  " TYPE(C_PTR) :: @\n"
                  " @ = TRANSFER(the_procedure, C_NULL_PTR)\n"
                  "END FUNCTION @");
}

const char *class_address_helper(Printer *p, const Type *pointer)
{
    const char *class = pointee_text(p, pointer), *shape = deferred_shape(pointer->rank);
    return define(
        p, "ADDRESS_OF",
        scratch_format("FUNCTION @(the_object)\n"
                       " %s, TARGET :: the_object%s\n"
                       " %s, POINTER :: the_holder%s\n"
                       " TYPE(C_PTR) :: @\n"
                       " TYPE(C_PTR), POINTER :: the_start\n"
                       " the_holder => the_object\n"
                       " CALL C_F_POINTER(%s(the_holder), the_start)\n"
                       " @ = the_start\n"
                       "END FUNCTION @",
                       class, shape, class, shape,
                       holder_address_helper(p, type_described(pointer->element, pointer->rank, true))));
}

/* BIND(C) would pass a copy of the descriptor. So a C function that returns its argument is called through a
 * pointer with another interface. */
const char *holder_address_helper(Printer *p, const Type *holder)
{
    Declaration held = declaration_of(p, NEW(Var, "", holder, VAR_GLOBAL, .is_target = true));
    return define(p, "BOX_AROUND",
                  scratch_format("FUNCTION @(the_holder)\n"
                                 " %s :: the_holder%s\n"
                                 " TYPE(C_PTR) :: @\n"
                                 " ABSTRACT INTERFACE\n"
                                 "  INTEGER(8) FUNCTION THE_FORM(the_holder)\n"
                                 "   IMPORT\n"
                                 "   %s :: the_holder%s\n"
                                 "  END FUNCTION THE_FORM\n"
                                 " END INTERFACE\n"
                                 " TYPE THE_CALLER\n"
                                 "  PROCEDURE(THE_FORM), POINTER, NOPASS :: same\n"
                                 " END TYPE THE_CALLER\n"
                                 " TYPE(THE_CALLER) :: the_call\n"
                                 " TYPE(C_FUNPTR) :: the_address\n"
                                 " the_address = C_FUNLOC(%s)\n"
                                 " the_call = TRANSFER(the_address, the_call)\n"
                                 " @ = TRANSFER(the_call%%same(the_holder), C_NULL_PTR)\n"
                                 "END FUNCTION @",
                                 held.head, held.shape, held.head, held.shape,
                                 support_routine(p, runtime_function("adjoin_fortran_same"))));
}

const char *aiming_helper(Printer *p, const Type *pointer)
{
    Declaration held = declaration_of(p, NEW(Var, "", type_unqualified(pointer), VAR_GLOBAL));
    return define(p, "AIM",
                  scratch_format("SUBROUTINE @(the_pointer, the_object)\n"
                                 " %s :: the_pointer%s\n"
                                 " %s, TARGET :: the_object%s\n"
                                 " the_pointer => the_object\n"
                                 "END SUBROUTINE @",
                                 held.head, held.shape, dummy_text(p, pointer), held.shape));
}

/* Under -fPIC, a procedure that another unit could see is never inlined. */
const char *strong_helper(Printer *p, Op op, const Type *type)
{
    const char *class = type->kind == TYPE_COMPLEX ? "COMPLEX" : "REAL";
    return define(p, op == OP_STRONG_DIV ? "ADJOIN_OVER" : "ADJOIN_TIMES",
                  scratch_format("PURE FUNCTION @(a, b) RESULT(c)\n"
                                 " %s(%d), VALUE :: a, b\n"
                                 " %s(%d) :: c\n"
                                 " c = a%sb\n"
                                 " IF (a == 0) c = 0\n"
                                 "END FUNCTION @",
                                 class, kind_of(type), class, kind_of(type),
                                 op == OP_STRONG_DIV ? "/" : "*"));
}

const char *view_helper(Printer *p, const Type *element, int rank)
{
    const char *type = type_text(p, element);
    g_autoptr(List) extents = list_on_heap();
    for (int i = 1; i <= rank; i++)
        list_add(extents, scratch_format("the_shape(%d)", i));
    const char *dummies = scratch_format(" %s, POINTER :: the_pointer%s\n INTEGER(8) :: the_shape(%d)\n",
                                         type, deferred_shape(rank), rank);
    const char *spread = define(p, "SPREAD_OVER",
                                scratch_format("SUBROUTINE @(the_array, the_pointer, the_shape)\n%s"
                                               " %s, TARGET :: the_array(%s)\n"
                                               " the_pointer => the_array\n"
                                               "END SUBROUTINE @",
                                               dummies, type, joined(extents)));
    return define(p, "VIEW_AT",
                  scratch_format("SUBROUTINE @(the_address, the_pointer, the_shape)\n"
                                 " TYPE(C_PTR), INTENT(IN) :: the_address\n%s"
                                 " TYPE THE_START\n"
                                 "  %s :: items(1)\n"
                                 " END TYPE THE_START\n"
                                 " TYPE(THE_START), POINTER :: the_first\n"
                                 " NULLIFY (the_pointer)\n"
                                 " IF (.NOT. C_ASSOCIATED(the_address)) RETURN\n"
                                 " CALL C_F_POINTER(the_address, the_first)\n"
                                 " CALL %s(the_first%%items, the_pointer, the_shape)\n"
                                 "END SUBROUTINE @",
                                 dummies, type, spread));
}

const char *storing_helper(Printer *p, const Type *element, int rank)
{
    const char *type = dummy_text(p, type_pointer(element));
    return define(p, "STORE",
                  scratch_format("PURE SUBROUTINE @(the_place, the_value)\n"
                                 " %s, INTENT(INOUT) :: the_place(*)\n"
                                 " %s, INTENT(IN) :: the_value%s\n"
                                 " the_place(1:SIZE(the_value)) = %s\n"
                                 "END SUBROUTINE @",
                                 type, type, deferred_shape(rank),
                                 rank == 1 ? "the_value" : "RESHAPE(the_value, [SIZE(the_value)])"));
}
