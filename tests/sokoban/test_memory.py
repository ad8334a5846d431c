"""`Limit.memory`, as the system sees it."""

import subprocess
import sys

import pytest

MEASURE = """
import re, sys
from mossa import Limit, LimitError, sokoban

def resident(field):
    return 1024 * int(re.search(field + r":\\s*(\\d+)", open("/proc/self/status").read())[1])

level, limit = sokoban.Level.parse(sys.argv[1]), Limit(memory=20_000_000, nodes=1_000_000)
options = dict(limit=limit, threads=1)
before = resident("VmRSS")
try:
    {call}
except LimitError:
    pass
print(resident("VmHWM") - before)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    "call",
    [
        "sokoban.solve(level, 'moves', algorithm='a*', **options)",
        "sokoban.solve(level, 'moves', algorithm='bidirectional', **options)",
        "sokoban.solve(level, 'pushes', algorithm='bidirectional', **options)",
        "sokoban.generate(width=31, height=31, boxes=100, min_pushes=9000, seed=1, **options)",
    ],
)
def test_the_process_grows_by_no_more_than_the_memory_limit(hard_level, call):
    command = [sys.executable, "-c", MEASURE.format(call=call), str(hard_level)]
    assert 5_000_000 < int(subprocess.check_output(command)) < 20_000_000
