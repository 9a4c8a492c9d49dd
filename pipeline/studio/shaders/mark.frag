#version 150
// A ring on the floor, round a planted joint.
uniform vec3 tint;

in vec2 corner;

out vec4 pixel;

void main() {
    float radius = length(corner), edge = fwidth(radius);
    float ring = mix(0.35, 1.0, smoothstep(0.8 - edge, 0.8, radius));
    pixel = vec4(tint, ring * (1.0 - smoothstep(1.0 - edge, 1.0, radius)));
}
