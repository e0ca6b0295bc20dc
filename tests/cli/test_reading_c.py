from support import CommandTest


def function(body):
    return "double f(double x)\n{\n" + body + "\n}\n"


class Reading(CommandTest):
    def printed(self, text, *options):
        self.write("model.c", text)
        self.succeed("-p", *options, "model.c")
        return self.read("model_p.c")

    def refuse_text(self, text, *pieces):
        self.write("model.c", text)
        self.refuse(["-p", "model.c"], *pieces)

    def test_long_sum_and_chain(self):
        self.assertEqual(self.printed(function("return x" + " + x" * 5000 + ";")).count("+"), 5000)
        chain = "".join(f"if (x == {i}) return {i}; else\n" for i in range(1000))
        self.assertEqual(self.printed(function(chain + "return x;")).count("return"), 1001)

    def test_limits(self):
        self.refuse_text(function("return x" + " + x" * 30000 + ";"), "20000 levels")
        self.refuse_text(function("return " + "(" * 30000 + "x" + ")" * 30000 + ";"), "20000")
        self.refuse_text(function("return x" + ", x" * 200000 + ";"), "200000 tokens")

    def test_long_table_is_no_long_expression(self):
        self.assertEqual(self.printed("int table[] = {" + "7," * 150000 + "};").count("7"), 150000)

    def test_macros_that_configure_headers(self):
        text = self.printed("#define SIZE 3\n#define y1 hidden\n#include <math.h>\n#undef y1\ndouble y1 = SIZE * M_PI;",
                            "-D_XOPEN_SOURCE=700")
        self.assertIn("#define _XOPEN_SOURCE 700\n#define y1 hidden\n#include <math.h>\n#undef y1\n", text)
        self.assertIn("M_PI", text)
        self.assertNotIn("SIZE", text)

    def test_comments_stay_with_their_statements(self):
        text = self.printed("#define TWO 2 /* a macro */\n" + function("// above\nx *= TWO;\nreturn x; /* beside */"))
        self.assertRegex(text, r"above \*/\s*x \*= 2.0;\s*/\* beside \*/\s*return x;")
        self.assertNotIn("a macro", text)

    def test_initialiser_that_only_gcc_folds(self):
        self.assertIn("root = sqrt(2.0)", self.printed("#include <math.h>\nconst double root = sqrt(2.0);"))

    def test_operand_is_saved_only_if_a_call_could_change_it(self):
        use = "double f(double *x) { return x[0] - g(x); }"
        self.assertNotIn("x_before", self.printed("static double g(double *x) { return x[1]; }\n" + use))
        self.assertIn("x_before", self.printed("static double g(double *x) { return ++x[0]; }\n" + use))

    def test_nested_function(self):
        self.refuse_text(function("double g(double y) { return x * y; }\nreturn g(2);"), "a nested function")

    def test_files_that_disagree(self):
        self.write("first.c", "double scale = 2;\n" + function("return scale * x;"))
        for text, cause in [(function("return x;"), "'f' is already defined at first.c:2"),
                            ("double f();\ndouble g(void) { return f(); }", "does not match 'f' at first.c:2"),
                            ("extern int scale;\nint g(void) { return scale; }", "another type at first.c:1")]:
            self.write("second.c", text)
            self.refuse(["-p", "first.c", "second.c"], cause)
