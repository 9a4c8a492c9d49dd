#version 150
#define QUALITY 0
#define CUTAWAY
#pragma include "scenery_fragment.glsl"
