"""What a Linux program does to whatever CT_CAPTURE names. All of it is in the test's folder."""
import os
import pty
import subprocess
import tty

import pytest

from test_hosted import build, captures, counts
from workspace import Workspace

PROGRAM = """
static void work(int rounds) { while (rounds--) free(malloc(8)); }
int main(int argc, char **argv) {
  if (argc == 1)
    return 0; /* plain */
  switch (argv[1][0]) {
  case 'w': work(100000); break;
  case 'k': raise(SIGKILL); break;
  case 'f': if (fork()) wait(NULL); break;
  case 's': execl("/bin/sh", "sh", "-c", "./app; true", NULL); /* shell */
  case 'd':
    if (fork())
      return 0; /* parent */
    getchar();
  case 'x':
    argv[1] = argv[0];
    execv(argv[0], argv + 1); /* exec */
  }
  return 0; /* other */
}"""


@pytest.fixture
def app(work: Workspace) -> Workspace:
    build(work, "app.c", PROGRAM, "--probe=count --memory")
    work.write("out/.keep", "")
    return work


def files_in(work: Workspace, folder: str) -> list[str]:
    return sorted(set(os.listdir(work.folder / folder)) - {".keep"})


def test_links_are_written_through(app: Workspace) -> None:
    (app.folder / "run.ctc").symlink_to("out/next")
    (app.folder / "out/next").symlink_to("real.ctc")
    for arguments, expected in (([], [1, 0]), (["other"], [0, 1])):
        assert app.run("./app", *arguments).stderr == ""
        assert counts(app, "app.c", "plain other", "out/real.ctc") == expected
    assert (app.folder / "run.ctc").is_symlink() and (app.folder / "out/next").is_symlink()
    assert files_in(app, "out") == ["next", "real.ctc"]


def test_a_loop_of_links_is_refused(app: Workspace) -> None:
    (app.folder / "run.ctc").symlink_to("run.ctc")
    assert "Too many levels of symbolic links" in app.run("./app").stderr
    assert captures(app) == ["run.ctc"] and (app.folder / "run.ctc").is_symlink()


@pytest.mark.parametrize("command", ["{ echo before; ./app; echo after; } > got",
                                     "{ echo before; ./app; echo after; } | cat > got"])
def test_a_link_to_standard_output_adds_to_it(app: Workspace, command: str) -> None:
    (app.folder / "stdout").symlink_to("/proc/self/fd/1")
    app.run("sh", "-c", command, CT_CAPTURE="stdout")
    got = (app.folder / "got").read_bytes()
    assert got.startswith(b"before\n") and got.endswith(b"after\n")
    app.write("run.ctc", got[len(b"before\n"):-len(b"after\n")])
    assert counts(app, "app.c", "plain") == [1]
    assert (app.folder / "stdout").is_symlink()


def test_a_pipe_behind_a_link_stays(app: Workspace) -> None:
    os.mkfifo(app.folder / "pipe")
    (app.folder / "link").symlink_to("pipe")
    app.run("sh", "-c", "cat pipe > run.ctc & ./app; wait", CT_CAPTURE="link")
    assert counts(app, "app.c", "plain") == [1]
    assert (app.folder / "pipe").is_fifo() and (app.folder / "link").is_symlink()


def test_a_device_gets_the_parents_capture_and_the_child_says_so(app: Workspace) -> None:
    master, device = pty.openpty()
    tty.setraw(device)
    (app.folder / "port").symlink_to(os.ttyname(device))
    assert "a child cannot write the capture" in app.run("./app", "fork", CT_CAPTURE="port").stderr
    os.set_blocking(master, False)
    app.write("run.ctc", os.read(master, 1 << 16))
    assert counts(app, "app.c", "other") == [1]
    assert (app.folder / "port").is_symlink() and (app.folder / "port").is_char_device()
    os.close(master)
    os.close(device)


@pytest.mark.parametrize("blocks", [0, 4, 400], ids=["at-once", "at-the-start", "in-mid-run"])
def test_a_capture_that_does_not_fit_keeps_the_old_one(app: Workspace, blocks: int) -> None:
    app.run("./app", CT_CAPTURE="out/run.ctc")
    old = (app.folder / "out/run.ctc").read_bytes()
    said = app.run("sh", "-c", f"ulimit -f {blocks}; ./app work", CT_CAPTURE="out/run.ctc").stderr
    assert said.endswith("File too large; the file of the earlier run is kept\n")
    assert (files_in(app, "out"), (app.folder / "out/run.ctc").read_bytes()) == (["run.ctc"], old)


def test_a_full_disk_keeps_the_old_capture(app: Workspace) -> None:
    private_disk = "mount -t tmpfs -o size=256k none out"
    if app.run("unshare", "-rm", "sh", "-c", private_disk, status=None).returncode:
        pytest.skip("no private file system can be mounted")
    done = app.run("unshare", "-rm", "sh", "-c",
                   f"{private_disk} && ./app && ./app work && cp out/run.ctc . && ls -A out",
                   CT_CAPTURE="out/run.ctc")
    assert "No space left on device; the file of the earlier run is kept" in done.stderr
    assert (done.stdout, counts(app, "app.c", "plain other")) == ("run.ctc\n", [1, 0])


def test_the_next_run_clears_up_after_one_that_was_killed(app: Workspace) -> None:
    for arguments in ([], ["kill"], []):
        app.run("./app", *arguments, status=None, CT_CAPTURE="out/run.ctc")
    assert files_in(app, "out") == ["run.ctc"]


@pytest.mark.parametrize("name", ["run.ctc", "run-%p.ctc"])
def test_exec_goes_on_in_the_same_file(app: Workspace, name: str) -> None:
    app.run("./app", "x", "x", CT_CAPTURE=name)
    [capture] = captures(app)
    assert counts(app, "app.c", "exec plain", capture) == [2, 1]


def test_a_later_run_does_not_go_on_in_the_file_of_an_exec(app: Workspace) -> None:
    for _ in range(2):
        app.run("./app", "x")
    assert counts(app, "app.c", "exec plain") == [1, 1]


def test_a_daemons_exec_keeps_the_capture_of_its_parent(app: Workspace) -> None:
    with subprocess.Popen(["./app", "daemon"], cwd=app.folder, env={"CT_CAPTURE": "run.ctc"},
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        parent.wait()
        parent.communicate(b"go")
    child, _ = captures(app)
    assert counts(app, "app.c", "parent exec plain") == [1, 0, 0]
    assert counts(app, "app.c", "parent exec plain", child) == [0, 1, 1]


def test_exec_of_a_shell_that_starts_the_program_keeps_both_captures(app: Workspace) -> None:
    app.run("./app", "shell")
    assert counts(app, "app.c", "shell plain", *captures(app)) == [1, 1]


def test_an_event_takes_few_bytes(work: Workspace) -> None:
    work.write("app.c", "__attribute__((noinline)) void step(void) { __asm__(\"\"); }\n"
               "int main(void) { for (int n = 0; n < 500000; n++) step(); }\n")
    work.run("ct-cc", "--calls", "gcc", "-O2", "app.c", "-o", "app")
    work.run("./app")
    assert (work.folder / "run.ctc").stat().st_size < 6 * 1000000
