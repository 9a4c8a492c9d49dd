#version 150

uniform mat4 p3d_ViewProjectionMatrix;
uniform float CUBE;
uniform samplerBuffer ghosts;  // far to near: the middle, and the share of its absence that is left

in vec4 p3d_Vertex;  // from -0.5 to 0.5

out vec3 v_place;
flat out float v_left;

void main() {
    vec4 ghost = texelFetch(ghosts, gl_InstanceID);
    v_place = p3d_Vertex.xyz;
    v_left = ghost.w;
    gl_Position = p3d_ViewProjectionMatrix * vec4(ghost.xyz + 0.99 * CUBE * v_place, 1.0);
}
