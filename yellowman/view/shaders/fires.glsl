// Sums the four fires that matter at a vertex, so that a pixel costs the same however many burn.

#define GATHERS_FIRES

uniform vec4 fires[96];  // lamp position and power
uniform vec4 fire_looks[96];  // colour and reach

out vec3 FIRE;  // the colour of all that gather_fires found

// Returns the direct light as one vector, whose length is its strength, and the reflected light.
vec4 gather_fires(vec3 position, vec3 normal, vec4 which, vec4 direct, vec4 bounced) {
    vec4 total = vec4(0.0), colour = vec4(1e-9);
    for (int slot = 0; slot < 4; ++slot) {
        int fire = int(which[slot] + 0.5);
        vec3 way = fires[fire].xyz - position;
        float squared = dot(way, way);
        float window = max(1.0 - squared / (fire_looks[fire].w * fire_looks[fire].w), 0.0);
        float power = fires[fire].w * window * window;
        way *= inversesqrt(squared + 1e-4);
        // A fire behind the surface must not cancel one in front.
        float in_front = clamp(dot(way, normal) * 3.0 + 1.0, 0.0, 1.0);
        float straight = power * direct[slot] * in_front / (1.0 + squared);
        float around = power * bounced[slot] * 0.17 / (11.0 + squared);
        total += vec4(way * straight, around);
        colour += vec4(fire_looks[fire].rgb, 1.0) * (straight + around + 1e-6);
    }
    FIRE = colour.rgb / colour.a;
    return total;
}
