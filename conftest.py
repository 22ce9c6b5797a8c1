"""No test, nor any process that one starts, may touch the user's own cache."""

import os

os.environ["PACSYM_CACHE"] = "off"
