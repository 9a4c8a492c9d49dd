#version 150
#pragma include "../../../yellowman/view/shaders/skinning.glsl"

uniform mat4 p3d_ViewProjectionMatrix;
uniform vec3 sun;
uniform float flatten;  // 1 casts the figure onto the floor, along the sunlight.

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 p3d_Color;
in vec2 p3d_MultiTexCoord0;

out vec3 position;
out vec3 normal;
out vec4 colour;
out vec2 uv;

void main() {
    mat4 skin = skin_matrix();
    position = (skin * p3d_Vertex).xyz;
    normal = mat3(skin) * p3d_Normal;
    position -= flatten * sun * position.z / sun.z;
    colour = p3d_Color;
    uv = p3d_MultiTexCoord0;
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
