"""-estimate-error: its report, and its options."""
from support import CommandTest

MODEL = """\
double f(double x)
{
    double large = x + 1000;
    double small = x / 1000;
    return (large - 1000) + small;
}
"""
MAIN = "double f_err(double, double *);\nint main(void) { double error; return f_err(1, &error) < 1; }\n"


class Estimates(CommandTest):
    def test_report(self):
        self.succeed("-estimate-error", self.write("a.c", MODEL))
        program = self.build("a_err.c", self.write("main.c", MAIN))
        self.assertEqual(self.attempt(program).stderr, "")
        lines = self.attempt("env", "ADJOIN_REPORT=1", "ADJOIN_TOLERANCE=1e-9", program).stderr.splitlines()
        self.assertEqual(lines[1].split(), ["99.8%", "2.223e-13", "a.c:3:", "large"])
        self.assertTrue(lines[-1].endswith("single precision: small"), lines)

    def test_result_of_a_passive_call_goes_to_memory(self):
        self.write("a.c", "static double g(int k) { return k; }\n"
                          "void f(double x, double *y, double *z) { *z = g(3); *y = x * *z; }\n")
        for options in (["-plain"], ["-estimate-error", "-error-model", "input=1"]):
            self.succeed(*options, "-head", "f(y)/(x)", "a.c")

    def test_refusals(self):
        self.write("a.c", MODEL)
        self.refuse(["-error-model", "single", "a.c"], "add -estimate-error")
        self.refuse(["-estimate-error", "-tangent", "a.c"], "reverse mode")
        for model in ("input", "input=", "input=-1", "input=nan", "f();"):
            self.refuse(["-estimate-error", "-error-model", model, "a.c"], "not a model of error")
