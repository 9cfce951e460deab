"""Counts and standings, from the results of this build."""

from verify.claims.ids import beneath
from verify.claims.standing import standing
from verify.report.findings import MEANINGS

PAPERS = {"pg": "Softmax PG", "reps": "REPS"}
THEOREMS = ("pg.theorem1", "pg.theorem2", "reps.theorem4", "reps.theorem5")


def _markdown(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def _role(claim):
    if claim.id.endswith(".repaired"):
        return "repairs"
    return "steps of proofs" if claim.step_of else "statements"


def counts(claims, results):
    verdicts = ("proved", "holds", "refuted")
    rows = []
    for paper, title in PAPERS.items():
        for role in "statements", "steps of proofs", "repairs":
            ids = [id for id, c in claims.items() if beneath(id, paper) and _role(c) == role]
            found = [results[id].verdict for id in ids]
            rows.append([f"{title}: {role}", len(ids), *map(found.count, verdicts)])
    totals = [f"**{sum(column)}**" for column in list(zip(*rows))[1:]]
    return _markdown(["", "claims", *verdicts], [*rows, ["**All**", *totals]])


def theorems(claims):
    rows = []
    for id in THEOREMS:
        repaired = f"{{verdict}}`{id}.repaired`" if f"{id}.repaired" in claims else "none"
        proof = standing([id], claims).word.removeprefix("checks ").removeprefix("has an ")
        rows.append([f"{PAPERS[id.split('.')[0]]}: {{verdict}}`{id}` (proof: {proof})", repaired])
    return _markdown(["As printed", "Restated"], rows)


def errata(findings):
    rows = [
        [f"`{severity}`", MEANINGS[severity].capitalize()]
        + [sum(x.severity == severity for x in findings[paper].values()) for paper in PAPERS]
        for severity in MEANINGS
    ]
    return _markdown(["Severity", "Means", *PAPERS.values()], rows)


def gaps(claims):
    found = dict.fromkeys(id for id, _ in standing(claims, claims).gaps)
    own = {title: [id for id in found if beneath(id, paper)] for paper, title in PAPERS.items()}
    lists = {
        k: "\n".join(f"- {{verdict}}`{id}`" for id in ids) or "None." for k, ids in own.items()
    }
    return "\n\n".join(f"**{title}**\n\n{items}" for title, items in lists.items())
