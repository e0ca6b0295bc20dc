/* What the C printer makes of IR that only the passes produce. The round-trip cases cover the rest. */
#include "ir/stmt.h"
#include "print/c/print.h"

#include "ir_text.h"

#include <glib/gstdio.h>

static const char *printed_program(const Program *program)
{
    const SourceFile *file = list_at(program->files, 0);
    Unit unit = {
        .prologue = file ? file->prologue : NULL, .globals = list_new(), .functions = program->functions};
    FOR_EACH (Var, global, program->globals)
        if (!global->is_library)
            list_add(unit.globals, global);
    return print_c(&unit, NULL);
}

static void assert_no_warnings(const char *code)
{
    char *path = NULL;
    int descriptor = g_file_open_tmp("adjoin-XXXXXX.c", &path, NULL);
    assert_true(g_close(descriptor, NULL) && g_file_set_contents(path, code, -1, NULL));
    const char *compilers[][2] = {{"cc", "-std=gnu11"}, {"clang-19", "-std=c11"}};
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        if (i > 0 && !arena_adopt(g_find_program_in_path(compilers[i][0]), g_free))
            continue;
        const char *command[] = {compilers[i][0],
                                 compilers[i][1],
                                 "-O1",
                                 "-Wall",
                                 "-Wextra",
                                 "-Werror",
                                 "-I",
                                 arena_format("%s/../runtime", ADJOIN_TESTS),
                                 "-S",
                                 "-o",
                                 "-",
                                 path,
                                 NULL};
        int status = 0;
        if (!g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL,
                          NULL, NULL, NULL, NULL, &status, NULL) ||
            status)
            fail_msg("%s rejects\n%s", command[0], code);
    }
    assert_int_equal(g_remove(path), 0);
    g_free(path);
}

/* The C text, once cc and any clang-19 have accepted it, with each run of spaces and line breaks as one
 * space. */
static const char *compiled(const Program *program)
{
    const char *code = printed_program(program);
    assert_no_warnings(code);
    GString *flat = text_new();
    for (const char *next = code; *next; next++)
        if (!g_ascii_isspace(*next) || !g_ascii_isspace(next[1]))
            g_string_append_c(flat, g_ascii_isspace(*next) ? ' ' : *next);
    return flat->str;
}

static const char *printed(const char *text)
{
    return compiled(read_program(text));
}

TEST(locals_share_a_name_only_in_disjoint_scopes)
{
    const char *code =
        printed("function @f(y: *double) -> void {"
                "  temp t: double; t = y[0];"
                "  block { var t'1: double; t'1 = t; y[1] = t'1; }"
                "  block { var t'2: double; t'2 = t; y[2] = t'2; }"
                "  temp y'1: double; y'1 = t; temp cos: double; cos = cos(y'1); temp do: double; do = cos;"
                "  y[3] = do; }");
    assert_contains(code, "double t0 = y[0]; { double t = t0; y[1] = t; } { double t = t0; y[2] = t; } "
                          "double y2 = t0; double cos0 = cos(y2); double do0 = cos0;");
}

TEST(private_names_give_way_and_linkable_ones_stay)
{
    const char *code = printed(
        "private global @gamma: double; global @signgam: double;"
        "private global @n: int in @f;"
        "private function @g'1() -> int { return @n; }"
        "function @g() -> int { temp r: int; call r = @g'1(); return r; }"
        "function @f(n: int) -> double { @n = n; return sin(@signgam) + @gamma + <double>isnan(@signgam); }");
    assert_contains(code, "double sin(double); static double gamma0; double signgam; static int n0;");
    assert_contains(code, "int g(void) { return g0(); }");
    assert_null(strstr(code, "math.h"));
}

TEST(loops_take_their_usual_forms)
{
    const char *code = printed(
        "function @f(n: int, m: size_t, y: *double) -> void { var s: double; s = 0.0;"
        "  for i: int from 1 to n reversed { y[i] = y[i] + -s; }"
        "  for j: size_t from 0:size_t to m reversed { y[j] = s; }"
        "  for k: int from 0 to n + 1 simd sums s { s = s + ~exp(y[k]); }"
        "  loop #L { if s < 1.0 { n = n - 1; continue #L; } s = s / 2.0; } step { if !n { break #L; } }"
        "  *y = s; }");
    assert_contains(code, "for (int i = n - 1; i >= 1; i--) { y[i] -= s; }");
    assert_contains(code, "for (size_t j = m; j-- > 0;) {");
    assert_contains(
        code, "#pragma omp simd reduction(+ : s) for (int k = 0; k <= n; k++) { s += adjoin_exp(y[k]); }");
    assert_contains(code, "do { if (s < 1.0) { n--; continue; } s /= 2.0; } while (n);");
}

TEST(a_goto_never_enters_the_scope_of_a_variable_length_array)
{
    const char *code = printed("function @f(n: int, y: *double) -> void {"
                               "  loop #L n { if y[n] { continue #L; }"
                               "    var a: []double length n; a = <[]double>{};"
                               "    loop { if a[0] { break #L; } a[0] = 1.0; y[0] = a[0]; } }"
                               "  step { temp k: int; k = n; n = k - 1; } }");
    assert_contains(code, "{ if (y[n]) { goto next; } double a[n]; memset(a, 0, sizeof a);");
    assert_contains(code, "} next:; int k = n; n = k - 1; } done:; }");
}

TEST(a_cast_stays_where_it_matters)
{
    const char *code =
        printed("function @f(i: int, j: int, m: size_t, s: float, y: *double) -> int {"
                "  y[0] = <double>i / <double>j; y[1] = <double>(i / j); y[2] = <double>s * <double>s;"
                "  y[3] = y[0] + (y[1] + y[2]); y[4] = fabs(<double>i) - -(-y[0]);"
                "  s = <float>(<double>s * y[0]); y[5] = <double>s;"
                "  return <size_t>i < m || i * j && !i == j; }");
    assert_contains(code,
                    "y[0] = (double)i / j; y[1] = i / j; y[2] = (double)s * s; y[3] = y[0] + (y[1] + y[2]); "
                    "y[4] = fabs((double)i) - -(-y[0]); s *= y[0]; y[5] = s; "
                    "return (size_t)i < m || (i * j != 0 && (!i) == j);");
}

TEST(qualifiers_that_the_ir_overlooks_are_cast_away)
{
    const char *code =
        printed("function @g(p: *double, q: **const double, r: *llong) -> void;"
                "function @f(x: *const double, rows: **double, n: *long, k: const int) -> void {"
                "  var c: const double; c = 1.0; var d: const double; d = c; d = d * c;"
                "  k = k + 1; x[k] = d; call @g(x, rows, n); }");
    assert_contains(code, "int k) { const double c = 1.0; double d = c; d *= c; k++; ((double *)x)[k] = d; "
                          "g((double *)x, (const double **)rows, (long long *)n); }");
}

TEST(constants_are_exact)
{
    const char *code = printed(
        "library function @printf(format: *const char, ...) -> int;"
        "function @f() -> void { call @printf(\"%d %u %ld %llu %zu %g %g %Lg %g %g %p\", -2147483648,"
        "  1:uint, -9223372036854775808:long, 18446744073709551615:ullong, 2:size_t, -0.0, <double>0.1:float,"
        "  0.1:ldouble, -inf, cimag(complex(nan, 1.0) * 2.0:complex double), 0:*void); }");
    assert_contains(
        code, "(-2147483647 - 1), 1U, (-9223372036854775807L - 1), 18446744073709551615ULL, (size_t)2, -0.0, "
              "0.1f, 0.1L, -INFINITY, cimag(CMPLX((double)NAN, 1.0) * CMPLX(0.0, 2.0)), NULL);");
}

TEST(every_operation_has_a_spelling_in_each_precision)
{
    const Type *types[] = {&type_float, &type_double, &type_long_double};
    Program *program = read_program("function @f(y: *ldouble, n: int) -> void {}");
    Function *function = list_last(program->functions);
    for (Op op = OP_STRONG_MUL; op < OP_BLEND; op++) {
        /* Fortran's operations are lowered before they reach this printer. */
        for (size_t i = 0; i < G_N_ELEMENTS(types) && (op < OP_POWI || op > OP_EXTENDS); i++) {
            Expr *element =
                expr_element(expr_var(list_at(function->parameters, 0)), expr_integer(&type_int, op));
            Expr *whole = expr_var(list_last(function->parameters));
            const Type *type = op >= OP_CONJ && op <= OP_CARG ? type_complex(types[i])
                               : op == OP_IABS                ? &type_int
                                                              : types[i];
            Expr *x = expr_convert(type, element);
            Expr *value = expr_op(op,
                                  op >= OP_ILOGB   ? &type_int
                                  : op >= OP_CREAL ? types[i]
                                                   : type,
                                  op == OP_JN || op == OP_YN ? whole : x,
                                  op == OP_LDEXP || op == OP_SCALBLN ? whole : x, x);
            value->is_approximate = true;
            emit_assign(&(Builder){.block = function->body}, element, value);
        }
    }
    const char *code = compiled(program);
    assert_contains(code, "adjoin_sinf((float)y[");
    assert_contains(code, "= sinl(y[");
    assert_contains(code, "double j0(double);");
}

TEST(what_is_unused_or_unset_draws_no_warning)
{
    const char *code =
        printed("private global @spare: const int = 1;"
                "private function @idle(n: int, x: *double shape(n)) -> int { temp r: int; r = 0; if *x { "
                "call r = @idle(0, &x[1]); } return r; }"
                "function @f(a: int, b: int) -> int { var never: int; var s: int; s = 0; s = s + a; b = 1;"
                "  var late: int; if a { late = 1; } if a > 1 { return late; } }");
    assert_contains(code, "{ (void)b; int s = 0; (void)s; s += a; b = 1; int late = 0;");
    assert_contains(code, "return late; } return 0; }");
}

TEST(array_parameters_keep_their_shapes)
{
    const char *code = printed("function @f(n: int, a: *const double shape(-1, n), b: *[4]double shape(3), "
                               "c: *double shape(m), m: int) -> void {"
                               "  b[0][m] = a[n] + *c; }"
                               "function @g(x: *double, b: *[4]double) -> void { call @f(1, x, b, x, 1); }");
    assert_contains(code, "void f(int n, const double a_rows[][n], double b[3][4], double *c, int m) { "
                          "const double *a = (const double *)a_rows;");
    assert_contains(code, "f(1, (void *)x, b, x, 1);");
}

TEST(aggregates_are_fully_braced)
{
    const char *code = printed(
        "struct p size 24 { v: [2]double; n: int at 16; } union _ size 24 { n: int; p: struct p; }"
        "struct s size 48 { first: struct p; _'1: union _ at 24; }"
        "global @all: [3]struct s = <[3]struct s>{{}, {{{1.0}}}, {{}, {.p = {{}, 2}}}};"
        "function @f(s: *struct s) -> void { (*s)._'1.p = <struct p>{}; s[1].first.v = <[2]double>{3.0}; }");
    assert_contains(code,
                    "struct s all[3] = {{.first = {.v = {0}}}, {.first = {.v = {1.0}}}, {.p = {{0}, 2}}};");
    assert_contains(code,
                    "s->p = (struct p){0}; memcpy(s[1].first.v, ((double[2]){3.0}), sizeof(double[2]));");
}

TEST(comments_cannot_escape)
{
    Program *program = read_program("function @f() -> void {}");
    Function *function = list_last(program->functions);
    function->comment = "a */ b /*/ c *\\\r\n/ d ?\?/\n\x01\xE9\xE2\x80\xAE e \\";
    assert_contains(compiled(program), "/* a * / b / * / c *\\ * / d ?? / * \xC3\xA9 e \\ */ void f(void)");
}

TEST(long_lines_break_at_the_weakest_operator)
{
    const char *code = printed_program(read_program(
        "function @f(temperature: double, pressure: double, concentration: double) -> double { return "
        "temperature * pressure * concentration + exp(temperature / pressure) * concentration * (pressure - "
        "1.0); }"));
    assert_contains(code, "    return temperature * pressure * concentration +\n"
                          "           exp(temperature / pressure) * concentration * (pressure - 1.0);\n");
}

TEST(thousands_of_temporaries_get_their_own_names)
{
    Program *program = read_program("function @f(x: double) -> double {}");
    Function *function = list_last(program->functions);
    Builder at = {.block = function->body};
    Var *latest = list_last(function->parameters);
    for (int i = 0; i < 50000; i++)
        latest = emit_let(&at, "t", expr_binary(OP_MUL, expr_var(latest), expr_number(&type_double, 0.5)));
    emit(&at, STMT_RETURN)->value = expr_var(latest);
    assert_contains(printed_program(program), "double t49998 = t49997 * 0.5;\n    return t49998;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(locals_share_a_name_only_in_disjoint_scopes),
        cmocka_unit_test(private_names_give_way_and_linkable_ones_stay),
        cmocka_unit_test(loops_take_their_usual_forms),
        cmocka_unit_test(a_goto_never_enters_the_scope_of_a_variable_length_array),
        cmocka_unit_test(a_cast_stays_where_it_matters),
        cmocka_unit_test(qualifiers_that_the_ir_overlooks_are_cast_away),
        cmocka_unit_test(constants_are_exact),
        cmocka_unit_test(every_operation_has_a_spelling_in_each_precision),
        cmocka_unit_test(what_is_unused_or_unset_draws_no_warning),
        cmocka_unit_test(array_parameters_keep_their_shapes),
        cmocka_unit_test(aggregates_are_fully_braced),
        cmocka_unit_test(comments_cannot_escape),
        cmocka_unit_test(long_lines_break_at_the_weakest_operator),
        cmocka_unit_test(thousands_of_temporaries_get_their_own_names),
    };
    arena_open();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_close();
    return failures;
}
