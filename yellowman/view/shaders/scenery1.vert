#version 150
#define QUALITY 1
#pragma include "scenery_vertex.glsl"
