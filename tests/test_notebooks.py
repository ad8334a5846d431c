import json
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
# A process of its own keeps the kernel's threads and event loop away from the tests that fork.
RUNNER = """
import os, sys, nbclient, nbformat
del os.environ["MPLBACKEND"]
notebook = nbformat.read(sys.stdin, 4)
nbclient.NotebookClient(notebook, timeout=300).execute()
nbformat.write(notebook, sys.stdout)
"""


def outputs(notebook, folder):
    command = [sys.executable, "-X", "utf8", "-c", RUNNER]
    done = subprocess.run(
        command, input=notebook, capture_output=True, encoding="utf-8", cwd=folder
    )
    assert done.returncode == 0, done.stderr
    return [
        output for cell in json.loads(done.stdout)["cells"] for output in cell.get("outputs", [])
    ]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_without_a_warning_and_draws(path, tmp_path):
    found = outputs(path.read_text("utf-8"), tmp_path)
    assert [output for output in found if output.get("name") == "stderr"] == []
    assert {"image/svg+xml", "image/png"} <= {kind for o in found for kind in o.get("data", ())}


def test_a_notebook_shows_a_bar_while_work_lasts(tmp_path):
    code = """
import mossa
from mossa import Limit, _progress, examples, tiles

_progress._QUIET_SECONDS = 0
publisher, sent = get_ipython().display_pub, []
publish = publisher.publish
publisher.publish = lambda data, **rest: (sent.append(data.get("text/html")), publish(data, **rest))
tiles.compare(examples.korf100()[:1], {"<b>": "misplaced"}, limit=Limit(seconds=0.4))
assert any("<progress" in html and "&lt;b&gt;: " in html for html in sent if html), sent
mossa.show(tiles.Puzzle(2))
"""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    bar, picture = outputs(json.dumps(notebook), tmp_path)
    assert not any(bar["data"].values())
    assert "image/svg+xml" in picture["data"]
