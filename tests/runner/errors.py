"""Checks that adjoin refuses a file as the file's own comments say it should."""
import re
import shlex
import shutil
from pathlib import Path

from .processes import Failure, attempt
from .tools import Tools

EXPECTATION = re.compile(r"(?://|/\*|!) (adjoin|error|says): (.*?)(?: \*/)?$")
EXCERPT = re.compile(r" *\d* \| ")


def check(case: Path, tools: Tools, scratch: Path) -> None:
    found = ((number, EXPECTATION.search(line))
             for number, line in enumerate(case.read_text(errors="replace").splitlines(), 1))
    comments = [(number, match[1], match[2]) for number, match in found if match]
    commands = [shlex.split(text) for _, word, text in comments if word == "adjoin"]
    expectations = [comment for comment in comments if comment[1] != "adjoin"]
    if not commands or not expectations:
        raise Failure("the case needs an `adjoin:` comment, and an `error:` or `says:` comment")
    shutil.copy(case, scratch)
    for arguments in commands:
        done = attempt([tools.adjoin, *arguments, case.name], scratch)
        # Source lines are left out, since they hold the very comments that are being sought.
        lines = [line for line in done.stderr.splitlines() if not EXCERPT.match(line)]
        faults = []
        if done.returncode != 1:
            faults.append(f"the status is {done.returncode}, not 1")
        if done.stdout or list(scratch.iterdir()) != [scratch / case.name]:
            faults.append("something was written")
        if not any(line.startswith("help: ") for line in lines):
            faults.append("no remedy is given")
        for number, word, text in expectations:
            start = rf"{re.escape(case.name)}:{number}:(\d+:)? error: " if word == "error" else ""
            if not any(re.match(f"{start}.*{re.escape(text)}", line) for line in lines):
                faults.append(f"no error at line {number} says {text!r}" if start else f"nothing says {text!r}")
        if faults:
            raise Failure(f"adjoin {shlex.join(arguments)}: {'; '.join(faults)}\n{done.stderr}")
