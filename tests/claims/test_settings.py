"""What a theorem or a step takes from its setting, and from its function's docstring."""

from verify import Erratum, Setting, check, reals
from verify.logic import real

u = real("u")
UNIT = Setting("numbers").narrowed(over={"x": reals(ge=0, le=1)}, step_of="t.lemma", lead="Ours.")


def test_a_step_adds_its_ranges_to_those_of_the_setting():
    @UNIT.narrowed(over={"y": reals(ge=1)}).step("t.step", over={"z": reals(ge=0)})
    def step(x, y, z):
        """Each factor
        has a sign."""
        yield x * z <= y * z

    assert (list(step.over), step.step_of) == (["x", "y", "z"], "t.lemma")
    assert step.lead == "Each factor has a sign."
    assert check(step).verdict == "proved"


def test_a_docstring_leads_a_theorem_and_its_repair():
    @UNIT.theorem("t.printed", erratum=Erratum({"u": 0}, "Not at 0."))
    def printed():
        """As printed."""
        yield u * u > 0

    @printed.repairing(title="Mended")
    def mended():
        """With equality."""
        yield u * u >= 0

    assert (printed.lead, printed.over) == ("As printed.", {})
    assert (mended.id, mended.title) == ("t.printed.repaired", "Mended")
    assert mended.text.startswith("With equality.") and r"\ge" in mended.text
    assert printed.repairing()(lambda: u * u >= 0).lead == "As printed."
    assert printed.repairing(lead="Given.")(mended.lemma.write).lead == "Given."
    assert UNIT.theorem("t.plain")(lambda: u * u >= 0).lead == "Ours."
    assert {printed.origin.file, mended.origin.file} == {__file__}
