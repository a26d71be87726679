"""Known truths that are too long for a line of the list of tables."""

import numpy as np
from numpy import cos, exp, pi, sin, sqrt


def bump(x, centre, width):
    return exp(-0.5 * ((x - centre) / width) ** 2)


def two_lines(x):
    """Two spectral lines on a sloping background."""
    return 40 - 0.02 * x + 55 * bump(x, 486, 9) + 30 * bump(x, 540, 16)


def chromatogram(t):
    return 1 + 0.1 * t + 50 * bump(t, 2.2, 0.06) + 20 * bump(t, 4.6, 0.08) + 80 * bump(t, 8.1, 0.1)


def diffraction(angle):
    """Counts at three Lorentzian lines."""
    lines = ((28.4, 900), (47.3, 500), (56.1, 300))
    return 30 + sum(height / (1 + ((angle - centre) / 0.3) ** 2) for centre, height in lines)


def step_response(t):
    return 1 - exp(-0.6 * t) * (cos(2.2 * t) + 0.27 * sin(2.2 * t))


def branin(x, y):
    valley = y - 5.1 * x**2 / (4 * pi**2) + 5 * x / pi - 6
    return valley**2 + 10 * (1 - 1 / (8 * pi)) * cos(x) + 10


def hills(x, y):
    return bump(x, 0.3, 0.15) * bump(y, 0.6, 0.2) - 0.7 * bump(x, 0.75, 0.12) * bump(y, 0.3, 0.15)


def wavefront(x, y):
    """Defocus, coma and spherical aberration on the unit disc."""
    r2 = x**2 + y**2
    return 0.8 * r2 + 0.5 * (3 * r2 - 2) * x + 0.3 * (6 * r2**2 - 6 * r2)


def impedance(resistance, omega, inductance, capacitance):
    return np.hypot(resistance, omega * inductance - 1 / (omega * capacitance))


def amplifier(rb1, rb2, rf, rc1, rc2, beta):
    """The midpoint voltage of a transformerless push-pull stage."""
    base = 12 * rb2 / (rb1 + rb2)
    gain = beta * (rc2 + 9)
    return ((base + 0.74) * gain + 11.35 * rf + 0.74 * rf * gain / rc1) / (gain + rf)


def arm_reach(a, b, c, first, second, third):
    """How far from its shoulder the tip of an arm of three segments is."""
    tip = first * exp(1j * a) + second * exp(1j * (a + b)) + third * exp(1j * (a + b + c))
    return np.abs(tip)


def soft_ridge(*inputs):
    """A sigmoid of one direction, in which each input counts less than the one before."""
    return np.tanh(sum(2.5 * 0.7**i * (x - 0.5) for i, x in enumerate(inputs)))


def low_pass(frequency):
    """The gain of a second-order filter with a slight resonance at 1 kHz."""
    ratio = frequency / 1e3
    return 1 / sqrt((1 - ratio**2) ** 2 + (0.9 * ratio) ** 2)


def daily_load(hours):
    turn = 2 * pi * hours / 24
    return 60 + 0.02 * hours - 14 * cos(turn) - 7 * sin(2 * turn + 0.6) + 2.5 * cos(3 * turn)


def passengers(years):
    """Growth, with seasons that grow in proportion."""
    turn = 2 * pi * years
    return 120 * exp(0.11 * (years - 2005) + 0.16 * sin(turn) + 0.07 * cos(2 * turn))


def wandering_seasons(years):
    """Seasons on a trend that no low polynomial follows."""
    t = years - 1990
    trend = 0.3 * t + 2 * np.tanh((t - 11) / 1.5) + 1.5 * bump(t, 22, 2)
    return trend + 2 * cos(2 * pi * t) + 0.6 * sin(4 * pi * t)


def light_curve(days):
    """A pulsating star's lopsided cycle."""
    turn = 2 * pi * days / 5.366
    return 3.9 + 0.35 * sin(turn) + 0.13 * sin(2 * turn + 0.4) + 0.05 * sin(3 * turn + 0.9)
