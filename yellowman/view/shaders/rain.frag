#version 150

in vec3 v_colour;

out vec4 pixel;

void main() {
    pixel = vec4(v_colour, 0.0);
}
