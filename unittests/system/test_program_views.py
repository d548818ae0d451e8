"""The memory, profile and trace views, on programs that are instrumented and run."""
import csv
import io
import json
from typing import Any

import attr
import pytest
import sarif_om

from workspace import RUNTIME, Workspace

SOURCE = "my src/app [1].c"
PROGRAM = """\
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
static jmp_buf retry;
static void *volatile kept;
static void *take(size_t size) { return malloc(size); }
static void give_up(void) { longjmp(retry, 1); }
static void attempt(void) { give_up(); }
static void *consume(void *block) { free(block); return kept = take(24); }
int main(int argc, char **argv) {
  pthread_t consumer;
  void *volatile block = take(100);
  if (!setjmp(retry))
    attempt();
  pthread_create(&consumer, 0, consume, take(8));
  pthread_join(consumer, 0);
  free(block);
  if (argc > 1)
    free(block);
  return 0;
}
"""


@pytest.fixture(scope="module")
def app(tmp_path_factory: pytest.TempPathFactory) -> Workspace:
    work = Workspace(tmp_path_factory.mktemp("views"))
    work.write(SOURCE, PROGRAM)
    work.run("ct-cc", "--memory", "--calls", "--probe=tag", "gcc", "-pthread", SOURCE, "-o", "app")
    work.run("./app")
    work.run("./app", "twice", status=-6, CT_CAPTURE="died.ctc")
    return work


def test_leak_has_its_thread_and_call_chain(app: Workspace) -> None:
    memory = app.report("memory")
    assert memory["errors"] == memory["warnings"] == []
    [leak] = memory["leaks"]
    assert (leak["file"], leak["line"], leak["bytes"], leak["certain"]) == (SOURCE, 6, 24, True)
    assert [frame["function"] for frame in leak["origins"][0]["call_chain"]] == ["take", "consume"]
    assert leak["origins"][0]["task"] == app.report("tasks")["tasks"][1]["name"]
    assert f"{SOURCE}:6: leak: 24 bytes in 1 block from malloc in take" in \
        app.run("ct-report", "memory", "run.ctc").stdout


def test_error_is_reported_though_the_program_died_of_it(app: Workspace) -> None:
    [error] = app.report("memory", "died.ctc")["errors"]
    assert (error["kind"], error["line"], error["certain"]) == ("double-free", 19, True)
    assert (error["allocated"]["line"], error["first_freed"]["line"]) == (6, 17)


def test_gates(app: Workspace) -> None:
    app.run("ct-report", "memory", "--fail-on-error", "run.ctc")
    assert "found 1 leak" in app.run("ct-report", "memory", "--fail-on-leak", "run.ctc",
                                     status=1).stderr
    app.run("ct-report", "memory", "--fail-on-error", "died.ctc", status=1)


@pytest.mark.parametrize("listing, status", [
    ("D 0\nD 10\nD 4\nC 27a00001\nD 0\nD 10\nC 28b00002\n", 0),
    ("D 0\nD 10\nD 4\nC 27a00001\nD 0\nD 10\nC 28b00002\nD 3\nC 2b000000\n", 1),
    ("C 25000001\n", 1)])
def test_gate_passes_only_on_evidence(work: Workspace, listing: str, status: int) -> None:
    work.run("ct-report", "memory", "--fail-on-leak", work.write("run.tags", listing),
             status=status)


def test_memory_csv_and_markdown(app: Workspace) -> None:
    text = app.run("ct-report", "memory", "--format", "csv", "run.ctc").stdout
    first = next(csv.DictReader(io.StringIO(text)))
    assert [first[key] for key in ("file", "calls", "bytes", "peak_bytes", "live_bytes")] == [
        SOURCE, "3", "132", "124", "24"]
    app.run("ct-report", "memory", "--format", "markdown", "-o", "memory.md", "run.ctc")
    assert f"<td>{SOURCE}:6</td>\n<td>leak</td>" in \
        app.run("cmark-gfm", "-e", "table", "memory.md").stdout


# The class of the object under each key, where it is not the key's own name.
SARIF_CLASSES = {"runs": "Run", "driver": "ToolComponent", "rules": "ReportingDescriptor",
                 "shortDescription": "MultiformatMessageString", "help": "MultiformatMessageString",
                 "fullDescription": "MultiformatMessageString", "invocations": "Invocation",
                 "toolExecutionNotifications": "Notification", "results": "Result",
                 "locations": "Location", "relatedLocations": "Location", "stacks": "Stack",
                 "logicalLocations": "LogicalLocation", "frames": "StackFrame"}


def load_sarif(name: str, value: Any) -> Any:
    """Into the object model made from the schema, which refuses unknown and missing properties."""
    if isinstance(value, list):
        return [load_sarif(name, item) for item in value]
    if not isinstance(value, dict) or name in ("partialFingerprints", "properties"):
        return value
    model = getattr(sarif_om, SARIF_CLASSES.get(name, name[0].upper() + name[1:]))
    fields = {field.metadata["schema_property_name"]: field.name for field in attr.fields(model)}
    return model(**{fields[key]: load_sarif(key, item) for key, item in value.items()})


def test_sarif(app: Workspace) -> None:
    text = app.run("ct-report", "memory", "--format", "sarif", "died.ctc").stdout
    [run] = load_sarif("SarifLog", json.loads(text)).runs
    places = [result.locations[0].physical_location for result in run.results]
    assert [(result.rule_id, place.artifact_location.uri, place.region.start_line)
            for result, place in zip(run.results, places)] == [
        ("double-free", "my%20src/app%20%5B1%5D.c", 19), ("leak", "my%20src/app%20%5B1%5D.c", 6)]
    assert {result.rule_id for result in run.results} < {rule.id for rule in run.tool.driver.rules}
    assert len(run.results[0].related_locations) == 2
    assert run.results[0].message.text.endswith("[allocated here](1); [first freed here](2)")
    assert [frame.location.message.text.split(" at ")[0] for frame in
            run.results[1].stacks[0].frames] == ["take", "consume, defined"]


def github_results(work: Workspace, capture: str) -> Any:
    """Fails unless the report has all that GitHub's code scanning marks as required."""
    text = work.run("ct-report", "memory", "--format", "sarif", capture).stdout
    [run] = load_sarif("SarifLog", json.loads(text)).runs
    for rule in run.tool.driver.rules:
        assert rule.short_description.text and rule.full_description.text and rule.help.text
    for result in run.results:
        assert result.locations and result.partial_fingerprints["primaryLocationLineHash"]
        frames = [frame.location for stack in result.stacks for frame in stack.frames]
        for location in result.locations + result.related_locations + frames:
            region = location.physical_location.region
            assert location.physical_location.artifact_location.uri
            assert region.end_line >= region.start_line > 0
            assert region.end_column > region.start_column > 0
    return run


def test_sarif_has_no_location_in_code_without_source(work: Workspace) -> None:
    work.write("app.c", """\
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
void *kept;
int main(void) {
  char *text;
  kept = malloc(5);
  asprintf(&text, "%d", 1);
  free(text);
  free(text);
}
""")
    work.run("ct-cc", "--memory", "gcc", "-g", "-w", "app.c", "-o", "app")
    work.run("./app", status=-6, CT_BACKTRACE="8")
    error, leak = github_results(work, "run.ctc").results
    assert [related.message.text for related in error.related_locations] == ["first freed here"]
    assert "whose source is not known" in leak.stacks[0].message.text
    assert (error.properties, leak.properties) == ({"certain": True}, {"certain": False})


def test_sarif_tells_of_a_finding_that_has_no_file(work: Workspace) -> None:
    work.write("run.tags", "D 0\nD 10\nD 4\nC 27a00001\n")
    run = github_results(work, "run.tags")
    assert run.results == []
    assert "leak at site 0x1" in run.invocations[0].tool_execution_notifications[0].message.text


def test_a_chain_from_calls_says_which_lines_are_definitions(app: Workspace) -> None:
    chain = app.report("memory")["leaks"][0]["origins"][0]["call_chain"]
    assert [frame.get("line_is_definition", False) for frame in chain] == [False, True]
    assert f"#1 consume, defined at {SOURCE}:9" in app.run("ct-report", "memory", "run.ctc").stdout


def test_the_time_of_threads_is_not_called_run_time(app: Workspace) -> None:
    for view in ("tasks", "profile"):
        text = app.run("ct-report", view, "run.ctc").stdout
        assert "times include waiting" in text and "run time" not in text
        assert app.report(view)["times_include_waiting"]
        text = app.run("ct-report", view, "--format", "csv", "run.ctc").stdout
        assert next(csv.DictReader(io.StringIO(text)))["includes_waiting"] == "true"


def test_call_pairs_survive_longjmp(app: Workspace) -> None:
    profile = app.report("profile")
    assert {(pair["caller"], pair["callee"]): pair["calls"] for pair in profile["call_pairs"]} == {
        ("main", "take"): 2, ("main", "attempt"): 1, ("attempt", "give_up"): 1,
        ("consume", "take"): 1}
    assert [task["deepest_chain"] for task in profile["tasks"]] == [
        ["main", "attempt", "give_up"], ["consume", "take"]]


def test_source_trace_follows_the_lines(app: Workspace) -> None:
    events = app.report("trace", "--function", "attempt", "run.ctc")["events"]
    assert [(event["kind"], event["line"]) for event in events] == [
        ("function-enter", 8), ("probe", 8), ("function-enter", 7), ("probe", 7)]
    assert all(event["kind"] != "probe"
               for event in app.report("trace", "--level", "function", "run.ctc")["events"])


def test_leak_chain_from_a_backtrace(work: Workspace) -> None:
    work.write("app.c", """\
#include <stdlib.h>
#include "ct_backtrace.h"
void *kept;
static void take(void) { kept = malloc(5); }
int main(void) {
  ct_backtrace_depth(2);
  take();
  return 0;
}
""")
    work.run("ct-cc", "--memory", "gcc", "-g", f"-I{RUNTIME}/include", "app.c", "-o", "app")
    work.run("./app")
    chain = work.report("memory")["leaks"][0]["origins"][0]["call_chain"]
    assert [(frame["function"], frame["file"], frame["line"]) for frame in chain[:2]] == [
        ("take", "app.c", 4), ("main", "app.c", 7)]
