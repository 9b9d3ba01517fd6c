// Runs the code that animation/vertex_code.py makes, as kernels/animation runs bytecode.

// What effects do to a character. A point of the layout goes to `warp * point + shift`.
struct Pose {
    mat2 warp;
    vec2 shift;
    vec3 color;
    bool repainted;
    float opacity, flight;
    vec4 channels;  // not an array, which a GPU would keep in memory
    vec3 levels;    // of its mattes
};

const Pose AT_REST = Pose(mat2(1.0), vec2(0.0), vec3(1.0), false, 1.0, 0.0, vec4(0.0), vec3(1.0));

float word(isamplerBuffer texels, int texel, int index) {
    return intBitsToFloat(whole(texels, texel, index));
}

ivec2 two_words(isamplerBuffer texels, int texel, int index) {
    return ivec2(whole(texels, texel, index), whole(texels, texel, index + 1));
}

// The seconds between two `Instant`s.
float since(ivec2 then, ivec2 now) {
    return float(now.x - then.x) + (intBitsToFloat(now.y) - intBitsToFloat(then.y));
}

bool during(ivec4 period, ivec2 now) {
    return since(period.xy, now) >= 0.0 && since(period.zw, now) < 0.0;
}

// Within 0..1, with NaN as 0.
float unit(float value) {
    return value > 0.0 ? min(value, 1.0) : 0.0;
}

float interpolated(int code, int xs, int points, float x) {
    int low = 0, high = points - 1, ys = xs + points;
    if (x < word(store, code, xs)) return word(store, code, ys);
    if (x >= word(store, code, xs + high)) return word(store, code, ys + high);
    while (high - low > 1) {
        int middle = (low + high) >> 1;
        if (word(store, code, xs + middle) <= x) low = middle;
        else high = middle;
    }
    float left = word(store, code, xs + low), right = word(store, code, xs + high);
    return mix(word(store, code, ys + low), word(store, code, ys + high), (x - left) / (right - left));
}

// A GPU's division can fall just short of a whole number, here and in the next.
float divide(float a, float b) {
    float quotient = a / b;
    return round(quotient) * b == a ? round(quotient) : quotient;
}

float floor_divide(float a, float b) {
    float quotient = round(a / b);
    return (a - quotient * b) * b < 0.0 ? quotient - 1.0 : quotient;
}

float power(float a, float b) {
    if (a < 0.0 && b != floor(b)) return sqrt(a);  // NaN, as on the CPU
    return b == 0.0 ? 1.0 : pow(abs(a), b) * (a < 0.0 && mod(b, 2.0) == 1.0 ? -1.0 : 1.0);
}

float arithmetic(int op, float a, float b, float c) {
    switch (op) {
    case OP_ADD: return a + b;
    case OP_SUBTRACT: return a - b;
    case OP_MULTIPLY: return a * b;
    case OP_DIVIDE: return divide(a, b);
    case OP_FLOOR_DIVIDE: return floor_divide(a, b);
    case OP_REMAINDER: return a - floor_divide(a, b) * b;
    case OP_POWER: return power(a, b);
    case OP_ARCTAN2: return a == 0.0 && b == 0.0 ? 0.0 : atan(a, b);
    case OP_MINIMUM: return a < b || isnan(a) ? a : b;
    case OP_MAXIMUM: return a > b || isnan(a) ? a : b;
    case OP_LESS: return float(a < b);
    case OP_LESS_EQUAL: return float(a <= b);
    case OP_EQUAL: return float(a == b);
    case OP_WHERE: return a != 0.0 ? b : c;
    case OP_ABSOLUTE: return abs(a);
    case OP_FLOOR: return floor(a);
    case OP_TRUNC: return trunc(a);
    case OP_RINT: return roundEven(a);
    case OP_SQRT: return sqrt(a);
    case OP_SIN: return sin(a);
    case OP_COS: return cos(a);
    case OP_EXP: return exp(a);
    }
    return log(a);
}

int columns_of(int motion, int character) {
    return motion + MOTION_TEXELS + character * texelFetch(store, motion).z;
}

bool shows(int motion, int character, int clocks) {
    return during(texelFetch(store, columns_of(motion, character)), texelFetch(table, clocks).xy);
}

// Whether the effect with this `Gate` applies, and how much of it is done.
bool passes(int gate, ivec2 now, out float done) {
    ivec4 course = texelFetch(store, gate + 1);
    done = unit(since(course.xy, now) * intBitsToFloat(course.z));
    return during(texelFetch(store, gate), now);
}

// Appearances and exits are passed over unless it is `in_flight`.
Pose run_effects(int motion, int character, int clocks, bool in_flight) {
    ivec2 head = texelFetch(store, motion).xy, now = texelFetch(table, clocks).xy;
    int code = head.x, columns = columns_of(motion, character);
    Pose pose = AT_REST;
    vec2 moves = vec2(0.0);  // kept apart until they settle, so that a pivot follows them
    float registers[MOST_REGISTERS], done = 0.0;
    for (int number = 0; number < head.y; number++) {
        ivec4 row = texelFetch(store, code + number);
        ivec4 low = whole_bytes(row.x), high = whole_bytes(row.y);
        int op = low.x, at = row.z;
        float value = intBitsToFloat(row.w), a = registers[low.z], b = registers[low.w], c = registers[high.x];
        if (op >= OP_ADD && op <= OP_LOG) {  // first, since a driver may follow only 32 nested branches
            value = arithmetic(op, a, b, c);
        } else if (op == STEP) {
            if (low.z != 0) {
                pose.shift += moves;
                moves = vec2(0.0);
            }
            if ((low.w != 0 && !in_flight) || (at != 0 && !passes(columns + (at >> 2), now, done))) number += int(value);
        } else if (op == OP_COLUMN) {
            value = at < 0 ? word(table, clocks, -1 - at) : word(store, columns, at);
        } else if (op == OP_AGE) {
            value = max(since(two_words(store, columns, at), now), 0.0);
        } else if (op == OP_DONE) {
            value = done;
        } else if (op == OP_LOOKUP) {
            value = word(store, code, at + int(floor(a) - floor_divide(floor(a), value) * value));
        } else if (op == OP_INTERP) {
            value = interpolated(code, at, int(value) / 2, a);
        } else if (op == OP_UNIFORM) {
            value = random(uvec2(two_words(store, columns, int(a))), uvec2(two_words(table, clocks, int(b))), c);
        } else if (op == OP_SHIFT) {
            moves += vec2(a, b);
        } else if (op == OP_WARP) {
            mat2 warp = mat2(a, c, b, registers[high.y]);
            vec2 pivot = vec2(registers[high.z], registers[high.w]);
            pose.shift = warp * (pose.shift - pivot) + pivot;
            pose.warp = warp * pose.warp;
        } else if (op == OP_FADE) {
            pose.opacity *= unit(a);
        } else if (op == OP_FLY) {
            pose.flight = max(pose.flight, a);
        } else if (op == OP_SET || op == OP_RAISE) {
            if (at >= LEVELS) pose.levels[at - LEVELS] = a;
            else if (op == OP_SET || a > pose.channels[at]) pose.channels[at] = a;
        } else if (op == OP_TINT || op == OP_PAINT) {
            pose.color = clamp((op == OP_TINT ? pose.color : vec3(1.0)) * vec3(a, b, c), 0.0, 1.0);
            pose.repainted = pose.repainted || op == OP_PAINT;
        }
        registers[low.y] = value;
    }
    pose.shift += moves;
    return pose;
}
