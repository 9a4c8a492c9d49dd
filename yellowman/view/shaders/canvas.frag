#version 150
// One card of the HUD or a menu. The colour that it writes is premultiplied.
#pragma include "grey.glsl"

uniform sampler2D p3d_Texture0;  // Text: its ink in red, and its shadow in green.
uniform vec4 card[4];  // See canvas.vert.
in vec2 place;
out vec4 colour;

const int TEXT = 0, BOX = 1, RING = 2, GLOW = 3, VIGNETTE = 4, PICTURE = 5, ICON = 6;

vec4 paint(vec4 tint, float cover) {
    return vec4(tint.rgb, 1.0) * tint.a * clamp(cover, 0.0, 1.0);
}

void main() {
    int kind = int(card[2].x);
    vec4 tint = card[1], detail = card[3];
    vec2 across = place * 2.0 - 1.0, half_size = card[0].zw / 2.0;
    if (kind == TEXT) {
        // detail.x gilds it: pale above, and like an ember below.
        vec2 text = texture(p3d_Texture0, place).rg;
        vec3 gilt = mix(vec3(1.0, 1.2, 1.9), vec3(0.95, 0.62, 0.3), smoothstep(0.25, 0.8, place.y));
        vec3 ink = min(tint.rgb * mix(vec3(1.0), gilt, detail.x), 1.0);
        colour = vec4(ink * text.r, max(text.r, text.g)) * tint.a;
    } else if (kind == BOX) {
        // detail: how much of each corner is cut off, and the width of an outline, or 0 to fill.
        vec2 inside = half_size * (1.0 - abs(across));
        float depth = min(min(inside.x, inside.y), (inside.x + inside.y - detail.x) * 0.7071);
        float hole = detail.y > 0.0 ? clamp(depth - detail.y + 0.5, 0.0, 1.0) : 0.0;
        colour = paint(vec4(tint.rgb * (1.1 - 0.35 * place.y), tint.a), min(depth + 0.5, 1.0) - hole);
    } else if (kind == RING) {
        // detail: the line's width, and the share of the circle, clockwise from the top.
        float depth = half_size.x * (1.0 - length(across)) - 1.0;
        float round_about = 0.5 - atan(across.x, across.y + 1e-6) / 6.2832;
        colour = paint(tint, (min(depth, detail.x - depth) + 0.5) * step(round_about, detail.y));
    } else if (kind == GLOW) {
        colour = paint(tint, smoothstep(0.0, 1.0, 1.0 - length(across)) * detail.x);
    } else if (kind == PICTURE) {
        colour = vec4(texture(p3d_Texture0, place).rgb, 1.0);
    } else if (kind == ICON) {
        // detail.x turns it.
        vec2 turned = mat2(cos(detail.x), sin(detail.x), -sin(detail.x), cos(detail.x)) * across;
        colour = texture(p3d_Texture0, 0.5 + 0.5 * turned, -0.5) * tint.a;
    } else {
        colour = paint(tint, mix(detail.x, 1.0, smoothstep(0.45, 1.35, length(across))));
    }
    if (card[2].y > 0.0) colour.rgb = vec3(grey(colour.rgb));
}
