#version 150
#pragma include "develop.glsl"
#pragma include "materials.glsl"

uniform mat4 p3d_ViewProjectionMatrix;

in vec4 p3d_Vertex;
in vec4 packed_normal;
in vec4 packed_tint;

out vec3 v_position;
out vec3 v_normal;
out vec3 v_colour;

void main() {
    gl_Position = p3d_ViewProjectionMatrix * p3d_Vertex;
    v_position = p3d_Vertex.xyz;
    v_normal = unpack_direction(packed_normal);
    v_colour = 2.0 * packed_tint.rgb * pow(clearness(v_position), 0.25);
}
