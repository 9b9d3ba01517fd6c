// Poses one quad of a draw by cells, or finds how far one of its characters is lifted. It draws that as a `PosedQuad`.

uniform int chunks;

flat out ivec4 layers[POSE_LAYERS];

vec4 joint_of(int motion, int character) {
    return floats(store, columns_of(motion, character) + 1);
}

// As `_previous` in kernels/batching/overlaps.py.
int previous_of(int motion, int character) {
    if (joint_of(motion, character).w == 0.0) return character;
    for (int each = character - 1; each >= 0; each--) {
        if (joint_of(motion, each).w != 0.0) return each;
    }
    return character;
}

// As `_lift` in kernels/batching/overlaps.py.
float lift_of(vec4 joint, Pose own, Pose before) {
    mat2 apart = before.warp - own.warp;
    vec2 top = apart * joint.xy + before.shift - own.shift, bottom = top + apart[1] * abs(joint.z);
    float overlap = max(max(top.x / joint.w, bottom.x / joint.w), joint.z > 0.0 ? top.y / abs(joint.w) : 0.0);
    return unit(min(max(own.flight, before.flight) / LANDING, 1.0) * smoothstep(TOUCHING, OVERLAPPING, overlap));
}

// Which of a level's variants has its blur and its swap, as in kernels/batching/channels.py.
int alteration_of(int draw, ivec4 counts, Pose pose) {
    float sigma = pose.channels[BLUR] / 2.0, swap = pose.channels[SWAP];
    bool blurred = sigma * longest_side(matrix_of(draw)) >= FAINTEST_BLUR;
    int blur = blurred ? clamp(int(round(2.0 * log2(sigma))) - counts.x + 1, 1, counts.y) : 0;
    int stand_in = swap > 0.0 && swap < 1e9 ? (int(ceil(swap)) - 1) % STAND_INS + 1 : 0;
    return blur * int(counts.y > 0) * (counts.z + 1) + min(stand_in, counts.z);
}

int variant_of(int grid, int number) {
    return whole(store, grid + GRID_TEXELS, number);
}

int packed_bytes(vec4 values) {
    ivec4 parts = ivec4(values * 255.0 + 0.5) << ivec4(0, 8, 16, 24);
    return parts.x | parts.y | parts.z | parts.w;
}

int packed_halves(ivec2 values) {
    values = clamp(values, 0, 0xFFFF);
    return values.x | values.y << 16;
}

// The first texel of its `GLQuad`, as `paint_quad` in kernels/batching/paints.py would make it.
ivec4 head_of(int quad, int detail, Pose pose, bool fine) {
    ivec4 head = texelFetch(store, detail);
    int about = halves(texelFetch(store, quad + QUAD_SIZE).z).y, flags = halves(head.w).x & ~SUPERSAMPLED;
    vec4 color = bytes(head.z);
    if (recolor(color, about, pose)) flags &= ~(RAMPED | RADIAL | TEXTURED | REPEATS | CORNERED);
    int opacity = int(bytes(head.w).z * pose.opacity * 255.0 + 0.5);
    int knockout = (about & TRANSLUCENT) != 0 ? 255 : min(8 * opacity, 255);
    return ivec4(head.xy, packed_bytes(color), flags | (fine ? SUPERSAMPLED : 0) | opacity << 16 | knockout << 24);
}

void pose_quad(int draw, int grid, int number, Pose pose, bool posed) {
    ivec4 scales = texelFetch(store, grid + GRID_FIRST_LEVEL), counts = texelFetch(store, grid + GRID_FIRST_BLUR);
    int alteration = alteration_of(draw, counts, pose), alterations = (counts.y + 1) * (counts.z + 1);
    Placement placed;
    if (!place_quad(draw, variant_of(grid, alteration) + QUAD_TEXELS * number, pose, posed, placed)) return;
    int level = clamp(placed.level - scales.x, 0, scales.y - 1);
    int quad = variant_of(grid, level * alterations + alteration) + QUAD_TEXELS * number;

    ivec4 about = texelFetch(store, quad + QUAD_SIZE);
    float spread = intBitsToFloat(about.y);
    bool flows = (halves(about.z).y & FLOWS) != 0 && !(pose.channels[DRAWING] != 0.0 && placed.stepped);
    bool fine = is_fine(placed, spread) && !(flows && placed.size * longest_side(matrix_of(draw)) > float(FINE_FLOWING_SIZE));
    layers[POSED_HEAD] = head_of(quad, about.w, pose, fine);
    if (whole_bytes(layers[POSED_HEAD].w).z == 0) return;

    ivec2 origin = texelFetch(table, draw + DRAW_X).zw;
    ivec4 bounds = bounds_of(quad, placed, spread) + origin.xyxy;
    vec4 rest = floats(store, quad + QUAD_X);
    mat2 back = inverse(placed.matrix);
    vec3 start = vec3(rest.xy + rest.zw - back * (placed.pen + vec2(origin)), gain_of(placed, spread) * (fine ? 2.0 : 1.0));
    layers[POSED_X_X] = floatBitsToInt(vec4(back[0], back[1]));
    layers[POSED_X] = ivec4(floatBitsToInt(start), about.w);
    layers[POSED_LEFT].xy = ivec2(packed_halves(bounds.xy), packed_halves(bounds.zw));
    layers[POSED_LEFT].w = floatBitsToInt(pose.channels[DRAWING]);
    layers[POSED_LEVEL_0] = floatBitsToInt(vec4(pose.levels, pose.channels[PHASE]));
}

void main() {
    ivec2 chunk = texelFetch(links, chunks + gl_VertexID / CHUNK).xy;
    int draw = chunk.x, number = (chunk.y & -CHUNK) + gl_VertexID % CHUNK;
    for (int layer = 0; layer < POSE_LAYERS; layer++) layers[layer] = ivec4(0);
    gl_PointSize = 1.0;
    gl_Position = vec4(2.0, 2.0, 0.0, 1.0);
    if (number > chunk.y) return;

    ivec2 places = texelFetch(table, draw + DRAW_LEVEL_0).xy;
    int grid = places.x, motion = texelFetch(table, draw + DRAW_PLANE_X).z, clocks = draw + DRAW_CLOCKS_0;
    gl_Position.xy = (vec2(pose_place(places.y + number)) + 0.5) / vec2(viewport) * 2.0 - 1.0;

    ivec4 counts = texelFetch(store, grid + GRID_CELLS);
    bool lifts = number >= counts.z;
    int character = number - counts.z;
    if (!lifts) character = texelFetch(store, variant_of(grid, 0) + QUAD_TEXELS * number + QUAD_FIELD_AT).w;
    layers[POSED_LEFT].z = character;
    int previous = lifts ? previous_of(motion, character) : character;
    if (lifts ? previous == character : motion != 0 && !shows(motion, character, clocks)) return;

    // A loop, so that the interpreter is compiled only once.
    bool in_flight = texelFetch(store, grid + GRID_FIRST_LEVEL).z != 0;
    Pose pose = AT_REST, before = AT_REST;
    for (int each = previous; each <= character && motion != 0; each = max(each + 1, character)) {
        before = pose;
        pose = run_effects(motion, each, clocks, in_flight);
    }
    if (lifts) layers[POSED_LEFT].w = floatBitsToInt(lift_of(joint_of(motion, character), pose, before));
    else pose_quad(draw, grid, number, pose, motion != 0);
}
