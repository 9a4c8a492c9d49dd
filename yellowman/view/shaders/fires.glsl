// Sums the four fires that matter at a vertex, so that a pixel costs the same however many burn.

uniform vec4 fires[96];  // lamp position and power
uniform float fire_reach[96];

// Returns the direct light as one vector, whose length is its strength, and the reflected light.
vec4 gather_fires(vec3 position, vec3 normal, vec4 which, vec4 direct, vec4 bounced) {
    vec4 total = vec4(0.0);
    for (int slot = 0; slot < 4; ++slot) {
        int fire = int(which[slot] + 0.5);
        vec3 way = fires[fire].xyz - position;
        float squared = dot(way, way);
        float window = max(1.0 - squared / (fire_reach[fire] * fire_reach[fire]), 0.0);
        float power = fires[fire].w * window * window;
        way *= inversesqrt(squared + 1e-4);
        // A fire behind the surface must not cancel one in front.
        float in_front = clamp(dot(way, normal) * 3.0 + 1.0, 0.0, 1.0);
        total.xyz += way * (power * direct[slot] * in_front / (1.0 + squared));
        total.w += power * bounced[slot] * 0.17 / (11.0 + squared);
    }
    return total;
}
