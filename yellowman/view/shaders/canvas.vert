#version 150

uniform mat4 p3d_ModelViewProjectionMatrix;
uniform vec4 card[4];  // Left, top, width and height in pixels; colour; kind and stereo; detail.
in vec4 p3d_Vertex;
out vec2 place;  // From 0 to 1, rightwards and downwards.

void main() {
    place = p3d_Vertex.xz;
    vec2 pixel = card[0].xy + place * card[0].zw;
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(pixel.x, 0.0, -pixel.y, 1.0);
}
