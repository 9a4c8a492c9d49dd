#version 150
uniform samplerBuffer poses;
uniform mat4 p3d_ViewProjectionMatrix;
uniform vec3 sun;
uniform float flatten;  // 1 casts the figure onto the floor, along the sunlight.

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 p3d_Color;
in vec2 p3d_MultiTexCoord0;
in vec4 skin_joints;
in vec4 skin_weights;

out vec3 position;
out vec3 normal;
out vec4 colour;
out vec2 uv;

vec3 turned(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

void main() {
    position = normal = vec3(0.0);
    for (int i = 0; i < 4; ++i) {
        int row = 2 * int(skin_joints[i]);
        vec4 turn = texelFetch(poses, row);
        position += skin_weights[i] * (turned(turn, p3d_Vertex.xyz) + texelFetch(poses, row + 1).xyz);
        normal += skin_weights[i] * turned(turn, p3d_Normal);
    }
    position -= flatten * sun * position.z / sun.z;
    colour = p3d_Color;
    uv = p3d_MultiTexCoord0;
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
