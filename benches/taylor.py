"""Newton's law by Taylor series in 40 digits: slow, and independent of both contestants."""

from decimal import Decimal, localcontext
from itertools import combinations

Body = tuple[float, float, float, float, float]
"""x, y, vx, vy, mass"""
Series = list[Decimal]
ORDER = 28


def product(a: Series, b: Series, order: int) -> Decimal:
    """One coefficient of the product of two series."""
    return sum((a[k] * b[order - k] for k in range(order + 1)), Decimal(0))


def expand(pulls: list[Decimal], paths: list[list[Series]]) -> None:
    """Extends each body's series of x and y from two terms to all. `pulls` are G·m."""
    pairs = list(combinations(range(len(paths)), 2))
    offsets: list[list[Series]] = [[[], []] for _ in pairs]
    squares: list[Series] = [[] for _ in pairs]
    powers: list[Series] = [[] for _ in pairs]
    for n in range(ORDER - 1):
        for path in paths:
            for series in path:
                series.append(Decimal(0))
        for (i, j), offset, square, power in zip(pairs, offsets, squares, powers, strict=True):
            for axis in (0, 1):
                offset[axis].append(paths[j][axis][n] - paths[i][axis][n])
            square.append(product(offset[0], offset[0], n) + product(offset[1], offset[1], n))
            # p = s^(-3/2) obeys s·p' = -3/2·s'·p.
            terms = (
                (Decimal(k) / 2 - Decimal(3 * n) / 2) * square[n - k] * power[k] for k in range(n)
            )
            power.append(
                sum(terms, Decimal(0)) / (n * square[0])
                if n
                else 1 / (square[0] * square[0].sqrt())
            )
            for axis in (0, 1):
                term = product(offset[axis], power, n) / ((n + 1) * (n + 2))
                paths[i][axis][n + 2] += pulls[j] * term
                paths[j][axis][n + 2] -= pulls[i] * term


def advance(series: Series, step: Decimal) -> Series:
    """The value and the slope after `step`."""
    value = slope = Decimal(0)
    for coefficient in reversed(series):
        value, slope = value * step + coefficient, slope * step + value
    return [value, slope]


def integrate(attraction: float, bodies: list[Body], time: float) -> list[Body]:
    with localcontext(prec=40):
        pulls = [Decimal(attraction) * Decimal(body[4]) for body in bodies]
        paths = [[[Decimal(b[axis]), Decimal(b[axis + 2])] for axis in (0, 1)] for b in bodies]
        tolerance = Decimal("1e-26") * max(abs(series[0]) for path in paths for series in path)
        left = Decimal(time)
        while left > 0:
            expand(pulls, paths)
            step = left
            for order in (ORDER - 1, ORDER):
                largest = max(abs(series[order]) for path in paths for series in path)
                if largest:
                    step = min(step, (tolerance / largest) ** (Decimal(1) / order))
            paths = [[advance(series, step) for series in path] for path in paths]
            left -= step
        return [
            (float(x[0]), float(y[0]), float(x[1]), float(y[1]), body[4])
            for (x, y), body in zip(paths, bodies, strict=True)
        ]


def energy(attraction: float, bodies: list[Body]) -> Decimal:
    exact = [[Decimal(value) for value in body] for body in bodies]
    total = sum((m * (vx * vx + vy * vy) / 2 for _, _, vx, vy, m in exact), Decimal(0))
    for a, b in combinations(exact, 2):
        total -= (
            Decimal(attraction) * a[4] * b[4] / ((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2).sqrt()
        )
    return total
