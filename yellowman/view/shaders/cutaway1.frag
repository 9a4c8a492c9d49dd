#version 150
#define QUALITY 1
#define CUTAWAY
#pragma include "scenery_fragment.glsl"
