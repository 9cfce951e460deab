"""Settings for the tests of the machinery. The claims take theirs from the plugin's options."""

from hypothesis import HealthCheck, settings

settings.register_profile(
    "machinery",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("machinery")
