from yellowman.animation.animator import Animator

DT = 1 / 60


def moving(repertoire, speed, count=1, **adverbs):
    animator = Animator(repertoire, count)
    animator.play("move")
    animator.set(speed=speed, **adverbs)
    return animator


def events(animator, seconds, dt=DT):
    """(time, name) of the first character's events."""
    seen = []
    for frame in range(1, round(seconds / dt) + 1):
        animator.update(dt)
        seen += [(frame * dt, name) for name in animator.events if animator.happened(name)[0]]
    return seen
