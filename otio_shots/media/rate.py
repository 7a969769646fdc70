"""The frame rate that an editor would give the media."""

from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise

_WHOLE = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 16, 18, 20, 24, 25, 30, 48, 50, 60, 72, 90, 96, 100, 120, 144, 240)
STANDARD_RATES = (*map(Fraction, _WHOLE), *(Fraction(1000 * n, 1001) for n in (15, 24, 30, 48, 60, 120, 240)))


def snap_rate(rate: Fraction, tolerance: float) -> Fraction:
    """Return the nearest standard rate if it is within the relative tolerance, else the rate itself."""
    nearest = min(STANDARD_RATES, key=lambda standard: abs(standard - rate))
    return nearest if abs(nearest / rate - 1) <= tolerance else rate.limit_denominator(1001)


def choose_rate(
    declared: Fraction, average: Fraction, interlaced: bool, first_times: Callable[[], list[Fraction]]
) -> Fraction:
    """Cross-check the declared rate with the times, in seconds, of the first frames.

    Containers declare the field rate for some interlaced video, and their clock rate for some video of
    variable rate. `first_times` decodes, so it is called only when the declared rate is in doubt.
    """
    # With nothing declared, a rate too high to be true has it measured.
    known = bool(declared or average)
    declared = snap_rate(declared or average or Fraction(90000), 2e-4)
    if declared in STANDARD_RATES and declared <= (30 if interlaced else 60):
        return declared
    gaps = sorted(later - earlier for earlier, later in pairwise(first_times()) if later > earlier)
    measured = 1 / gaps[len(gaps) // 2] if gaps else average
    if not interlaced and average <= STANDARD_RATES[-1]:
        measured = max(measured, average)
    if not measured and not known:
        return Fraction(25)
    if not measured or declared < measured * Fraction(3, 2):
        return declared
    if interlaced and declared < measured * Fraction(5, 2):
        return declared / 2
    nearest = snap_rate(measured, 0.05)
    return min(nearest if nearest in STANDARD_RATES else Fraction(max(round(measured), 1)), Fraction(240))
