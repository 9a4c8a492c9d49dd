"""A small map under a sea: a square of open water 40 m wide and 10 m deep, and a cave."""

CAVE = (0, 28, -10)


def lagoon(folder, things=""):
    path = folder / "lagoon.toml"
    path.write_text(f"""
game = "reef"

[[room]]
name = "lagoon"
outline = [[-20, -20], [20, -20], [20, 20], [-20, 20]]
floor = -10
height = 11
sky = true
things = [
    {{ kind = "start", at = [0, -12] }},
    {{ kind = "pearl", at = [-14, -16], grid = [5, 2], step = [1, 1] }},
    {things}
]

[[room]]
name = "cave"
outline = [[-4, 20], [4, 20], [4, 33], [-4, 33]]
floor = -10
height = 5
""")
    return path
