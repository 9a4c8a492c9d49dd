#version 150
#pragma include "materials.glsl"

uniform sampler2DArray colours;
uniform vec3 eye;
uniform float ground;

in vec3 v_image;
in vec3 v_texel;
in vec3 v_colour;

out vec4 pixel;

void main() {
    vec3 sight = v_image - eye;
    vec2 place = eye.xy + sight.xy * ((ground - eye.z) / sight.z);
    vec3 damp = texture(colours, vec3(0.11 * place, BEAM)).rgb;
    float puddle = smoothstep(0.42, 0.64, damp.g), glance = 1.0 + normalize(sight).z;
    float share = glance * mix(0.3 * damp.b * damp.b, 0.25 + 0.6 * damp.b, puddle);
    if (v_texel.z < 0.0) {
        vec2 fall = 1.0 - v_texel.xy * v_texel.xy;
        share = glance * fall.x * fall.x * fall.y * sqrt(max(fall.y, 0.0)) * damp.b * (0.75 + 0.5 * puddle);
    }
    pixel = vec4(min(v_colour, 1.3) * share, 0.0);
}
