"""What Coq certifies, and what it is asked."""

import json
from pathlib import Path

from verify.claims.ids import beneath
from verify.coq.project import statements
from verify.coq.sources import of_claim

GROUPS = {
    "the library": "library",
    "the theories": "theories",
    "the gallery": "gallery",
    "Softmax PG": "pg",
    "REPS": "reps",
}


def counts():
    ids = json.loads((Path(__file__).parents[1] / "certified.json").read_bytes())["certified"]
    rows = (f"| {name} | {sum(beneath(id, head) for id in ids)} |" for name, head in GROUPS.items())
    return "\n".join(["| Of | Certified theorems |", "|---|--:|", *rows])


def theorem1(claims):
    source = of_claim(claims["pg.theorem1.repaired"])
    text = statements([(source.id, source.statement)])["Statements.v"]
    return f"```{{code-block}} text\n{text}```"
