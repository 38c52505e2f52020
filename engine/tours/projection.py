"""Flat maps of the globe, and the outlines of the countries on them."""

from importlib.resources import files
from typing import NamedTuple

import numpy as np

from engine.base.arrays import Floats
from engine.tours.metrics import unit_vectors

_WIDEST_REGION = np.radians(60)
_SQUEEZE = float(np.cos(np.radians(35)))
"""A map of the world is true to shape at this latitude."""
_HORIZON = 1.8
"""Outlines end this far from a regional map's middle. The far side of the globe is at 2."""


class Projection(NamedTuple):
    """Lambert's equal-area map around a point, or a rectangular map of the world."""

    latitude: float
    longitude: float
    """Of the middle, in radians."""
    period: float | None = None
    """The width of a map of the world."""

    def project(self, degrees: Floats) -> Floats:
        """Where latitudes and longitudes lie on the map."""
        latitude, longitude = np.radians(degrees).T
        turn = _wrapped(longitude - self.longitude)
        if self.period:
            return np.column_stack([turn * _SQUEEZE, latitude])
        east, north, up = self._axes() @ unit_vectors(np.column_stack([latitude, turn])).T
        return np.column_stack([east, north]) * np.sqrt(2 / np.maximum(1 + up, 1e-12))[:, None]

    def locate(self, points: Floats) -> Floats:
        """The latitudes and longitudes of points on the map."""
        x, y = points.T
        if self.period:
            latitude, turn = y.clip(-np.pi / 2, np.pi / 2), x / _SQUEEZE
        else:
            squares = np.minimum(x * x + y * y, 4)
            shrink = np.sqrt(1 - squares / 4)
            a, b, c = self._axes().T @ np.array([x * shrink, y * shrink, 1 - squares / 2])
            latitude, turn = np.arctan2(c, np.hypot(a, b)), np.arctan2(b, a)
        return np.degrees(np.column_stack([latitude, _wrapped(turn + self.longitude)]))

    def outlines(self, scale: str) -> Floats:
        """Coasts and borders, "coarse" or "fine", as rows of x, y, x, y."""
        with (files("resources") / "outlines.npz").open("rb") as stream, np.load(stream) as stored:
            degrees = stored[scale].cumsum(axis=1).T / stored["steps_a_degree"]
            drawn = stored[f"{scale}_drawn"][1:]
        points = self.project(degrees)
        lines = np.hstack([points[:-1], points[1:]])[drawn]
        if self.period:
            return lines[abs(lines[:, 0] - lines[:, 2]) < self.period / 2]
        return lines[np.hypot(lines[:, 0], lines[:, 1]) < _HORIZON]

    def _axes(self) -> Floats:
        """East, north and up at the middle, on a globe that is turned to its longitude."""
        sine, cosine = np.sin(self.latitude), np.cos(self.latitude)
        return np.array([[0, 1, 0], [-sine, 0, cosine], [cosine, 0, sine]])


def fitting_projection(degrees: Floats) -> Projection:
    """A map around the places, or of the world, cut open along their widest gap in longitude."""
    radians = np.radians(degrees)
    vectors = unit_vectors(radians)
    x, y, z = vectors.mean(axis=0)
    middle = np.array([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)])
    if (vectors @ unit_vectors(middle[None])[0]).min() >= np.cos(_WIDEST_REGION):
        return Projection(*middle.tolist())
    around = np.sort(radians[:, 1] % (2 * np.pi))
    gaps = np.diff(around, append=around[0] + 2 * np.pi)
    seam = around[gaps.argmax()] + gaps.max() / 2
    return Projection(0.0, float(seam + np.pi), 2 * np.pi * _SQUEEZE)


def _wrapped(angles: Floats) -> Floats:
    return (angles + np.pi) % (2 * np.pi) - np.pi
