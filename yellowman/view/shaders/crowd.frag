#version 150
// The host's own lights, material and fog, as Panda3D's fixed pipeline would apply them.

uniform sampler2D p3d_Texture0;
uniform struct { vec4 ambient; } p3d_LightModel;
uniform struct {
    vec4 color;
    vec4 specular;
    vec4 position;
    vec3 spotDirection;
    float spotExponent;
    float spotCosCutoff;
    vec3 attenuation;
} p3d_LightSource[8];
uniform struct { vec4 color; float density; float end; float scale; } p3d_Fog;
uniform struct {
    vec4 ambient;
    vec4 diffuse;
    vec4 emission;
    vec3 specular;
    float shininess;
} p3d_Material;
uniform vec4 p3d_ColorScale;
uniform vec2 crowd_material;  // 1 where its ambient, its diffuse replace the vertex colour.
uniform int crowd_lights;  // How many are not ambient; -1 where nothing is lit.
uniform int crowd_fog;     // Fog.Mode; -1 where there is none.

in vec3 position;
in vec3 normal;
in vec4 colour;
in vec2 uv;

out vec4 fragment;

vec4 lit(out vec3 gleam) {
    vec3 facing = normalize(normal), light = vec3(0.0);
    gleam = vec3(0.0);
    if (crowd_lights < 0) return colour * p3d_ColorScale;
    for (int i = 0; i < 8; ++i) {
        if (i >= crowd_lights) break;
        vec4 source = p3d_LightSource[i].position;
        vec3 towards = source.xyz - position * source.w;
        float away = length(towards);
        towards /= away;
        float incidence = dot(facing, towards), strength = 1.0;
        if (incidence <= 0.0) continue;
        if (source.w != 0.0) {
            strength /= dot(p3d_LightSource[i].attenuation, vec3(1.0, away, away * away));
            float along = dot(-towards, normalize(p3d_LightSource[i].spotDirection));
            if (p3d_LightSource[i].spotCosCutoff > -0.999)
                strength *= step(p3d_LightSource[i].spotCosCutoff, along)
                    * pow(max(along, 1e-4), p3d_LightSource[i].spotExponent);
        }
        light += strength * incidence * p3d_LightSource[i].color.rgb;
        float mirrored = max(dot(facing, normalize(towards - normalize(position))), 1e-4);
        gleam += strength * pow(mirrored, p3d_Material.shininess) * p3d_LightSource[i].specular.rgb;
    }
    gleam *= p3d_Material.specular * p3d_ColorScale.rgb;
    vec3 ambient = mix(colour, p3d_Material.ambient, crowd_material.x).rgb;
    vec4 result = mix(colour, p3d_Material.diffuse, crowd_material.y);
    result.rgb = result.rgb * light + ambient * p3d_LightModel.ambient.rgb;
    return result * p3d_ColorScale + vec4(p3d_Material.emission.rgb, 0.0);
}

void main() {
    vec3 gleam;
    fragment = min(lit(gleam), 1.0) * texture(p3d_Texture0, uv);
    fragment.rgb = min(fragment.rgb + gleam, 1.0);
    if (crowd_fog >= 0) {
        float depth = abs(position.z), thickness = p3d_Fog.density * depth;
        float clear = crowd_fog == 0 ? (p3d_Fog.end - depth) * p3d_Fog.scale
            : exp(crowd_fog == 1 ? -thickness : -thickness * thickness);
        fragment.rgb = mix(p3d_Fog.color.rgb, fragment.rgb, clamp(clear, 0.0, 1.0));
    }
}
