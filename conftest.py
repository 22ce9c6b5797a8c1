"""What every test shares, the notebooks under nbval included."""

import os
import tempfile
from functools import partial

# No test, nor any process that one starts, may touch the user's own cache.
os.environ["PACSYM_CACHE"] = "off"


def pytest_configure(config):
    """Kernels that start side by side can be given the same port, so they use files instead."""
    if os.name == "posix" and config.getoption("nbval", False):
        from nbval import kernel

        folder = tempfile.TemporaryDirectory()
        config.add_cleanup(folder.cleanup)
        kernel.KernelManager = partial(kernel.KernelManager, transport="ipc", ip=f"{folder.name}/k")
