#version 150
#define QUALITY 0
#pragma include "scenery_fragment.glsl"
