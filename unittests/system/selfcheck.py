"""Runs ct-selfcheck, and reads its JSON."""
import json
from typing import Any

from workspace import ROOT, Workspace

CASES = ROOT / "unittests" / "cases"


class Check:
    def __init__(self, work: Workspace, *options: str, status: int = 0) -> None:
        self.said = work.run("ct-selfcheck", "--json", "check.json", *options, status=status,
                             timeout=1200).stdout
        self.json = json.loads((work.folder / "check.json").read_text())
        self.cases: dict[str, Any] = {case["name"]: case for case in self.json["cases"]}

    def named(self, result: str, key: str = "cases") -> set[str]:
        return {item.get("name") or item["id"] for item in self.json[key]
                if item["result"] == result}
