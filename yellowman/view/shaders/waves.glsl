#pragma include "sea.glsl"

// The surface's normal, which calms with distance so that it does not glitter.
vec3 wave_normal(vec2 place, float range) {
    vec4 phase = place.x * vec4(0.9, -1.3, 2.9, -0.7) + place.y * vec4(0.6, 1.5, -1.1, 4.3);
    phase += osg_FrameTime * vec4(1.3, 1.7, 2.3, 2.9);
    vec4 slope = sin(phase + 1.2 * sin(0.6 * phase.yzwx));
    vec2 lean = vec2(dot(slope, vec4(0.07, -0.05, 0.05, -0.015)), dot(slope, vec4(0.05, 0.06, -0.02, 0.04)));
    return normalize(vec3(lean / (1.0 + 0.03 * range), 1.0));
}
