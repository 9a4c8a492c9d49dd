// How every surface is lit: fires, the moon, the night sky and moving lights.
#pragma include "develop.glsl"

uniform sampler2DShadow moon_shadow;
uniform vec3 moon;
uniform vec4 glows[4];  // position and power
uniform int glow_count;

// The level's look.
uniform vec3 MOONLIGHT;
uniform vec3 SKYLIGHT;
uniform vec3 GLOOM;
uniform vec3 GLOW;

#ifndef GATHERS_FIRES
in vec3 FIRE;  // from fires.glsl
#endif

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 colour;
    float gloss;
};

float highlight(vec3 mirrored, vec3 towards) {
    float near = max(dot(mirrored, towards), 0.0);
    near *= near;
    near *= near;
    near *= near;
    return near * near;
}

// The light that falls on a point from all but the moon.
// `fire` is from gather_fires. `openness` is to the surroundings and to the sky.
vec3 diffuse(vec3 position, vec3 normal, vec4 fire, vec2 openness) {
    vec3 around = FIRE * fire.w + GLOOM + SKYLIGHT * openness.y;
    vec3 light = FIRE * max(dot(normal, fire.xyz), 0.0)
        + around * openness.x * (0.85 + 0.3 * normal.z + 0.25 * dot(normal.xy, moon.xy));
    for (int i = 0; i < glow_count; ++i) {
        vec3 way = glows[i].xyz - position;
        float squared = dot(way, way);
        float facing = max(dot(normal, way), 0.0) * inversesqrt(squared + 1e-4);
        light += GLOW * (glows[i].w * facing * max(1.0 / (0.6 + squared) - 0.02, 0.0));
    }
    return light;
}

vec3 shade(Surface surface, vec4 fire, float moonlit, vec2 openness) {
    vec3 mirrored = reflect(normalize(surface.position - eye), surface.normal);
    float warm = max(dot(surface.normal, fire.xyz), 0.0);
    float cold = max(dot(surface.normal, moon), 0.0) * moonlit;
    vec3 light = diffuse(surface.position, surface.normal, fire, openness) + MOONLIGHT * cold;
    vec3 shine = FIRE * warm * highlight(mirrored, fire.xyz * inversesqrt(dot(fire.xyz, fire.xyz) + 1e-8))
        + MOONLIGHT * cold * highlight(mirrored, moon);

    return surface.colour * light + shine * (0.45 * surface.gloss);
}
