"""Props: models made of TRI parts, turned profiles and other props. Each is built once."""

import difflib
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta
from numpy.random import Generator
from PIL import ImageColor
from scipy.spatial import ConvexHull, QhullError
from scipy.spatial.transform import Rotation

from pipeline.files import TOML_VERSION, Table, blaming_key, folded, read_toml
from pipeline.levels import growths, lettering
from pipeline.levels.ornament import seeded
from pipeline.levels.prop_files import MAX_DEPTH, USUAL_MATERIAL, own_props, prop_files
from pipeline.models.shape import Shape, shape_of, transformed
from pipeline.models.surface import load_surface
from yellowman.arrays import Floats
from yellowman.directions import turned
from yellowman.errors import UserError
from yellowman.world.mesh import SPACING, Mesh, MeshBuilder
from yellowman.world.plan import Material, Prop
from yellowman.world.things import Colour, Coordinate, Count, Name

MAX_VERTICES = 200_000
MAX_LIGHTS = 1000
_MATERIALS = [material.name.lower() for material in Material if material != Material.SKY]
_Triple = tuple[Coordinate, Coordinate, Coordinate]
_Size = Annotated[float, Meta(ge=0.001, le=100)]
_CARD = np.array([(0.5, 0, 0), (-0.5, 0, 0), (-0.5, 0, 1), (0.5, 0, 1)])
_LIGHT_FIELDS = 8
_Stamp = tuple[Path, int, int] | None


class Part(Table, frozen=True):
    file: Name | None = None
    prop: Name | None = None
    one_of: Annotated[tuple[Name, ...], Meta(max_length=100)] = ()
    card: tuple[_Size, _Size] | None = None
    text: Name | None = None
    growth: str | None = None
    lathe: Annotated[tuple[tuple[Coordinate, Coordinate], ...], Meta(max_length=1000)] = ()
    sides: Annotated[int, Meta(ge=3, le=64)] = 10
    material: str = USUAL_MATERIAL
    colour: Colour = "#ffffff"
    tip: Colour | None = None
    fade: tuple[Coordinate, Coordinate] | None = None
    grain: Annotated[float, Meta(ge=0.2, le=100)] = SPACING
    scale: float | list[float] = 1.0
    turn: _Triple = (0, 0, 0)
    at: _Triple = (0, 0, 0)
    count: Count = 1
    step: _Triple = (0, 0, 0)
    scatter: tuple[_Size, _Size] | None = None
    around: Count = 1
    mirror: bool = False
    solid: bool = False

    def __post_init__(self) -> None:
        sizes = np.abs(self.scale)
        shapes = self.file, self.prop, self.one_of, self.card, self.text, self.growth
        if self.growth and self.growth not in growths.GROWTHS:
            raise ValueError(f"`growth` is one of {', '.join(growths.GROWTHS)}")
        if sum(map(bool, (*shapes, self.lathe[1:]))) != 1:
            others = "`one_of`, `card`, `text`, `growth`, or a `lathe` of two points or more"
            raise ValueError(f"a part has one of `file`, `prop`, {others}")
        if self.fade and self.fade[0] == self.fade[1]:
            raise ValueError("`fade` is two different heights")
        if self.material not in _MATERIALS:
            raise ValueError(f"`material` is one of {', '.join(_MATERIALS)}")
        if sizes.size not in (1, 3) or not ((sizes >= 1e-3) & (sizes <= 100)).all():
            raise ValueError("`scale` is one number or three, each from 0.001 to 100 in size")


class Flame(Table, frozen=True):
    at: _Triple
    size: Annotated[float, Meta(ge=0.1, le=3)] = 0.42


class Lamp(Table, frozen=True):
    at: _Triple
    size: Annotated[float, Meta(ge=0.1, le=3)] = 1
    colour: Colour = "#ffffff"
    cone: Annotated[float, Meta(ge=5, le=180)] = 180
    """In degrees from straight down."""


class PropText(Table, frozen=True):
    parts: Annotated[list[Part], Meta(min_length=1, max_length=1000)]
    flames: Annotated[tuple[Flame, ...], Meta(max_length=MAX_LIGHTS)] = ()
    solid: bool = False
    wall: bool = False
    lamps: Annotated[tuple[Lamp, ...], Meta(max_length=MAX_LIGHTS)] = ()
    width: Annotated[float, Meta(ge=0.5, le=100)] | None = None
    version: int = TOML_VERSION


class Model(NamedTuple):
    mesh: Mesh
    solids: list[Floats]
    """Each is the points (N, 3) that one upright prism holds."""
    flames: Floats
    """(N, 8): the place and size of each, then a lamp's colour and cone: NaN for a flame."""
    on_wall: bool = False
    width: float | None = None
    """How much of a wall it takes as a front."""


class _Built(NamedTuple):
    model: Model
    depth: int
    """How many props deep it goes."""
    files: dict[str, _Stamp]
    """All that it was made from, by name."""


_BUILT: dict[Path, _Built] = {}
"""Each prop's latest model, since an editor compiles the same map again and again."""


class Props:
    """Finds props in the `props` folder beside a map, and then among those shipped."""

    def __init__(
        self, map_path: Path, kinds: Sequence[str] = (), folder: Path | None = None
    ) -> None:
        """`kinds` are the other names that a misspelt one may have been meant for."""
        self._kinds = kinds
        self._files = prop_files(folder or own_props(map_path))
        self._models: dict[str, _Built] = {}
        self._stamps: dict[str, _Stamp] = {}
        self._shapes: dict[str, Shape] = {}

    def model(self, name: str, within: tuple[str, ...] = ()) -> Model:
        if name in within or len(within) > MAX_DEPTH:
            chain = " > ".join((*within, name))
            raise UserError(f"contains itself, or is over {MAX_DEPTH} props deep: {chain}.")
        if name not in self._models:
            path = self._find(f"{name}.toml")
            built = _BUILT.get(path)
            if not built or len(within) + built.depth > MAX_DEPTH or self._is_stale(built):
                try:
                    built = _BUILT[path] = self._read(path, (*within, name))
                except UserError as error:
                    raise UserError(error.cause, error.path or path, error.line) from error
            self._models[name] = built
        return self._models[name].model

    def _read(self, path: Path, within: tuple[str, ...]) -> _Built:
        files = {path.name: self._stamp(path.name)}
        text = read_toml(path, PropText)
        files |= {part.file: self._stamp(part.file) for part in text.parts if part.file}
        model, depth = self._build(text, path, within), 0
        for name in {name for part in text.parts for name in (part.prop, *part.one_of) if name}:
            files |= self._models[name].files
            depth = max(depth, 1 + self._models[name].depth)
        return _Built(model, depth, files)

    def _is_stale(self, built: _Built) -> bool:
        return any(self._stamp(file) != stamp for file, stamp in built.files.items())

    def _stamp(self, file: str) -> _Stamp:
        """Which file has that name, when it was written and its size."""
        if file not in self._stamps:
            try:
                status = (path := self._files[folded(file)]).stat()
                self._stamps[file] = path, status.st_mtime_ns, status.st_size
            except (KeyError, OSError):
                self._stamps[file] = None
        return self._stamps[file]

    def _find(self, file: str) -> Path:
        if path := self._files.get(folded(file)):
            return path
        known = [*self._files, *(f"{kind}.toml" for kind in self._kinds)]
        close = difflib.get_close_matches(file.lower(), known, 1, 0.8)
        remedy = f"Did you mean {close[0].removesuffix('.toml')!r}?" if close else "Put it there."
        raise UserError(f"needs {file!r}, which is not in props/ beside the map. {remedy}")

    def _build(self, text: PropText, path: Path, within: tuple[str, ...]) -> Model:
        mesh, solids = MeshBuilder(), []
        random = seeded(within[-1].lower())
        lights = [(*flame.at, flame.size, *[math.nan] * 4) for flame in text.flames]
        for lamp in text.lamps:
            lights += [
                (*lamp.at, lamp.size, *linear(lamp.colour), math.cos(math.radians(lamp.cone)))
            ]
        flames = [np.reshape(lights, (-1, _LIGHT_FIELDS))]
        lit = len(lights)
        for index, part in enumerate(text.parts):
            with blaming_key(path, "parts", index):
                pieces, matrix = self._pieces(part, within)
                copies = part.count * part.around * (1 + part.mirror)
                largest = max(len(piece.mesh.position) for piece in pieces)
                if mesh.count + copies * largest > MAX_VERTICES:
                    raise UserError(f"has over {MAX_VERTICES:,} vertices. Use fewer parts.")
                if (lit := lit + copies * max(len(piece.flames) for piece in pieces)) > MAX_LIGHTS:
                    raise UserError(f"has over {MAX_LIGHTS:,} flames and lamps. Use fewer.")
            for turn, shift in _copies(part, random):
                piece = pieces[random.integers(len(pieces))]
                tint = _tinted(piece, part) * _faded(piece, part)
                mesh.stamp(piece.mesh, turn @ matrix, shift, tint)
                held = [piece.mesh.position] if part.solid else piece.solids
                solids += [points @ (turn @ matrix).T + shift for points in held]
                flames.append(moved_flames(piece.flames, turn @ matrix, shift))
        whole = mesh.finish()
        solids = [whole.position] if text.solid else solids
        return Model(whole, solids, np.concatenate(flames), text.wall, text.width)

    def _pieces(self, part: Part, within: tuple[str, ...]) -> tuple[list[Model], Floats]:
        """What a copy of a part may be, and the matrix that it has yet to go through."""
        matrix = Rotation.from_euler("xyz", part.turn, degrees=True).as_matrix() * part.scale
        if names := (part.prop,) if part.prop else part.one_of:
            return [self.model(name, within) for name in names], matrix
        mesh, material = MeshBuilder(part.grain), Material[part.material.upper()]
        if part.card:
            mesh.polygon(_CARD * (part.card[0], 0, part.card[1]), material)
        elif part.text:
            lettering.write(mesh, part.text, material)
        elif part.growth:
            growths.grow(mesh, part.growth, material, seeded((within[-1].lower(), part.at)))
        elif part.file is None:
            length = np.hypot(*np.diff(part.lathe, axis=0).T).sum()
            _check_size(part.sides * length / (3 * part.grain))
            mesh.lathe((0, 0, 0), part.lathe, material, part.sides)
        else:
            # Scaled first, so that its picture is not stretched.
            shape, matrix = transformed(self._shape(part.file), matrix), np.eye(3)
            _check_size(_fewest_vertices(shape.points[shape.faces], part.grain))
            for face, two_sided in zip(shape.faces, shape.two_sided, strict=True):
                for corners in _flat_polygons(shape.points[face]):
                    for way in (1, -1)[: 1 + two_sided]:
                        mesh.polygon(corners[::way], material)
        if not mesh.count:
            raise UserError("has a part with no area. Give it some, or take it out.")
        return [Model(mesh.finish(), [], np.zeros((0, _LIGHT_FIELDS)))], matrix

    def _shape(self, file: str) -> Shape:
        if file not in self._shapes:
            surface = load_surface(path := self._find(file))
            surface.log_warnings(path)
            if 3 * len(surface.triangles) > MAX_VERTICES:
                raise UserError(f"has over {MAX_VERTICES // 3:,} triangles. Use fewer.", path)
            self._shapes[file] = shape_of(surface)
        return self._shapes[file]


def _check_size(fewest_vertices: float) -> None:
    """Refuse a part before it is divided by its grain, which could fill the memory."""
    if fewest_vertices > MAX_VERTICES:
        cause = f"has a part that needs over {MAX_VERTICES:,} vertices."
        raise UserError(f"{cause} Lengths are in metres: make it smaller, or raise its `grain`.")


def _fewest_vertices(quads: Floats, grain: float) -> float:
    """Of faces (N, 4, 3), within them and along their edges, at the coarsest: twice the grain."""
    a, b, c, d = quads.transpose(1, 0, 2) / (2 * grain)
    area = np.linalg.norm(np.cross(c - a, d - b), axis=1).sum() / 2
    return float(area + np.linalg.norm([b - a, c - b, d - c, a - d], axis=2).sum() / 4)


def linear(colour: str) -> Floats:
    """A colour as it is typed, as shares of light."""
    return np.square(np.array(ImageColor.getrgb(colour)) / 255)


def moved_flames(flames: Floats, matrix: Floats, shift: Floats) -> Floats:
    growth = np.cbrt(abs(np.linalg.det(matrix)))
    return np.c_[flames[:, :3] @ matrix.T + shift, flames[:, 3] * growth, flames[:, 4:]]


def prism(points: Floats) -> Prop:
    """The upright prism that holds some points (N, 3)."""
    plan = points[:, :2].astype(float)
    try:
        # Corners that stand out by under a centimetre are dropped, for fewer sides to test.
        outline = plan[ConvexHull(plan, qhull_options="C-0.01").vertices]
    except QhullError as error:
        raise UserError("is solid but has no thickness. Give it some.") from error
    bottom, top = float(points[:, 2].min()), float(points[:, 2].max())
    return Prop(tuple(map(tuple, outline.tolist())), bottom, max(top, bottom + 0.01))


def _tinted(piece: Model, part: Part) -> Floats:
    """Its `colour` turns to that of its `tip` towards what is furthest from its origin."""
    if not part.tip:
        return linear(part.colour)
    reach = np.linalg.norm(piece.mesh.position, axis=1, keepdims=True)
    share = (reach / reach.max()) ** 2
    return linear(part.colour) * (1 - share) + linear(part.tip) * share


def _faded(piece: Model, part: Part) -> Floats | float:
    """The share (V, 1) of its colour that each vertex keeps."""
    if not part.fade:
        return 1.0
    full, none = part.fade
    return np.clip((piece.mesh.position[:, 2:] - none) / (full - none), 0, 1) ** 2


def _copies(part: Part, random: Generator) -> list[tuple[Floats, Floats]]:
    """The turn and the shift of each: in a row, then round the upright, then across x = 0."""
    angles = np.arange(part.around)[:, None] * 360 / part.around
    turns = Rotation.from_euler("z", angles, degrees=True).as_matrix()
    if part.mirror:
        turns = np.r_[turns, np.diag([-1.0, 1, 1]) @ turns]
    row = part.at + np.outer(np.arange(part.count), part.step)
    copies = [(turn, turn @ place) for turn in turns for place in row]
    if part.scatter:
        spins, shifts = random.uniform(0, math.tau, len(copies)), random.random((len(copies), 3))
        shifts = (shifts - 0.5) * (*part.scatter, 0)
        thrown = zip(copies, spins, shifts, strict=True)
        return [(turned(spin) @ turn, place + shift) for (turn, place), spin, shift in thrown]
    return copies


def _flat_polygons(quad: Floats) -> list[Floats]:
    """A face (4, 3) whole if it is flat and convex, and otherwise its triangles with any area."""
    sides = np.roll(quad, -1, axis=0) - quad
    bends = np.cross(sides, np.roll(sides, -1, axis=0))
    areas = np.linalg.norm(bends, axis=1)
    if areas.min() > 1e-9 and (bends @ bends[0] > 0.9999 * areas * areas[0]).all():
        return [quad]
    halves = ((quad[:3], areas[0]), (quad[[0, 2, 3]], areas[2]))
    return [corners for corners, area in halves if area > 1e-9]
