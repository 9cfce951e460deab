"""Li, Wei, Chi, Gu and Chen, *Softmax Policy Gradient Methods Can Take Exponential Time to
Converge*, arXiv 2102.11270 v1.

Each result has one module, named by its number and topic. It opens with the statement and the proof
that the kernel checks, and the lines of the printed proof follow. The longest are folders, cut by
stage. Those about the hard MDP open ``theory``: the symbols and hypotheses of ``model``, the
settings, and the MDP's basic facts. ``ranges`` is (28) for scalar steps, ``regime`` draws MDPs that
meet it, and ``instances`` has all else that serves only the tests.
"""

from pathlib import Path

from verify import Paper

PAPER = Paper(
    "pg",
    "Li, Wei, Chi, Gu and Chen (arXiv 2102.11270 v1)",
    title="Softmax PG",
    source="Our copy was extracted from the PDF by machine, which can lose a symbol. We have not"
    " seen the later journal version, which may well correct what we find.",
    equations="""1-223 9a-c 14a-c 16a-d 17a-b 18a-d 19a-b 20a-d 21a-d 22a-b 29a-d 30a-e 31a-b 35a-b
    38a-c 47a-c 52a-b 55a-b 56a-b 57a-b 58a-b 59a-b 62a-c 73a-c 74a-b 75a-b 76a-c 78a-c 79a-b 80a-b
    97a-b 98a-d 105a-b 120a-b 134a-c 144a-c 164a-b 219a-b""",
    effort=0.02,
    corpus=Path(__file__).with_name("corpus.json"),
)
