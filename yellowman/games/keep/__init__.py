"""A ruined keep at night, whose cold braziers Yellow Man lights with thrown energy balls."""
