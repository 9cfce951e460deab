"""Have Coq check exported theorems, and hold book/certified.json to what it finds.

    python tests/certify.py [--update] GROUP...

A group is ``library``, ``gallery``, or an id in the papers. The run fails if Coq rejects a file, if
a theorem rests on an axiom that is not Coq's own, or if the record calls a theorem of these groups
certified and it is not. ``--update`` writes what was found into the record instead.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from verify.claims.ids import beneath
from verify.cli.targets import Targets
from verify.coq import folder, sources
from verify.coq.project import project

BOOK = Path(__file__).parents[1] / "book"
RECORD = BOOK / "certified.json"
HEADS = {"library": ["library", "theories"]}
COQS_OWN = {
    "ClassicalDedekindReals.sig_forall_dec",
    "ClassicalDedekindReals.sig_not_dec",
    "ClassicalEpsilon.constructive_indefinite_description",
    "Classical_Prop.classic",
    "FunctionalExtensionality.functional_extensionality_dep",
}


def chosen(group):
    """A group's theorems, and the heads of all the ids that may lie in it."""
    if group == "library":
        return sources.of_library(), HEADS[group]
    files = sorted(map(str, (BOOK / "gallery").glob("*.py")))
    claims = Targets(files if group == "gallery" else [group]).chosen()
    return [*filter(None, map(sources.of_claim, claims))], [group]


def axioms(exported, place):
    """Build the project, and give what its theorems rest on. Asking once is far quicker."""
    uses = "".join(f"let _ := @{x.name} in " for x in exported.theorems)
    question = f"Definition _all := {uses}tt.\nPrint Assumptions _all.\n"
    asked = {"Assumptions.v": f"From Verify Require Import Theorems.\n{question}"}
    folder.write(place, exported.files | asked)
    subprocess.run(["coq_makefile", "-f", "_CoqProject", "-o", "Makefile"], cwd=place, check=True)
    jobs = os.environ.get("COQ_JOBS", min(os.cpu_count(), 4))
    subprocess.run(["make", f"-j{jobs}", "Theorems.vo"], cwd=place, check=True)
    said = subprocess.check_output(["coqc", "-Q", ".", "Verify", "Assumptions.v"], cwd=place)
    return set(re.findall(r"^([\w.']+)(?: :|$)", said.decode().partition("Axioms:")[2], re.M))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="+")
    parser.add_argument("--update", action="store_true")
    args = parser.parse_args()
    groups = [chosen(group) for group in args.groups]
    exported = project([*{x.id: x for found, _ in groups for x in found}.values()])
    with tempfile.TemporaryDirectory() as place:
        used = axioms(exported, Path(place))
    if not used or used - COQS_OWN:
        return f"The theorems rest on {sorted(used)}."
    for x in exported.theorems:
        if x.unchecked:
            print(f"{x.id} takes as given: {', '.join(given.name for given in x.unchecked)}")
    certified = {x.id for x in exported.theorems if not x.unchecked}
    print(f"Coq certifies {len(certified)} of {len(exported.theorems)} theorems.")
    recorded = set(json.loads(RECORD.read_bytes())["certified"])
    heads = [head for _, own in groups for head in own]
    lost = {id for id in recorded - certified if any(beneath(id, head) for head in heads)}
    if args.update:
        record = {"format": 1, "certified": sorted(recorded - lost | certified)}
        RECORD.write_text(json.dumps(record, indent=1) + "\n", "utf-8")
    elif lost:
        return f"Recorded as certified, and not so: {', '.join(sorted(lost))}."
    return 0


if __name__ == "__main__":
    sys.exit(main())
