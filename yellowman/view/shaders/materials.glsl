// What the scenery's shaders share. The layers are those of Material in world/plan.py.

uniform float osg_FrameTime;

const float CLOTH = 6.0;
const float WATER = 14.0;
const float GLOWING = 15.0;
const float EMISSION = 4.0;

// As view/scenery.py packs them.
vec3 unpack_direction(vec4 bytes) { return normalize(bytes.xyz * 2.0 - 1.0); }
vec3 unpack_tint(vec4 bytes) { return 4.0 * bytes.rgb * bytes.rgb; }
