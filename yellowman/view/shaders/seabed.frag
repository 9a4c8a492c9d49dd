#version 150
#pragma include "seabed_fragment.glsl"
