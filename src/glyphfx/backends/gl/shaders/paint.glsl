// A quad's straight colour at the current pixel.

vec4 image(int at, ivec2 size, vec2 place, int flags) {
    place = place * vec2(size - 2) + 0.5;  // past the border
    return filtered(colors, at, size, HAS(flags, NEAREST) ? floor(place + 0.4996) : place);
}

// Fetched with the quad's head, so that their latencies overlap. For a quad of one colour it means nothing.
ivec4 paint_axis(int quad) {
    return HAS(FEATURES, RAMPED | TEXTURED) ? texelFetch(quads, quad + S) : ivec4(0);
}

vec4 paint(int quad, ivec4 head, ivec4 s) {
    vec4 color = bytes(head.z);
    int flags = head.w;
    if (HAS(flags, RAMPED | TEXTURED)) {
        vec2 place = vec2(affine(s), 0.0);
        if (HAS(flags, RADIAL | TEXTURED)) {
            ivec4 t = texelFetch(quads, quad + T);
            place.y = affine(t);
            if (HAS(flags, RADIAL)) place.x = length(place) + intBitsToFloat(t.w);
        }
        place = HAS(flags, REPEATS) ? fract(place) : clamp(place, 0.0, 1.0);
        if (HAS(flags, TEXTURED)) color *= image(s.w, halves(texelFetch(quads, quad + P).w), place, flags);
        // A software renderer would fetch it under a branch too, and pay for the branch.
        vec4 ramp = HAS(FEATURES, RAMPED) ? ramp_color(corner_of(s.w).yz, place.x) : vec4(1.0);
        color *= HAS(flags, RAMPED) ? ramp : vec4(1.0);
    }
    if (HAS(flags, CORNERED)) {
        float p = clamp(affine(texelFetch(quads, quad + P)), 0.0, 1.0);
        float q = clamp(affine(texelFetch(quads, quad + Q)), 0.0, 1.0);
        ivec4 corners = texelFetch(quads, quad + TOPLEFT);
        color *= mix(mix(bytes(corners.x), bytes(corners.y), p), mix(bytes(corners.w), bytes(corners.z), p), q);
    }
    return color;
}
