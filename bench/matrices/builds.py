"""Builds each tool's program for a kernel. All get the same compiler and flags."""
import hashlib
import re
import resource
import shlex
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
FLAGS = ["-O3", "-march=native", "-fno-math-errno"]
MOST_SECONDS, MOST_BYTES = 60, 8 << 30  # for any one process
# CasADi's code is one long function, and a compiler's time grows much faster than that does. Beyond the first limit
# it gets -O1, and beyond the second it would take over a minute.
MOST_AT_O3, MOST_INSTRUCTIONS = {"SX": 7_000, "MX": 1_000}, {"SX": 75_000, "MX": 5_000}


class Unmeasured(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message.strip() or f"status {status}")
        self.status = status


class Kernel(NamedTuple):
    path: Path
    matrix: tuple[str, ...]  # dense or sparse, and jacobian or hessian

    @staticmethod
    def read(path: Path) -> "Kernel":
        return Kernel(path.resolve(), re.findall(r"matrix: (\w+) (\w+)", path.read_text())[0])

    @property
    def is_sparse(self) -> bool:
        return "sparse" in self.matrix

    @property
    def is_hessian(self) -> bool:
        return "hessian" in self.matrix


class Program(NamedTuple):
    path: Path
    seconds: float  # to generate and compile what depends on the kernel
    driver: str = "-"


def limit_process() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))


def run(*command: object, folder: Path | None = None) -> str:
    done = subprocess.run([str(word) for word in command], cwd=folder, text=True, capture_output=True, check=False,
                          preexec_fn=limit_process)
    if done.returncode:
        raise Unmeasured(done.returncode, done.stderr)
    return done.stdout


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def built(parent: Path, key: object, make: Callable[[Path], object]) -> tuple[Path, float]:
    """Has `make` fill a folder, once for each key. Returns the folder and the seconds that it took."""
    folder = parent / hashlib.sha256(repr(key).encode()).hexdigest()[:16]
    record = folder / "seconds"
    if not record.exists():
        folder.mkdir(parents=True, exist_ok=True)
        start = children_seconds()
        make(folder)
        record.write_text(str(children_seconds() - start))
    return folder, float(record.read_text())


def constants(sizes: list[str] | None) -> list[str]:
    return [f"-DCONSTANT_SIZES=m={sizes[0]},n={sizes[1]},width={sizes[2]}"] if sizes else []


class Builder:
    def __init__(self, tool: str, cc: str, cxx: str, python: str, scratch: Path, cache: Path) -> None:
        self.tool, self.cc, self.cxx, self.python, self.scratch, self.cache = tool, cc, cxx, python, scratch, cache
        self.flags = FLAGS + [flag for flag in shlex.split(run(tool, "-cflags")) if not flag.startswith("-I")]
        self.includes = [flag for flag in shlex.split(run(tool, "-cflags")) if flag.startswith("-I")]
        self.libraries = shlex.split(run(tool, "-libs"))

    def compiled(self, source: Path, *options: str) -> tuple[Path, float]:
        folder, seconds = built(self.scratch, (source, options), lambda folder: run(
            self.cc, *self.flags, *self.includes, *options, "-c", source, "-o", folder / "code.o"))
        return folder / "code.o", seconds

    def own(self, name: str, *options: str) -> Path:
        return self.compiled(HERE / name, *options)[0]

    def linked(self, *inputs: object, main: str = "harness.c", is_cxx: bool = False) -> Path:
        command = [self.cxx if is_cxx else self.cc, self.own(main), self.own("timing.c"), *inputs, *self.libraries]
        return built(self.scratch, command, lambda folder: run(*command, "-o", folder / "program"))[0] / "program"

    def derivative(self, kernel: Kernel, options: list[str], sizes: list[str] | None) -> tuple[Path, float]:
        m, n = sizes[:2] if sizes else "mn"
        head = f"kernel(y[1])/(x[{n}])" if kernel.is_hessian else f"kernel(y[{m}])/(x[{n}])"
        command = [self.tool, *options, *constants(sizes), "-head", head, kernel.path]
        folder, seconds = built(self.scratch, command, lambda folder: run(*command, "-O", folder))
        code, more_seconds = self.compiled(next(folder.glob("*.c")), f"-I{HERE / 'kernels'}", *constants(sizes))
        return code, seconds + more_seconds

    def adjoin(self, kernel: Kernel, mode: list[str], sizes: list[str] | None) -> Program:
        """With sizes, they are constants."""
        options = ["-hessian" if kernel.is_hessian else "-jacobian", *mode, *["-sparse"] * kernel.is_sparse]
        code, seconds = self.derivative(kernel, options, sizes)
        caller = self.own("with_adjoin.c", f"-DROUTINE=kernel_{'hes' if kernel.is_hessian else 'jac'}",
                          *["-DSPARSE"] * kernel.is_sparse, *constants(sizes))
        return Program(self.linked(caller, code), seconds)

    def products(self, kernel: Kernel) -> Path:
        codes = [self.derivative(kernel, [option], None)[0] for option in ("-reverse", "-hessian-vector")]
        return self.linked(*codes, main="products.c")

    def differences(self, kernel: Kernel, sizes: list[str]) -> list[Program]:
        """With sizes that are arguments, and that are constants."""
        programs = []
        for fixed in (None, sizes):
            code, seconds = (self.derivative(kernel, ["-reverse"], fixed) if kernel.is_hessian
                             else self.compiled(kernel.path, *constants(fixed)))
            caller = self.own("with_differences.c", *["-DHESSIAN"] * kernel.is_hessian, *constants(fixed))
            programs.append(Program(self.linked(caller, code), seconds))
        return programs

    def adolc(self, kernel: Kernel, sizes: list[str]) -> list[Program]:
        source = HERE / "with_adolc.cpp"
        key = (self.cxx, self.flags, [path.read_text() for path in (source, HERE / "tool.h", kernel.path)])
        folder, seconds = built(self.cache, key, lambda folder: run(
            self.cxx, *self.flags, f'-DKERNEL="{kernel.path}"', "-c", source, "-o", folder / "code.o"))
        path = self.linked(folder / "code.o", "-ladolc", "-lColPack", is_cxx=True)
        m, n = map(int, sizes[:2])
        modes = ["forward"] if kernel.is_hessian else ["forward", "reverse"]
        widths = [n] if kernel.is_sparse or max(m, n) <= 32 else [32, max(m, n)]
        return [Program(path, seconds, f"{mode}{width}") for mode in modes for width in widths]

    def generate_with_casadi(self, arguments: list[str], graph: str, folder: Path) -> None:
        """Leaves a file `failure` if it is beyond the limits."""
        try:
            count = int(run(self.python, HERE / "casadi_kernels.py", *arguments, graph, MOST_INSTRUCTIONS[graph], folder=folder))
            run(self.cc, *self.flags, *["-O1"] * (count > MOST_AT_O3[graph]), "-c", "matrix.c", "-o", "code.o", folder=folder)
        except Unmeasured as failure:
            (folder / "failure").write_text(str(failure))
        (folder / "matrix.c").unlink(missing_ok=True)

    def casadi(self, kernel: Kernel, sizes: list[str]) -> list[Program]:
        arguments = [kernel.path.stem, kernel.matrix[1], *sizes]
        columns = int(sizes[1])
        directions = 1 if kernel.is_sparse else min(columns, int(sizes[kernel.is_hessian]))
        # These spare it from building a graph that is sure to be too large.
        fewest_instructions = {"SX": 3 * directions * columns, "MX": 5 * directions}
        programs = []
        for graph in (graph for graph, fewest in fewest_instructions.items() if fewest < MOST_INSTRUCTIONS[graph]):
            key = (self.cc, self.flags, self.python, arguments, graph, MOST_AT_O3, MOST_INSTRUCTIONS,
                   (HERE / "casadi_kernels.py").read_text())
            folder, seconds = built(self.cache, key, partial(self.generate_with_casadi, arguments, graph))
            if not (folder / "failure").exists():
                programs.append(Program(self.linked(self.own("with_casadi.c"), folder / "code.o"), seconds, graph))
        return programs
