"""A scratch folder in which a test runs the tools as a user would."""
import json
import os
import subprocess
from pathlib import Path
from typing import Any, Optional, Union

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("CT_BIN", ROOT / "build" / "bin")).resolve()
INPUTS = ROOT / "unittests" / "inputs"
RUNTIME = ROOT / "runtime"

Argument = Union[str, Path]


def line_of(source: Path, comment: str) -> int:
    """The number of the first line that holds `/* comment */`."""
    lines = source.read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if f"/* {comment} */" in line)


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def write(self, name: str, content: Union[str, bytes]) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(self, *command: Argument, status: Optional[int] = 0, timeout: int = 300,
            **env: str) -> "subprocess.CompletedProcess[str]":
        """Runs with the tools on PATH and captures going to run.ctc; status=None accepts any."""
        done = subprocess.run(
            [str(part) for part in command], cwd=self.folder, stdin=subprocess.DEVNULL,
            capture_output=True, text=True, errors="replace", timeout=timeout,
            env={**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
                 "CT_CAPTURE": str(self.folder / "run.ctc"), **env})
        assert status is None or done.returncode == status, \
            f"{command} exited {done.returncode}\n{done.stdout[-2000:]}\n{done.stderr[-4000:]}"
        return done

    def whole_report(self, view: str, *arguments: Argument) -> Any:
        """The view's JSON, of run.ctc unless arguments are given."""
        return json.loads(
            self.run("ct-report", view, "--format", "json", *(arguments or ["run.ctc"])).stdout)

    def report(self, view: str, *arguments: Argument) -> Any:
        """The same without its provenance, so that the findings of two builds can be compared."""
        return {key: value for key, value in self.whole_report(view, *arguments).items()
                if key != "provenance"}

    def provenance(self, view: str, *arguments: Argument) -> Any:
        return self.whole_report(view, *arguments)["provenance"]

    def line_counts(self, name: str, *arguments: Argument) -> dict[int, int]:
        """The count of each line of the file whose path ends in `name`, from the lcov export."""
        lcov = self.run("ct-report", "coverage", "--format", "lcov", *(arguments or ["run.ctc"]))
        counts, wanted = {}, False
        for line in lcov.stdout.splitlines():
            if line.startswith("SF:"):
                wanted = f"/{line[3:]}".endswith(f"/{name}")
            elif wanted and line.startswith("DA:"):
                number, count = line[3:].split(",")[:2]
                counts[int(number)] = int(count)
        return counts
