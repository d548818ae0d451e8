#!/usr/bin/env python3
"""Measures ct-instrument and its peers side by side, and prints the tables in Markdown.

The tools are taken from $CT_BIN, or from build/bin.
"""
import argparse
import importlib
import tempfile
from pathlib import Path

from harness import BIN, Bench


def main() -> None:
    modules = (importlib.import_module(path.stem)
               for path in sorted(Path(__file__).parent.glob("*.py")) if path.stem != "run")
    parts = {module.__name__: module for module in modules if hasattr(module, "measure")}

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART",
                        help=f"any of {', '.join(parts)} (default: all)")
    parser.add_argument("--quick", action="store_true",
                        help="small sizes and few tools, to see that it works")
    options = parser.parse_args()
    for name in set(options.parts) - set(parts):
        parser.error(f"there is no part {name}; choose from {', '.join(parts)}")
    if not (BIN / "ct-cc").exists():
        parser.error(f"{BIN} holds no ct-cc; build the tools or set CT_BIN")

    for name in options.parts or parts:
        with tempfile.TemporaryDirectory(prefix=f"ct-{name}-") as folder:
            parts[name].measure(Bench(Path(folder), options.quick))


if __name__ == "__main__":
    main()
