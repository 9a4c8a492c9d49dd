#version 150
#pragma include "skyline_fragment.glsl"

void main() {
    pixel = far_stone();
}
