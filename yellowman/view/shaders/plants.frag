#version 150
#define FADES
#pragma include "seabed_fragment.glsl"
