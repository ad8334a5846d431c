import os
import shutil

import pytest


@pytest.fixture(scope="session")
def rhino():
    """A real GTP engine, from Debian's grhino."""
    path = os.pathsep.join([*os.get_exec_path(), "/usr/games"])
    return shutil.which("gtp-rhino", path=path) or pytest.skip("gtp-rhino is not installed")
