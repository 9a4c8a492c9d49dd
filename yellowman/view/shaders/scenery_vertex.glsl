// The scenery's vertex shader. What includes it defines QUALITY.
#pragma include "fires.glsl"
#pragma include "lighting.glsl"
#pragma include "materials.glsl"

uniform mat4 p3d_ViewProjectionMatrix;
uniform mat4 p3d_ModelMatrix;
uniform mat4 to_moon_shadow;
uniform vec2 mirror;  // 1 in a reflection, and the height of the water

in vec4 p3d_Vertex;
in vec4 packed_normal;
in vec4 packed_tangent;
in vec3 texel;
in vec4 packed_tint;  // alpha is 1 on a prop that fades near the camera
in vec4 fire;
in vec4 direct;
in vec4 bounced;
in vec4 ambient;

out vec3 v_position;
out vec3 v_texel;
out vec3 v_moon;
out vec3 v_tint;
out float v_fades;
#if QUALITY == 0
out vec4 v_light;  // all but the moon's, and then the share of that
out float v_clear;
#else
out vec3 v_normal;
out vec3 v_tangent;
out vec4 v_fire;
out vec3 v_openness;
#endif

void main() {
    vec3 normal = mat3(p3d_ModelMatrix) * unpack_direction(packed_normal);
    v_position = (p3d_ModelMatrix * p3d_Vertex).xyz;
    float hanging = abs(texel.z - CLOTH) < 0.5 ? 1.0 - texel.y : 0.0;
    v_position += normal * (0.06 * hanging * sin(1.7 * osg_FrameTime + dot(v_position, vec3(2.0))));
    float depth = mirror.x * (v_position.z - mirror.y);
    float ripple = 0.05 * min(depth, 1.0) * sin(2.0 * osg_FrameTime + 4.0 * depth + v_position.x);
    gl_Position = p3d_ViewProjectionMatrix * vec4(v_position + vec3(ripple, ripple, -2.0 * depth), 1.0);
    v_texel = texel;
    v_fades = packed_tint.a;
    v_tint = unpack_tint(packed_tint) * (0.55 + 0.45 * ambient.x);
    v_moon = (to_moon_shadow * vec4(v_position + normal * 0.08, 1.0)).xyz;
    vec4 fires = gather_fires(v_position, normal, fire * 255.0, direct, bounced);
#if QUALITY == 0
    v_light = vec4(diffuse(v_position, normal, fires, ambient.xy), max(dot(normal, moon), 0.0) * ambient.z);
    v_clear = clearness(v_position);
    if (texel.z > GLOWING - 0.5) v_light = vec4(vec3(EMISSION), 0.0);
#else
    v_normal = normal;
    v_tangent = mat3(p3d_ModelMatrix) * unpack_direction(packed_tangent);
    v_fire = fires;
    v_openness = ambient.xyz;
#endif
}
