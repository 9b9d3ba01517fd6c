// Poses a resident quad, and then places it as `make_quad` in kernels/batching/quads.py would.

uniform bool snaps;

// What `StreamedQuad` holds.
struct Quad {
    ivec4 bounds;
    mat2 slope;
    vec2 texel;
    float gain;
    int plane;
    bool fine;
    ivec2 field;  // its place and its size
    vec3 color, ramp;
    int ramp_at;
};

const float EXACTLY = 1e-5;

// As `snap` in kernels/batching/quads.py. True for a shape that is upright, and now at a step of scale.
bool snap(inout mat2 matrix, inout vec2 pen, float size, bool deforms, vec2 slack) {
    float scale = matrix[0].x, steps = ceil(size * float(PHASES)), taken = floor(scale * steps + 0.5001);
    bool upright = abs(matrix[0].y) + abs(matrix[1].x) + abs(scale - matrix[1].y) <= EXACTLY && taken >= 1.0
        && (size * scale <= float(STEPPED_SIZE) + EXACTLY || abs(scale - round(scale)) <= EXACTLY);
    vec4 entries = vec4(matrix[0], matrix[1]) * float(DEFORMATION_STEPS);
    if (upright || (deforms && all(lessThan(abs(entries - round(entries)), vec4(4.0 * EXACTLY)))))
        pen = floor((pen + slack) * float(PHASES) + 0.5) / float(PHASES);
    if (upright) matrix = mat2(taken / steps);
    return upright;
}

// False for one that is not typed yet, has gone, or is too thin to show.
bool resident_quad(int draw, ivec4 plane, int number, out Quad quad) {
    ivec4 origin = texelFetch(table, draw + DRAW_X), levels = texelFetch(table, draw + DRAW_LEVEL_0) + QUAD_TEXELS * number;
    int at = levels.x, motion = plane.z;
    vec4 rest = floats(store, at + QUAD_X);
    ivec4 field = texelFetch(store, at + QUAD_FIELD_AT), about = texelFetch(store, at + QUAD_SIZE);
    Pose pose = Pose(rest.xy, mat2(1.0), vec3(1.0), false);
    if (motion != 0) {
        ivec2 shown = halves(texelFetch(table, draw + DRAW_CLOCKS_0).x);
        if (shown.y != 0 && (field.w < shown.x || field.w >= shown.y)) return false;
        run_effects(motion, field.w, draw + DRAW_CLOCKS_0, pose);
    }

    // A layer's offset scales with its shape, but never turns.
    vec4 entries = floats(table, draw + DRAW_XX);
    mat2 outer = mat2(entries.xy, entries.zw), matrix = outer * pose.warp;
    vec2 pen = outer * (pose.pen + rest.zw * sqrt(abs(determinant(pose.warp)))) + intBitsToFloat(origin.xy);
    float size = intBitsToFloat(about.x);
    bool exact = (about.w & EXACT) != 0, upright = false;
    if (snaps && !(exact && abs(abs(matrix[0].x) - 1.0) > EXACTLY))
        upright = snap(matrix, pen, size, motion != 0 && !exact, 3e-7 * (abs(pen) + 1.0));
    float area = abs(determinant(matrix)), scale = max(length(matrix[0]), length(matrix[1]));
    if (!(area >= 0.002 * scale && scale >= 0.002)) return false;

    int level = clamp(int(ceil(2.0 * log2(scale / 1.001))) + LEVEL_BIAS - halves(plane.w).x, 0, MOST_LEVELS - 1);
    if (levels[level] != at) {
        at = levels[level];
        field = texelFetch(store, at + QUAD_FIELD_AT);
        about = texelFetch(store, at + QUAD_SIZE);
    }
    float spread = intBitsToFloat(about.y), gain = max(1.0, spread * sqrt(area));
    vec4 ink = floats(store, at + QUAD_INK), texels = floats(store, at + QUAD_PEN_U);
    vec2 centre = pen + matrix * (0.5 * (ink.xy + ink.zw));
    vec2 reach = mat2(abs(matrix[0]), abs(matrix[1])) * (0.5 * (ink.zw - ink.xy)) - 0.501;
    reach += spread > 0.0 ? 0.5 * max(1.0, spread * scale / gain) : 0.0;
    quad.bounds = ivec4(floor(centre - reach), ceil(centre + reach)) + origin.zwzw;

    mat2 back = inverse(matrix);
    vec2 corner = back * (floor(centre - reach) - pen);
    quad.slope = mat2(back[0] * texels.zw, back[1] * texels.zw);
    quad.texel = texels.xy + corner * texels.zw;
    quad.fine = spread > 0.0 && size * scale <= float(upright ? FINE_SIZE : FINE_TURNING_SIZE) + 4.0 * EXACTLY;
    quad.gain = quad.fine ? 2.0 * gain : gain;
    quad.plane = about.z;
    quad.field = field.xy;

    ivec4 ramp = texelFetch(store, at + QUAD_S_X);
    bool on_face = (about.w & ON_FACE) != 0, repainted = on_face && pose.repainted && (about.w & TAKES_FILL) != 0;
    quad.color = repainted ? pose.color : bytes(field.z).rgb * (on_face && !pose.repainted ? pose.color : vec3(1.0));
    quad.ramp = vec3(intBitsToFloat(ramp.xy) * back, dot(intBitsToFloat(ramp.xyz), vec3(corner, 1.0)));
    quad.ramp_at = repainted ? -1 : ramp.w;
    return true;
}
