// The samples of a field in one pixel. Of four, the first tells whether an edge is near enough for the rest to matter.

struct Samples {
    vec4 steps;     // from the pixel's centre to the next two
    float certain;  // where the first is this far from the edge, all are alike
    float total, count;
};

// The columns of `sides` are the pixel's sides in the field.
Samples samples_for(mat2 sides, bool fine) {
    if (!fine) return Samples(vec4(0.0), 0.0, 0.0, 0.0);
    // Samples lie up to half a diagonal apart, and coverage rises by 2 in a pixel, or faster where it is squashed.
    float squashed = (dot(sides[0], sides[0]) + dot(sides[1], sides[1])) / abs(determinant(sides)) - 1.0;
    return Samples(0.25 * vec4(sides[0] + sides[1], sides[0] - sides[1]), 0.5 + sqrt(2.0 * squashed), 0.0, 0.0);
}

// `depth` is the sample's coverage less a half, before it is clamped. True while more are needed.
bool add_sample(inout Samples samples, float depth) {
    samples.total += clamp(depth + 0.5, 0.0, 1.0);
    samples.count += 1.0;
    samples.steps = vec4(samples.steps.zw, -samples.steps.xy);
    return samples.count == 1.0 ? abs(depth) < samples.certain : samples.count < 4.0;
}
