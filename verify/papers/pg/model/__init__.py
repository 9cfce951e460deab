"""The symbols and the standing hypotheses, with the language: all that ``theory`` is stated in."""

from .hypotheses import *
from .symbols import *
from .times import *
