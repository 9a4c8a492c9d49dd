#version 150
// The floor. A shadow is the same floor, tinted, so that it may overlap itself.
uniform vec3 backdrop;
uniform vec3 focus;
uniform float horizon;  // Where the floor has faded into the backdrop.
uniform float tile;
uniform vec3 tint;

in vec3 position;

out vec4 pixel;

void main() {
    vec2 at = position.xy / tile;
    vec2 wave = (abs(fract(at / 2.0 + 0.25) - 0.5) - 0.25) * 4.0 / fwidth(at);
    vec2 check = clamp(wave, -1.0, 1.0);
    vec3 stone = (vec3(0.50, 0.54, 0.60) + 0.03 * check.x * check.y) * tint;
    float haze = smoothstep(0.2 * horizon, horizon, distance(position.xy, focus.xy));
    pixel = vec4(mix(stone, backdrop, haze), 1.0);
}
