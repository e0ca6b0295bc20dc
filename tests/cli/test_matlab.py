import os
import random
import shutil

from support import CommandTest

MODEL = """function [y, z] = f(a, b)
% Both results depend on both arguments.
y = a * sin(b);
if a > 0
    z = a * ...
        b;
else
    z = b;
end
end
"""
CALLER = "function y = f(x)\ny = 2 * inner(x);\nend\n"
INNER = "function y = inner(x)\ny = x ^ 3;\nend\n"


class MatlabTest(CommandTest):
    def heading(self, name):
        return next(line for line in self.read(name).splitlines() if line.startswith("function"))

    def octave(self, code):
        if not shutil.which("octave-cli"):
            self.skipTest("needs Octave")
        runtime = self.run_well(self.adjoin, "-matlabpath").strip()
        return self.run_well("octave-cli", "--norc", "--quiet", "--no-history", "--path", runtime,
                             "--eval", code)


class Options(MatlabTest):
    def setUp(self):
        super().setUp()
        self.write("f.m", MODEL)

    def test_modes(self):
        self.assertEqual(self.succeed("-tangent", "f.m"), ["g_f.m"])
        self.assertEqual(self.succeed("-tangent", "-multi", "f.m"), ["d_f.m"])
        self.assertEqual(self.succeed("-reverse", "f.m"), ["a_f.m"])
        self.assertEqual(self.succeed("-b", "-d", "f.m"), ["g_f.m", "a_f.m"])
        self.assertEqual(self.succeed("-p", "f.m"), ["f_p.m"])
        printed = self.octave("[~, ~, g_z] = g_f(1, 2, 10, 3); [~, ~, d_z] = d_f([1; 0], 2, [0; 1], 3);"
                              "[a_a, a_b] = a_f(2, 3, 0, 1); [~, z] = f_p(2, 3);"
                              "fprintf('%g ', g_z, d_z, a_a, a_b, z)")
        self.assertEqual(printed, "23 3 2 3 2 6 ")

    def test_head(self):
        self.succeed("-b", "-d", "-head", "f(z)/(b)", "f.m")
        self.assertEqual(self.heading("g_f.m"), "function [y, g_z, z] = g_f(a, g_b, b)")
        self.assertEqual(self.heading("a_f.m"), "function [a_b, y, z] = a_f(a, b, a_z)")
        self.refuse(["-d", "-head", "f(z)/(c)", "f.m"], "f.m:1:", "no parameter 'c'")
        self.refuse(["-d", "-head", "f(a)/(b)", "f.m"], "f.m:1:", "no result 'a'")
        self.refuse(["-d", "-head", "other", "f.m"], "'other'")

    def test_directives(self):
        self.write("f.m", "%ADiMat AD_IVARS=a\n%ADiMat AD_DVARS=y\n" + MODEL)
        self.succeed("-d", "f.m")
        self.assertEqual(self.heading("g_f.m"), "function [g_y, y, z] = g_f(g_a, a, b)")
        self.succeed("-d", "-head", "f(z)/(b)", "f.m")
        self.assertEqual(self.heading("g_f.m"), "function [y, g_z, z] = g_f(a, g_b, b)")
        self.write("job.m", "%ADiMat AD_TOP=f\n%ADiMat AD_IVARS=b\n%ADiMat AD_DVARS=z\nf(1, 2)\n")
        self.write("f.m", MODEL)
        self.succeed("-b", "job.m")
        self.assertEqual(self.heading("a_f.m"), "function [a_b, y, z] = a_f(a, b, a_z)")

    def test_output_folder(self):
        for name in ["out", "directed"]:
            (self.folder / name).mkdir()
        self.assertEqual(self.succeed("-d", "-O", "out", "f.m"), ["out/g_f.m"])
        self.write("f.m", '%ADiMat AD_OUTPUT_DIR="directed"\n' + MODEL)
        self.assertEqual(self.succeed("-d", "f.m"), ["directed/g_f.m"])
        self.assertEqual(self.succeed("-d", "-O", "out", "f.m"), ["out/g_f.m"])

    def test_search_path(self):
        self.write("f.m", CALLER)
        self.write("it's here/inner.m", INNER)
        self.refuse(["-d", "f.m"], "f.m:2:", "'inner'")
        for words in [["-I", "it's here"], ["-Iit's here"], ["it's here/inner.m"]]:
            self.assertEqual(self.succeed("-d", "f.m", *words), ["g_f.m"])

    def test_options_of_other_languages(self):
        self.refuse(["-d", "-context", "f.m"], "MATLAB")
        self.refuse(["-d", "f.m", self.write("a.c")], "a.c")


class Refusals(MatlabTest):
    def refuse_body(self, body, *pieces):
        self.write("f.m", f"function y = f(x)\n{body}\nend\n")
        for mode in [["-d"], ["-d", "-multi"], ["-b"]]:
            self.refuse([*mode, "f.m"], *pieces)

    def test_missing_rule(self):
        self.refuse_body("y = schur(x);", "f.m:2:", "'schur'", "BMFUNC")

    def test_evaluated_text(self):
        self.refuse_body("y = eval('2 * x');", "f.m:2:", "'x'")

    def test_handle_object(self):
        self.refuse_body("m = containers.Map();\nm('a') = x;\ny = m('a');", "f.m:4:", "line 3")

    def test_syntax(self):
        self.refuse_body("y = (x + ;", "f.m:2:10:", "syntax error")
        self.write("inner.m", INNER.replace("3", "'3"))
        self.refuse_body("y = inner(x);", "inner.m:2:", "syntax error")

    def test_no_function(self):
        for text in ["", "% Only a comment\n", "y = 1;\n", "function f()\nend\n", MODEL.encode("utf-16")]:
            self.write("f.m", text)
            self.refuse(["-d", "f.m"], "f.m")

    def test_own_derivative_is_kept(self):
        self.write("f.m", MODEL)
        own = "function [g_y, y] = g_f(g_x, x)\n% Mine.\nend\n"
        self.write("g_f.m", own)
        self.refuse(["-b", "-d", "f.m"], "g_f.m", "-O")


class AsPeopleSaveThem(MatlabTest):
    def test_same_output(self):
        self.write("f.m", MODEL)
        self.succeed("-b", "f.m")
        expected = self.read("a_f.m")
        for text in [MODEL.replace("\n", "\r\n"), MODEL.replace("\n", "\r"), "\ufeff" + MODEL,
                     MODEL.replace(" ", "\t"), MODEL.replace("\n", " \n"), MODEL.rstrip(), MODEL + "\x1a",
                     MODEL.removesuffix("end\n"), "%{\nLicence\n%}\n\n" + MODEL,
                     MODEL.replace("Both", "Größe").encode("latin-1")]:
            self.write("f.m", text)
            self.succeed("-b", "f.m")
            self.assertEqual(self.read("a_f.m"), expected, text)

    def test_strings_keep_their_bytes(self):
        for encoding in ["latin-1", "utf-8"]:
            self.write("f.m", "function y = f(x)\ndisp('Größe');\ny = x;\nend\n".encode(encoding))
            self.succeed("-d", "f.m")
            self.assertIn("'Größe'".encode(encoding), (self.folder / "g_f.m").read_bytes())

    def test_awkward_paths(self):
        folder = "it's \"my\" 100% modèle"
        self.write(f"{folder}/f.m", CALLER.replace("2 *", "eval('2') *"))
        self.write(f"{folder}/inner.m", INNER)
        self.succeed("-b", f"{folder}/f.m")
        self.assertEqual(self.octave("fprintf('%g', a_f(2, 1))"), "24")

    def test_mangled(self):
        chance = random.Random(1)
        for _ in range(int(os.environ.get("MUTATIONS", 40))):
            at = chance.randrange(len(MODEL))
            piece = chance.choice([*"()[]{}'\"@~:;,.=\n", "end", ""])
            self.write("f.m", MODEL[:at] + piece + MODEL[at + chance.choice([0, 1, 5, 999]):])
            done = self.attempt(self.adjoin, "-b", "-d", "f.m")
            self.assertIn(done.returncode, [0, 1], self.read("f.m"))
            self.assertEqual("help: " in done.stderr, done.returncode == 1, self.read("f.m"))


class Sizes(MatlabTest):
    def compile(self, body):
        self.write("f.m", f"function y = f(x)\n{body}\n")
        self.succeed("-b", "f.m")
        return len(self.read("a_f.m"))

    def test_output_in_proportion(self):
        shapes = [lambda n: "y = x;\n" + "".join(f"v{i} = y * x; y = sin(v{i});\n" for i in range(n)),
                  lambda n: "y = " + " + ".join(f"{i} * x" for i in range(n)) + ";",
                  lambda n: "y = [" + "; ".join(f"x(1) * {i}" for i in range(n)) + "];",
                  lambda n: "y = x;\n" + "for k = 1:numel(x)\n" * (n // 50) + "y = y * x(k);\n"
                            + "end\n" * (n // 50)]
        for shape in shapes:
            self.assertLess(self.compile(shape(400)), 2.6 * self.compile(shape(200)))

    def test_long_chain_of_calls(self):
        self.compile("y = s0(x);\n" + "".join(f"function y = s{i}(x)\ny = sin(s{i + 1}(x));\n"
                                              for i in range(300)) + "function y = s300(x)\ny = x;")
