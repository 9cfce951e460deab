"""From a formula to a claim: its test, its instances, and the ways in which it may be proved."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from verify import abbreviation as abbreviation
    from verify import by_steps as by_steps
    from verify import integers as integers
    from verify import reals as reals
    from verify import sharp_constant as sharp_constant
    from verify import step as step
    from verify import symbolically as symbolically


def __getattr__(name: str) -> Any:
    import verify
    from verify.logic.kernel import scalar

    if name in ("Range", "Domain", "Step"):
        return getattr(scalar, name, object)
    return getattr(verify, name)
