"""Plays games at random through the shell, with no picture. `test_soak.py` starts it.

python -m tests.yellowman.games.random_play SECONDS SEED LEAK GAME...
"""

import ctypes
import gc
import json
import random
import sys
import warnings
from collections import Counter

import numpy as np
from panda3d.core import MemoryUsage, PTA_uchar, load_prc_file_data

from yellowman.bindings import SEATS
from yellowman.choices import Picture
from yellowman.games.game import Checkpoints, find_game
from yellowman.jit import KERNELS
from yellowman.memory import sweep_states
from yellowman.session import Session
from yellowman.settings import Settings
from yellowman.view.input import Input
from yellowman.view.offscreen import blind_buffer
from yellowman.world.bodies import Bodies
from yellowman.world.level import Level
from yellowman.world.rooms import Rooms

MOODS = {
    # The chance in each frame that an input changes, the share of them that are down,
    # the pixels that the mouse moves, and the lengths of frames.
    "person": (0.15, 0.2, 60, [0.25]),
    "masher": (0.8, 0.5, 400, [0.0, 0.004, 1 / 60, 0.05, 0.25, 0.25]),
    "cat": (0.01, 0.5, 5000, [0.25]),
    "asleep": (1, 0, 0, [0.25]),
}
BOT_SHARES = (1, 0.9, 0, 0.6)
"""Of the spells in one play after another. Without the bot, few would get past the first room."""
LONGEST_PLAY, READINGS = 900, 120
ENVIRONMENT = {
    "ALSOFT_DRIVERS": "null",
    "PYTHONMALLOC": "malloc",
    # glibc takes all its room at once. Each time that it took more, it would count as its own
    # whatever Panda3D's allocator had reserved meanwhile, used or not.
    "MALLOC_TOP_PAD_": str(1 << 30),
}
"""What the readings of memory need."""


class BlindWindow:
    """All that the shell asks of a window. Scenes move on it, but are not drawn."""

    is_open, was_left, pointer, mouse = True, False, None, (0.0, 0.0)

    def __init__(self, output, settings):
        self.output, self.input, self.pads = output, Input(settings), [{}, {}]

    def frame(self):
        sweep_states()
        self.input.next_frame(*self.pads)

    def _ignore(self, *_):
        pass

    show = capture_mouse = set_title = close = _ignore


class Paws:
    """They work every key, button and stick that a game binds, but those that leave play."""

    def __init__(self, window, settings, game, chance):
        self._window, self._chance = window, chance
        actions = {name for seat in SEATS[game.scheme] for name in seat.values()} - {"pause"}
        self._keys, self._pushes = (
            sorted(
                {
                    part
                    for action in actions
                    for name in settings.bindings[device, action]
                    for part in name.split("+")
                }
            )
            for device in ("key", "pad")
        )

    def move(self, mood):
        """Returns how long the frame is to take."""
        (changing, down, pixels, frames), window, chance = MOODS[mood], self._window, self._chance
        for key in self._keys:
            if chance.random() < changing:
                is_down = chance.random() < (0.7 if (mood, key) == ("person", "w") else down)
                (window.input.key_down if is_down else window.input.key_up)(key)
        for pad in window.pads:
            for name in self._pushes:
                if chance.random() < changing:
                    pad.pop(name, None)
                    if chance.random() < down / 3:
                        pad[name] = chance.choice([1.0, chance.random(), 1e-9])
        window.mouse = chance.gauss(0, pixels), chance.gauss(0, pixels / 3)
        window.pointer = tuple(chance.uniform(0, side) for side in window.output.get_size())
        return chance.choice(frames)


def bodies_of(owner, rooms=None, place="", seen=None):
    """Every pool that a game's objects hold, with the rooms of its nearest owner that has some."""
    seen = set() if seen is None else seen
    if id(owner) in seen:
        return
    seen.add(id(owner))
    if isinstance(owner, Bodies):
        yield place, owner, rooms
    elif isinstance(owner, list):
        for each in owner:
            yield from bodies_of(each, rooms, place, seen)
    elif type(owner).__module__.startswith("yellowman") and hasattr(owner, "__dict__"):
        parts = vars(owner)
        held = [each.rooms if isinstance(each, Level) else each for each in parts.values()]
        rooms = next((each for each in held if isinstance(each, Rooms)), rooms)
        for name, each in parts.items():
            yield from bodies_of(each, rooms, f"{place}.{name}", seen)


def check_bodies(match):
    """Returns how many there are."""
    rules, seen, count, is_among_them = match.rules, set(), 0, False
    for owner, name in ((rules, "rules"), (match.scene, "scene")):
        for place, bodies, rooms in bodies_of(owner, None, name, seen):
            live = bodies.live()
            position, room = bodies.position[live], bodies.room[live]
            assert np.isfinite([position, bodies.velocity[live]]).all(), f"{place} is not finite"
            count += len(live)
            if owner is rules:
                for each in np.unique(room):
                    planes = rooms.planes_of(each)
                    depth = position[room == each] @ planes[:, :3].T + planes[:, 3]
                    assert depth.min() > -0.01, f"{place} is {-depth.min()} m out of room {each}"
                is_among_them |= (np.linalg.norm(position - rules.whereabouts, axis=1) < 2).any()
    assert is_among_them, f"the player is in no room, at {rules.whereabouts}"
    assert all(np.isfinite(stage.camera.get_mat()).all() for stage in match.stages)
    return count


class _Heap(ctypes.Structure):
    """glibc's `mallinfo2`."""

    _fields_ = [
        (name, ctypes.c_size_t)
        for name in ("a", "b", "c", "d", "mapped", "e", "f", "in_use", "g", "h")
    ]


def megabytes_in_use():
    """Of Python, NumPy, numba and OpenAL by glibc's count, and of Panda3D by its own.

    The resident size would hide a leak of several megabytes in the holes of the heap.
    """
    gc.collect()
    read = getattr(ctypes.CDLL(None), "mallinfo2", None) if sys.platform == "linux" else None
    if not read:
        return None
    read.restype = _Heap
    heap = read()
    pandas = MemoryUsage.get_panda_heap_single_size() + MemoryUsage.get_panda_heap_array_size()
    return (heap.mapped + heap.in_use + pandas + MemoryUsage.get_panda_mmap_size()) / 1e6


class RandomPlay:
    def __init__(self, session, game, seed, seconds):
        self.session, self.game, self.chance = session, game, random.Random(f"{game.name} {seed}")
        self.paws = Paws(session.window, session.settings, game, self.chance)
        self.tally, self.levels, self.spell = Counter(), set(), min(12, seconds / 20)
        # A sample is too short for the bot to have a whole play to itself.
        self.plays = 0 if seconds > LONGEST_PLAY else len(BOT_SHARES) - 1
        self.mood, self.until = "", 0.0
        session.load(game)

    def frame(self):
        session, chance = self.session, self.chance
        rules = session.match.rules
        if session.menus.pages or rules.seconds > LONGEST_PLAY:
            self._go_on(rules)
        elif session.seconds >= self.until or (
            session.attempt.bot and rules.outcome != "unfinished"
        ):
            is_bot = chance.random() < BOT_SHARES[self.plays % len(BOT_SHARES)]
            is_bot &= rules.outcome == "unfinished"
            session.attempt.bot = (
                (session.attempt.bot or self.game.make_bot(rules)) if is_bot else None
            )
            self.mood = "asleep" if is_bot else chance.choice(["person", *MOODS])
            self.until = session.seconds + chance.expovariate(1 / self.spell)
        seconds = self.paws.move(self.mood)
        self.tally["seconds of the bot" if session.attempt.bot else "seconds at random"] += seconds
        session.frame(seconds)
        self.levels.add(session.match.rules.level_index)

    def _go_on(self, rules):
        session, chance = self.session, self.chance
        self.tally[rules.outcome] += 1
        session.menus.close()
        self.until = 0.0
        can_retry = isinstance(rules, Checkpoints) and rules.has_checkpoint
        if rules.outcome == "lost" and can_retry and chance.random() < 0.7:
            self.tally["retries"] += 1
            return session.retry()
        self.plays += 1
        for option in self.game.options:
            if not isinstance(option, Picture):
                session.preferences.choose(self.game, option.name, chance.choice(option.values))
        return session.restart(chance.choice(list(self.game.difficulties)))


def kernels():
    return {f"{each.__name__}{types}" for each in KERNELS for types in each.signatures}


def play(session, game, seconds, seed, leak):
    """`leak` is the megabytes to lose on purpose over the whole time, half of them in Panda3D."""
    session.seconds, lost, readings, most = 0.0, [], [], 0
    player, checked = RandomPlay(session, game, seed, seconds), 0.0
    loaded = kernels()
    while session.seconds < seconds:
        try:
            player.frame()
            if session.seconds >= checked + 1:
                checked, most = session.seconds, max(most, check_bodies(session.match))
        except Exception as error:
            error.add_note(f"{game.name}, seed {seed}, at {session.seconds:.2f} s: {player.mood}")
            raise
        if session.seconds >= seconds * len(readings) / READINGS:
            size = round(leak * 1e6 / READINGS / 2)
            lost += bytearray(size), PTA_uchar.empty_array(size)
            session.sound.update(60)  # Each loop that is sounding holds half a megabyte.
            readings.append((session.match.rules.level_index, megabytes_in_use()))
    tally = {name: round(count) for name, count in sorted(player.tally.items())}
    tally |= {"levels": len(player.levels), "bodies": most}
    return {"tally": tally, "readings": readings, "late kernels": sorted(kernels() - loaded)}


def main(seconds, seed, leak, *names):
    warnings.simplefilter("error", RuntimeWarning)  # NumPy's, of a NaN or an overflow.
    # The blind pipe would never free a shadow map's pixels, as OpenGL's does. These have none.
    load_prc_file_data("soak", "force-parasite-buffer true")
    settings = Settings(quality="low")
    with blind_buffer() as output:
        session = Session(BlindWindow(output, settings), settings, int(seed), None, autoplay=False)
        how = float(seconds), int(seed), float(leak)
        print(json.dumps({name: play(session, find_game(name), *how) for name in names}))


if __name__ == "__main__":
    main(*sys.argv[1:])
