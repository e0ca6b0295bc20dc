"""Programs that use MPI, on ranks that share this machine's memory."""
import os
import re
import shlex
import subprocess
import unittest
from pathlib import Path

from support import CommandTest

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests" / "mpi"
LOCAL_RANKS = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1", "OMPI_MCA_pml": "ob1",
               "OMPI_MCA_btl": "self,vader", "OMPI_MCA_plm": "isolated", "OMPI_MCA_oob_tcp_if_include": "lo",
               "OMPI_MCA_mpi_yield_when_idle": "1", "OMPI_MCA_odls_base_sigkill_timeout": "0"}
HEAD = re.compile(r"^ *(?:void|subroutine) (\w+)\((?:const double \*)?x, (?:double \*)?y\)", re.MULTILINE)


class RanksTest(CommandTest):
    def launch(self, ranks: int, *arguments: str, **settings: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(["mpirun", "--oversubscribe", "--timeout", "120", "-np", str(ranks), "./program", *arguments],
                              cwd=self.folder, env=os.environ | LOCAL_RANKS | settings, capture_output=True, text=True,
                              stdin=subprocess.DEVNULL, check=False)

    def launch_well(self, ranks: int, *arguments: str, **settings: str) -> str:
        done = self.launch(ranks, *arguments, **settings)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def link(self, compiler: str, *words: str | Path) -> None:
        self.run_well(compiler, *self.flags("-cflags"), *words, *self.flags("-libs"), "-o", "program")


class Derivatives(RanksTest):
    def build_check(self, source: Path, *options: str, has_more: bool = False, flags: tuple[str, ...] = ()) -> int:
        """Builds check.c for the file's heads, and returns how many those are."""
        heads = HEAD.findall(source.read_text())
        request = ["-reverse", "-verify", "-head", " ".join(f"{head}(y)/(x)" for head in heads), source]
        modes = [["-tangent"], ["-tangent", "-nbdirsmax", "3"], ["-sweeps"]] if has_more else [["-tangent"]]
        outputs = [output for mode in modes for output in self.succeed(*request, *options, *mode)]
        is_c = source.suffix == ".c"
        self.run_well("mpicc", *self.flags("-cflags"), "-c", CASES / "check.c", *(["-DMORE"] if has_more else []),
                      *([] if is_c else ["-DFORTRAN"]), "-DCASES(X)=" + " ".join(f"X({head})" for head in heads))
        compiler, checks = ("mpicc", ["-Wall", "-Wextra", "-Werror"]) if is_c else ("mpif90", ["-fcheck=bounds,pointer"])
        self.run_well(compiler, *self.flags("-cflags"), *options, *flags, "-c", source, "-o", "original.o")
        self.link(compiler, "-Og", *checks, "original.o", *outputs, "check.o")
        return len(heads)

    def check(self, heads: int, *rank_counts: int) -> None:
        for ranks in rank_counts:
            self.assertRegex(self.launch_well(ranks), rf"^{heads} heads checked, and [1-9]\d* trips run again")

    def test_point_to_point(self) -> None:
        self.check(self.build_check(CASES / "pairs.c", has_more=True), 1, 3)

    def test_collectives_and_datatypes(self) -> None:
        self.check(self.build_check(CASES / "collectives.c", has_more=True), 4)

    def test_complex_numbers_that_are_also_seen_as_reals(self) -> None:
        heads = self.build_check(CASES / "overlaid.c", has_more=True)
        self.assertRegex(self.launch_well(2), rf"^{heads} heads checked")

    def test_mpif_h(self) -> None:
        self.check(self.build_check(CASES / "by_header.f", has_more=True, flags=("-fallow-argument-mismatch",)), 3)

    def test_use_mpi(self) -> None:
        self.check(self.build_check(CASES / "by_module.F90"), 3)

    def test_mpi_f08(self) -> None:
        self.check(self.build_check(CASES / "by_module.F90", "-DF08"), 2)

    def test_names_of_adjoinable_mpi(self) -> None:
        self.check(self.build_check(CASES / "adjoinable.c", flags=("-DBY_HEADER",)), 2)
        self.check(self.build_check(CASES / "adjoinable.c", "-DBY_HEADER"), 2)

    def test_workspaces_and_overwritten_independents(self) -> None:
        source = CASES / "workspaces.c"
        outputs = self.succeed("-tangent", "-reverse", "-head", "given(y)/(x) local(y)/(x)", source)
        self.link("mpicc", "-O2", "-DMAIN", source, *outputs)
        self.launch_well(2)
        self.launch_well(2, ADJOIN_CHECKPOINTS="2")


class Failures(RanksTest):
    def test_what_only_a_run_can_tell_is_named(self) -> None:
        self.link("mpicc", CASES / "failures.c", *self.succeed("-reverse", "-head", "head(y)/(x)", CASES / "failures.c"))
        for case, cause in enumerate(["MPI_Op_create", "MPI_Irecv is still pending", "MPI_BOTTOM"]):
            done = self.launch(1, str(case))
            self.assertNotEqual(done.returncode, 0)
            self.assertRegex(done.stderr, f"adjoin: error: .*{cause}")

    def test_a_head_that_only_sends_gets_a_warning(self) -> None:
        self.write("f.c", "#include <mpi.h>\nvoid f(double x, double *y)\n{\n"
                          "    MPI_Send(&x, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);\n    *y = x;\n}\n")
        done = self.attempt(self.adjoin, "-reverse", "-head", "f(y)/(x)", "f.c")
        self.assertEqual(done.returncode, 0)
        self.assertRegex(done.stderr, r"f.c:4:\d+: warning: this message gets no derivative")
        self.assertNotIn("adjoin_mpi", self.read("f_b.c"))


class Examples(RanksTest):
    def gradient(self) -> list[float]:
        return [float(word) for word in self.read("gradient.txt").split()]

    def check_ranks(self, arguments: list[str], budgets: dict[int, str]) -> None:
        """Each count of ranks must give the gradient of one, also with a budget that makes trips run again."""
        ratio = re.search(r"differences over gradient +(\S+)", self.launch_well(1, *arguments))
        self.assertAlmostEqual(float(ratio[1]) if ratio else 0, 1, delta=1e-6)
        serial = self.gradient()
        runs = [(ranks, {"ADJOIN_MEMORY": budget, "ADJOIN_REPORT": "1"}) for ranks, budget in budgets.items()]
        for ranks, settings in [(4, {}), *runs]:
            with self.subTest(ranks=ranks, **settings):
                (self.folder / "gradient.txt").unlink()
                said = self.launch_well(ranks, *arguments, **settings)
                self.assertEqual(len(re.findall(r"; [1-9]\d* run again", said)), ranks if settings else 0, said)
                worst = max(abs(a - b) for a, b in zip(self.gradient(), serial, strict=True))
                self.assertLess(worst, 1e-11 * max(map(abs, serial)))

    def test_shallow_water(self) -> None:
        folder = ROOT / "examples" / "shallow_water"
        outputs = self.succeed("-reverse", "-head", "cost(total)/(start)", folder / "model.f90")
        self.link("mpif90", "-O1", *outputs, folder / "assimilate.f90",
                  *shlex.split(self.run_well("nf-config", "--fflags", "--flibs")))
        self.check_ranks(["50", "60", "0"], {1: "1200K", 2: "900K", 4: "600K", 8: "480K"})
        first, last = map(float, re.findall(r"st cost +([^,]+),", self.launch_well(2, "24", "40", "30")))
        self.assertLess(last, first / 100)

    def test_diffusion(self) -> None:
        folder = ROOT / "examples" / "diffusion"
        outputs = self.succeed("-reverse", "-head", "energy(left_over)/(law start)", folder / "model.c")
        self.link("mpicc", "-O1", folder / "main.c", folder / "model.c", *outputs)
        self.check_ranks(["2001", "100"], {1: "600K", 2: "500K", 4: "400K", 8: "300K"})


if __name__ == "__main__":
    unittest.main()
