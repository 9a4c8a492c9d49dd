#version 150
#define QUALITY 1
#pragma include "cubes_vertex.glsl"
