"""What building Fortran needs that building C does not: an order, a standard, and each compiler's own options."""
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

from .processes import Failure, Word, attempt, run

SUFFIXES = (".f", ".F", ".f90", ".F90")
GNU_STANDARDS = ["-std=f2008", "-std=f2018", "-std=gnu", "-std=legacy"]  # each accepts what those before it do
GNU_BUILDS = {
    "sanitized": ["-O0", "-g1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all",
                  "-fcheck=all,no-array-temps", "-finit-real=nan"],
    "native": ["-O2", "-march=native"],
}
FLANG_BUILDS = {"native": ["-O2"]}

DEFINITION = re.compile(r"^[ \t]*(?:module|submodule *\(.*\))[ \t]*(\w+)[ \t]*(?:!.*)?$", re.I | re.M)
NEED = re.compile(r"^[ \t]*(?:use\b *(?:, *\w+ *)?(?:::)?|submodule *\((?:.*:)?)[ \t]*(\w+)", re.I | re.M)


def is_fortran(path: Path) -> bool:
    return path.suffix in SUFFIXES


def in_module_order(sources: Iterable[Path]) -> list[Path]:
    """Each source comes after those that define its modules."""
    texts = {source: source.read_text(errors="replace").lower() for source in sources}
    homes = {name: source for source, text in texts.items() for name in DEFINITION.findall(text)}
    needs = {source: [homes[name] for name in NEED.findall(text) if homes.get(name, source) != source]
             for source, text in texts.items()}
    return list(TopologicalSorter(needs).static_order())


@dataclass(frozen=True)
class Compiler:
    """gfortran, or LLVM's flang, which has no sanitizers and no choice of standards."""
    command: list[str]

    @property
    def is_flang(self) -> bool:
        return "flang" in Path(self.command[0]).name

    @property
    def builds(self) -> dict[str, list[str]]:
        return FLANG_BUILDS if self.is_flang else GNU_BUILDS

    @property
    def lenient(self) -> list[str]:
        return [] if self.is_flang else GNU_STANDARDS[-1:]

    def usable(self, flags: Iterable[str]) -> list[str]:
        """Those of gfortran's options that this compiler knows."""
        return [flag for flag in flags if not self.is_flang or flag.startswith(("-I", "-D", "-fdefault-"))]

    def strictest_standard(self, sources: Iterable[Path], flags: Sequence[str], folder: Path) -> list[str]:
        """The option that holds generated code to the standard of these sources."""
        ordered = in_module_order(sources)
        if self.is_flang:
            return []
        for standard in GNU_STANDARDS:
            if not ordered or not attempt([*self.command, standard, "-fsyntax-only", *flags, *ordered], folder).returncode:
                return [standard]
        raise Failure("the original is not valid Fortran")

    def compile(self, source: Path, flags: Iterable[Word], folder: Path) -> Path:
        """Returns an object file in `folder`, where the source's module files go too."""
        target = folder / f"{source.name}.o"
        run([*self.command, "-w", *flags, "-c", source, "-o", target], folder)
        return target
