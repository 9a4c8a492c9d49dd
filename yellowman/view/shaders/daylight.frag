#version 150
#pragma include "sea.glsl"

// What is behind everything, from above the water.

in vec3 v_position;

out vec4 pixel;

void main() {
    vec3 way = normalize(v_position - eye);
    pixel = toned(way.z > 0.0 ? sky_colour(way) : water_colour(way));
}
