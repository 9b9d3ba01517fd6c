// A quad's mattes at the current pixel: the formula of `MatteInstance` in native/records/draw_list.py.

float matte_value(int matte, float weight) {
    ivec4 x = texelFetch(quads, matte), y = texelFetch(quads, matte + 1), pattern = texelFetch(quads, matte + 6);
    vec4 ramp = intBitsToFloat(texelFetch(quads, matte + 2)), tiles = intBitsToFloat(texelFetch(quads, matte + 3));
    vec2 place = vec2(affine(x), affine(y));
    if (x.w != 0) place = floor(place) + 0.5;
    float value = clamp(dot(ramp.xy, place) + ramp.z, 0.0, ramp.w);
    if (pattern.x < 0) return value;
    ivec2 size = halves(pattern.y);
    place = place * tiles.xy + tiles.zw;
    place = y.w != 0 ? fract(place) : clamp(place, 0.0, 1.0);
    return value + weight * filtered(fields, pattern.x, size, place * vec2(size - PATTERN_BORDER)).r;
}

// As `_set_level` in kernels/batching/mattes.py. False where the matte does nothing.
bool set_level(int matte, inout vec4 numbers, inout int mode) {
    ivec4 profile = texelFetch(quads, matte + 7);
    vec3 given = intBitsToFloat(profile.xyz);
    float level = levels[halves(profile.w).x], slope = given.x, beyond = given.y, blurred = given.z;
    if (level >= 1.0 || (mode == 0 && !(level > 0.0))) return false;
    float least = clamp(slope * sqrt(abs(determinant(pixel))), HARDEST_CUT, 1.0), cut = max(numbers.z, least);
    float edge = mode != 0 ? min(numbers.w, 1.0 - cut) : numbers.w;
    vec2 hurry = max(1.0 - vec2(level, 1.0 - level) / FRINGE_TIME, 0.0);
    float along = level * (1.0 - 2.0 * beyond) + beyond * (1.0 + hurry.y * hurry.y - hurry.x * hurry.x);
    float front = mix(along, level, numbers.x) * (1.0 + (mode != 0 ? cut + edge : max(cut, edge)));
    if (mode != 0 && !(numbers.z > least && level > 0.0)) mode = CUTS;
    numbers.yzw = vec3(level > 0.0 ? front : -1.0, cut + blurred, edge * float(halves(profile.w).y));
    return true;
}

// Cuts the coverage and colours the paint, and returns what multiplies the opacity.
float apply_mattes(int quad, int flags, inout vec4 field, inout vec4 color) {
    float opacity = 1.0;
    int first = quad + MATTE_COUNT + 1, stop = first + MATTE_TEXELS * texelFetch(quads, quad + MATTE_COUNT).x;
    for (int matte = first; matte < stop; matte += MATTE_TEXELS) {
        vec4 numbers = intBitsToFloat(texelFetch(quads, matte + 4));
        ivec4 look = texelFetch(quads, matte + 5);
        if (HAS(FEATURES, POSED) && !set_level(matte, numbers, look.w)) continue;
        float depth = numbers.y - matte_value(matte, numbers.x), softness = numbers.z, edge = numbers.w;
        float shown = clamp(depth / softness, 0.0, 1.0);
        if (look.w == CUTS) field *= shown;
        if (look.w == FADES) opacity *= shown;
        if (look.w != 0) depth -= softness;
        if (depth < edge && edge > 0.0) {
            vec3 along = clamp(3.0 * depth / edge - vec3(0.0, 1.0, 2.0), 0.0, 1.0);
            vec3 weights = (vec3(1.0, along.xy) - along) * (look.w == 0 ? shown : 1.0);
            vec4 a = bytes(look.x), b = bytes(look.y), c = bytes(look.z);
            weights *= vec3(a.a, b.a, c.a);
            vec3 band = mat3(a.rgb, b.rgb, c.rgb) * weights;
            float rest = 1.0 - dot(weights, vec3(1.0));
            if (HAS(flags, COLORED)) field.rgb = field.rgb * rest + band * field.a;
            else color.rgb = color.rgb * rest + band;
        }
    }
    return opacity;
}
