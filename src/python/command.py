#!python
"""Starts the `widen` command, which lies in the package."""

import importlib.util
import os
import signal
import sys

package = importlib.util.find_spec("widen")
if package is None or package.origin is None:
    sys.exit("widen: the package is not installed for this Python")
signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command would inherit that.
os.execv(os.path.join(os.path.dirname(package.origin), "widen"), ["widen", *sys.argv[1:]])
