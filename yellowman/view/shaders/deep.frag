#version 150
#pragma include "sea.glsl"

// What is behind everything, from under the water.

in vec3 v_position;

out vec4 pixel;

void main() {
    pixel = toned(water_colour(normalize(v_position - eye)));
}
