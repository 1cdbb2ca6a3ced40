"""A conceptual rainfall-runoff model with snow, its calibration, and flood statistics."""

import logging
import math
import time
from collections import namedtuple

import numpy as np

log = logging.getLogger(__name__)

Parameters = namedtuple("Parameters", "capacity exchange routing lag melt")
BOUNDS = {
    "capacity": (100, 1200),
    "exchange": (-5, 3),
    "routing": (20, 300),
    "lag": (1.1, 2.9),
    "melt": (1, 6.5),
}
DAYS_IN_MONTH = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]


def evaporation(temperature, latitude):
    """Potential evaporation in mm a day, from the radiation at the top of the atmosphere."""
    day = np.arange(temperature.size) % 365 + 1
    phi = math.radians(latitude)
    declination = 0.409 * np.sin(2 * np.pi * day / 365 - 1.39)
    sunset = np.arccos(np.clip(-np.tan(phi) * np.tan(declination), -1, 1))
    radiation = 37.6 * (
        sunset * np.sin(phi) * np.sin(declination)
        + np.cos(phi) * np.cos(declination) * np.sin(sunset)
    )
    return np.where(temperature > -5, radiation / 2.45 * (temperature + 5) / 100, 0)


def fill_gaps(series):
    series = series.copy()
    bad = np.isnan(series)
    if bad.any():
        series[bad] = np.interp(np.flatnonzero(bad), np.flatnonzero(~bad), series[~bad])
    return series


def unit_hydrograph(lag):
    t = np.arange(math.ceil(lag) + 1)
    return np.diff(np.minimum(t / lag, 1) ** 2.5)


def simulate(rain, temperature, pet, p, state=None):
    if state is None:
        state = {"snow": 0, "soil": 0.3 * p.capacity, "river": 0.5 * p.routing}
    uh = unit_hydrograph(p.lag)
    queue = np.zeros(len(uh))
    flow = []
    for P, T, E in zip(rain, temperature, pet):
        if T < 0:
            state["snow"] += P
            P = 0
        else:
            melt = min(state["snow"], p.melt * T)
            state["snow"] -= melt
            P += melt
        filling = state["soil"] / p.capacity
        w = math.tanh(abs(P - E) / p.capacity)
        if P >= E:
            stored = p.capacity * (1 - filling**2) * w / (1 + filling * w)
            excess = P - E - stored
        else:
            stored = -state["soil"] * (2 - filling) * w / (1 + (1 - filling) * w)
            excess = 0
        state["soil"] += stored
        leak = state["soil"] * (1 - (1 + (4 / 9 * state["soil"] / p.capacity) ** 4) ** -0.25)
        state["soil"] -= leak
        queue = np.append(queue[1:], 0) + uh * (excess + leak)
        gain = p.exchange * (state["river"] / p.routing) ** 3.5
        state["river"] = max(0, state["river"] + 0.9 * queue[0] + gain)
        out = state["river"] * (1 - (1 + (state["river"] / p.routing) ** 4) ** -0.25)
        state["river"] -= out
        flow.append(out + max(0, 0.1 * queue[0] + gain))
    return np.array(flow)


def efficiency(simulated, observed, kind="kge"):
    ok = np.isfinite(observed)
    s, o = simulated[ok], observed[ok]
    if kind == "nse":
        return 1 - np.sum((s - o) ** 2) / np.sum((o - o.mean()) ** 2)
    elif kind == "kge":
        terms = np.corrcoef(s, o)[0, 1], s.std() / o.std(), s.mean() / o.mean()
        return 1 - np.sqrt(sum((term - 1) ** 2 for term in terms))
    raise ValueError(f"unknown criterion {kind!r}")


def evolve(cost, bounds, size=8, generations=5, seed=None):
    """Differential evolution."""
    rng = np.random.default_rng(seed)
    low, high = np.array(bounds).T
    population = rng.uniform(low, high, size=(size, len(bounds)))
    costs = np.array([cost(x) for x in population])
    for generation in range(generations):
        for i in range(size):
            others = [j for j in range(size) if j != i]
            a, b, c = population[rng.choice(others, 3, replace=False)]
            cross = rng.random(len(bounds)) < 0.7
            trial = np.where(cross, (a + 0.8 * (b - c)).clip(low, high), population[i])
            if (value := cost(trial)) < costs[i]:
                population[i], costs[i] = trial, value
        log.debug("generation %d: best %.4f", generation, costs.min())
    return population[costs.argmin()], costs.min()


def calibrate(rain, temperature, observed, latitude, seed=0, warm_up=30):
    """The best parameters, by name, and their Kling-Gupta efficiency."""
    start = time.perf_counter()
    rain = np.nan_to_num(rain)
    temperature = fill_gaps(temperature)
    pet = evaporation(temperature, latitude)

    def cost(x):
        flow = simulate(rain, temperature, pet, Parameters(*x))
        return -efficiency(flow[warm_up:], observed[warm_up:])

    best, value = evolve(cost, list(BOUNDS.values()), seed=seed)
    log.info(f"calibrated in {time.perf_counter() - start:.1f} s")
    return dict(zip(BOUNDS, best)), -value


def monthly_means(flow):
    years = len(flow) // 365
    starts = np.cumsum([0] + DAYS_IN_MONTH[:-1])
    daily = flow[: years * 365].reshape(years, 365)
    return np.add.reduceat(daily, starts, axis=1).mean(axis=0) / DAYS_IN_MONTH


def design_flood(flow, periods=(2, 10, 100)):
    """A Gumbel distribution, fitted to the yearly peaks by L-moments."""
    peaks = np.sort([year.max() for year in np.array_split(flow, len(flow) // 365)])
    n = peaks.size
    b0, b1 = peaks.mean(), np.average(peaks, weights=np.arange(n)) / 2
    scale = (2 * b1 - b0) / math.log(2)
    location = b0 - np.euler_gamma * scale
    return {T: location - scale * math.log(-math.log(1 - 1 / T)) for T in periods}
