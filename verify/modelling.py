"""What ties the symbols of a setting to solvers: the values that a ``bind`` returns, instances that
claims share, and the TeX of a symbol. Statements and proofs need none of it."""

# ruff: noqa: F401

from verify.arithmetic import convert, floating, like, rational, working_digits
from verify.arithmetic.probability import failure_rate, trials
from verify.arithmetic.real import wrap
from verify.claims.record import Conclusions, Hypotheses, Instance
from verify.logic.anchored import Anchor, Anchored, plain
from verify.logic.computing import Beyond, indexed
from verify.logic.evaluation import Points, Valuation
from verify.logic.printing.tex import filled, tex
from verify.logic.statements import Assumption
from verify.logic.structures import Decided
from verify.search.draws import sample
from verify.search.group_cache import shared
