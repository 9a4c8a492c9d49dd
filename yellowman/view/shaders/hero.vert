#version 150
#pragma include "skinning.glsl"
#pragma include "fires.glsl"

uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 to_moon_shadow;
uniform vec4 fire;
uniform vec4 direct;
uniform vec3 only;  // the joints whose skin is drawn, or negative for all

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 p3d_Color;
in vec2 p3d_MultiTexCoord0;

out vec3 v_position;
out vec3 v_normal;
out vec3 v_colour;
out vec4 v_fire;
out vec3 v_moon;
out float v_glow;
out float v_kept;

void main() {
    mat4 skin = skin_matrix();
    vec4 position = skin * p3d_Vertex;
    gl_Position = p3d_ModelViewProjectionMatrix * position;
    v_position = position.xyz;
    v_normal = normalize(mat3(skin) * p3d_Normal);
    v_colour = p3d_Color.rgb * p3d_Color.rgb;
    v_fire = gather_fires(v_position, v_normal, fire, direct, direct);
    v_glow = p3d_MultiTexCoord0.x;
    v_kept = float(only.x < 0.0);
    for (int i = 0; i < 3; ++i)
        v_kept += dot(skin_weights, vec4(equal(skin_joints, vec4(only[i]))));
    v_moon = (to_moon_shadow * position).xyz;
}
