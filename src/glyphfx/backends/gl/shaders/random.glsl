// The random numbers of animation/noise.py. A uvec2 is 64 bits, the low half first.

uvec2 multiplied(uvec2 a, uvec2 b) {
    uvec2 x = uvec2(a.x & 0xFFFFu, a.x >> 16), y = uvec2(b.x & 0xFFFFu, b.x >> 16);
    uint middle = x.y * y.x + (x.x * y.x >> 16), other = x.x * y.y + (middle & 0xFFFFu);
    return uvec2(a.x * b.x, x.y * y.y + (middle >> 16) + (other >> 16) + a.x * b.y + a.y * b.x);
}

uvec2 folded(uvec2 bits, int shift) {
    return bits ^ uvec2(bits.x >> shift | bits.y << (32 - shift), bits.y >> shift);
}

// What is left of the number over whole `parts` of 1.
float random(uvec2 hash, uvec2 key, float parts) {
    uvec2 bits = (hash ^ key) + uvec2(0x7F4A7C15u, 0x9E3779B9u);
    bits.y += uint(bits.x < 0x7F4A7C15u);
    bits = multiplied(folded(bits, 30), uvec2(0x1CE4E5B9u, 0xBF58476Du));
    bits = multiplied(folded(bits, 27), uvec2(0x133111EBu, 0x94D049BBu));
    bits = multiplied(folded(bits, 31) & uvec2(0xFFFFF800u, 0xFFFFFFFFu), uvec2(parts, 0u));
    return float(bits.y >> 8) / (16777216.0 * parts);
}
