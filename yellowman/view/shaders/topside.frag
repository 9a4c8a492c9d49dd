#version 150
#pragma include "waves.glsl"

// The surface from above mirrors the sky, the more so the lower it is seen.

in vec3 v_position;

out vec4 pixel;

void main() {
    float range = distance(v_position, eye);
    vec3 way = (v_position - eye) / range, normal = wave_normal(v_position.xy, range);
    vec3 mirrored = reflect(way, normal);
    float grazing = 1.0 - abs(dot(way, normal));
    grazing *= grazing;
    vec3 colour = mix(FOG * vec3(1.0, 1.7, 1.1), sky_colour(vec3(mirrored.xy, abs(mirrored.z))), 0.03 + 0.4 * grazing * grazing);
    pixel = vec4(toned(colour).rgb, 0.35 + 0.6 * grazing * grazing);
}
