"""Give each goal that ``verify check --smt DIR`` wrote to cvc5: ``python second_solver.py DIR``.

It fails if cvc5 finds one satisfiable or cannot read one, and counts those that it confirms.
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cvc5

MILLISECONDS = 300


def answer(text):
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(MILLISECONDS))
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "goal")
    said = ""
    while not (command := parser.nextCommand()).isNull():
        said += command.invoke(solver, parser.getSymbolManager())
    return said.split()[0]


def main(folder):
    files = {file.read_text("utf-8"): file for file in sorted(Path(folder).glob("*.smt2"))}
    with ProcessPoolExecutor() as pool:
        answers = dict(zip(files.values(), pool.map(answer, files, chunksize=50)))
    wrong = {file: word for file, word in answers.items() if word not in ("unsat", "unknown")}
    for file, word in wrong.items():
        print(f"{file}: {word}")
    count = Counter(answers.values())
    print(f"cvc5 confirms {count['unsat']} of {len(files)} distinct goals,", end=" ")
    print(f"leaves {count['unknown']} open after {MILLISECONDS} ms, and disputes {len(wrong)}.")
    return bool(wrong) or not count["unsat"]


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
