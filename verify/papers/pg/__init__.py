"""Li, Wei, Chi, Gu and Chen, *Softmax Policy Gradient Methods Can Take Exponential Time to
Converge*, arXiv 2102.11270 v1.

Each result has one file or folder, named by its number and topic. What several share is in
``definitions``, ``regime`` and ``ranges`` (assumption (28)), ``assumptions``, ``generators``,
``instances``, ``runs`` and ``causes``.
"""
