// A quad's coverage at the current pixel.

struct Field {
    int at, flags;
    ivec2 size;
    float gain, threshold;
    vec4 waves, flow;  // the texels of a Distortion
    vec2 amplitude;    // 0 where there is none
};

float wave(float turns) {
    float centred = fract(turns) - 0.5;
    return centred * (8.0 - 16.0 * abs(centred));
}

// The formula of Distortion, in native/records/draw_list.py.
vec2 distorted(Field field, vec2 place) {
    if (!HAS(FEATURES, DISTORTED) || field.amplitude == vec2(0.0)) return place;
    if (HAS(field.flags, NEAREST)) place = floor(place + 0.5);
    float s = field.waves.x + field.waves.z * place.x, t = field.waves.y + field.waves.w * place.y;
    float height = clamp(field.flow.x + field.flow.y * place.y, 0.0, 1.0), phase = field.flow.z, taper = field.flow.w;
    float across = 0.7 * wave(t + 0.1875 * s + phase) + 0.3 * wave(1.625 * t - 0.6875 * s + 2.0 * phase);
    float down = 0.6 * wave(s + 0.25 * t + 0.125 * across + phase)
        + 0.4 * wave(1.6875 * s - 0.5 * t + 0.1875 * across - 2.0 * phase);
    float tongue = 0.5 * down + 0.5, weight = mix(1.0, height * height * height, taper);
    return place + field.amplitude * weight * vec2(across, mix(down, tongue * tongue, taper));
}

// What `distort_quad` in kernels/batching/channels.py does with the time.
void pose_distortion(inout Field field) {
    field.waves.xy += mod(drawing * vec2(DRAWING_ACROSS, DRAWING_DOWN), float(DISTORTION_PERIOD));
    field.flow.z = phase;
    if (!HAS(field.flags, SUPERSAMPLED)) field.gain /= 1.0 + TONGUE_SOFTENING * field.flow.w;
}

// From a place in a field, which counts texels from its first one's centre, to one in its page.
vec3 in_page(int at, ivec2 size, vec2 place) {
    vec2 page = HAS(FEATURES, OVERSIZED) ? max(ceil(place / float(PAGE - 1)) - 1.0, 0.0) : vec2(0.0);
    int columns = max(size.x - 2, 0) / (PAGE - 1) + 1;
    return vec3(corner_of(at)) + vec3(place - page * float(PAGE - 1), page.y * float(columns) + page.x);
}

vec4 filtered(sampler2DArray pages, int at, ivec2 size, vec2 place) {
    vec3 texel = in_page(at, size, clamp(place, vec2(0.0), vec2(size - 1)));
    return textureLod(pages, vec3((texel.xy + 0.5) / float(PAGE), texel.z), 0.0);
}

vec2 sampled_at(Field field, vec2 place) {
    place = distorted(field, place);
    return HAS(field.flags, NEAREST) ? floor(place + 0.5) : place;
}

// The coverage of one span: a part of the pixel, whose sides in texels are the columns of `sides`.
vec4 span_coverage(Field field, vec2 centre, mat2 sides) {
    if (HAS(field.flags, COLORED)) return filtered(colors, field.at, field.size, sampled_at(field, centre));
    bool fine = HAS(field.flags, SUPERSAMPLED);
    Samples samples = samples_for(sides, fine);
    if (fine && HAS(FEATURES, DISTORTED) && field.amplitude != vec2(0.0)) samples.certain = 1e9;
    float value;
    do value = filtered(fields, field.at, field.size, sampled_at(field, centre + samples.steps.xy)).r;
    while (add_sample(samples, (value - field.threshold) * field.gain) && HAS(FEATURES, SUPERSAMPLED));
    return vec4(samples.total / samples.count);
}

// Premultiplied colours; or for a field without them, its coverage in every channel.
vec4 coverage(int quad, ivec4 head) {
    vec4 place = intBitsToFloat(texelFetch(quads, quad + U));
    Field field = Field(head.x, head.w, halves(head.y), place.w, 0.5, vec4(0.0), vec4(0.0), vec2(0.0));
    int distortion = HAS(FEATURES, DISTORTED) && HAS(field.flags, TRIANGLE) ? texelFetch(quads, quad + SIDE).w : 0;
    if (distortion != 0) {
        field.waves = intBitsToFloat(texelFetch(quads, distortion));
        field.flow = intBitsToFloat(texelFetch(quads, distortion + 1));
        field.amplitude = intBitsToFloat(texelFetch(quads, distortion + 2).xy);
        if (HAS(FEATURES, POSED)) pose_distortion(field);
    }
    mat2 slope = mat2(place.z);
    if (HAS(field.flags, TURNED)) {
        vec4 rest = intBitsToFloat(texelFetch(quads, quad + V_X));
        slope = mat2(place.z, rest.xyz);
        field.threshold = rest.w;
    }
    vec2 centre = place.xy + slope * point.xy, middle = vec2(field.size - 1) * 0.5;
    mat2 sides = slope * pixel;
    vec2 reach = middle + abs(field.amplitude) + 0.5 * (abs(sides[0]) + abs(sides[1]));
    if (any(greaterThan(abs(centre - middle), reach))) return vec4(0.0);
    if (HAS(field.flags, TRIANGLE) && affine(texelFetch(quads, quad + SIDE)) <= 0.0) return vec4(0.0);

    vec2 count = HAS(field.flags, NEAREST) ? vec2(1.0) : spans, span = vec2(0.0);
    // At the least gain, an empty texel still has no ink. Plain coverage is always drawn at that gain.
    field.gain = max(0.5 / field.threshold, field.gain * density * sqrt(count.x * count.y));
    sides = mat2(sides[0] / count.x, sides[1] / count.y);
    vec4 total = vec4(0.0);
    do {
        total += span_coverage(field, centre + sides * (span - 0.5 * (count - 1.0)), sides);
        span = span.x + 1.0 < count.x ? vec2(span.x + 1.0, span.y) : vec2(0.0, span.y + 1.0);
    } while (HAS(FEATURES, OBLIQUE) && span.y < count.y);
    return total / (count.x * count.y);
}
