"""When each state of the hard MDP learns, under softmax PG.

``times`` is the way in. It chooses between direct iteration and the ``flow``, which integrates the
``field`` along an ``arc`` while a ``watch`` looks out for ``events``. The flow gives a
``trajectory``, whose samples are ``snapshot``s.
"""
