// What the shaders of the far buildings and of the crag share.
#pragma include "develop.glsl"

uniform sampler2DArray colours;

in vec3 v_position;
in vec3 v_texel;
in vec3 v_light;

out vec4 pixel;

vec4 far_stone() {
    vec3 colour = texture(colours, v_texel).rgb;
    // With less fog than its distance would give, it stays dark against the sky.
    return develop(colour * colour * v_light, mix(eye, v_position, 0.45));
}
