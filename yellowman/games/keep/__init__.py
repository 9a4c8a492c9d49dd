"""A ruined keep at night, whose cold braziers Yellow Man lights with thrown energy balls."""

from yellowman.games.game import Game

GAME = Game(
    name="keep",
    title="The Keep",
    line="Relight the fires of the keep",
    goal="Light every cold brazier of the ruined keep.",
    instructions=(
        "Follow the golden wisp and the compass to the next brazier.",
        "Lob an energy ball into it. The arc turns gold when it will catch.",
        "Each fire opens the way on, heals him, and wakes stone sentinels.",
        "Shoot them, or burst a ball among them, before they close in.",
        "If he falls, he can rise again at the last brazier that he lit.",
    ),
    actions={
        "run": "Run",
        "jump": "Jump",
        "throw": "Throw",
        "shoot": "Shoot",
        "view": "Change view",
    },
    difficulties={
        "easy": "Most sentinels walk, their blows are light, and he heals fast.",
        "normal": "Keep moving, and keep them at a distance.",
        "hard": "Most sentinels run, they are tougher, and five blows are enough.",
    },
    won="The keep is alight",
    lost="His light is out",
    retry="Rise at the last brazier",
    loading=("Raising the walls", "Posting the sentinels", "Kindling the torches"),
    music="theme",
    ambience="wind",
    scheme="hero",
    levels=("keep",),
    rules="rules:start",
    bot="bot:Bot",
    scene="scene:KeepScene",
    hud="hud:KeepHud",
    sounds="sounds:KeepSounds",
)
