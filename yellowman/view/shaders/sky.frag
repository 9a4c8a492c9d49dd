#version 150
#pragma include "valley.glsl"

uniform vec3 eye;

in vec3 v_position;

out vec4 pixel;

const float REACH = 1.3;  // as in pipeline/media/sky.py
const float STAR_CELLS = 75.0;

void main() {
    vec3 way = normalize(v_position - eye);
    vec2 place = way.xy / (1.0 + max(way.z, MIST_BEGINS));
    // One lookup serves both, since a software renderer would pay for each.
    bool is_land = way.z < MIST_BEGINS;
    vec3 texel = is_land ? land_texel(eye, way) : vec3(place / (2.0 * REACH) + 0.5, 0.0);
    vec4 night = textureLod(sky, texel, 0.0);
    if (is_land) night = vec4(misted(night.rgb, way), 0.0);

    // Stars are drawn here, one to a cell, since the picture is too coarse to keep them sharp.
    uvec2 cell = uvec2((place + REACH) * STAR_CELLS);
    uint hash = (cell.x * 1597334677u) ^ (cell.y * 3812015801u);
    hash = (hash ^ (hash >> 15)) * 2246822519u;
    vec3 random = vec3(uvec3(hash >> 8, hash >> 16, hash >> 24) & 255u) / 255.0;
    vec2 offset = fract((place + REACH) * STAR_CELLS) - 0.2 - 0.6 * random.xy;
    float star = pow(random.z, 14.0) * max(1.0 - 70.0 * dot(offset, offset), 0.0);
    pixel = vec4(night.rgb + vec3(0.8, 0.85, 1.0) * star * night.a, 1.0);
}
