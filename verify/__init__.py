"""A referee that runs. ``__init__.pyi`` lists the public names; each is imported on first use."""

import importlib
import sys

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    importlib.import_module("verify.report.notebook").register(_shell)
