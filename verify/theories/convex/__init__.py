"""Convex analysis in ℝⁿ. ``from verify.theories.convex import *`` gives it, with the language."""

import typing

from verify.logic import *

from .conjugates import *
from .descent import *
from .functions import *
from .information import *
from .norms import *
from .parabolas import *
from .projections import *
from .properties import *
from .setting import *
from .symbols import *
from .vectors import *

if not typing.TYPE_CHECKING:  # a type checker follows the stars, and would misread this
    __all__ = [name for name, x in vars().items() if name[0] != "_" and type(x) is not type(typing)]
