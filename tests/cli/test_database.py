import json

from support import CommandTest

DATABASE = "build/compile_commands.json"


class Database(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("my include/base.h", "#define BASE 100\nint part(void);\n")
        self.write("src/main.c", '#include <stdio.h>\n#include "base.h"\n'
                   'int main(void) { printf("%s %d", NAME, BASE + part()); return 0; }\n')
        self.write("src/part.c", "int part(void) { return BASE + PART; }\n")
        self.write("build/part.rsp", "-DPART=5\r\n-O2\r\n")
        self.entries = [
            {"directory": str(self.folder / "build"), "file": "../src/main.c",
             "command": r'cc -O2 "-I../my include" -DNAME=\"sum\" -MF deps.d -o main.o -c ../src/main.c'},
            {"directory": ".", "file": str(self.folder / "src/part.c"),
             "arguments": ["cc", "-include", "../my include/base.h", "@part.rsp", "-Wall", "-c", "../src/part.c"]},
            {"directory": ".", "file": "../src/part.c", "command": "cc -DBASE=0 -DPART=0 -c ../src/part.c"},
            {"directory": ".", "file": "absent.cu", "command": "c++ -c absent.cu"},
        ]
        self.write(DATABASE, json.dumps(self.entries))

    def test_alone_it_gives_its_c_files(self):
        written = self.succeed("-p", DATABASE)
        self.assertEqual(written, ["main_p.c", "part_p.c"])
        self.assertEqual(self.run_well(self.build(*written)), "sum 205")

    def test_with_sources_it_gives_their_options(self):
        self.assertEqual(self.succeed("-p", "src/part.c", DATABASE), ["part_p.c"])

    def test_command_line_wins(self):
        self.assertEqual(self.run_well(self.build(*self.succeed("-p", DATABASE, "-UPART", "-DPART=7"))), "sum 207")

    def test_file_that_it_lacks_is_noted(self):
        done = self.attempt(self.adjoin, "-p", self.write("a.c"), DATABASE)
        self.assertEqual(done.returncode, 0)
        self.assertIn("not in the compilation database", done.stderr)

    def test_byte_order_mark(self):
        self.write(DATABASE, "\ufeff" + json.dumps(self.entries))
        self.assertEqual(len(self.succeed("-p", DATABASE)), 2)

    def test_faulty(self):
        for text, message in [
            ('[\n{"file": }]', "compile_commands.json:2:"),
            ("", "not a compilation database"),
            ("[" * 100000, "not a compilation database"),
            ("{}", "not an array"),
            ("[]", "no C, C++ or Fortran file"),
            ('[{"file": "a.c"}]', "entry 1"),
            ('[{"directory": ".", "file": "a.c", "arguments": ["cc", 3]}]', "entry 1"),
            ('[{"directory": ".", "file": "gone.c", "command": "cc gone.c"}]', "gone.c"),
        ]:
            with self.subTest(text[:60]):
                self.refuse(["-p", self.write(DATABASE, text)], message)
