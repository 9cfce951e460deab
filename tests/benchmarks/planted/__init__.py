"""Known results, each with one planted error, a witness to it, and its true twin.

The search was tuned on ``tuning``. ``held_out`` was written afterwards. Both use only what the
first release offered, so that its search can be run on them too.
"""
