// Reads what poses.vert has drawn.

uniform isampler2DArray poses;

ivec2 pose_place(int number) {
    return ivec2(number & (POSE_WIDTH - 1), number >> POSE_BITS);
}

ivec4 pose_layer(int number, int layer) {
    return texelFetch(poses, ivec3(pose_place(number), layer), 0);
}

// Of a character, by the number of its own row.
float lift_at(int number) {
    return intBitsToFloat(pose_layer(number, POSED_LEFT).w);
}

// Whether a posed quad's bounds overlap some pixels.
bool reaches(ivec4 posed, vec2 low, vec2 high) {
    return all(lessThan(vec4(halves(posed.x), low), vec4(high, halves(posed.y))));
}
