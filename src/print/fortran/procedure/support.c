/* The module at the top of a file: interfaces to the runtime and the C library, and small helpers. */
#include "print/fortran/procedure/printer.h"

#include <string.h>

struct Support {
    Module module;
    const RuntimeUse *use;
    List *routines;      /* of Function: models of those in C */
    unsigned kept_ranks; /* a bit for each rank of pointer that ADJOIN_KEEP has room for */
    bool tests_overlap, defers_sums, has_unsigned;
};

Support *support_new(const char *module_name, const RuntimeUse *use)
{
    return NEW(Support, {module_name}, use, list_new());
}

const char *support_entity(Printer *p, const char *name)
{
    return module_entity(p, name, &p->support->module, name);
}

/* runtime/fortran.c has an entry point for each routine that C inlines. */
static const char *label_of(const Support *support, const char *name)
{
    static const char *const inlined[] = {"push_float",
                                          "push_double",
                                          "push_integer",
                                          "push_pointer",
                                          "push_complex_float",
                                          "push_complex_double",
                                          "push_array",
                                          "pop_float",
                                          "pop_double",
                                          "pop_integer",
                                          "pop_pointer",
                                          "pop_complex_float",
                                          "pop_complex_double",
                                          "pop_array",
                                          "alloc",
                                          "stow",
                                          "unstow",
                                          "touch",
                                          "is_due",
                                          "rolls_back",
                                          "is_careful",
                                          "is_replaying",
                                          NULL};
    if (g_regex_match_simple("^omp_get_(max_threads|num_threads|thread_num|num_procs)$", name, 0, 0))
        return support->use ? name : arena_format("adjoin_fortran_%s", name);
    const char *rest = g_str_has_prefix(name, "adjoin_") ? name + strlen("adjoin_") : "";
    return use_routine(support->use,
                       g_strv_contains(inlined, rest) ? scratch_format("adjoin_fortran_%s", rest) : name);
}

const char *support_routine(Printer *p, const Function *c_routine)
{
    const char *own = c_routine->name;
    const char *name = upper(g_str_has_prefix(own, "adjoin_") ? own : scratch_format("c_%s", own));
    bool is_known = strcmp(own, "adjoin_apart") == 0;
    p->support->tests_overlap |= is_known;
    FOR_EACH (const Function, routine, p->support->routines)
        is_known |= strcmp(routine->name, name) == 0;
    if (!is_known) {
        Pool *outer = pool_enter(NULL);
        list_add(p->support->routines,
                 c_model(c_routine, arena_format("%s", name), label_of(p->support, own)));
        pool_enter(outer);
    }
    return support_entity(p, name);
}

const char *support_unsigned(Printer *p, const char *operation)
{
    p->support->has_unsigned = true;
    return support_entity(p, arena_format("ADJOIN_%s", operation));
}

const char *support_label(const Printer *p, const char *name)
{
    return use_routine(p->support ? p->support->use : NULL, name);
}

const char *support_sum(Printer *p)
{
    p->support->defers_sums = true;
    return support_entity(p, "ADJOIN_ADD");
}

const char *support_keeping(Printer *p, int rank)
{
    p->support->kept_ranks |= 1U << rank;
    return support_entity(p, "ADJOIN_KEEP");
}

static void print_specification(Printer *p, const Support *support)
{
    if (support->kept_ranks) {
        put_code(p, "TYPE :: ADJOIN_KEPT");
        for (int rank = 0; rank <= MOST_DIMENSIONS; rank++)
            if (support->kept_ranks >> rank & 1)
                put_lines(p, scratch_format(" CLASS(*), POINTER :: rank%d%s => NULL()", rank,
                                            deferred_shape(rank)));
        put_code(p, "END TYPE ADJOIN_KEPT");
    }
    if (support->defers_sums)
        put_lines(p, "INTERFACE ADJOIN_ADD\n MODULE PROCEDURE ADJOIN_ADD_R4, ADJOIN_ADD_R8\nEND INTERFACE");
    if (!list_length(support->routines))
        return;
    put_code(p, "INTERFACE");
    p->page->depth++;
    FOR_EACH (const Function, routine, support->routines)
        print_interface(p->page, routine, NULL);
    p->page->depth--;
    put_code(p, "END INTERFACE");
}

static void print_keeping(Printer *p, const Support *support)
{
    put_comment(p->page, "What the result is aimed at is deallocated by ADJOIN_LEAVE.");
    put_lines(p, scratch_format("FUNCTION ADJOIN_KEEP() RESULT(kept)\n"
                                " TYPE(ADJOIN_KEPT), POINTER :: kept\n"
                                " INTERFACE\n"
                                "  SUBROUTINE CALL_LATER(routine, argument) BIND(C, NAME='%s')\n"
                                "   USE, INTRINSIC :: ISO_C_BINDING\n"
                                "   TYPE(C_FUNPTR), VALUE :: routine\n"
                                "   TYPE(C_PTR), VALUE :: argument\n"
                                "  END SUBROUTINE CALL_LATER\n"
                                " END INTERFACE\n"
                                " ALLOCATE (kept)\n"
                                " CALL CALL_LATER(C_FUNLOC(ADJOIN_LET_GO), C_LOC(kept))\n"
                                "END FUNCTION ADJOIN_KEEP\n"
                                "SUBROUTINE ADJOIN_LET_GO(address) BIND(C, NAME='')\n"
                                " TYPE(C_PTR), VALUE :: address\n"
                                " TYPE(ADJOIN_KEPT), POINTER :: kept\n"
                                " CALL C_F_POINTER(address, kept)",
                                use_routine(support->use, "adjoin_call_later")));
    for (int rank = 0; rank <= MOST_DIMENSIONS; rank++)
        if (support->kept_ranks >> rank & 1)
            put_lines(p,
                      scratch_format(" IF (ASSOCIATED(kept%%rank%d)) DEALLOCATE (kept%%rank%d)", rank, rank));
    put_lines(p, " DEALLOCATE (kept)\nEND SUBROUTINE ADJOIN_LET_GO");
}

static void print_sum(Printer *p, const char *label, int kind)
{
    put_comment(p->page, "Adds b to a, but only at the end of the loop if other threads are running.");
    put_lines(p, scratch_format("SUBROUTINE ADJOIN_ADD_R%d(a, b)\n"
                                " REAL(%d), INTENT(INOUT) :: a\n"
                                " REAL(KIND(a)), VALUE :: b\n"
                                " INTERFACE\n"
                                "  SUBROUTINE ADD(a, b) BIND(C, NAME='%s')\n"
                                "   REAL(%d), INTENT(INOUT) :: a\n"
                                "   REAL(KIND(a)), VALUE :: b\n"
                                "  END SUBROUTINE ADD\n"
                                " END INTERFACE",
                                kind, kind, label, kind));
    p->page->is_conditional = true;
    put_lines(p, " CALL ADD(a, b)\n RETURN");
    p->page->is_conditional = false;
    put_lines(p, " a = a + b\nEND SUBROUTINE");
}

/* Signed integers may not overflow, so these work on parts. */
static void print_unsigned(Printer *p)
{
    static const char *const operations[][2] = {
        {"SUM", " c = IBITS(a, 0, 32) + IBITS(b, 0, 32)\n"
                " c = IOR(SHIFTL(SHIFTR(a, 32) + SHIFTR(b, 32) + SHIFTR(c, 32), 32), IBITS(c, 0, 32))"},
        {"DIFFERENCE", " c = NOT(ADJOIN_SUM(NOT(a), b))"},
        {"PRODUCT",
         " c = ADJOIN_SUM(IBITS(a, 0, 16)*IBITS(b, 0, 32), SHIFTL(IBITS(a, 16, 16)*IBITS(b, 0, 32), 16))\n"
         " c = ADJOIN_SUM(c, SHIFTL(IBITS(a, 0, 16)*SHIFTR(b, 32) + SHIFTR(a, 32)*IBITS(b, 0, 16), 32))\n"
         " c = ADJOIN_SUM(c, SHIFTL(IBITS(a, 16, 16)*SHIFTR(b, 32) + SHIFTR(a, 32)*IBITS(b, 16, 16), 48))"},
        {"QUOTIENT", " c = 0\n"
                     " IF (b >= 0 .AND. a >= 0) c = a/b\n"
                     " IF (b >= 0 .AND. a < 0) c = SHIFTL(SHIFTR(a, 1)/b, 1)\n"
                     " IF (a < 0 .AND. BGE(ADJOIN_DIFFERENCE(a, ADJOIN_PRODUCT(c, b)), b)) c = c + 1"},
        {"REMAINDER", " c = ADJOIN_DIFFERENCE(a, ADJOIN_PRODUCT(ADJOIN_QUOTIENT(a, b), b))"},
    };
    put_comment(p->page, "The arithmetic of C's unsigned integers.");
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
        put_lines(p, scratch_format("PURE FUNCTION ADJOIN_%s(a, b) RESULT(c)\n"
                                    " INTEGER(8), VALUE :: a, b\n"
                                    " INTEGER(8) :: c\n"
                                    "%s\n"
                                    "END FUNCTION",
                                    operations[i][0], operations[i][1]));
    put_lines(p, "PURE FUNCTION ADJOIN_REAL(a) RESULT(c)\n"
                 " INTEGER(8), VALUE :: a\n"
                 " REAL(8) :: c\n"
                 " c = REAL(SHIFTR(a, 32), 8)*4294967296.0_8 + REAL(IBITS(a, 0, 32), 8)\n"
                 "END FUNCTION");
}

static void print_procedures(Printer *p, const Support *support)
{
    if (support->tests_overlap) {
        put_comment(p->page, "1 if the two ranges have no byte in common, else 0.");
        put_lines(p, "INTEGER FUNCTION ADJOIN_APART(a, a_bytes, b, b_bytes)\n"
                     " TYPE(C_PTR), VALUE :: a, b\n"
                     " INTEGER(8), VALUE :: a_bytes, b_bytes\n"
                     " INTEGER(8) :: gap\n"
                     " gap = TRANSFER(b, gap) - TRANSFER(a, gap)\n"
                     " ADJOIN_APART = MERGE(1, 0, gap >= a_bytes .OR. -gap >= b_bytes)\n"
                     "END FUNCTION ADJOIN_APART");
    }
    if (support->defers_sums) {
        print_sum(p, use_routine(support->use, "adjoin_fortran_add_float"), type_float.bytes);
        print_sum(p, use_routine(support->use, "adjoin_fortran_add_double"), type_double.bytes);
    }
    if (support->has_unsigned)
        print_unsigned(p);
    if (support->kept_ranks)
        print_keeping(p, support);
}

void print_support(FortranPage *page, const Support *support)
{
    FortranPage *specification = fortran_page_new(page->form);
    FortranPage *procedures = fortran_page_new(page->form);
    specification->depth = procedures->depth = 1;
    Printer *p = printer_new(specification, NULL, map_new_by_text());
    print_specification(p, support);
    write_to(p, procedures);
    print_procedures(p, support);
    if (!specification->text->len && !procedures->text->len)
        return;
    write_to(p, page);
    put_blank_line(page);
    put_statement(page, "MODULE %s", upper(support->module.name));
    page->depth = 1;
    print_uses(p);
    put_statement(page, "IMPLICIT NONE");
    page->depth = 0;
    g_string_append(page->text, specification->text->str);
    if (procedures->text->len)
        put_statement(page, "CONTAINS");
    g_string_append(page->text, procedures->text->str);
    put_statement(page, "END MODULE %s", upper(support->module.name));
    put_blank_line(page);
}
