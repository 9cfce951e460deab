"""Probability on finite trees of histories. ``from verify.theories.probability import *``."""

import typing

from verify.logic import *

from .branching import *
from .concentration import *
from .events import *
from .expectation import *
from .independence import *
from .martingales import *
from .moments import *
from .pairs import *
from .symbols import *

if not typing.TYPE_CHECKING:  # a type checker follows the stars, and would misread this
    __all__ = [name for name, x in vars().items() if name[0] != "_" and type(x) is not type(typing)]
