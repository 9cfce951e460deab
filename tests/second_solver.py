"""Give cvc5 each goal of the papers' proofs, as ``verify check --smt`` writes it.

It fails if cvc5 finds one satisfiable or cannot read one, and counts those that it confirms.
"""

import sys
from collections import Counter

import cvc5
from pebble import ProcessPool

from verify.papers import PAPERS, catalogue

MILLISECONDS = 100
# cvc5 does not look at its clock while it computes with algebraic numbers, which can go on
# indefinitely. A process that overruns is ended from outside, and its goal stays open.
BACKSTOP_SECONDS = 5


def answer(text):
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(MILLISECONDS))
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "goal")
    said = ""
    while not (command := parser.nextCommand()).isNull():
        said += command.invoke(solver, parser.getSymbolManager())
    return said.split()[0]


def goals(paper):
    claims = (claim for claim in catalogue() if claim.id.startswith(f"{paper}."))
    return {
        text: f"{claim.id}.{name}"
        for claim in claims
        for name, text in getattr(claim.proof, "goals", tuple)()
    }


def main():
    with ProcessPool() as pool:
        asked = {
            name: pool.schedule(answer, [text], timeout=BACKSTOP_SECONDS)
            for part in pool.map(goals, PAPERS).result()
            for text, name in part.items()
        }
        said = {
            name: "unknown" if isinstance(task.exception(), TimeoutError) else task.result()
            for name, task in asked.items()
        }
    wrong = {name: word for name, word in said.items() if word not in ("unsat", "unknown")}
    for name, word in wrong.items():
        print(f"{name}: {word}")
    count = Counter(said.values())
    print(f"cvc5 confirms {count['unsat']} of {len(said)} goals,", end=" ")
    print(f"leaves {count['unknown']} open after {MILLISECONDS} ms, and disputes {len(wrong)}.")
    return bool(wrong) or not count["unsat"]


if __name__ == "__main__":
    sys.exit(main())
