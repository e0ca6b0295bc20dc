"""How Fortran files are found and read: names, options, includes and the ways that people save them."""
import json

from support import CommandTest

FREE = "subroutine f(x, y)\n  real x, y\n  y = 2.5*x\nend\n"
FIXED = "      subroutine f(x, y)\n      real x, y\n      y = 2.5\n     &*x\n      end\n"


class ReadingFortran(CommandTest):
    def printed(self, *arguments):
        return "".join(map(self.read, self.succeed("-p", *arguments))).lower().replace(" ", "")

    def test_names_give_the_form(self):
        for name, text, output in [("a.for", FIXED, "a_p.f"), ("b.F", FIXED, "b_p.f"), ("c.F90", FREE, "c_p.f90"),
                                   ("d.f03", FREE, "d_p.f03"), ("e.f08", FREE, "e_p.f90")]:
            self.assertEqual(self.succeed("-p", self.write(name, text)), [output])

    def test_options_give_the_form(self):
        self.refuse(["-p", self.write("a.f", FREE)], "columns 1 to 5", "-inputlanguage")
        self.assertIn("y=2.5*x", self.printed("-inputlanguage", "fortran90", "a.f"))
        self.assertIn("y=2.5*x", self.printed("-ffree-form", "a.f"))

    def test_saved_in_other_ways(self):
        for name, text in [("a.f90", FREE), ("a.F90", FREE), ("a.f", FIXED), ("a.F", FIXED)]:
            wanted = self.printed(self.write(name, text))
            for saved in [text.replace("\n", "\r\n"), "\ufeff" + text, text.upper(), text.rstrip(), "\f\n" + text]:
                self.assertEqual(self.printed(self.write(f"my files/{name}", saved)), wanted)

    def test_line_length(self):
        self.write("a.f", FIXED.replace("     &*x", "     &*x".ljust(72) + "+ 7"))
        self.refuse(["-p", "a.f"], "a.f:4:73", "-ffixed-line-length-")
        self.assertIn("x+7", self.printed("-ffixed-line-length-132", "a.f"))
        self.assertNotIn("x+7", self.printed("-ffixed-line-length-72", "a.f"))
        self.refuse(["-p", "-ffixed-line-length-wide", "a.f"], "'wide'")

    def test_include(self):
        self.write("src/a.f90", FREE.replace("y = 2.5*x", "include 'body.inc'"))
        self.refuse(["-p", "-Iother", "src/a.f90"], "a.f90:3:3", "'body.inc'", "'src', 'other'")
        self.write("other/body.inc", "y = 3.5*x")
        self.assertIn("3.5", self.printed("-Iother", "src/a.f90"))
        self.write("src/body.inc", "y = 4.5*x")
        self.assertIn("4.5", self.printed("-Iother", "src/a.f90"))
        self.write("src/body.inc", "\ny = *")
        self.refuse(["-p", "src/a.f90"], "body.inc:2:5")
        self.write("src/body.inc", "include 'body.inc'")
        self.refuse(["-p", "src/a.f90"], "includes itself")

    def test_preprocessor(self):
        self.write("a.F90", FREE.replace("2.5", "SCALE*linux"))
        self.assertIn("y=6.5*linux*x", self.printed("-DSCALE=6.5", "a.F90"))
        self.write("b.f90", "#ifdef WRONG\ny = *\n#endif\n" + FREE)
        self.assertIn("2.5", self.printed("b.f90"))
        self.refuse(["-p", "-cppoptions", "-DWRONG", "b.f90"], "b.f90:2:5")

    def test_default_kinds(self):
        self.write("a.f90", FREE.replace("y = 2.5*x", "y = kind(x)*100 + kind(1d0)*10 + kind(1)"))
        for options, digits in [([], "484"), (["-r8", "-i8"], "888"), (["-dr4"], "444"),
                                (["-fdefault-real-8", "-fdefault-double-8"], "884")]:
            self.assertIn(f"y={digits}", self.printed(*options, "a.f90"))

    def test_database(self):
        self.write("a.f", FREE.replace("2.5", "SCALE"))
        self.write("compile_commands.json", json.dumps([
            {"directory": ".", "file": "a.f", "command": "gfortran -O2 -cpp -ffree-form -DSCALE=7.5 -Jmod -c a.f"}]))
        self.assertIn("7.5", self.printed("compile_commands.json"))
