// The cubes' vertex shader. What includes it defines QUALITY.
#pragma include "fires.glsl"
#pragma include "lighting.glsl"
#pragma include "materials.glsl"

uniform mat4 p3d_ViewProjectionMatrix;
uniform float CUBE;
uniform vec4 aimed;  // the middle of a cube, and how brightly it is picked out

in vec4 p3d_Vertex;
in vec4 packed_normal;
in vec4 packed_tangent;
in vec3 texel;
in vec4 packed_tint;  // of what glows; alpha is 1 on a soft cube
in vec4 fire;
in vec4 direct;
in vec4 bounced;
in vec4 ambient;

out vec3 v_texel;
out vec3 v_glow;
flat out vec2 v_soft;  // whether it is, and how far it is picked out
#if QUALITY == 0
out vec4 v_light;  // and the share of it that gets through the fog
#else
out vec3 v_position;
out vec3 v_normal;
out vec3 v_tangent;
out vec4 v_fire;
out vec2 v_openness;
#endif

void main() {
    vec3 position = p3d_Vertex.xyz, normal = unpack_direction(packed_normal);
    vec3 tangent = unpack_direction(packed_tangent);
    gl_Position = p3d_ViewProjectionMatrix * p3d_Vertex;
    v_texel = texel;
    // Slow waves of light run through the walls.
    v_glow = unpack_tint(packed_tint) * (2.0 + 0.9 * sin(1.6 * osg_FrameTime - dot(position, vec3(0.5))));
    vec3 middle = position + CUBE * ((0.5 - texel.x) * tangent + (0.5 - texel.y) * cross(normal, tangent) - 0.5 * normal);
    v_soft = packed_tint.a * vec2(1.0, distance(middle, aimed.xyz) < 0.5 ? aimed.w : 0.0);
    vec4 fires = gather_fires(position, normal, fire * 255.0, direct, bounced);
    vec2 openness = vec2(0.25 + 0.75 * ambient.x * ambient.x, ambient.y);
    // Lamps hang close to the walls, which they would otherwise bleach.
    fires *= vec4(vec3((0.3 + 0.7 * ambient.x) / (1.0 + 0.7 * length(fires.xyz))), 0.45);
#if QUALITY == 0
    v_light = vec4(diffuse(position, normal, fires, openness), clearness(position));
#else
    v_position = position;
    v_normal = normal;
    v_tangent = tangent;
    v_fire = fires;
    v_openness = openness;
#endif
}
