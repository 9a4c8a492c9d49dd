#version 150

in vec2 v_place;
flat in vec3 v_shape;

out vec4 pixel;

void main() {
    float along = clamp(v_place.y / v_shape.x, 0.0, 1.0);
    float width = 0.3 + 0.9 * along * (1.0 - along);
    float body = 1.0 - smoothstep(0.4 * width, width, length(v_place - vec2(0.0, along * v_shape.x)));
    float contact = 1.0 - smoothstep(0.1, 0.7, length(v_place));
    pixel = vec4(vec3((1.0 - v_shape.y * body * (1.0 - 0.5 * along)) * (1.0 - v_shape.z * contact)), 1.0);
}
