#version 150
#define QUALITY 2
#define CUTAWAY
#pragma include "scenery_fragment.glsl"
