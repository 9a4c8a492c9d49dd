#version 150
#pragma include "skinning.glsl"

uniform mat4 p3d_ModelViewProjectionMatrix;

in vec4 p3d_Vertex;

void main() {
    gl_Position = p3d_ModelViewProjectionMatrix * (skin_matrix() * p3d_Vertex);
}
