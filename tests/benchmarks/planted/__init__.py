"""Known results, each with one planted error, a witness to it, and its true twin.

The search was tuned on ``tuning_*``. ``held_out`` was written afterwards.
"""
