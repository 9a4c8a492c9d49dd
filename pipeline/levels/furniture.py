"""The things that a map places: their triangles, their solids and their fires."""

import math

import numpy as np
from numpy.random import Generator
from scipy.spatial import ConvexHull

from pipeline.levels import schema
from pipeline.levels.layout import RoomError, nearest_wall, show
from yellowman.arrays import Floats
from yellowman.world import masonry
from yellowman.world.mesh import TEXTURE_METRES, UP, MeshBuilder, grid_triangles, unit
from yellowman.world.plan import Material, Prop, Room, circle, rectangle
from yellowman.world.polygons import distance

TORCH_SIZE = 0.42
_COALS = (0.3, 0.06, 0.03)


class Furnisher:
    def __init__(self, mesh: MeshBuilder) -> None:
        self.mesh = mesh
        self.props: list[Prop] = []
        self.fires: list[tuple[Floats, float, bool, int]] = []
        """The fields of `Fires`, a row for each."""
        self.starts: list[tuple[Room, Floats]] = []

    def place(self, thing: schema.Thing, room: Room, random: Generator) -> None:
        what = f"has a {type(thing).__name__.lower()} at {show(thing.at)}"
        if isinstance(thing, schema.Hanging):
            _, foot, inward = nearest_wall(room, thing.at)
        elif room.inset(*thing.at) > 0:
            foot = np.array([*thing.at, room.floor_at(*thing.at)])
        else:
            raise RoomError(room.name, f"{what}, outside its outline. Move it inside.")
        match thing:
            case schema.Start():
                self.starts.append((room, np.r_[foot, math.radians(thing.facing)]))
            case schema.Brazier():
                self._brazier(foot, thing)
            case schema.Pillar():
                shape = thing.radius, thing.height, thing.broken
                self.props.append(masonry.column(self.mesh, foot, *shape))
                for _ in range(4 * thing.broken):
                    jag = random.normal(0, 0.25 * thing.radius, 3) + (thing.height - 0.1) * UP
                    self._stone(foot + jag, 0.62 * thing.radius, random)
            case schema.Tower():
                self._tower(foot, thing, random)
            case schema.Tomb():
                self._tomb(foot, math.radians(thing.facing))
            case schema.Barrel():
                self._barrel(foot)
            case schema.Rubble():
                self._rubble(room, foot, thing.radius, random)
            case schema.Torch():
                self._torch(foot + thing.height * UP, inward)
            case schema.Banner():
                self._banner(foot + thing.height * UP, inward, min(3.6, thing.height * 0.6), random)
            case schema.Ivy():
                self._ivy(foot, inward, thing.height, random)
            case schema.Gate():
                self._gate(foot, inward, thing.width, random)
        if isinstance(thing, schema.Brazier | schema.Torch):
            flame = self.fires[-1][0] + self.fires[-1][1] * UP
            if any(distance(bound, tuple(flame)) < 0 for bound in room.bounds):
                raise RoomError(room.name, f"{what} with no room for its flame. Put it lower.")

    def weeds(self, room: Room, random: Generator) -> None:
        """Tufts of grass along the walls of an open room."""
        for (start, end), wall in zip(room.edges, room.walls, strict=True):
            for _ in range(round(math.dist(start, end) * 1.6)):
                spot = start + np.subtract(end, start) * random.random()
                spot += np.multiply(wall[:2], 0.15 + random.exponential(0.45))
                if room.inset(*spot) > 0.1:
                    self._tuft(np.array([*spot, room.floor_at(*spot)]), random)

    def tracery(self, window: Room) -> None:
        """A mullion and a transom, which show in the moonlight on the floor."""
        middle = np.array([*np.mean(window.outline, axis=0), window.floor])
        across, deep = np.array([*window.across, 0]), np.array([*window.axis, 0]) * 0.14
        width = float(np.ptp(window.arch()[:, 0]))
        upright = (across * 0.11, deep, (window.height + window.rise) * UP)
        self.mesh.block(middle - across * 0.055, upright, Material.DRESSED)
        for share in (0.5, 1.0):
            corner = middle - across * width / 2 + window.height * share * UP
            self.mesh.block(corner, (across * width, deep * 0.8, 0.09 * UP), Material.DRESSED)

    def _solid(self, foot: Floats, radius: float, height: float, sides: int = 8) -> None:
        outline = circle((foot[0], foot[1]), radius, sides)
        self.props.append(Prop(outline, foot[2] - 0.5, foot[2] + height))

    def _brazier(self, foot: Floats, brazier: schema.Brazier) -> None:
        if brazier.plinth:
            self.props.append(masonry.column(self.mesh, foot, 0.42, brazier.plinth))
            foot = foot + brazier.plinth * UP
        base = ((0.48, -0.2), (0.48, 0.12), (0.38, 0.17), (0.22, 0.3), (0.18, 0.55), (0.27, 0.64))
        self.mesh.lathe(foot, (*base, (0, 0.64)), Material.DRESSED)
        bowl = ((0.15, 0.62), (0.38, 0.72), (0.5, 0.9), (0.56, 0.93), (0.56, 0.98), (0.47, 0.98))
        self.mesh.lathe(foot, bowl, Material.IRON, 16)
        self.mesh.lathe(foot, ((0.48, 0.95), (0.25, 1.02), (0, 1.04)), Material.COBBLE, 8, _COALS)
        for angle in np.linspace(0, math.tau, 10, endpoint=False):
            out = np.array([math.cos(angle), math.sin(angle), 0])
            edges = (np.cross(UP, out) * 0.05, out * 0.025, 0.27 * UP + 0.07 * out)
            self.mesh.block(foot + out * 0.52 + 0.92 * UP, edges, Material.IRON)
        self._solid(foot, 0.5, 0.98)
        self.fires.append((foot + UP, 1.0, brazier.lit, self.mesh.room))

    def _torch(self, at: Floats, inward: Floats) -> None:
        side, head = np.cross(UP, inward), at + inward * 0.42
        plate = (side * 0.14, inward * 0.03, 0.5 * UP)
        self.mesh.block(at - side * 0.07 - 0.65 * UP, plate, Material.IRON)
        arm = (side * 0.04, 0.05 * UP, inward * 0.42 + 0.22 * UP)
        self.mesh.block(at - side * 0.02 - 0.55 * UP, arm, Material.IRON)
        cup = ((0, -0.5), (0.035, -0.4), (0.04, -0.18), (0.12, -0.06), (0.14, 0.04), (0, 0.02))
        self.mesh.lathe(head, cup, Material.IRON, 8)
        self.fires.append((head, TORCH_SIZE, True, self.mesh.room))

    def _tower(self, foot: Floats, tower: schema.Tower, random: Generator) -> None:
        radius, top = tower.radius, tower.height
        shaft = ((radius + 0.2, -0.5), (radius + 0.2, 0.6), (radius, 1.2), (radius, top - 1.3))
        crown = ((radius + 0.3, top - 0.9), (radius + 0.3, top), (0, top))
        self.mesh.lathe(foot, (*shaft, *crown), Material.ASHLAR, 28)
        merlons = round(radius * 4.5)
        for merlon in range(merlons):
            angle = merlon * math.tau / merlons
            out = np.array([math.cos(angle), math.sin(angle), 0])
            side = np.cross(UP, out) * 0.9
            edges = (side, out * 0.4, random.choice((0.9, 0.9, 0.9, 0.4)) * UP)
            self.mesh.block(
                foot + out * (radius - 0.15) - side / 2 + top * UP, edges, Material.ASHLAR
            )
            if merlon % 2 == 0:
                slit = foot + out * (radius - 0.05) + top * (0.45 + merlon % 4 * 0.11) * UP
                self.mesh.block(slit, (side * 0.2, out * 0.07, 1.2 * UP), Material.IRON, 0.05)
        self._solid(foot, radius + 0.15, top, 16)

    def _tomb(self, foot: Floats, facing: float) -> None:
        for size, bottom, top, taper in (
            ((1.1, 2.3), -0.2, 0.16, 0.0),
            ((0.9, 2.1), 0.16, 0.72, 0.0),
            ((1.06, 2.26), 0.72, 0.82, 0.0),
            ((1.06, 2.26), 0.82, 0.95, 0.4),
        ):
            rings = [
                np.c_[rectangle(tuple(foot[:2]), (size[0] - less, size[1] - less), facing), [z] * 4]
                for less, z in ((0, foot[2] + bottom), (taper, foot[2] + top))
            ]
            self.mesh.hexahedron(np.concatenate(rings)[[0, 1, 3, 2, 4, 5, 7, 6]], Material.DRESSED)
        outline = rectangle(tuple(foot[:2]), (1.06, 2.26), facing)
        self.props.append(Prop(outline, foot[2] - 0.5, foot[2] + 0.95))

    def _barrel(self, foot: Floats) -> None:
        staves = ((0.3, -0.1), (0.37, 0.25), (0.39, 0.48), (0.37, 0.7), (0.31, 0.95), (0.28, 0.92))
        self.mesh.lathe(foot, (*staves, (0, 0.92)), Material.WOOD)
        for height in (0.22, 0.67):
            self.mesh.lathe(foot, ((0.382, height), (0.382, height + 0.06)), Material.IRON)
        self._solid(foot, 0.39, 0.95)

    def _rubble(self, room: Room, foot: Floats, radius: float, random: Generator) -> None:
        for _ in range(round(22 * radius)):
            offset = random.normal(0, 0.45, 2)
            size = 0.06 + 0.36 * math.exp(-3 * offset @ offset) * random.uniform(0.5, 1)
            spot = foot[:2] + offset * radius
            if room.inset(*spot) < 0:
                continue
            self._stone(np.array([*spot, room.floor_at(*spot) + size / 3]), size, random)
        self._solid(foot, 0.5 * radius, 0.4, 6)

    def _stone(self, centre: Floats, size: float, random: Generator) -> None:
        points = np.sign(random.normal(size=(18, 3))) * random.uniform(0.7, 1, (18, 3))
        tumble, _ = np.linalg.qr(np.eye(3) * (0, 0, 2) + random.normal(size=(3, 3)))
        points = centre + points * (1, 0.7, 0.55) @ tumble * size
        hull, tint = ConvexHull(points), random.uniform(0.7, 1.0)
        for corners, plane in zip(points[hull.simplices], hull.equations, strict=True):
            outward = np.cross(*(corners[1:] - corners[0])) @ plane[:3] > 0
            self.mesh.polygon(corners if outward else corners[::-1], Material.DRESSED, tint)

    def _banner(self, top: Floats, inward: Floats, length: float, random: Generator) -> None:
        right = np.cross(UP, inward)
        u, v = np.meshgrid(np.linspace(0, 1, 13), np.linspace(0, 1, 9))
        drop = (1 - v) * (length - 0.5 * (1 - np.abs(2 * u - 1)))
        phase = u * 15 + random.uniform(0, math.tau) + v
        out = 0.2 + 0.05 * np.sin(phase) * (1.1 - v)
        points = top + np.outer(u - 0.5, right * 1.3) + np.outer(out, inward) - np.outer(drop, UP)
        normal = unit(inward - np.outer(0.6 * np.cos(phase) * (1.1 - v), right))
        picture = np.column_stack([u.ravel(), 1 - drop.ravel() / length]) * TEXTURE_METRES
        triangles = grid_triangles(*u.shape)
        self.mesh.add(points, normal, np.cross(UP, normal), picture, triangles, Material.CLOTH)
        rod = (right * 1.6, inward * 0.06, 0.06 * UP)
        self.mesh.block(top - right * 0.8 + inward * 0.17, rod, Material.IRON)

    def _ivy(self, foot: Floats, inward: Floats, height: float, random: Generator) -> None:
        right = np.cross(UP, inward)
        for _ in range(9):
            count = round(height * random.uniform(0.35, 1) / 0.06)
            sway = np.cumsum(random.normal(random.normal(0, 0.012), 0.03, count))
            for step, side in enumerate(sway + random.normal(0, 0.4)):
                stray = random.normal(0, 0.04 + 0.14 * (1 - step / count), 2)
                at = foot + right * (side + stray[0]) + (step * 0.06 + stray[1]) * UP
                normal = unit(inward + 0.3 * UP + random.normal(0, 0.3, 3))
                tip = unit(np.cross(normal, right + random.normal(0, 0.5, 3)))
                shape = np.array(((0, -1.1), (0.85, 0.3), (0, 0.7), (-0.85, 0.3)))
                leaf = shape @ (np.cross(tip, normal), tip) * random.uniform(0.06, 0.11)
                lifted = at + inward * random.uniform(0.06, 0.16)
                self.mesh.polygon(lifted + leaf, Material.LEAF, random.uniform(0.5, 1.3))

    def _tuft(self, foot: Floats, random: Generator) -> None:
        height = random.uniform(0.18, 0.45)
        for lean in random.normal(0, 0.4, (9, 3)) * (1, 1, 0):
            root, side = foot + lean * 0.15, unit(np.cross(UP, lean)) * 0.018
            blade = np.array([root - side, root + side, root + (UP + lean) * height])
            tint = np.outer((0.6, 0.6, 1.7), (1.3, 1.1, 0.9))
            sides = ((0, 1, 2), (2, 1, 0))
            self.mesh.add(blade, UP, (1, 0, 0), blade[:, :2], sides, Material.LEAF, tint)

    def _gate(self, foot: Floats, inward: Floats, width: float, random: Generator) -> None:
        right, middle = np.cross(UP, inward), foot - inward * 0.05
        frame = Room(
            rectangle(tuple(middle[:2]), (width, 0.1), math.atan2(-inward[0], inward[1])),
            floor=foot[2],
            height=2.2,
            roof="vault",
            rise=width * 0.55,
            axis=(inward[0], inward[1]),
        )
        masonry.archway(self.mesh, frame, 1, random)
        self.mesh.polygon(np.array(frame.sides[3][::-1]) + inward * 0.095, Material.WOOD)
        for height in (0.5, 1.3, 2.1):
            strap = (right * width, inward * 0.11, 0.1 * UP)
            self.mesh.block(foot - right * width / 2 + height * UP, strap, Material.IRON)
        seam = (right * 0.05, inward * 0.105, (frame.height + frame.rise) * UP)
        self.mesh.block(foot - right * 0.025, seam, Material.IRON)
