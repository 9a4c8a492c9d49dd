#version 150
#pragma include "sea.glsl"

// Small fish mill round a point, flash as they turn, and give way to the swimmer.

uniform mat4 p3d_ViewProjectionMatrix;
uniform vec4 hero;

in vec4 p3d_Vertex;  // the middle of its circle
in vec2 orbit;  // the radius, and its angle at the start
in vec2 corner;  // along the fish, and up it
in vec4 packed_tint;

out vec3 v_colour;

void main() {
    float angle = orbit.y + 0.33 * osg_FrameTime + 0.1 * sin(osg_FrameTime + 9.0 * orbit.x);
    vec3 outward = vec3(cos(angle), sin(angle), 0.0), ahead = vec3(-outward.y, outward.x, 0.6 * cos(2.0 * angle) / orbit.x);
    vec3 position = p3d_Vertex.xyz + outward * orbit.x + vec3(0.0, 0.0, 0.3 * sin(2.0 * angle));
    vec3 away = position - hero.xyz, near = position - eye;
    position += normalize(away) * (2.0 / (1.0 + 0.3 * dot(away, away))) + normalize(near) * max(2.5 - length(near), 0.0);
    float beat = sin(11.0 * osg_FrameTime + 30.0 * orbit.y + 9.0 * corner.x);
    position += ahead * corner.x + outward * (0.2 * beat * max(0.08 - corner.x, 0.0)) + vec3(0.0, 0.0, corner.y);
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);

    float flash = pow(abs(dot(outward, normalize(near))), 6.0) * (0.6 + 0.4 * sin(3.0 * osg_FrameTime + 20.0 * orbit.y));
    vec3 colour = 4.0 * packed_tint.rgb * packed_tint.rgb * (0.55 - 5.0 * corner.y + flash) * exp(DIMMING * position.z);
    v_colour = toned(mix(water_colour(normalize(near)), colour, passing(wet_range(position)))).rgb;
}
