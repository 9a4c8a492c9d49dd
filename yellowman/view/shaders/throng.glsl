// What view/throng.py says about the character that is being drawn.

uniform samplerBuffer throng;
const int TEXELS = 9;

struct Member {
    vec4 fire;
    vec4 direct;
    vec4 looks;  // glow, anger, flash, decay
    vec3 feet;
    float sky;
    vec2 ground;  // the level part of the floor's normal
    vec2 lean;
};

Member member(int shown) {
    int first = TEXELS * shown;
    vec4 place = texelFetch(throng, first + 3);
    vec4 tilt = texelFetch(throng, first + 4);
    return Member(
        texelFetch(throng, first), texelFetch(throng, first + 1), texelFetch(throng, first + 2),
        place.xyz, place.w, tilt.xy, tilt.zw);
}

// Its colour, and its finish.
vec4 dye(int shown, int which) {
    return which == 0 ? vec4(1.0, 1.0, 1.0, 0.0) : texelFetch(throng, TEXELS * shown + 4 + which);
}

// Its size and its darkness.
vec2 shadow_of(int shown) {
    return texelFetch(throng, TEXELS * shown + 8).xy;
}
