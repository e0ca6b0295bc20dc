"""Runs adjoin, and builds programs from C and Fortran."""
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from . import fortran
from .processes import Failure, Word, make_folder, run

SUPPORT = Path(__file__).resolve().parent.parent / "support"

# An internal procedure that is passed as an argument runs from the stack, which lld allows only on request.
QUICK_LINKER = ["-fuse-ld=lld", "-Wl,-z,execstack"]
STRICT = ["-Wall", "-Wextra", "-Werror"]
# For sources that may be in any style. Clang takes these old ones for errors.
LENIENT = ["-w", "-Wno-implicit-int", "-Wno-implicit-function-declaration"]
# Generated code is built both ways: to catch faults of memory, with no access optimised away, and as users who want speed build it.
BUILDS = {
    "sanitized": ["-O0", "-g1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all",
                  "-DADJOIN_CHECK_WORKSPACE"],
    "native": ["-O3", "-march=native"],
}


def is_source(path: Path) -> bool:
    return path.suffix in (".c", ".cpp") or fortran.is_fortran(path)


@dataclass(frozen=True)
class Tools:
    adjoin: Path
    cc: list[str]
    fc: fortran.Compiler
    cflags: list[str]
    libs: list[str]
    seed: str
    also: str  # what every case is taken to ask for, in the words of its comments
    cxx: Sequence[str] = ("g++",)

    @staticmethod
    def find(adjoin: Path, cc: str, seed: str, fc: str = "gfortran", also: str = "") -> "Tools":
        cflags, libs = (shlex.split(run([adjoin, option], Path.cwd())) for option in ("-cflags", "-libs"))
        return Tools(adjoin, shlex.split(cc), fortran.Compiler(shlex.split(fc)), cflags, libs, seed, also)

    @property
    def tapenade_home(self) -> Path:
        return self.adjoin.resolve().parent / "lib" / "adjoin" / "tapenade"

    def as_tapenade(self) -> "Tools":
        """As in a build made for Tapenade, which has none of adjoin's flags and libraries."""
        return replace(self, adjoin=self.tapenade_home / "bin" / "tapenade", cflags=[], libs=["-lm"])

    def generate(self, arguments: Iterable[Word], folder: Path) -> list[Path]:
        """Runs adjoin, and returns the files that it wrote."""
        said = run([self.adjoin, "-verify", *arguments], folder)
        prefix = "@@ Created file "
        written = [folder / line.removeprefix(prefix) for line in said.splitlines() if line.startswith(prefix)]
        if not written:
            raise Failure("adjoin succeeded, but wrote nothing")
        return [path for path in written if path.suffix not in (".h", ".inc")]

    def compile_c(self, source: Path, flags: Iterable[Word], folder: Path) -> Path:
        """Or C++. Returns an object file in `folder`, which may not hold another from a source of that name."""
        target = folder / f"{source.stem}.o"
        compiler = [self.cxx[0], "-std=gnu++17", *self.cxx[1:]] if source.suffix == ".cpp" else [*self.cc, "-std=gnu11"]
        run([*compiler, *flags, "-c", source, "-o", target], folder)
        return target


@dataclass(frozen=True)
class Builder:
    """Builds the programs of one case."""
    tools: Tools
    has_fortran: bool
    c_flags: Sequence[str]
    fortran_flags: Sequence[str]
    standard: Sequence[str]  # that generated Fortran must keep to
    has_cxx: bool = False
    openmp: Sequence[str] = ()  # for all but the originals

    @staticmethod
    def of(originals: Sequence[Path], others: Iterable[Path], tools: Tools, scratch: Path,
           c_flags: Sequence[str] = (), fortran_flags: Sequence[str] = ()) -> "Builder":
        """`originals` are what adjoin read, and `others` the rest of what will be built."""
        flags = tools.fc.usable(fortran_flags)
        standard = tools.fc.strictest_standard(filter(fortran.is_fortran, originals), flags,
                                               make_folder(scratch / "standard"))
        sources = [*originals, *others]
        return Builder(tools, any(map(fortran.is_fortran, sources)), c_flags, flags, standard,
                       any(source.suffix == ".cpp" for source in sources))

    @property
    def builds(self) -> list[str]:
        if self.has_cxx and "clang" in self.tools.cxx[0]:
            return ["native"]  # Its sanitizers are a package of their own.
        return list(self.tools.fc.builds if self.has_fortran else BUILDS)

    def compile_original(self, source: Path, folder: Path) -> Path:
        """As its author might: with no checks."""
        if fortran.is_fortran(source):
            return self.tools.fc.compile(source, ["-O2", *self.tools.fc.lenient, *self.fortran_flags], folder)
        return self.tools.compile_c(source, ["-O2", *LENIENT, *self.c_flags], folder)

    def compile(self, generated: Sequence[Path], by_hand: Sequence[Path], build: str, folder: Path,
                generated_flags: Sequence[str] = ()) -> list[Path]:
        """Files that are not sources, such as includes, are passed over. `generated_flags` are for C."""
        tools, sources = self.tools, [*generated, *by_hand]
        c_flags = [*BUILDS[build], *STRICT, *tools.cflags, *self.c_flags, *self.openmp]
        objects = [tools.compile_c(source, [*c_flags, *(generated_flags if source in generated else [])], folder)
                   for source in sources if source.suffix in (".c", ".cpp")]
        for source in fortran.in_module_order(filter(fortran.is_fortran, sources)):
            standard = self.standard if source in generated else tools.fc.lenient
            flags = [*tools.fc.builds[build], *standard, *tools.fc.usable(tools.cflags), *self.fortran_flags]
            objects.append(tools.fc.compile(source, [*flags, *self.openmp], folder))
        return objects

    def link(self, objects: Iterable[Path], build: str, folder: Path) -> Path:
        tools = self.tools
        linker = ([*tools.fc.command, *tools.fc.builds[build]] if self.has_fortran
                  else [*(tools.cxx if self.has_cxx else tools.cc), *BUILDS[build]])
        libs = [*tools.libs, "-lstdc++"] if self.has_fortran and self.has_cxx else tools.libs
        run([*linker, *QUICK_LINKER, "-pthread", *self.openmp, *objects, *libs, "-o", folder / "program"], folder)
        return folder / "program"
