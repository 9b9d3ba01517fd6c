// What every shader reads. native/records/gl.py lays out the table, and resident.py the store.

uniform isamplerBuffer table;
uniform isamplerBuffer links;  // the same buffer, in half texels
uniform isamplerBuffer store;
uniform isamplerBuffer quads;  // whichever of those has the `GLQuad`s
uniform sampler2DArray fields, colors;
uniform ivec2 viewport;  // its size

// FEATURES is a constant, so code for whatever it lacks is compiled away.
#define HAS(flags, wanted) (((flags) & ((wanted) & FEATURES)) != 0)

vec4 floats(isamplerBuffer texels, int at) {
    return intBitsToFloat(texelFetch(texels, at));
}

// One of the words that follow a texel.
int whole(isamplerBuffer texels, int texel, int index) {
    return texelFetch(texels, texel + (index >> 2))[index & 3];
}

ivec2 halves(int word) {
    return ivec2(word, word >> 16) & 0xFFFF;
}

ivec4 whole_bytes(int word) {
    return ivec4(word, word >> 8, word >> 16, word >> 24) & 255;
}

vec4 bytes(int word) {
    return vec4(whole_bytes(word)) * (1.0 / 255.0);
}

// The first texel and the page of a field's place.
ivec3 corner_of(int place) {
    return ivec3(ivec2(place, place >> PAGE_BITS) & (PAGE - 1), place >> 2 * PAGE_BITS);
}

// `row` is a ramp's row and page.
vec4 ramp_color(ivec2 row, float along) {
    return texelFetch(colors, ivec3(int(along * float(RAMP_LENGTH - 1) + 0.5), row), 0);
}
