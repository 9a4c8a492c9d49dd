#version 150
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ViewProjectionMatrix;

in vec4 p3d_Vertex;

out vec3 position;
out vec2 corner;  // From -1 to 1 across the card.

void main() {
    corner = p3d_Vertex.xy;
    position = (p3d_ModelMatrix * p3d_Vertex).xyz;
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
