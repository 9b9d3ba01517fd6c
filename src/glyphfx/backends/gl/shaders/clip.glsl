// The factor of a chain of clips at the current pixel.

vec4 ramp_in(vec4 gap, vec4 softness) {
    float least = 1.0 / density;
    return (gap + 0.5 * max(least - softness, 0.0)) / max(softness, least);
}

float box_factor(int clip, float radius) {
    vec4 box = intBitsToFloat(texelFetch(table, clip + 1)), soft = intBitsToFloat(texelFetch(table, clip + 2));
    vec4 gaps = vec4(point.xy - box.xy, box.zw - point.xy), sides = ramp_in(gaps, soft);
    float factor = min(min(sides.x, sides.y), min(sides.z, sides.w));
    vec2 corner = radius - min(gaps.xy, gaps.zw);
    if (HAS(FEATURES, ROUNDED) && corner.x > 0.0 && corner.y > 0.0) {
        vec2 nearest = mix(soft.zw, soft.xy, lessThan(gaps.xy, gaps.zw));
        float softness = dot(nearest, corner * corner) / dot(corner, corner);
        factor = min(factor, ramp_in(vec4(radius - length(corner)), vec4(softness)).x);
    }
    return clamp(factor, 0.0, 1.0);
}

float clip_factor(int clip) {
    float factor = 1.0;
    if (!HAS(FEATURES, BOXED | MASKED) || clip == 0) return factor;
    do {
        ivec4 head = texelFetch(table, clip);
        if (HAS(FEATURES, MASKED) && head.y != BOX) {
            float mask = head.w == 0 ? 0.0 : coverage(head.w, texelFetch(table, head.w)).a;
            factor *= head.y == INVERTED_MASK ? 1.0 - mask : mask;
        } else {
            factor *= box_factor(clip, intBitsToFloat(head.z));
        }
        clip = head.x;
    } while (clip != 0);
    return factor;
}
