#version 150
#pragma include "sea.glsl"

in vec3 v_shaded;
in vec3 v_sunlit;
in vec3 v_fog;
in vec4 v_caustics;
in vec3 v_rest;
in vec2 v_grain;
flat in vec2 v_laid;

out vec4 pixel;

void main() {
    float grain = 1.0 + dot(texture(patterns, v_rest.xy - v_rest.z * v_laid).gb - 0.5, v_grain);
    pixel = toned((v_shaded + v_sunlit * caustics(v_caustics)) * grain + v_fog);
}
