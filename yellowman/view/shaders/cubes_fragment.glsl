// The cubes' fragment shader. What includes it defines QUALITY.
#pragma include "lighting.glsl"

uniform sampler2DArray claddings;  // alpha is the glow

in vec3 v_texel;
in vec3 v_glow;
flat in vec2 v_soft;

out vec4 pixel;

const vec3 SOFT = vec3(1.7, 0.4, 0.02);
const vec3 AIMED = vec3(3.0, 2.2, 0.8);

// The light of its own that a point has. A soft cube has a frame, which is heavier at its corners.
vec3 own_light(vec3 colour, float glow) {
    vec2 off = abs(v_texel.xy - 0.5);
    float outer = max(off.x, off.y), width = 0.008 + 0.012 * step(0.36, min(off.x, off.y));
    float frame = clamp((width + 0.006 * v_soft.y - abs(outer - 0.47)) * 250.0, 0.0, 1.0);
    float halo = max(outer - 0.36, 0.0);
    vec3 marks = mix(SOFT, AIMED, v_soft.y) * (frame + 4.0 * halo * halo);
    return colour * v_glow * glow + v_soft.x * (marks + colour * SOFT * (0.12 + 0.4 * v_soft.y));
}

#if QUALITY == 0

in vec4 v_light;

void main() {
    vec4 picture = texture(claddings, v_texel);
    vec3 colour = picture.rgb * picture.rgb;
    pixel = develop(colour * v_light.rgb * (1.0 - picture.a) + own_light(colour, picture.a), v_light.a);
}

#else

uniform sampler2DArray cladding_reliefs;

in vec3 v_position;
in vec3 v_normal;
in vec3 v_tangent;
in vec4 v_fire;
in vec2 v_openness;

#pragma include "relief.glsl"

const float DEPTH = 0.04;  // as in pipeline/media/claddings.py

void main() {
    vec3 texel = v_texel;
#if QUALITY == 2
    texel = behind_relief(cladding_reliefs, texel, normalize(v_position - eye), DEPTH);
#endif
    vec4 picture = texture(claddings, texel);
    vec3 relief = texture(cladding_reliefs, texel).rgb, colour = picture.rgb * picture.rgb;
    Surface surface = Surface(v_position, leaning(relief.xy * 2.0 - 1.0), colour, relief.b);
    vec3 light = shade(surface, v_fire, 0.0, v_openness) * (1.0 - picture.a);
    pixel = develop(light + own_light(colour, picture.a), v_position);
}

#endif
