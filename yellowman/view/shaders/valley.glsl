// The land far below the map: a picture on a level plane, which is lost in mist with distance.

uniform sampler2DArray sky;  // the sky, and then the land
uniform float valley;  // its height
uniform vec3 MIST;

const float VALLEY_METRES = 640.0;
const float MIST_BEGINS = -0.13;  // the upward part of the highest line of sight that finds land

// Where a unit direction meets the land, in its picture.
vec3 land_texel(vec3 from, vec3 way) {
    vec2 place = from.xy + way.xy * ((valley - from.z) / min(way.z, MIST_BEGINS));
    return vec3(place / VALLEY_METRES, 1.0);
}

vec3 misted(vec3 colour, vec3 way) {
    return mix(MIST, colour, sqrt(clamp(2.2 * (MIST_BEGINS - way.z), 0.0, 1.0)));
}
