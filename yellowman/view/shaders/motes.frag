#version 150

in vec3 v_colour;
in vec2 v_corner;

out vec4 pixel;

void main() {
    pixel = vec4(v_colour * max(1.0 - dot(v_corner, v_corner), 0.0), 0.0);
}
