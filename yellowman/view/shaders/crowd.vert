#version 150
#pragma include "skinning.glsl"

uniform mat4 p3d_ModelViewMatrix;
uniform mat4 p3d_ProjectionMatrix;
uniform mat3 p3d_NormalMatrix;

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 p3d_Color;
in vec2 p3d_MultiTexCoord0;

out vec3 position;  // In view space, as Panda3D gives its lights.
out vec3 normal;
out vec4 colour;
out vec2 uv;

void main() {
    mat4 skin = skin_matrix();
    vec4 seen = p3d_ModelViewMatrix * (skin * p3d_Vertex);
    position = seen.xyz;
    normal = p3d_NormalMatrix * (mat3(skin) * p3d_Normal);
    colour = p3d_Color;
    uv = p3d_MultiTexCoord0;
    gl_Position = p3d_ProjectionMatrix * seen;
}
