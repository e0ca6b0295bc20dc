"""Makes a failing program smaller, by leaving out the parts that its generator marked as optional."""
from collections.abc import Callable, Container, Sequence


def text_of(lines: Sequence[str], omitted: Container[int] = ()) -> str:
    return "".join(f"{line}\n" for number, line in enumerate(lines) if number not in omitted and line.strip())


def shrink(lines: Sequence[str], parts: Sequence[range], still_fails: Callable[[str], bool]) -> str:
    omitted: set[int] = set()
    for part in reversed(parts):
        if not omitted.issuperset(part) and still_fails(text_of(lines, omitted.union(part))):
            omitted.update(part)
    return text_of(lines, omitted)
