// The layers that are drawn in a way of their own, as in world/plan.py.

uniform float osg_FrameTime;

const float CLOTH = 6.0;
const float WATER = 14.0;
const float GLOWING = 15.0;
const float EMISSION = 4.0;
