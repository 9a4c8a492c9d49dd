#version 150
#pragma include "fires.glsl"
#pragma include "lighting.glsl"
#pragma include "materials.glsl"

uniform mat4 p3d_ModelViewProjectionMatrix;

in vec4 p3d_Vertex;
in vec4 packed_normal;
in vec3 texel;
in vec4 packed_tint;

out vec3 v_position;
out vec3 v_texel;
out vec3 v_light;

void main() {
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
    v_position = p3d_Vertex.xyz;
    v_texel = texel;
    vec3 light = 0.55 * (GLOOM + SKYLIGHT) + 0.8 * MOONLIGHT * max(dot(unpack_direction(packed_normal), moon), 0.0);
    v_light = unpack_tint(packed_tint) * (texel.z > GLOWING - 0.5 ? vec3(EMISSION) : light);
}
