#version 150
#pragma include "fires.glsl"
#pragma include "throng.glsl"

// A soft shadow on the floor under each character, which stretches away from the strongest light.

uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 to_moon_shadow;
uniform sampler2DShadow moon_shadow;
uniform vec3 moon;

in vec4 p3d_Vertex;

out vec2 v_place;  // metres across the shadow and along it, from the feet
flat out vec3 v_shape;  // its length, how dark that part is, and how dark it is under the feet

const float MARGIN = 0.75;

void main() {
    Member self = member(gl_InstanceID);
    vec3 waist = self.feet + vec3(0.0, 0.0, 1.0);
    vec3 fire = gather_fires(waist, vec3(0.0), self.fire, self.direct, self.direct).xyz;
    float moonlit = textureLod(moon_shadow, (to_moon_shadow * vec4(waist, 1.0)).xyz, 0.0);
    vec2 light = fire.xy + moon.xy * (0.6 * moonlit) + 1e-4;
    vec2 away = -normalize(light);
    float strength = min(1.0, 2.5 * length(light));
    float reach = 0.3 + 1.9 * strength;

    v_place = vec2(p3d_Vertex.x * MARGIN, p3d_Vertex.y < 0.0 ? -MARGIN : reach + MARGIN);
    vec2 shadow = shadow_of(gl_InstanceID);
    v_shape = vec3(reach, vec2(0.5 * strength, 0.6) * (1.0 - self.looks.w) * shadow.y);
    vec2 offset = shadow.x * (away * v_place.y + vec2(away.y, -away.x) * v_place.x);
    float rise = -dot(offset, self.ground) * inversesqrt(1.0 - dot(self.ground, self.ground));
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(self.feet + vec3(offset, rise + 0.03), 1.0);
}
