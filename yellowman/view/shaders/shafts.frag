#version 150

in vec3 v_colour;
in float v_across;

out vec4 pixel;

void main() {
    float middle = 1.0 - v_across * v_across;
    pixel = vec4(v_colour * middle * middle, 0.0);
}
