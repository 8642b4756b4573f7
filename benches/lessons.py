"""Ten seconds of film with up to 50 bodies that rub and hang on joints."""

from harness import Scene, Table, best_of, duration

ROOM = {"width": 960, "height": 540, "gravity": 500, "friction": 0.5, "restitution": 0.2}
COLUMNS = "name,x,y,radius,width,height,count,layout,spacing,fixed,angle,vx"
BONDS = ["[bonds]", "a,b,kind,x,y,motor,torque"]
LESSONS = {
    "50 boxes fall into a heap": ["box,300..660,20..400,,20..40,20..30,50,,,,0..90"],
    "25 pendulums": [
        "hook,480,50,2,,,25,line,36,yes",
        "bob,480,250,8,,,25,line,36,,,50..200",
        *BONDS,
        "hook,bob,rod",
    ],
    "A car ploughs through 30 crates": [
        "body,100,500,,100,16",
        "back,65,520,20",
        "front,135,520,20",
        "crate,300..900,400..530,,16,16,30",
        *BONDS,
        "body,back,hinge,65,520,-300,5e7",
        "body,front,hinge,135,520",
    ],
    "49 beads on rods swing": [
        "hook,400,50,2,,,,,,yes",
        "bead,600,50,3,,,49,line,8",
        *BONDS,
        "hook,bead[0],rod",
        "bead,,rod",
    ],
    "40 hinged links whip around a peg": [
        "hook,300,100,3,,,,,,yes",
        "link,540,100,,12,4,40,line,12",
        "peg,380,300,30,,,,,,yes",
        *BONDS,
        "hook,link[0],hinge",
        "link,,hinge",
    ],
}


def run() -> Table:
    scenes = [Scene(ROOM, COLUMNS, ([row] for row in rows)) for rows in LESSONS.values()]
    times = best_of(3, *(scene.generate for scene in scenes))
    rows = ([name, duration(time)] for name, time in zip(LESSONS, times, strict=True))
    return [["Lesson", "Time"], *rows]
