// Pictures of relief. What includes it has v_normal and v_tangent.

// Parallax: what stands out hides what is behind it. `depth` is in widths of the picture.
vec3 behind_relief(sampler2DArray reliefs, vec3 flat_texel, vec3 sight, float depth) {
    vec2 slant = vec2(dot(sight, v_tangent), dot(sight, cross(v_normal, v_tangent)))
        / (0.45 - min(dot(sight, v_normal), 0.0));
    vec3 texel = flat_texel;
    for (int refinement = 0; refinement < 2; ++refinement)
        texel.xy = flat_texel.xy + slant * (depth * (0.5 - texture(reliefs, texel).a));
    return texel;
}

vec3 leaning(vec2 lean) {
    return normalize(v_normal * sqrt(max(1.0 - dot(lean, lean), 0.01))
        + v_tangent * lean.x + cross(v_normal, v_tangent) * lean.y);
}
