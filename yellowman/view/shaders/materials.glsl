// What the scenery's shaders share.

uniform float osg_FrameTime;

// Layers of the game's textures. One that it lacks is below 0.
uniform float CLOTH;
uniform float WATER;
uniform float BEAM;
uniform float GLOWING;  // the first of those that glow

const float EMISSION = 4.0;

// As view/scenery.py packs them.
vec3 unpack_direction(vec4 bytes) { return normalize(bytes.xyz * 2.0 - 1.0); }
vec3 unpack_tint(vec4 bytes) { return 4.0 * bytes.rgb * bytes.rgb; }
