#version 150

in vec3 v_colour;
in vec2 v_corner;

out vec4 pixel;

void main() {
    float middle = 1.0 - v_corner.x * v_corner.x;
    pixel = vec4(v_colour * middle * middle * min(14.0 * v_corner.y, 1.0), 0.0);
}
