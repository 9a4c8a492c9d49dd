#version 150

uniform mat4 p3d_ModelViewProjectionMatrix, p3d_ModelViewMatrix;
in vec4 p3d_Vertex, paint;
in vec3 p3d_Normal;
out vec3 place, normal;  // In the eye's space, whose Y is up and whose Z points back.
out vec4 finish;  // Colour and glow.

void main() {
    place = (p3d_ModelViewMatrix * p3d_Vertex).xyz;
    normal = mat3(p3d_ModelViewMatrix) * p3d_Normal;
    finish = paint;
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
}
