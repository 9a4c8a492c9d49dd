// How every surface is lit: fires, the moon, the night sky and glowing balls, then fog and tone.

uniform sampler2DShadow moon_shadow;
uniform vec3 eye;
uniform vec3 moon;
uniform vec4 glows[4];  // position and power
uniform int glow_count;

const vec3 FIRE = vec3(1.0, 0.44, 0.13);
const vec3 MOONLIGHT = vec3(0.38, 0.57, 1.15);
const vec3 SKYLIGHT = vec3(0.06, 0.11, 0.24);
const vec3 GLOOM = vec3(0.036, 0.056, 0.105);
const vec3 GLOW = vec3(0.16, 0.58, 1.25);
const vec3 FOG = vec3(0.012, 0.021, 0.046);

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

// The share of a point's light that gets through the fog.
float clearness(vec3 position) {
    float range = distance(position, eye);
    return 1.0 / (1.0 + range * (0.007 + range * 0.00025));
}

// The light that leaves a point, as the screen should show it.
vec4 develop(vec3 colour, float clear) {
    colour = mix(FOG, colour, clear);
    // A toe keeps the night dark, and a shoulder turns the brightest fire yellow instead of flat.
    colour *= 1.7 * (colour + 0.014) / (colour + 0.04);
    return vec4(sqrt(colour / (1.0 + 0.85 * colour)), 1.0);
}

vec4 develop(vec3 colour, vec3 position) {
    return develop(colour, clearness(position));
}
