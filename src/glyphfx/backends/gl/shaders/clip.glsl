// The factor of a chain of clips at the current pixel.

vec4 ramp_in(vec4 gap, vec4 softness, vec4 least) {
    return (gap + 0.5 * max(least - softness, 0.0)) / max(softness, least);
}

float box_factor(int clip, ivec4 head) {
    vec4 box = intBitsToFloat(texelFetch(table, clip + 1)), soft = intBitsToFloat(texelFetch(table, clip + 2));
    vec2 place = point.xy;
    mat2 slopes = mat2(1.0 / density);  // its columns are how the box's own x and y change across a pixel
    if (HAS(FEATURES, TRANSFORMED) && head.y == TRANSFORMED_BOX) {
        ivec4 u = texelFetch(table, clip + 3), v = texelFetch(table, clip + 4);
        place = vec2(affine(u), affine(v));
        slopes = mat2(intBitsToFloat(u.xy), intBitsToFloat(v.xy)) / density;
    }
    vec2 least = HAS(FEATURES, TRANSFORMED) ? vec2(length(slopes[0]), length(slopes[1])) : vec2(1.0 / density);
    vec4 gaps = vec4(place - box.xy, box.zw - place), sides = ramp_in(gaps, soft, least.xyxy);
    float factor = min(min(sides.x, sides.y), min(sides.z, sides.w)), radius = intBitsToFloat(head.z);
    vec2 corner = radius - min(gaps.xy, gaps.zw);
    if (HAS(FEATURES, ROUNDED) && corner.x > 0.0 && corner.y > 0.0) {
        bvec2 before = lessThan(gaps.xy, gaps.zw);
        float softness = dot(mix(soft.zw, soft.xy, before), corner * corner) / dot(corner, corner);
        float across = HAS(FEATURES, TRANSFORMED) ? length(slopes * normalize(mix(corner, -corner, before))) : least.x;
        factor = min(factor, ramp_in(vec4(radius - length(corner)), vec4(softness), vec4(across)).x);
    }
    return clamp(factor, 0.0, 1.0);
}

float clip_factor(int clip) {
    float factor = 1.0;
    if (!HAS(FEATURES, BOXED | MASKED | TRANSFORMED) || clip == 0) return factor;
    do {
        ivec4 head = texelFetch(table, clip);
        if (HAS(FEATURES, MASKED) && head.y != BOX && head.y != TRANSFORMED_BOX) {
            float mask = head.w == 0 ? 0.0 : coverage(head.w, texelFetch(table, head.w)).a;
            factor *= head.y == INVERTED_MASK ? 1.0 - mask : mask;
        } else {
            factor *= box_factor(clip, head);
        }
        clip = head.x;
    } while (clip != 0);
    return factor;
}
