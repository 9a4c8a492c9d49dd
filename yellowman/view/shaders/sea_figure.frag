#version 150
#pragma include "sea.glsl"

// As throng.frag, under the sea. A figure that has `decay` is ice, and does not crumble.

uniform vec4 angry;
uniform vec4 edge;
uniform float gloss;
uniform float opacity;  // where it faces the eye

in vec3 v_position;
in vec3 v_normal;
in vec4 v_colour;
in vec4 v_rest;
flat in vec4 v_looks;

out vec4 pixel;

void main() {
    float glow = v_looks.x, anger = v_looks.y, flash = v_looks.z, ice = v_looks.w;
    float range = distance(v_position, eye);
    vec3 normal = normalize(v_normal), way = (v_position - eye) / range;
    float facing = abs(dot(normal, way)), rim = (1.0 - facing) * (1.0 - facing);
    float facets = step(0.0, sin(19.0 * v_rest.y + 4.0 * sin(13.0 * v_rest.x) + 11.0 * v_rest.z));
    vec3 paint = mix(v_colour.rgb, vec3(0.5, 0.85, 1.3) + 0.3 * facets, 0.8 * ice);

    float dapple = mix(caustics(caustic_places(v_position) * 1.6), 1.0, smoothstep(-0.3, 0.0, v_position.z));
    vec3 sunlit = sunlight(v_position, normal) * dapple * v_rest.w;
    float shine = pow(max(dot(reflect(way, normal), sun), 0.0), 24.0) * (gloss + ice);
    vec3 colour = paint * (surroundings(v_position, normal, v_rest.w) + sunlit + edge.a * facing) + sunlit * shine;
    colour += (edge.rgb + angry.rgb * angry.a * anger + ice) * rim * rim;
    colour += mix(0.55 * paint, angry.rgb, anger) * glow * v_colour.a + flash * (0.15 + 2.0 * rim) * vec3(1.0, 0.9, 0.6);
    colour = mix(water_colour(way), colour, passing(wet_range(v_position)));
    float cover = mix(opacity, 1.0, max(ice, max(0.7 * rim, 0.25 * v_colour.a)));
    pixel = vec4(toned(colour).rgb, cover);
}
