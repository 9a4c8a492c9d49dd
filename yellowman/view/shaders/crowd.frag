#version 150
// The host's own lights and fog, as Panda3D's fixed pipeline would apply them.

uniform sampler2D p3d_Texture0;
uniform struct { vec4 ambient; } p3d_LightModel;
uniform struct {
    vec4 color;
    vec4 position;
    vec3 spotDirection;
    float spotExponent;
    float spotCosCutoff;
    vec3 attenuation;
} p3d_LightSource[8];
uniform struct { vec4 color; float density; float end; float scale; } p3d_Fog;
uniform int crowd_lights;  // How many are not ambient; -1 where nothing is lit.
uniform int crowd_fog;     // Fog.Mode; -1 where there is none.

in vec3 position;
in vec3 normal;
in vec4 colour;
in vec2 uv;

out vec4 fragment;

void main() {
    vec3 facing = normalize(normal);
    vec3 light = crowd_lights < 0 ? vec3(1.0) : p3d_LightModel.ambient.rgb;
    for (int i = 0; i < 8; ++i) {
        if (i >= crowd_lights) break;
        vec4 source = p3d_LightSource[i].position;
        vec3 towards = source.xyz - position * source.w;
        float away = length(towards);
        towards /= away;
        float strength = max(dot(facing, towards), 0.0);
        if (source.w != 0.0) {
            strength /= dot(p3d_LightSource[i].attenuation, vec3(1.0, away, away * away));
            float along = dot(-towards, normalize(p3d_LightSource[i].spotDirection));
            if (p3d_LightSource[i].spotCosCutoff > -0.999)
                strength *= step(p3d_LightSource[i].spotCosCutoff, along)
                    * pow(max(along, 1e-4), p3d_LightSource[i].spotExponent);
        }
        light += strength * p3d_LightSource[i].color.rgb;
    }
    fragment = colour * texture(p3d_Texture0, uv) * vec4(light, 1.0);
    if (crowd_fog >= 0) {
        float depth = abs(position.z), thickness = p3d_Fog.density * depth;
        float clear = crowd_fog == 0 ? (p3d_Fog.end - depth) * p3d_Fog.scale
            : exp(crowd_fog == 1 ? -thickness : -thickness * thickness);
        fragment.rgb = mix(p3d_Fog.color.rgb, fragment.rgb, clamp(clear, 0.0, 1.0));
    }
}
