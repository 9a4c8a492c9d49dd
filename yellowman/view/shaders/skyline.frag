#version 150
#pragma include "lighting.glsl"

uniform sampler2DArray colours;

in vec3 v_position;
in vec3 v_texel;
in vec3 v_light;

out vec4 pixel;

void main() {
    vec3 colour = texture(colours, v_texel).rgb;
    float mist = smoothstep(0.0, -45.0, v_position.z);
    // With less fog than its distance would give, it stays dark against the sky.
    pixel = develop(mix(colour * colour * v_light, 0.6 * FOG, mist), mix(eye, v_position, 0.45));
}
