#version 150
#pragma include "lighting.glsl"

uniform float sky_share;
uniform float flush;  // from a blow
uniform float solid;

in vec3 v_position;
in vec3 v_normal;
in vec3 v_colour;
in vec4 v_fire;
in vec3 v_moon;
in float v_glow;
in float v_kept;

out vec4 pixel;

void main() {
    if (v_kept < 0.5 || solid <= fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698)))) {
        discard;
    }
    vec3 normal = normalize(v_normal);
    Surface surface = Surface(v_position, normal, 0.62 * v_colour, 0.5);
    // Some light of his own keeps him yellow under a blue moon, and a rim lifts him off the dark.
    vec3 key = normalize(normalize(eye - v_position) + vec3(0.0, 0.0, 0.7));
    float rim = 1.0 - abs(dot(normal, normalize(eye - v_position)));
    vec3 own = v_colour * vec3(1.0, 0.85, 0.6) * (0.03 + 0.15 * max(dot(normal, key), 0.0))
        + MOONLIGHT * (0.07 * rim * rim * rim);
    vec3 colour = shade(surface, v_fire, textureLod(moon_shadow, v_moon, 0.0), vec2(1.0, sky_share));
    colour = mix(colour + own, 1.2 * v_colour, v_glow);
    pixel = develop(mix(colour, vec3(1.2, 0.05, 0.02), flush * (0.12 + 0.8 * rim * rim)), v_position);
}
