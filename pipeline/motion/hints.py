"""What a joint's name suggests. Names only break ties: the geometry decides."""

import re
from collections.abc import Sequence

_WORDS = {
    "UpperLeg": "upleg|upperleg|thigh|femur",
    "LowerLeg": "lowerleg|lowleg|loleg|knee|shin|calf|tibia",
    "Foot": "foot|ankle",
    "Toes": "toe|ball",
    "UpperArm": "upperarm|uparm|humerus|shldr",
    "LowerArm": "lowerarm|lowarm|loarm|forearm|elbow|radius",
    "Hand": "hand|wrist",
    "Head": "head",
}
_HELPER = re.compile(
    "twist|roll|helper|pole|target|thumb|index|middle|pinky|ring|finger|top|end$|nub"
)
_ACCESSORY = re.compile(
    "(wing|hair|ponytail|tail|skirt|cape|cloak|coat|sleeve|hat|ear|horn|weapon|sword|quiver|ik)s?"
)


def suggests(name: str, bone: str) -> bool:
    """`bone` is a humanoid name without its side."""
    letters = "".join(_words(name.rpartition(":")[2]))
    return bool(re.search(_WORDS[bone], letters)) and not _HELPER.search(letters)


def first_called(names: Sequence[str], bone: str) -> int:
    """The index of the first name to suggest a bone, or -1. Later ones are its parts."""
    return next((at for at, name in enumerate(names) if suggests(name, bone)), -1)


def is_accessory(name: str) -> bool:
    return any(map(_ACCESSORY.fullmatch, _words(name.rpartition(":")[2])))


def is_thumb(name: str) -> bool:
    return "thumb" in name.lower()


def marks_an_end(name: str) -> bool:
    return _words(name)[-1:] in (["end"], ["nub"])


def side_of(name: str) -> int:
    """-1 for left, 1 for right and 0 where the name does not say."""
    words = _words(name)
    left = any(word == "l" or word.startswith("left") for word in words)
    right = any(word == "r" or word.startswith("right") for word in words)
    return right - left


def _words(name: str) -> list[str]:
    return re.findall("[a-z]+", re.sub("(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])", " ", name).lower())
