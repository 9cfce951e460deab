"""The changes that a swarm makes to its lanes."""

import numpy as np

from verify.search.scouting.layout import LAST, Array, Layout

_NUDGE, _REDRAW, _COPY, _ZOOM, _MATCH = range(5)
_CHANCES = np.cumsum([0.40, 0.30, 0.12, 0.10])


def mutate(
    layout: Layout,
    random: np.random.Generator,
    places: Array,
    lanes: Array,
    rows: Array,
    ties: Array,
) -> None:
    """Change draw ``rows[k]`` of lane ``lanes[k]``, alone or in company, for each k."""
    n, count = len(layout.keys), len(lanes)
    move = np.searchsorted(_CHANCES, random.random(count))
    move[~layout.smooth[rows] & (move != _COPY)] = _REDRAW
    of, row = _company(layout, random, places, lanes, rows, ties, move)
    lane, kind = lanes[of], move[of]
    new = places[row, lane]

    # Steps of every length, mostly in one direction.
    at = np.flatnonzero(kind == _NUDGE)
    step = random.choice((-0.5, 0.5), count) * 10 ** -random.triangular(0.2, 0.8, 3.5, count)
    apart = (random.random(count) < 0.25)[of[at]]
    new[at] += step[of[at]] * np.where(apart, random.normal(size=len(at)), 1)

    at = np.flatnonzero(kind == _REDRAW)
    new[at] = layout.pooled(row[at], np.array(0.45), random.random(count)[of[at]])

    # From a like part, or part of the way: many bounds are tightest as two things draw together.
    at = np.flatnonzero(kind == _COPY)
    shift = _partners(layout, random, rows, np.flatnonzero(move == _COPY)) - rows
    source = (row[at] + shift[of[at]]) % n
    way = np.where(layout.smooth[row[at]], random.choice((1, 1, 0.95, 0.7), count)[of[at]], 1)
    like = layout.axis[source] == layout.axis[row[at]]
    new[at] += like * way * (places[source, lane[at]] - new[at])

    # Small distances shrink or grow by one factor, or one takes the scale of another.
    at = np.flatnonzero((kind >= _ZOOM) & layout.smooth[row])
    arms, sizes = layout.sizes(row[at], new[at])
    factor = (random.normal(size=count) * 10 ** random.uniform(-1.2, 0.2, count))[of[at]]
    other = random.choice(rows[layout.smooth[rows]] if len(at) else rows, count)[of[at]]
    matched = layout.sizes(other, places[other, lane[at]])[1]
    zoomed = kind[at] == _ZOOM
    moved = layout.resized(row[at], arms, np.where(zoomed, sizes, matched) + factor)
    small = (sizes < -0.5) | (layout.axis[row[at]] == layout.axis[rows[of[at]]])
    new[at] = np.where(zoomed & (layout.anchored(arms, sizes) | ~small), new[at], moved)

    places[row, lane] = new.clip(0, LAST)


def _company(
    layout: Layout,
    random: np.random.Generator,
    places: Array,
    lanes: Array,
    rows: Array,
    ties: Array,
    move: Array,
) -> tuple[Array, Array]:
    """Pairs of a move's number and a draw that it changes."""
    groups = np.vstack([layout.ties, layout.lines, layout.parts])
    lines, count = len(layout.ties), len(lanes)
    parts = lines + len(layout.lines)
    luck = random.random(count)
    wide = (move == _COPY) | (move == _ZOOM)
    group = np.where(luck < 0.3, random.integers(lines, len(groups), count), 0)
    group = np.where(wide & (luck < 0.75), random.integers(parts, len(groups), count), group)
    group = np.where((group == 0) & (luck < 0.95), ties, group)
    alone, together = np.flatnonzero(group == 0), np.flatnonzero(group)
    members = groups[group[together]] == groups[group[together], rows[together]][:, None]
    of, row = np.divmod(np.flatnonzero(members), len(layout.keys))
    of = together[of]
    kin = layout.axis[row] == layout.axis[rows[of]]
    equal = places[row, lanes[of]] == places[rows, lanes][of]
    kept = wide[of] | (kin & (equal | (luck > 0.12)[of]))
    return np.concatenate([alone, of[kept]]), np.concatenate([rows[alone], row[kept]])


def _partners(layout: Layout, random: np.random.Generator, rows: Array, wanted: Array) -> Array:
    """For the ``wanted`` among these draws, another of the same axis, mostly in line with it."""
    own, partners = rows[wanted], rows.copy()
    line = layout.lines[random.integers(len(layout.lines), size=len(own))]
    score = (line == np.take_along_axis(line, own[:, None], 1)) + random.random(line.shape, "f")
    score *= layout.axis == layout.axis[own, None]
    score[np.arange(len(own)), own] = 1e-9
    partners[wanted] = score.argmax(1)
    return partners
