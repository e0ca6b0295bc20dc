import os
import unittest

from support import MODEL, CommandTest

OTHER = MODEL.replace("void f", "void g")


class Inputs(CommandTest):
    def test_none(self):
        self.refuse([], "no input files")

    def test_missing(self):
        self.write("a.c")
        self.refuse(["-p", "a.c", "b.c"], "'b.c'", "No such file")

    def test_not_a_file(self):
        (self.folder / "folder.c").mkdir()
        os.mkfifo(self.folder / "pipe.c")
        self.refuse(["folder.c"], "a folder")
        self.refuse(["pipe.c"], "not a regular file")

    @unittest.skipIf(os.geteuid() == 0, "root reads anything")
    def test_unreadable(self):
        self.write("a.c").chmod(0)
        self.assertIn("Permission denied", self.attempt(self.adjoin, "a.c").stderr)

    def test_other_languages(self):
        for name, language in [("a.xaif", "XAIF"), ("a", "a C, C++ or Fortran source")]:
            self.refuse([self.write(name)], language)
        self.assertEqual(self.succeed("-p", "-inputlanguage", "C", "a"), ["a_p.c"])

    def test_ir_text(self):
        self.write("twice.ir", "\ufefffunction @twice(x: double) -> double {\r\n return x + x;\r\n}")
        self.assertEqual(self.succeed("-p", "twice.ir"), ["twice_p.c"])
        self.assertIn("return x + x;", self.read("twice_p.c"))
        self.refuse(["-p", "twice.ir", self.write("a.c")], "the only input")
        self.refuse(["-p", self.write("bad.ir", "function 3")], "bad.ir:1:")

    def test_binary_rubbish(self):
        self.refuse([self.write("a.c", bytes(range(256)) * 8)], "a.c:")

    def test_one_file_by_two_paths(self):
        self.assertEqual(self.succeed("-p", self.write("a.c"), "a.c"), ["a_p.c"])

    def test_files_as_people_save_them(self):
        self.succeed("-reverse", self.write("a.c"))
        clean = self.read("a_b.c")
        for text in [MODEL.replace("\n", "\r\n"), "\ufeff" + MODEL, MODEL.replace("    ", "\t"), MODEL.rstrip()]:
            self.succeed("-reverse", self.write("a.c", text))
            self.assertEqual(self.read("a_b.c"), clean)

    def test_latin_1_comment(self):
        source = self.write("a.c", "/* \xe9nergie */\n".encode("latin-1") + MODEL.encode())
        self.assert_compiles(self.succeed("-reverse", source))

    def test_odd_paths(self):
        for name in ["my models/a b.c", "x*/a.c", "\xe9t\xe9/%s.c", "back\\/it's \"a\".c", "MODEL.C"]:
            with self.subTest(name):
                self.write(name)
                self.assert_compiles(self.succeed("-reverse", name))

    def assert_compiles(self, files):
        self.write("main.c", "int main(void) { return 0; }\n")
        self.build("-Wall", "-Werror", "main.c", *files)


class Outputs(CommandTest):
    def test_names(self):
        self.write("src/a.v2.c")
        (self.folder / "out").mkdir()
        self.assertEqual(self.succeed("-p", "src/a.v2.c"), ["a.v2_p.c"])
        self.assertEqual(self.succeed("-p", "src/a.v2.c", "-O", "out/"), ["out/a.v2_p.c"])
        self.assertEqual(self.succeed("-p", "src/a.v2.c", "-output", "elsewhere/all"), ["all_p.c"])
        self.assertEqual(self.succeed("-p", "src/a.v2.c", "-o", "all.c", "-outputdirectory", "out"), ["out/all.c_p.c"])
        self.assertEqual({str(path.relative_to(self.folder)) for path in self.contents()},
                         {"src", "src/a.v2.c", "a.v2_p.c", "all_p.c", "out", "out/a.v2_p.c", "out/all.c_p.c"})

    def test_input_with_nothing_differentiated_gives_no_file(self):
        self.assertEqual(self.succeed("-head", "g", self.write("a.c"), self.write("b.c", OTHER)), ["b_d.c"])

    def test_two_inputs_of_one_name(self):
        inputs = [self.write("x/a.c"), self.write("y/a.c", OTHER)]
        self.refuse(["-p", *inputs], "x/a.c", "y/a.c", "-o NAME")
        self.succeed("-p", *inputs, "-o", "all")
        self.assertRegex(self.read("all_p.c"), r"(?s)void f\(.*void g\(")

    def test_folder_must_exist(self):
        self.refuse(["-p", "-O", "out", self.write("a.c")], "'out' does not exist")
        self.refuse(["-p", "-O", "a.c", "a.c"], "not a folder")

    def test_old_output_is_kept(self):
        self.write("a_p.c", "old")
        self.write("a_p.c~", "older")
        self.succeed("-p", self.write("a.c"))
        self.assertEqual(self.read("a_p.c~"), "old")
        self.assertIn("void f", self.read("a_p.c"))

    def test_input_is_never_replaced(self):
        (self.folder / "link").symlink_to(".")
        self.refuse(["-p", "-O", "link", self.write("a.c"), self.write("a_p.c", OTHER)], "would replace an input")

    def test_failure_to_write_one_file_leaves_all_as_they_were(self):
        inputs = [self.write("a.c"), self.write("b.c", OTHER)]
        self.write("b_p.c", "old")
        self.write("b_p.c~/in the way")
        self.refuse(["-p", *inputs], "cannot write 'b_p.c~'")

    def test_folder_is_never_replaced(self):
        self.write("a_p.c/notes")
        self.refuse(["-p", self.write("a.c")], "not a file")

    def test_same_bytes_twice(self):
        self.write("a.c", "#include <math.h>\nstatic double g(double v) { return v * sin(v); }\n"
                   "void f(int n, double *x) { for (int i = 1; i < n; i++) x[i] = g(x[i - 1]) * g(x[i]); }\n")
        for mode in ("-p", "-d", "-b"):
            self.succeed(mode, "a.c")
            [name] = self.succeed(mode, "a.c")
            self.assertEqual(self.read(name), self.read(name + "~"))
