"""What the compiler of a seabed and its drawing agree on. The water's surface is at z = 0."""

import numpy as np

from yellowman.directions import unit
from yellowman.world.plan import Material

SUN = unit(np.array([-0.22, 0.3, 1.0]))
"""The direction towards the sun, from under the water."""
SEABED = Material.FIELDSTONE
"""The ground's vertices have this material, and their v is how rocky it is."""
LANDMARK = 12.0
"""The size in metres that is given to the ground, and to the props that a map places."""
