"""A gas and a pile of 10,000 discs for 600 frames, beside pymunk and Box2D."""

from discs import BOX2D, FRAMES, HEIGHT, PYMUNK, WIDTH, Discs
from harness import VERSUS, Scene, Table, best_of, threaded, versus

# Box2D's steps in a frame and substeps in a step, from the cheapest on.
BOX2D_SETTINGS = [(1, substeps) for substeps in (16, 18, 20, 24, 32, 48)]
WORST_OVERLAP = 0.25


def gas() -> Table:
    discs = Discs(10_000, radius=2, speed=200)
    rows: list[tuple[object, ...]] = [(2, "0..200", 10_000), ("", "", 1, 30, 10, 200)]
    room = {"width": WIDTH, "height": HEIGHT, "frames": FRAMES}
    stirred = Scene(room, "radius,speed,count,width,height,spin", rows)
    ours, with_box, pymunk, box2d = best_of(
        3, discs.scene.generate, stirred.generate, discs.pymunk, discs.box2d
    )
    first, *_, last = (float(row["kinetic"]) for row in discs.scene.table("totals"))

    def row(peer: str, theirs: float) -> list[str]:
        drift = 100 * discs.drift(discs.ends[peer])
        notes = f"energy drift {abs(last / first - 1):.0e} against its {drift:.1f} %"
        return versus("gas", peer, theirs, ours, notes)

    spinning = versus("gas with a box that spins", "Flipbook without it", ours, with_box)
    return [VERSUS, row(PYMUNK, pymunk), row(BOX2D, box2d), spinning]


def pile() -> Table:
    discs = Discs(10_000, radius=3, gravity=500, restitution=0.3)
    for steps, substeps in BOX2D_SETTINGS:
        first_try = discs.box2d(steps, substeps, threshold=20)
        if (overlap := discs.overlap(discs.ends[BOX2D])) <= WORST_OVERLAP:
            break
    one, two, box2d = best_of(
        2,
        discs.scene.generate,
        lambda: discs.scene.generate(threads=2),
        lambda: discs.box2d(steps, substeps, threshold=20),
    )
    notes = f"overlap {discs.overlap(discs.filmed()):.2f} px against its {overlap:.2f} px"
    notes += f" at {steps} x {substeps} substeps"
    return [
        VERSUS,
        versus("pile", BOX2D, min(box2d, first_try), one, notes),
        threaded("pile", one, two),
    ]
