from support import CommandTest

PRINTS_VALUE = '#include <stdio.h>\nint main(void) { printf("%d", VALUE); return 0; }\n'


class Options(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a.c")

    def test_help_and_version(self):
        for dashes in ("-", "--"):
            self.assertIn("-head", self.run_well(self.adjoin, dashes + "help"))
            self.assertRegex(self.run_well(self.adjoin, dashes + "version"), r"^adjoin \d+\.\d+\.\d+\n$")

    def test_each_synonym_chooses_its_mode(self):
        modes = {"a_d.c": ["-tangent", "-d", "-forward"], "a_b.c": ["-reverse", "-b", "-backward"],
                 "a_p.c": ["-primal", "-p"]}
        for name, options in modes.items():
            for option in options:
                self.assertEqual(self.succeed("a.c", option), [name])
        self.assertEqual(self.succeed("a.c"), ["a_d.c"])

    def test_only_derivative_modes_mix(self):
        self.assertEqual(self.succeed("-b", "-d", "-b", "a.c"), ["a_db.c"])
        self.refuse(["-p", "-reverse", "a.c"], "'-p'", "'-reverse'")

    def test_a_hessian_has_one_form_and_no_mode(self):
        self.refuse(["-hessian", "-hessian-vector", "a.c"], "one form")
        self.refuse(["-hessian-diagonal", "-sparse", "a.c"], "-sparse is for a whole matrix")
        self.refuse(["-hessian-vector", "-nbdirs", "4", "a.c"], "one vector at a time")
        for other in ("-reverse", "-p", "-jacobian", "-estimate-error"):
            self.refuse(["-hessian", other, "a.c"], "run of its own")

    def test_unknown_option(self):
        self.refuse(["-revrese", "a.c"], "'-revrese'", "did you mean '-reverse'?")
        self.refuse(["-zzzzzzzzzz", "a.c"], "-help")

    def test_forgotten_value(self):
        for option in ("-head", "-O", "-o", "-I", "-D", "-include", "-cppoptions", "-std="):
            self.refuse(["a.c", option], f"'{option}' needs")
        self.refuse(["-o", "-reverse", "a.c"], "'-o' needs")

    def test_tapenade_options_without_effect(self):
        self.succeed("-p", "a.c")
        self.succeed("-p", "-html", "-java", "-Xmx2g", "-tracelevel", "3", "-dump", "log", "-msginfile", "-nolib",
                     "-linelength", "72", "-profile", "-nooptim", "tbr", "-cppoptions", "", "a.c")
        self.assertEqual(self.read("a_p.c"), self.read("a_p.c~"))

    def test_tapenade_options_that_would_matter(self):
        self.refuse(["-adolc", "a.c"], "does not support", "'-adolc'")
        self.refuse(["-nooptim", "zeal", "a.c"], "'-nooptim zeal'")
        self.refuse(["-outputlanguage", "pascal", "a.c"], "'pascal'")

    def test_faulty_patterns(self):
        for pattern in ("%", "%_%", "../%", "2%", "%-b", "%é"):
            self.refuse(["-adjfuncname", pattern, "a.c"], "new name")

    def test_faulty_head_is_shown(self):
        self.refuse(["-head", "f(y[0])/(x)", "a.c"], "| f(y[0])/(x)\n      |    ^\n", "subscript")

    def test_preprocessor_options(self):
        self.write("value.c", PRINTS_VALUE)
        self.write("my headers/value.h", "#define VALUE 7\n")
        for options, value in [
            (["-DVALUE=1"], "1"),
            (["-D", "VALUE=0", "-UVALUE", "-D", "VALUE=2"], "2"),
            (["-cppoptions", "-D'VALUE=1 + 2'"], "3"),
            (["-std=c99", "-DVALUE=(int)__STDC_VERSION__"], "199901"),
            (["-I", "my headers", "-include", "value.h"], "7"),
            (["-Imy headers", "-include", "value.h"], "7"),
            (["-isystem", "my headers", "-include", "value.h"], "7"),
        ]:
            with self.subTest(options):
                written = self.succeed("-p", *options, "value.c")
                self.assertEqual(self.run_well(self.build("-Imy headers", *written)), value)

    def test_faulty_cppoptions(self):
        self.refuse(["-cppoptions", "-DA='", "a.c"], "quote")
        self.refuse(["-cppoptions", "-DA -bogus", "a.c"], "'-bogus'")

    def test_trace_goes_to_standard_error(self):
        done = self.attempt(self.adjoin, "-trace", "-reverse", "a.c")
        self.assertEqual(done.stdout, "@@ Created file a_b.c\n")
        self.assertIn("f_b", done.stderr)
