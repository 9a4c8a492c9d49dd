#version 150
#define QUALITY 2
#pragma include "cubes_vertex.glsl"
