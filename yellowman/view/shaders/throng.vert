#version 150
#pragma include "skinning.glsl"
#pragma include "fires.glsl"
#pragma include "throng.glsl"

uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 to_moon_shadow;

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 p3d_Color;
in vec2 p3d_MultiTexCoord0;

out vec3 v_position;
out vec3 v_normal;
out vec4 v_colour;  // and how much it glows
out vec4 v_fire;
out vec3 v_moon;
out vec4 v_rest;  // its place in the model, and the share of the sky
flat out vec4 v_looks;
flat out float v_finish;

void main() {
    Member self = member(crowd_first + gl_InstanceID);
    mat4 skin = skin_matrix();
    vec4 position = skin * p3d_Vertex;
    float up = max(position.z - self.feet.z - 0.5, 0.0) / 1.5;
    position.xy += self.lean * up * up;
    gl_Position = p3d_ModelViewProjectionMatrix * position;
    v_position = position.xyz;
    v_normal = normalize(mat3(skin) * p3d_Normal);
    vec4 dyed = dye(crowd_first + gl_InstanceID, int(p3d_MultiTexCoord0.y + 0.5));
    vec3 colour = p3d_Color.rgb * dyed.rgb;
    v_finish = dyed.a;
    v_colour = vec4(colour * colour, p3d_MultiTexCoord0.x);
    v_fire = gather_fires(v_position, v_normal, self.fire, self.direct, self.direct);
    v_moon = (to_moon_shadow * position).xyz;
    v_rest = vec4(p3d_Vertex.xyz, self.sky);
    v_looks = self.looks;
}
