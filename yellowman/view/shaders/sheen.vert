#version 150
// What glows, mirrored in wet ground. It has the ground's depth, so all else hides it.
#pragma include "develop.glsl"
#pragma include "materials.glsl"

uniform mat4 p3d_ViewProjectionMatrix;
uniform sampler2DArray colours;
uniform float ground;  // its height

in vec4 p3d_Vertex;
in vec3 texel;  // for a lamp's streak: its corner, and a layer below 0
in vec4 packed_tint;

out vec3 v_image;
out vec3 v_texel;
out vec3 v_colour;

void main() {
    vec3 source = p3d_Vertex.xyz;
    if (texel.z < 0.0) {
        vec2 way = normalize(source.xy - eye.xy);
        float height = source.z - ground;
        source += vec3(vec2(way.y, -way.x) * (0.5 * texel.x), height * texel.y * (1.3 + 0.4 * texel.y));
    }
    v_image = vec3(source.xy, 2.0 * ground - source.z);
    float beyond = (ground - v_image.z) / max(eye.z - ground, 0.1);
    gl_Position = p3d_ViewProjectionMatrix * vec4(v_image + beyond * eye, 1.0 + beyond);
    v_texel = texel;
    v_colour = 2.0 * packed_tint.rgb * pow(clearness(source), 0.35);
    if (texel.z >= 0.0) v_colour *= textureLod(colours, texel, 4.0).rgb;
}
