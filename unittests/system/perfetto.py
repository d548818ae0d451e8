"""Reads both forms of the Perfetto export into the same plain lists."""
import json
import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# The fields of perfetto_trace.proto that the export uses. protoc shows any other as a number.
SCHEMA = """
syntax = "proto2";
message Trace { repeated Packet packet = 1; }
message Packet {
  optional uint64 timestamp = 8;
  optional uint32 trusted_packet_sequence_id = 10;
  optional Event track_event = 11;
  optional Interned interned_data = 12;
  optional uint32 sequence_flags = 13;
  optional Track track_descriptor = 60;
}
message Event {
  enum Type { B = 1; E = 2; i = 3; C = 4; }
  optional Type type = 9;
  optional uint64 name_iid = 10;
  optional uint64 track_uuid = 11;
  optional string name = 23;
  optional int64 counter_value = 30;
}
message Interned { repeated Name event_names = 2; }
message Name { optional uint64 iid = 1; optional string name = 2; }
message Track {
  optional uint64 uuid = 1;
  optional string name = 2;
  optional Counter counter = 8;
  optional int32 sibling_merge_behavior = 15;
}
message Counter { optional int32 unit = 3; }
"""


@dataclass
class Tracks:
    """Times are in nanoseconds."""
    slices: list[tuple[str, str, int, int]] = field(default_factory=list)  # track, name, begin, end
    instants: list[tuple[str, str, int]] = field(default_factory=list)
    counts: list[tuple[str, int, int]] = field(default_factory=list)  # track, time, bytes


def lay_out(events: list[tuple[str, Any, int, Any]], names: dict[Any, str]) -> Tracks:
    """A track has its last name. Fails unless time goes forward on each and its slices nest."""
    tracks = Tracks()
    stacks: dict[str, list[tuple[str, int]]] = defaultdict(list)
    last: dict[str, int] = defaultdict(int)
    for phase, key, time, what in events:
        track = names[key]
        assert time >= last[track]
        last[track] = time
        if phase == "B":
            stacks[track].append((what, time))
        elif phase == "E":
            name, begin = stacks[track].pop()
            tracks.slices.append((track, name, begin, time))
        elif phase == "i":
            tracks.instants.append((track, what, time))
        else:
            tracks.counts.append((track, time, what))
    assert not any(stacks.values())
    return tracks


def read_json(path: Path) -> Tracks:
    names, events = {}, []
    for event in json.loads(path.read_bytes())["traceEvents"]:
        time = round(event["ts"] * 1000)
        if event["ph"] == "M":
            names[event["tid"]] = event["args"]["name"]
        elif event["ph"] == "C":
            names[event["name"]] = event["name"]
            events.append(("C", event["name"], time, event["args"]["bytes"]))
        else:
            events.append((event["ph"], event["tid"], time, event.get("name")))
    return lay_out(events, names)


def read_protobuf(path: Path) -> Tracks:
    (path.parent / "trace.proto").write_text(SCHEMA)
    text = subprocess.run(["protoc", "--decode=Trace", "trace.proto"], cwd=path.parent, check=True,
                          input=path.read_bytes(), capture_output=True).stdout.decode()
    tracks, names, events = {}, {}, []
    for packet in text.split("packet {\n")[1:]:
        fields = dict(re.findall(r"^ *(\w+): (.*)$", packet, re.MULTILINE))
        assert not any(key.isdigit() for key in fields)
        name = fields.get("name", "")[1:-1].encode().decode("unicode_escape")
        name = name.encode("latin-1").decode()
        if "uuid" in fields:
            tracks[fields["uuid"]] = name
        if "iid" in fields:
            names[fields["iid"]] = name
        if "type" in fields:
            what: Any = names[fields["name_iid"]] if "name_iid" in fields else name
            events.append((fields["type"], fields["track_uuid"], int(fields["timestamp"]),
                           int(fields["counter_value"]) if fields["type"] == "C" else what))
    return lay_out(events, tracks)
