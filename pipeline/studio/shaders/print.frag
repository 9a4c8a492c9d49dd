#version 150
// The print of a shoe, whose toes point along +Y.
uniform vec3 tint;
uniform float side;  // -1 for a left foot.
uniform float freshness;
uniform vec3 focus;
uniform float horizon;

in vec3 position;
in vec2 corner;

out vec4 pixel;

void main() {
    vec2 at = vec2(corner.x * side, corner.y);
    float sole = length((at - vec2(-0.02 - 0.12 * (at.y - 0.3), 0.3)) / vec2(0.36, 0.62));
    float heel = length((at - vec2(0.03, -0.63)) / vec2(0.27, 0.28));
    float outside = min(sole, heel), inside = 1.0 - smoothstep(1.0 - fwidth(outside), 1.0, outside);
    float haze = smoothstep(0.4 * horizon, horizon, distance(position.xy, focus.xy));
    pixel = vec4(tint, 0.9 * inside * freshness * (1.0 - haze));
}
