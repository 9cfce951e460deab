"""The referee's report, its scripts, and the first screen of a run."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from fractions import Fraction as F
from pathlib import Path
from types import SimpleNamespace

import pytest
from markdown_it import MarkdownIt

from verify import (
    Budget,
    Erratum,
    Lapse,
    Paper,
    R,
    check,
    claim,
    dot,
    drawn,
    mdps,
    minus,
    norm,
    optimal,
    policies,
)
from verify.claims import SEVERITIES
from verify.claims.theorems import theorem
from verify.cli import main
from verify.logic.kernel.language import forall, integer, sequence, total
from verify.logic.printing.symbols import ACCENTS, FONTS, SYMBOLS
from verify.logic.printing.unicode import readable
from verify.logic.statements import assume, proof
from verify.papers import catalogue
from verify.report.claims import details
from verify.report.findings import GRAVE, findings
from verify.report.overview import overview
from verify.report.referee import report
from verify.report.scripts.writing import own_check, run_alone, script, scripts
from verify.report.witnesses import figure, short
from verify.sources import load

pytestmark = pytest.mark.xdist_group("report")
THIRD = str(Path(__file__).parents[1] / "data" / "third_paper.py")
ODD = (
    r"50% of a_b_c & #1 {x} ~ ^ \input{none} \end{document} <b>bold</b> [link](page) *star* `t` | "
    "Ünïcode ß ł 中文 Жук 😀 π̂ ≤ 𝒮 x² \x1b \u200b"
    r" $\frac{1}{$ then $\R^n \norm{x} \def\x{1} \input{none} % # <i> x^1^2$ and $a & b$, $\left($"
    r" $\R \input{none} γ ≤ 中 <b> [a](b) \text{5% $ x}$ $$\begin{cases} 1 & x \\ [2] \end{cases}$$"
    r" $x'^2 \hat{\bar x}_1^2 \,^2 \sqrt[3]{x}$ costs $5"
)


@pytest.fixture(scope="module")
def ours():
    claims = {claim.id: claim for claim in catalogue()}
    grave = [c for c in claims.values() if c.erratum and c.severity(c.erratum) in GRAVE]
    return claims, {claim.id: check(replace(claim, figures=None)) for claim in grave}


@pytest.fixture(scope="module")
def third():
    claims = load([THIRD])
    return claims, {id: check(claim, Budget(examples=12)) for id, claim in claims.items()}


@pytest.fixture(scope="module")
def odd():
    """A paper whose every text is full of signs that mean something to LaTeX or Markdown."""
    every = " ".join(f"${token} x$" for token in SYMBOLS)
    every += " ".join(f"${name}{{A}}$" for name in (*ACCENTS, *FONTS))
    every += "".join(map(chr, [*range(0x20, 0x24), *range(0x25, 0x500), *range(0x2000, 0x2300)]))
    flaws = (Lapse(ODD, ODD, severity="slip"), Lapse(every))
    made = claim(
        "odd.lemma_1",
        title=ODD,
        statement=ODD,
        given=[{"x": F(1)}],
        erratum=Erratum({"x": F(1), "name": ODD}, ODD, ODD),
        lapses=flaws,
        paper=Paper("odd", ODD, title=ODD),
    )(lambda x, name: [(ODD, x <= 0)])
    return {made.id: made}, {made.id: check(made)}


def by_claim(claims, results):
    return {finding.claims[0]: finding for finding in findings(claims, results)[::-1]}


def test_every_flaw_of_the_papers_is_in_one_finding_gravest_first(ours):
    found = findings(*ours)
    flaws = sum(bool(claim.erratum) + len(claim.lapses) for claim in ours[0].values())
    assert sum(len(finding.entries) for finding in found) == flaws
    ranks = [SEVERITIES.index(finding.severity) for finding in found]
    assert ranks == sorted(ranks)
    assert len({finding.anchor for finding in found}) == len(found)
    assert sum("pg.eq160" in f.claims and "pg.eq195" in f.claims for f in found) == 1


def test_every_certain_witness_of_the_papers_has_a_script_that_runs_alone(ours):
    found = [finding for finding in findings(*ours) if finding.severity in GRAVE]
    # `scripts` runs each where only the standard library and mpmath can be imported.
    written = scripts(found)
    for finding in found:
        witness = finding.entries[0].witness
        if not (made := written.get(finding.anchor)):
            assert finding.severity == "gap" and len(witness.rows()) < 10
            continue
        assert bool(made.name) == bool(witness and witness.certain), made.reason
        assert len(made.source.splitlines()) < 210
        assert not re.search(r"(import|from) verify", made.source)
    assert "finding-pg-eq160" in written and "finding-reps-theorem5-step1" not in written
    assert "it imports verify" in run_alone("import verify").stderr


def test_a_papers_own_script_finds_the_sides_that_its_claim_finds(ours):
    claims, results = ours
    # These compare a bound on one side, or an equivalent pair of sides.
    otherwise = {"pg.theorem2", "reps.corollary4.a", "reps.tsallis_maximiser"}
    compared = 0
    for id, result in results.items():
        if own_check(claims[id]):
            entry = findings({id: claims[id]}, results)[0].entries[0]
            printed = run_alone(script(entry, claims[id].erratum.witness)).stdout
            sides = re.findall(r"^(?:Left|Right): .* = (.*)", printed, re.MULTILINE)
            if id not in otherwise:
                left, _, right = result.witness.comparison.split()[:3]
                for mine, theirs in zip(sides, (left, right), strict=True):
                    assert float(F(str(mine)) / F(theirs)) == pytest.approx(1, rel=1e-12), id
                compared += 1
    assert compared >= 7


@pytest.mark.parametrize(
    ("id", "change", "says"),
    [
        ("pg.eq160", {"gamma": F(999, 1000)}, "holds here"),
        ("pg.eq160", {"gamma": F(1, 2)}, "does not meet the hypothesis: γ > 0.96"),
        ("pg.theorem2", {"s": 1}, "holds here"),
        ("pg.theorem2", {"eta": F(1)}, "does not meet the hypothesis"),
        ("reps.theorem4", {"epsilon": F(1, 100)}, "holds here"),
        ("reps.lemma3", {"u": (F(1), F(-1))}, "holds here"),
    ],
)
def test_a_script_fails_where_the_line_holds_or_is_not_claimed(ours, id, change, says):
    entry = by_claim(*ours)[id].entries[0]
    done = run_alone(script(entry, {**entry.claim.erratum.witness, **change}))
    assert done.returncode == 1
    assert says in done.stdout + done.stderr


def test_a_users_findings_take_in_refutations_with_no_erratum(third):
    found = findings(*third)
    assert [(finding.severity, *finding.claims) for finding in found] == [
        ("theorem", "doe.theorem1"),
        ("statement", "doe.lemma1", "doe.lemma1.step1"),
        ("statement", "doe.lemma2"),
        ("statement", "doe.lemma3"),
        ("statement", "doe.lemma4"),
        ("gap", "doe.lemma5"),
        ("slip", "doe.lemma5"),
    ]
    assert found[1].entries[0].witness.sentence == (
        "Here $e^{x}$ is 0.606531. It should be at least $1 + |x|$, which is 1.5."
    )
    assert found[0].entries[0].witness.sentence == (
        "For “gain”, the gain is 1/3. It should be at most $c$, which is 1/10."
    )
    text = " ".join(report(*third).split())
    assert "Theorem 1 is false as printed." in text
    assert "This is a numerical estimate" in text


def test_a_report_opens_with_a_page_that_can_be_sent(ours):
    claims, results = ours
    for paper in "pg", "reps":
        own = {id: claim for id, claim in claims.items() if id.startswith(paper)}
        page, _, annex = report(own, results).partition("\nAnnex\n")
        assert len(page.splitlines()) < 70 and "Witness" not in page
        assert re.search("The machine (proved|derived) the restatement", " ".join(page.split()))
        assert max(annex.count(f"{x} means") for x in ("(28)", "Assumption 3")) == 1
        assert not re.search(r"\w\[\w+\]|\bM\.|\de[-+]\d", annex)
    assert (
        "is between about 0 and 1.6×10²⁰⁵"
        in by_claim(*ours)["pg.theorem2"].entries[0].witness.sentence
    )
    assert r"$\eta$ ≈ 1.80337" in map(
        str, by_claim(*ours)["reps.theorem4"].entries[0].witness.rows()
    )


def test_a_title_says_what_is_wrong():
    erratum = Erratum({"x": F(1)}, "The sign is lost. Take x = 1.")
    made = claim("a.lemma1", title="All is well", statement="", given=[], erratum=erratum)(
        lambda x: x * x <= -x
    )
    (found,) = findings({made.id: made}, {made.id: check(made)})
    assert found.title == "a.lemma1 is false as printed: The sign is lost"
    assert (
        found.entries[0].witness.sentence
        == "Here $x x$ is 1. It should be at most $-x$, which is −1."
    )


def test_only_a_proof_that_was_checked_is_called_one(capsys):
    t, x = integer("t"), sequence("x")

    @theorem("mine.theorem1", paper=Paper("mine"), effort=0.1)
    def wrong():
        yield assume(x(0) == 0, forall(t, t >= 0, x(t + 1) == x(t) + 1))
        yield forall(t, t >= 0, x(t) >= 0)
        (yield proof).qed()

    for results in {}, {wrong.id: check(wrong, Budget(examples=5))}:
        assert "machine proved" not in report({wrong.id: wrong}, results)
    assert "Proved" not in " ".join(details(wrong))
    assert main(["show", "pg.lemma11.i"]) == 0
    assert capsys.readouterr().out.splitlines()[1].startswith("Proved by machine")


def test_numbers_are_given_for_the_eye():
    assert figure("134802.00000000000000", "1.5e-14") == "134802"
    assert figure("0.2500001", "1e-3") == "0.25 ± 10⁻³"
    assert short("5.55369e-8278864114795") == "about 10^(−8.3×10¹²)"


def test_a_users_scripts_come_from_their_own_source(third):
    found = by_claim(*third)
    written = scripts(found.values())
    source = written[found["doe.theorem1"].anchor].source
    assert "def gain(M, pi, other):" in source
    assert "left side = 1/3" in run_alone(source).stdout
    assert run_alone(source.replace('c=R("0.1")', "c=R(1, 3)")).returncode == 1
    assert "def area(self) -> Real:" in written[found["doe.lemma2"].anchor].source
    assert "LOG2 = verify.log(2)" in written[found["doe.lemma2"].anchor].source
    assert "estimate" in written[found["doe.lemma3"].anchor].reason
    assert written[found["doe.lemma4"].anchor].reason.startswith("it uses numpy")


def test_a_witness_that_refutes_nothing_accuses_nobody(third):
    claims, _ = third
    stale = replace(claims["doe.lemma1"], erratum=Erratum({"x": F(0)}, "Wrong."))
    pair = {stale.id: stale}, {stale.id: check(stale)}
    assert not findings(*pair)
    assert "does not refute" in report(*pair).partition("Not settled")[2]


def test_a_repair_that_fails_is_not_offered(third):
    claims, results = third
    failed = results | {"doe.lemma1.repaired": results["doe.lemma4"]}
    assert by_claim(*third)["doe.lemma1"].repair == "Assume x ≥ 0."
    assert by_claim(claims, failed)["doe.lemma1"].repair == ""


def test_the_command_writes_json_and_scripts_and_spares_other_files(tmp_path, capsys):
    words = ["report", THIRD, "doe.lemma1", "--jobs=1", "--examples=12", "--scripts", str(tmp_path)]
    for _ in range(2):
        assert main([*words, "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["findings"] == [
            {
                "title": "The bound needs x ≥ 0",
                "severity": "statement",
                "claims": ["doe.lemma1", "doe.lemma1.step1"],
                "script": "doe_lemma1.py",
            }
        ]
    file = tmp_path / "doe_lemma1.py"
    assert subprocess.run([sys.executable, "-I", file], capture_output=True).returncode == 0
    script = file.read_text("utf-8")
    for mine in "mine", script.replace("x=", "x=2 * "), f"{script}print(1)\n":
        file.write_text(mine, "utf-8")
        assert main(words) == 2
        assert "nothing was written" in capsys.readouterr().err
        assert file.read_text("utf-8") == mine
    assert main([*words[:-1], str(file)]) == 2
    assert main(["report", THIRD, "doe.theorem1", "--jobs=1"]) == 1


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("paper", ["ours", "odd"])
def test_the_latex_compiles_with_the_ams_packages_alone(paper, request, tmp_path):
    tex = report(*request.getfixturevalue(paper), "latex")
    assert tex.isascii()
    assert re.findall(r"\\usepackage.*", tex) == [r"\usepackage{amsmath,amssymb}"]
    (tmp_path / "report.tex").write_text(tex)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "report.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout[-2000:]
    if paper == "odd" and shutil.which("pdftotext"):
        text = subprocess.check_output(["pdftotext", "report.pdf", "-"], cwd=tmp_path, text=True)
        for words in "50% of", "& #1", r"\input{none}", "[U+4E2D]", "costs $5", "Annex":
            assert words.replace(" ", "") in "".join(text.split())


def test_users_text_stays_text_in_markdown_and_on_a_terminal(odd):
    html = MarkdownIt("commonmark").enable("table").render(report(*odd, "markdown"))
    tags = set(re.findall(r"<(\w+)", html))
    assert not tags & {"a", "b", "i", "code", "ul", "ol", "blockquote"}
    assert "&lt;b&gt;bold&lt;/b&gt; [link](page) *star* `t` |" in html
    assert "\x1b" not in report(*odd)


def test_the_first_screen_has_a_line_to_a_statement_and_keeps_failures(third):
    claims, results = third
    lines = overview(list(results.values()), claims)
    assert "  Theorem 1 is false as printed." in lines
    rows = [line.split() for line in lines]
    assert ["doe.lemma1", "refuted;", "repair", "proved"] in [row[:4] for row in rows]
    assert not any("doe.lemma1.step1" in line for line in lines)
    assert any(row[:2] == ["doe.lemma4", "refuted"] and row[-1] == "FAILED" for row in rows)
    assert lines[-1].endswith("3 NOT as recorded.")


def test_claims_with_no_paper_keep_the_table(third):
    claims, results = third
    plain = {id: replace(claim, paper=None) for id, claim in claims.items()}
    assert overview(list(results.values()), plain)[0].split()[:2] == ["claim", "verdict"]


def test_show_prints_mathematics_and_where_it_is_stated(capsys):
    assert main(["show", THIRD, "doe.theorem1"]) == 0
    out = capsys.readouterr().out
    assert "V^π′(μ) − V^π(μ) ≤ 1/10" in out
    line = int(re.search(r"third_paper\.py:(\d+)", out)[1])
    assert '"doe.theorem1"' in "".join(Path(THIRD).read_text().splitlines()[line - 1 : line + 1])


def test_show_gives_a_whole_paper_in_outline(capsys):
    assert main(["show", THIRD, "doe"]) == 0
    out = capsys.readouterr().out
    assert re.search(r"doe\.lemma1 +false as printed", out)
    assert "Stated at" not in out
    assert main(["show", THIRD, "doe", "-v"]) == 0
    assert "Stated at" in capsys.readouterr().out


def test_a_theorem_in_the_statement_language_gets_a_script_and_named_sides():
    n, i, x = integer("n"), integer("i"), sequence("x")

    @theorem("mine.sum", erratum=Erratum({"n": 1, "x": (F(1), F(2))}, "Cross terms."))
    def squares():
        yield assume(n >= 0)
        yield total(i, 0, n, x(i)) ** 2 <= total(i, 0, n, x(i) ** 2)

    (found,) = findings({squares.id: squares}, {squares.id: check(squares)})
    assert readable(found.entries[0].witness.sentence) == (
        "Here (∑_(i=0)^n x_i)² is 9. It should be at most ∑_(i=0)^n x_i², which is 5."
    )
    assert "Left minus right = 4" in run_alone(scripts([found])[found.anchor].source).stdout
    assert run_alone(script(found.entries[0], {"n": 0, "x": (F(1),)})).returncode == 1


def test_a_counterexample_that_the_search_drew_gets_a_script():
    @claim("mine.surrogate", statement="", given=drawn(M=mdps(), pi=policies, new=policies))
    def surrogate(M, pi, new):
        old = M.evaluate(pi)
        gain = dot(M.mu, minus(M.evaluate(new).V, old.V))
        yield gain == sum(old.d[s] * new[s][a] * old.A[s][a] for s, a in M.pairs) / (1 - M.gamma)

    (found,) = findings({surrogate.id: surrogate}, {surrogate.id: check(surrogate)})
    assert found.entries[0].witness.sentence.startswith("Here the gain is ")
    assert scripts([found])[found.anchor].name == "mine_surrogate.py"


def test_the_sides_of_a_body_are_mathematics():
    given = drawn(M=mdps(), pi=policies)

    @claim("mine.near", statement="", given=given)
    def near(M, pi, c=F(1, 9)):
        values = M.evaluate(pi)
        error = norm(minus(optimal(M).V, values.V), "inf")
        yield error <= c * abs(values.A[0][0]) / (1 - M.gamma) + R(1, 8)

    (found,) = findings({near.id: near}, {near.id: check(near)})
    witness = found.entries[0].witness
    sides = [*map(readable, re.findall(r"\$.*?\$", witness.sentence))]
    assert sides == ["‖V⋆ − V^π‖_∞", "c|A^π(0, 0)|/(1 − γ) + 1/8"]
    assert str(witness.rows()[-1]) == "c = 1/9"


def test_a_hypothesis_that_is_given_by_label_is_written_out():
    n = integer("n")

    @theorem("mine.large", erratum=Erratum({"n": 1}, "Not at 1."))
    def large():
        yield assume("(3)", {"n is large": n > 0})
        yield n >= 2

    for text in "\n".join(details(large)), report({large.id: large}, {large.id: check(large)}):
        assert "Hypotheses given by label: (3) means: n is large: n > 0" in text


def test_a_witness_with_no_script_is_given_in_full():
    made = claim("mine.long", statement="", given=[{"x": (F(1),) * 99 + (F(77),)}])(
        lambda x: sum(x) <= 1
    )
    assert "77]" in report({made.id: made}, {made.id: check(made)})


def test_a_book_offers_the_scripts_that_its_report_names(third, tmp_path):
    errata = pytest.importorskip("verify.sphinx.errata")
    from verify.sphinx.checks import Checks

    builder = SimpleNamespace(format="html", get_target_uri="{}.html".format)
    app = SimpleNamespace(outdir=tmp_path, builder=builder, env=SimpleNamespace(docname="errata"))
    page = errata.offer(Checks(app, *third, {}), "doe")
    assert 'href="_downloads/doe-scripts.zip"' in page.astext()
    named = re.findall(r"(\w+\.py)", (tmp_path / "_downloads/doe-report.txt").read_text())
    with zipfile.ZipFile(tmp_path / "_downloads" / "doe-scripts.zip") as archive:
        assert archive.namelist() == named and len(named) == 3
        assert run_alone(archive.read(named[0]).decode()).returncode == 0
