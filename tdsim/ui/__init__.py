"""The window. The only user of Qt."""

import os

# pyqtgraph would otherwise take whichever Qt binding it finds first.
os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
