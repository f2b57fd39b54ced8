"""Starts the installed tdsim, under 'python -I'. With pythonw there is no console."""

import os
import sys

# Settings that are meant for another Python or Qt must not reach Qt or tdsim's child processes.
for name in ("PYTHONHOME", "PYTHONPATH", "QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH"):
    os.environ.pop(name, None)
os.environ["PYTHONNOUSERSITE"] = "1"

if sys.executable.lower().endswith("pythonw.exe"):
    from tdsim.cli.app import main
else:
    from tdsim.cli import main

sys.exit(main())
