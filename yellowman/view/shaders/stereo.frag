#version 150
// The right eye has green as well as blue, so that red and cyan glasses work too.
#pragma include "grey.glsl"

uniform sampler2D pair;  // The left eye's picture, and beside it the right's.
uniform vec2 size;  // Of each, since Panda3D may pad the texture.
in vec2 place;
out vec4 colour;

float seen(float side) {
    return grey(texelFetch(pair, ivec2((place + vec2(side, 0.0)) * size), 0).rgb);
}

void main() {
    colour = vec4(seen(0.0), vec2(seen(1.0)), 1.0);
}
