#version 150
#define QUALITY 2
#pragma include "scenery_fragment.glsl"
