#version 150
#pragma include "skyline_fragment.glsl"
#pragma include "valley.glsl"

void main() {
    // It sinks into mist, and then into the land behind it, so that its foot has no edge.
    float above = v_position.z - valley;
    vec3 rock = mix(far_stone().rgb, MIST, 0.7 * (1.0 - smoothstep(8.0, 40.0, above)));
    vec3 way = normalize(v_position - eye);
    vec3 land = misted(textureLod(sky, land_texel(eye, way), 0.0).rgb, way);
    pixel = vec4(mix(land, rock, smoothstep(0.0, 18.0, above)), 1.0);
}
