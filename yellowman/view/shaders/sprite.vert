#version 150

uniform mat4 p3d_ModelViewMatrix;
uniform mat4 p3d_ProjectionMatrix;
uniform samplerBuffer sprites;  // three texels each: see SPRITE_FIELDS in world/particles.py

in vec4 p3d_Vertex;

out vec2 v_texel;
out vec4 v_colour;

const int COLUMNS = 4;
const int ROWS = 5;
const int FLAMES = 10;

void main() {
    vec4 place = texelFetch(sprites, 3 * gl_InstanceID);
    vec4 shape = texelFetch(sprites, 3 * gl_InstanceID + 2);
    vec3 centre = (p3d_ModelViewMatrix * vec4(place.xyz, 1.0)).xyz;
    vec3 sight = normalize(centre);
    int frame = int(shape.w);

    // Its long axis is the streak as the eye sees it. With no streak, it is turned by its frame.
    vec3 streak = mat3(p3d_ModelViewMatrix) * shape.xyz;
    streak -= sight * dot(streak, sight);
    float angle = frame < FLAMES ? 0.0 : fract(shape.w) * 6.2832;
    vec3 up = normalize(streak + 1e-3 * vec3(sin(angle), cos(angle), 0.0));
    vec3 right = normalize(cross(sight, up));
    vec3 corner = centre + right * (p3d_Vertex.x * place.w) + up * (p3d_Vertex.y * (place.w + length(streak)));
    // Drawn a little nearer, at the same size, so that the wall behind does not cut it off.
    float range = length(centre);
    corner *= max(1.0 - 0.6 * place.w / range, 0.3);
    gl_Position = p3d_ProjectionMatrix * vec4(corner, 1.0);

    v_colour = texelFetch(sprites, 3 * gl_InstanceID + 1) * smoothstep(0.15, 0.7, range);
    v_texel = (vec2(frame % COLUMNS, frame / COLUMNS) + 0.5 + 0.495 * p3d_Vertex.xy) / vec2(COLUMNS, ROWS);
}
