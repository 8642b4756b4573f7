"""Leapfrog steps of 10,000 attracting bodies, every pair summed, beside REBOUND."""

import random

import rebound
from harness import Scene, Table, best_of, seconds

COUNT, STEPS, DT, SOFTENING = 10_000, 5, 1 / 60, 2.0


def run() -> Table:
    dice = random.Random(1)
    bodies = [
        (dice.uniform(0, 1000), dice.uniform(0, 1000), dice.uniform(0.5, 2)) for _ in range(COUNT)
    ]
    room = {
        "attraction": 1,
        "softening": SOFTENING,
        "engine": "simd",
        "integrator": "leapfrog",
        "dt": DT,
        "frames": STEPS,
        "collide": "pass",
        "walls": "open",
        "precision": "exact",
    }
    scene = Scene(room, "x,y,mass", bodies)
    peer_velocities: list[float] = []

    def peer() -> float:
        simulation = rebound.Simulation()
        simulation.integrator, simulation.gravity = "leapfrog", "basic"
        simulation.dt, simulation.softening = DT, SOFTENING
        for x, y, mass in bodies:
            simulation.add(m=mass, x=x, y=y)
        elapsed = seconds(lambda: simulation.steps(STEPS))
        peer_velocities[:] = [particle.vx for particle in simulation.particles]
        return elapsed

    start_up, ours, theirs = best_of(
        5, lambda: scene.generate("--frames", "0"), scene.generate, peer
    )
    velocities = (float(row["vx"]) for row in scene.table("bodies", "last"))
    apart = max(abs(a - b) for a, b in zip(velocities, peer_velocities, strict=True))
    assert apart < 1e-4 * max(peer_velocities), "the two did not compute the same motion"

    def row(name: str, elapsed: float) -> list[str]:
        step = elapsed / STEPS
        pair = step / (COUNT * (COUNT - 1))
        return [name, f"{step * 1e3:.0f}", f"{pair * 1e9:.2f}", f"{theirs / elapsed:.1f}x"]

    return [
        ["10,000 bodies, direct", "ms a step", "ns an ordered pair", "Speed"],
        row(f"REBOUND {rebound.__version__}", theirs),
        row("Flipbook `simd`", ours - start_up),
    ]
