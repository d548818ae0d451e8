"""--since and --diff, with real repositories."""
import pytest

from workspace import Workspace

OLD = "int main(int count, char **words) {\n  if (count > 5)\n    return 1;\n  return 0;\n}\n"


def git(work: Workspace, *arguments: str) -> str:
    return work.run("git", "-c", "user.name=test", "-c", "user.email=test@localhost",
                    *arguments).stdout


@pytest.fixture
def branch(work: Workspace) -> Workspace:
    """Line 3 has changed on a branch, and line 4 on main since the two parted."""
    repository = Workspace(work.folder / "origin")
    repository.write("fw/app.c", OLD)
    git(repository, "init", "-q", "-b", "main")
    git(repository, "add", ".")
    git(repository, "commit", "-qm", "Start")
    git(repository, "branch", "work")
    for name, change in ("main", "return 0"), ("work", "return 1"):
        git(repository, "checkout", "-q", name)
        repository.write("fw/app.c", OLD.replace(change, change + " * 1"))
        git(repository, "commit", "-qam", "Change")
    return repository


def run_in(repository: Workspace) -> Workspace:
    firmware = Workspace(repository.folder / "fw")
    firmware.run("ct-cc", "gcc", "app.c", "-o", "app")
    firmware.run("./app")
    return firmware


def test_since_takes_the_changes_of_this_branch(branch: Workspace) -> None:
    for setting in "diff.noprefix", "diff.relative", "diff.mnemonicPrefix":
        git(branch, "config", setting, "true")
    git(branch, "config", "color.ui", "always")
    firmware = run_in(branch)
    assert firmware.line_counts("app.c", "--since", "main", "run.ctc") == {3: 0}
    firmware.write("new.c", "int added(void) { return 0; }\n")
    firmware.run("ct-cc", "gcc", "-c", "new.c")
    assert firmware.line_counts("new.c", "--since", "main", "run.ctc") == {1: 0}
    # The function ran, but lcov 2 would refuse that beside this line.
    assert "FNDA:1" not in firmware.run("ct-report", "coverage", "--since", "main", "--format",
                                        "lcov", "run.ctc").stdout


def test_source_that_git_takes_for_binary_is_not_passed_over(branch: Workspace) -> None:
    branch.write(".gitattributes", "*.c -diff\n")
    firmware = run_in(branch)
    assert firmware.line_counts("app.c", "--since", "main", "run.ctc") == {3: 0}
    firmware.write("change.diff", git(branch, "diff", "main..."))
    assert "--text" in firmware.run("ct-report", "coverage", "--diff", "change.diff", "run.ctc",
                                    status=2).stderr


def test_changed_files_that_no_unit_holds(branch: Workspace) -> None:
    for name in "fw/other/port.c", "fw/new.h":
        branch.write(name, "int added;\n")
    git(branch, "add", ".")
    firmware = run_in(branch)
    gate = ["--since", "HEAD", "--fail-under", "100", "run.ctc"]
    firmware.run("ct-report", "coverage", *gate, status=1)
    branch.write("ct.yaml", "exclude: [other]\n")
    assert [(gap["kind"], gap["file"]) for gap in firmware.report("coverage", *gate)["gaps"]] == [
        ("excluded", "fw/other/port.c"), ("remark", "fw/new.h")]


def test_unit_that_a_changed_header_made_stale_fails_the_gate(branch: Workspace) -> None:
    branch.write("fw/shared.h", "static inline int shared(void) { return 0; }\n")
    branch.write("fw/other.c", '#include "shared.h"\nint other(void) { return shared(); }\n')
    branch.write("fw/app.c", '#include "shared.h"\nint main(void) { return shared(); }\n')
    git(branch, "add", ".")
    git(branch, "commit", "-qm", "Share")
    Workspace(branch.folder / "fw").run("ct-cc", "gcc", "-c", "other.c")
    branch.write("fw/shared.h", "static inline int shared(void) { return 1 - 1; }\n")
    assert "other.c: it was built before" in run_in(branch).run(
        "ct-report", "coverage", "--since", "HEAD", "--fail-under", "1", "run.ctc", status=1).stderr


@pytest.mark.parametrize("revision", ["origin/main", "no-such-branch", "--output=x", ""])
def test_since_fails_when_git_does(work: Workspace, branch: Workspace, revision: str) -> None:
    git(work, "clone", "-q", "--depth=1", "--no-single-branch", branch.folder.as_uri(), "shallow")
    firmware = run_in(Workspace(work.folder / "shallow"))
    done = firmware.run("ct-report", "coverage", f"--since={revision}", "run.ctc", status=2)
    assert "--since" in done.stderr and done.stdout == ""


def test_lone_carriage_returns_are_counted_as_the_compiler_does(branch: Workspace) -> None:
    branch.write("modem.txt", b"AT\rOK\r\nend\n")
    branch.write("fw/app.c", b"int a;\rint b;\n" + OLD.replace("return 1", "return 2").encode())
    git(branch, "add", ".")
    assert run_in(branch).line_counts("app.c", "--since", "HEAD", "run.ctc") == {5: 0}
