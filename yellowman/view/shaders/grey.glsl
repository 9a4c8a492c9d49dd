// What an eye is shown in stereo. Unlike luminance, it leaves pure red and pure blue bright.
float grey(vec3 colour) {
    return 0.6 * max(colour.r, max(colour.g, colour.b)) + dot(colour, vec3(0.13, 0.21, 0.06));
}
