#version 150
#define QUALITY 0
#pragma include "cubes_fragment.glsl"
