#version 150
#pragma include "waves.glsl"

// The surface from below: the sky in a rippling window, and the depths mirrored round it.

in vec3 v_position;

out vec4 pixel;

void main() {
    float range = distance(v_position, eye);
    vec3 way = (v_position - eye) / range, normal = wave_normal(v_position.xy, range);
    // The window is wider than real water's, so that a swimmer who looks ahead sees it.
    float facing = dot(way, normal), window = smoothstep(0.3, 0.55, facing);
    vec3 bent = normalize(way + vec3(1.5 * normal.xy, -0.25));
    vec3 water = water_colour(way);
    vec3 mirrored = water * (1.25 + 4.0 * (facing - way.z)) + vec3(0.25, 0.4, 0.35) * smoothstep(0.03, 0.16, facing - way.z) * way.z;
    vec3 sky = sky_colour(vec3(bent.xy, abs(bent.z))) * vec3(0.45, 0.85, 0.8) + FOG;
    pixel = toned(mix(water, mix(mirrored, sky, window), passing(range)));
}
