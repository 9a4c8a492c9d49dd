#version 150
// Lit air: the skin of a cone or a ball, as bright as what it holds is deep. It is added.
#pragma include "materials.glsl"

uniform sampler2DArray colours;
uniform vec3 eye;

in vec3 v_position;
in vec3 v_normal;
in vec3 v_colour;

out vec4 pixel;

void main() {
    vec3 sight = v_position - eye;
    float range = length(sight), depth = dot(v_normal, sight) / range;
    vec2 place = vec2(v_position.x + v_position.y, v_position.z) - osg_FrameTime * vec2(0.12, 0.4);
    float drift = 0.45 + texture(colours, vec3(0.16 * place, BEAM)).r;
    pixel = vec4(v_colour * (depth * depth * drift * min(0.4 * range, 1.0)), 0.0);
}
