"""The installed files, used as a user's build uses them."""
import platform
import resource
import shutil
import signal
import subprocess
import unittest

from support import ADJOIN, CC, CommandTest

GLIBC = [int(part) for part in platform.libc_ver()[1].split(".") if part]
HAS_LIBMVEC = (platform.machine() == "x86_64" and GLIBC >= [2, 35]
               and "clang" not in subprocess.run([CC, "--version"], capture_output=True, text=True).stdout)


class Installation(CommandTest):
    def test_moved_to_a_path_with_spaces(self):
        self.run_well("cmake", "--install", ADJOIN.parent, "--prefix", self.folder / "first")
        home = (self.folder / "first").rename(self.folder / "it's moved")
        self.adjoin = self.folder / "link"
        self.adjoin.symlink_to(home / "bin" / "adjoin")
        self.assertIn(f"-I{home}/include/adjoin", self.flags("-cflags"))
        self.write("main.c", '#include <stdio.h>\nvoid f_b(double, double *, double *, double *);\nint main(void)'
                   '{ double xb = 0, y, yb = 1; f_b(3, &xb, &y, &yb); printf("%g", xb); return 0; }\n')
        written = self.succeed("-reverse", "-head", "f(y)/(x)", self.write("a.c"))
        self.assertEqual(self.run_well(self.build("main.c", *written)), "6")

    def test_executable_copied_alone(self):
        (self.folder / "bin").mkdir()
        self.adjoin = shutil.copy(ADJOIN, self.folder / "bin")
        self.refuse(["-libs"], "libadjoin.a")


class Runtime(CommandTest):
    def program(self, body, *flags):
        self.write("main.c", f"#include <adjoin.h>\nint main(void) {{ {body} return 0; }}\n")
        return self.build("-O2", "main.c", *flags)

    def test_header_is_clean_in_c_and_cpp(self):
        strict = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Wcast-qual", "-Wundef", "-Werror"]
        self.run_well(self.program("adjoin_release();", "-std=c11", *strict))
        self.write("user.cpp", "#include <adjoin.h>\nint main() { adjoin_release(); return adjoin_held() != 0; }\n")
        self.run_well(self.build("user.cpp", *strict))

    def test_library_exports_only_its_own_names(self):
        listing = self.run_well("nm", "--extern-only", "--defined-only", self.flags("-libs")[0])
        names = [line.split()[2] for line in listing.splitlines() if len(line.split()) == 3]
        self.assertIn("adjoin_release", names)
        self.assertEqual([name for name in names if not name.startswith("adjoin_")], [])

    def test_failures_name_their_cause(self):
        for call, cause in [("adjoin_push_array((size_t)-1, 8);", "overflows"),
                            ("adjoin_enter(); adjoin_alloc((size_t)-8);", "overflows"),
                            ("adjoin_enter(); adjoin_alloc(SIZE_MAX / 4);", "out of memory"),
                            ('adjoin_fail("the arrays overlap");', "the arrays overlap")]:
            done = self.attempt(self.program(call))
            self.assertEqual(done.returncode, -signal.SIGABRT)
            self.assertIn(cause, done.stderr)

    def test_short_memory_is_used_to_the_end(self):
        program = self.program("adjoin_push_array(300, 1 << 20); adjoin_push_array(100, 1 << 20);")
        limit = (500 << 20, 500 << 20)
        done = subprocess.run(program, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, limit), check=False)
        self.assertEqual(done.returncode, 0)

    def test_shared_library_may_be_unloaded_before_its_thread_ends(self):
        self.write("plugin.c", "#include <adjoin.h>\n"
                   "double echo(double x) { adjoin_push_double(x); return adjoin_pop_double(); }\n")
        self.build("-shared", "-fPIC", "plugin.c").rename(self.folder / "plugin.so")
        self.write("main.c", """#include <dlfcn.h>
            #include <pthread.h>
            static void *work(void *result)
            {
                void *plugin = dlopen("./plugin.so", RTLD_NOW);
                *(double *)result = ((double (*)(double))dlsym(plugin, "echo"))(2);
                dlclose(plugin);
                return 0;
            }
            int main(void)
            {
                double result = 0;
                pthread_t thread;
                pthread_create(&thread, 0, work, &result);
                pthread_join(thread, 0);
                return result != 2;
            }""")
        self.run_well(self.build("main.c", "-pthread", "-ldl"))

    def assembly(self, expression, level):
        self.write("loop.c", "#include <math.h>\n#include <adjoin.h>\n"
                   "void loop(int n, const double *restrict x, double *restrict y) {\n"
                   "#pragma omp simd\nfor (int i = 0; i < n; i++) y[i] = " + expression + ";\n}\n")
        return self.run_well(CC, level, *self.flags("-cflags"), "-S", "loop.c", "-o", "-")

    @unittest.skipUnless(HAS_LIBMVEC, "needs gcc and glibc 2.35 on x86-64")
    def test_vector_maths(self):
        for level in ("-O2", "-O3"):
            text = self.assembly("adjoin_exp(x[i]) + adjoin_sin(x[i]) * adjoin_cos(x[i])", level)
            for name in ("exp", "sin", "cos"):
                self.assertRegex(text, rf"_ZGV\w+_{name}\b")
            self.assertNotIn("sincos", text)
            self.assertNotIn("_ZGV", self.assembly("exp(x[i])", level))
            self.assertIn("divpd", self.assembly("adjoin_over(x[i], y[i])", level))
