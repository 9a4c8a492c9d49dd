#version 150

uniform mat4 p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;
out vec2 place;  // From 0 to 1, rightwards and downwards.

void main() {
    place = p3d_Vertex.xz;
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
}
