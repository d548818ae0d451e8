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
    assert "git does not track fw/new.c" in firmware.run(
        "ct-report", "coverage", "--since", "main", "--fail-under", "1", "run.ctc", status=1).stderr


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
