import shutil
import subprocess

import pytest

from verify.coq.syntax import prelude


def coqc(place, name):
    command = ["coqc", "-Q", ".", "Verify", name]
    return subprocess.run(command, cwd=place, capture_output=True, text=True, check=False)


@pytest.fixture(scope="session")
def compiled_prelude(tmp_path_factory):
    if not shutil.which("coqc"):
        pytest.skip("Coq is not installed; Debian's package is called coq")
    place = tmp_path_factory.mktemp("prelude")
    for name, text in prelude().items():
        (place / name).write_text(text, "utf-8")
        assert not (done := coqc(place, name)).returncode, done.stderr
    return place


@pytest.fixture
def coq(compiled_prelude, tmp_path):
    """Has Coq check files in their order. Gives its last answer, or its first complaint."""
    place = shutil.copytree(compiled_prelude, tmp_path / "checked")

    def check(files):
        for name in (name for name in files if name not in prelude()):
            (place / name).write_text(files[name], "utf-8")
            if (done := coqc(place, name)).returncode:
                break
        return done

    return check
