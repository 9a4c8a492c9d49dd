"""What a joint's name suggests. Names only break ties: the geometry decides."""

import re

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


def suggests(name: str, bone: str) -> bool:
    """`bone` is a humanoid name without its side."""
    letters = re.sub("[^a-z]", "", name.rpartition(":")[2].lower())
    return bool(re.search(_WORDS[bone], letters)) and not _HELPER.search(letters)


def side_of(name: str) -> int:
    """-1 for left, 1 for right and 0 where the name does not say."""
    words = re.findall("[a-z]+", re.sub("(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])", " ", name).lower())
    left = any(word == "l" or word.startswith("left") for word in words)
    right = any(word == "r" or word.startswith("right") for word in words)
    return right - left
