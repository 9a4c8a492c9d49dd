#version 150
#pragma include "lighting.glsl"

uniform sampler2DArray colours;
uniform sampler2DArray reliefs;
uniform sampler2DShadow hero_moon_shadow;
uniform sampler2DShadow hero_fire_shadow;
uniform vec4 hero;  // his feet, and how much of the firelight comes from one side

in vec3 v_position;
in vec3 v_normal;
in vec3 v_tangent;
in vec3 v_texel;
in vec3 v_tint;
in vec4 v_fire;
in vec2 v_openness;
in vec3 v_moon;
in vec3 v_hero_moon;
in vec3 v_hero_fire;

out vec4 pixel;

// How much of a light he hides. The shadow fades with distance, as a soft one would.
float hidden(sampler2DShadow map, vec3 place) {
    vec3 off_centre = abs(place - 0.5);
    if (max(max(off_centre.x, off_centre.y), off_centre.z) > 0.49) {
        return 0.0;
    }
    return (1.0 - textureLod(map, place, 0.0)) * min(1.0, 2.0 - 2.0 * place.z);
}

void main() {
    vec3 colour = texture(colours, v_texel).rgb;
    vec3 relief = texture(reliefs, v_texel).rgb;
    vec2 lean = relief.xy * 2.0 - 1.0;
    vec3 normal = v_normal * sqrt(max(1.0 - dot(lean, lean), 0.01))
        + v_tangent * lean.x + cross(v_normal, v_tangent) * lean.y;

    float moonlit = textureLod(moon_shadow, v_moon, 0.0) * clamp(dot(v_normal, moon) * 8.0, 0.0, 1.0);
    moonlit *= 1.0 - hidden(hero_moon_shadow, v_hero_moon);
    vec4 fire = v_fire;
    fire.xyz *= 1.0 - hero.w * hidden(hero_fire_shadow, v_hero_fire);
    vec3 from_feet = v_position - hero.xyz;
    float under_him = max(1.0 - 2.2 * dot(from_feet, from_feet), 0.0);

    colour *= colour * v_tint * (1.0 - 0.7 * under_him * under_him) * (0.55 + 0.45 * v_openness.x);
    Surface surface = Surface(v_position, normalize(normal), colour, relief.b);
    pixel = develop(shade(surface, fire, moonlit, v_openness), v_position);
}
