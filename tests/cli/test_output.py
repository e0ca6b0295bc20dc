from support import CommandTest

COMMENTED = """void f(int n, const double *x, double *y)
{
    /* The starting level. */
    double level = x[0] * x[1];
    // Each cell in turn.
    for (int i = 0; i < n; i++) {
        y[i] = level * x[i]; /* Scaled. */
        level *= y[i];
    }
}
"""

UNION = """union extent { float radius; double sides[2]; };
static double area(const union extent *e) { return e->sides[0] * e->sides[1]; }
void f(const double *x, double *y)
{
    union extent e = {.sides = {x[0], x[1]}};
    *y = area(&e);
}
"""


class Output(CommandTest):
    def generated(self, mode, source):
        self.write("a.c", source)
        [name] = self.succeed(mode, "-head", "f(y)/(x)", "a.c")
        return self.read(name)

    def test_a_tangent_keeps_each_comment_once(self):
        text = self.generated("-tangent", COMMENTED)
        for comment in ("The starting level.", "Each cell in turn.", "Scaled."):
            self.assertEqual(text.count(comment), 1, comment)

    def test_an_adjoint_has_the_comments_in_both_sweeps(self):
        forward, backward = self.generated("-reverse", COMMENTED).split("The backward sweep.")
        for comment in ("The starting level.", "Each cell in turn.", "Scaled."):
            self.assertIn(comment, forward)
            self.assertIn(comment, backward)

    def test_the_shadow_of_a_union_is_zeroed_whole(self):
        # An initialiser would set its first member only, which shows with some compilers alone.
        self.assertRegex(self.generated("-reverse", UNION), r"memset\(&eb, 0, sizeof")
