"""Settings for the tests of the machinery. The claims take theirs from the plugin's options."""

import gc

from hypothesis import HealthCheck, settings

settings.register_profile(
    "machinery",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("machinery")

# The papers keep millions of objects for the whole run. Each full collection goes through them all.
gc.set_threshold(1_000_000)


def pytest_sessionfinish():
    gc.freeze()


def pytest_addoption(parser, pluginmanager):
    """Under ``-p no:xdist``, the options that pyproject.toml gives to xdist do nothing."""
    if pluginmanager.is_blocked("xdist"):
        parser.addoption("--numprocesses", dest="unused_numprocesses")
        parser.addoption("--dist", dest="unused_dist")
