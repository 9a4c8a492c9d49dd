#version 150
#pragma include "fires.glsl"

uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelMatrix;
uniform mat4 to_moon_shadow;
uniform mat4 to_hero_moon_shadow;
uniform mat4 to_hero_fire_shadow;

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec3 along;
in vec3 texel;
in vec3 tint;
in vec4 fire;
in vec4 direct;
in vec4 bounced;
in vec2 ambient;

out vec3 v_position;
out vec3 v_normal;
out vec3 v_tangent;
out vec3 v_texel;
out vec3 v_tint;
out vec4 v_fire;
out vec2 v_openness;
out vec3 v_moon;
out vec3 v_hero_moon;
out vec3 v_hero_fire;

void main() {
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
    v_position = (p3d_ModelMatrix * p3d_Vertex).xyz;
    v_normal = mat3(p3d_ModelMatrix) * p3d_Normal;
    v_tangent = mat3(p3d_ModelMatrix) * along;
    v_texel = texel;
    v_tint = tint;
    v_fire = gather_fires(v_position, p3d_Normal, fire, direct, bounced);
    v_openness = ambient;
    v_moon = (to_moon_shadow * vec4(v_position + p3d_Normal * 0.06, 1.0)).xyz;
    v_hero_moon = (to_hero_moon_shadow * p3d_Vertex).xyz;
    v_hero_fire = (to_hero_fire_shadow * p3d_Vertex).xyz;
}
