"""The newest compilers. Debian 12 has Clang's; CT_NEW_GCC names a GCC of version 15 or later."""
import os
import re

import pytest

NEW_CLANG, NEW_CLANGXX = "clang-22", "clang++-22"
NEW_GCC = os.environ.get("CT_NEW_GCC", "")
NEW_GXX = re.sub(r"gcc(?=[^/]*$)", "g++", NEW_GCC)

needs_new_gcc = pytest.mark.skipif(not NEW_GCC, reason="CT_NEW_GCC is not set")
