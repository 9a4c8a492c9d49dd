#version 150

in vec4 p3d_Vertex;
out vec2 place;

void main() {
    place = p3d_Vertex.xz;
    gl_Position = vec4(2.0 * place - 1.0, 0.0, 1.0);
}
