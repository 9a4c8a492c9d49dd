#version 150

uniform sampler2D sheet;

in vec2 v_texel;
in vec4 v_colour;

out vec4 pixel;

void main() {
    pixel = texture(sheet, v_texel) * v_colour;
}
