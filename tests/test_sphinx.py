import pytest

PAGE = """Lemmas
======

.. claim:: my.peak

.. proof-step:: my.square

.. dependency-graph:: my
"""


@pytest.fixture
def build(project):
    settings = 'extensions = ["verify.sphinx"]\nverify_sources = ["test_lemmas.py"]\n'
    (project.path / "conf.py").write_text(settings)
    (project.path / "index.rst").write_text(PAGE)
    return lambda fault: project.run("sphinx", "-W", ".", "_html", fault=fault)


def test_text_stays_text_and_no_verdict_goes_stale(project, build):
    assert build("removed").returncode == 0
    page = (project.path / "_html" / "index.html").read_text("utf-8")
    assert "&lt;script&gt;alert(1)" in page and "<script>alert" not in page
    assert "At **1** the sides" in page
    assert 'href="#claim-my-peak"' in page

    # No file changes between these builds; only what the claims compute does.
    hidden, false = build(""), build("false")
    assert hidden.returncode != 0 and "no page shows my.tail" in hidden.stderr
    assert false.returncode != 0 and "my.peak: refuted" in false.stderr
