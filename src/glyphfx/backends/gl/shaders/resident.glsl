// Places a posed, resident quad, as `make_quad` in kernels/batching/quads.py would.

uniform bool snaps;

// From pixels about its pen to those of the plane, less the draw's origin.
struct Placement {
    mat2 matrix;
    vec2 pen;
    float size, area, scale;
    int level;     // its step of scale
    bool upright;  // it is at a step of size and of position
    bool stepped;  // it is that, or deformed in whole steps
};

// As `_snapped` in kernels/batching/quads.py.
void snap(inout Placement placed, bool deforms) {
    mat2 matrix = placed.matrix;
    float scale = matrix[0].x, steps = ceil(placed.size * float(PHASES)), taken = floor(scale * steps + 0.5001);
    vec4 entries = vec4(matrix[0], matrix[1]) * float(DEFORMATION_STEPS);
    placed.upright = abs(matrix[0].y) + abs(matrix[1].x) + abs(scale - matrix[1].y) <= UPRIGHT && taken >= 1.0
        && (placed.size * scale <= float(STEPPED_SIZE) + UPRIGHT || abs(scale - round(scale)) <= UPRIGHT);
    placed.stepped = placed.upright || (deforms && all(lessThan(abs(entries - round(entries)), vec4(4.0 * UPRIGHT))));
    vec2 slack = 3e-7 * (abs(placed.pen) + 1.0);
    if (placed.stepped) placed.pen = floor((placed.pen + slack) * float(PHASES) + 0.5) / float(PHASES);
    if (placed.upright) placed.matrix = mat2(taken / steps);
}

mat2 matrix_of(int draw) {
    vec4 entries = floats(table, draw + DRAW_XX);
    return mat2(entries.xy, entries.zw);
}

float longest_side(mat2 matrix) {
    return max(length(matrix[0]), length(matrix[1]));
}

// False for one that is too thin or too far to show.
bool place_quad(int draw, int quad, Pose pose, bool posed, out Placement placed) {
    vec4 rest = floats(store, quad + QUAD_X);
    ivec4 about = texelFetch(store, quad + QUAD_SIZE);
    mat2 outer = matrix_of(draw);
    // A layer's offset scales with its shape, but never turns.
    vec2 pen = pose.warp * rest.xy + pose.shift + rest.zw * sqrt(abs(determinant(pose.warp)));
    pen = outer * pen + floats(table, draw + DRAW_X).xy;
    if (!(abs(pen.x) + abs(pen.y) < 1e9)) return false;  // so that its bounds fit in 32 bits
    placed = Placement(outer * pose.warp, pen, intBitsToFloat(about.x), 0.0, 0.0, 0, false, false);
    bool exact = (halves(about.z).y & EXACT) != 0;
    if (snaps && !(exact && abs(abs(placed.matrix[0].x) - 1.0) > UPRIGHT)) snap(placed, posed && !exact);
    placed.area = abs(determinant(placed.matrix));
    placed.scale = longest_side(placed.matrix);
    if (!(placed.area >= 0.002 * placed.scale && placed.scale >= 0.002)) return false;
    placed.level = int(ceil(2.0 * log2(placed.scale / 1.001)));
    return true;
}

// The rest take the quad that is at its step of scale. `spread` is its field's.

float gain_of(Placement placed, float spread) {
    return max(1.0, spread * sqrt(placed.area));
}

bool is_fine(Placement placed, float spread) {
    float finest = float(placed.upright ? FINE_SIZE : FINE_TURNING_SIZE);
    return spread > 0.0 && placed.size * placed.scale <= finest + 4.0 * UPRIGHT;
}

ivec4 bounds_of(int quad, Placement placed, float spread) {
    vec4 ink = floats(store, quad + QUAD_INK);
    vec2 centre = placed.pen + placed.matrix * (0.5 * (ink.xy + ink.zw));
    vec2 reach = mat2(abs(placed.matrix[0]), abs(placed.matrix[1])) * (0.5 * (ink.zw - ink.xy)) - 0.501;
    reach += spread > 0.0 ? 0.5 * max(1.0, spread * placed.scale / gain_of(placed, spread)) : 0.0;
    return ivec4(floor(centre - reach), ceil(centre + reach));
}

// Gives its colour the effects' own. True where that replaces its paint.
bool recolor(inout vec4 color, int flags, Pose pose) {
    bool on_face = (flags & ON_FACE) != 0, replaced = on_face && pose.repainted && (flags & TAKES_FILL) != 0;
    if (replaced) color = vec4(pose.color, 1.0);
    else if (on_face && !pose.repainted) color.rgb *= pose.color;
    return replaced;
}
