// Instanced skinning for a Crowd. Include it in a vertex shader of your own:
//
//     mat4 skin = skin_matrix();
//     vec4 position = skin * p3d_Vertex;      // in the space of the crowd's node
//     vec3 normal = mat3(skin) * p3d_Normal;

uniform samplerBuffer crowd_matrices;  // Three rows a joint, a character after another.
uniform int crowd_joints;
uniform int crowd_first;  // The character in `Crowd.shown` that this draw starts from.

in vec4 skin_joints;
in vec4 skin_weights;

mat4 skin_matrix() {
    mat4 rows = mat4(0.0);
    for (int i = 0; i < 4; ++i) {
        if (skin_weights[i] == 0.0) continue;
        int first = 3 * ((crowd_first + gl_InstanceID) * crowd_joints + int(skin_joints[i]));
        for (int row = 0; row < 3; ++row)
            rows[row] += skin_weights[i] * texelFetch(crowd_matrices, first + row);
    }
    rows[3][3] = 1.0;
    return transpose(rows);
}
