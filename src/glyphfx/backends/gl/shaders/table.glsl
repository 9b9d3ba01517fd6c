// The frame's table, as native/records/gl.py lays it out, and the current pixel.

uniform isamplerBuffer table;
uniform isamplerBuffer links;  // the same buffer, in half texels
uniform int features;

vec3 point;     // the pixel's centre in canvas units, with a 1 for affine values
mat2 pixel;     // its columns are the steps to the next pixel across, and to the next down
float density;  // pixels per unit
vec2 spans;     // how many samples an oblique view needs, across and down

// FEATURES is a constant, so code for whatever it lacks is compiled away.
#define HAS(flags, wanted) (((flags) & ((wanted) & FEATURES)) != 0)
// A GPU gains by skipping work that adds nothing. A software renderer does it anyway, and pays for the test.
#define SKIPS HAS(FEATURES, BRANCHING)
// As HAS, for a branch that is harmless to take: a software renderer always takes it.
#define MAY_HAVE(flags, wanted) HAS(SKIPS ? (flags) : FEATURES, wanted)

float affine(ivec4 texel) {
    return dot(intBitsToFloat(texel.xyz), point);
}

ivec2 halves(int word) {
    return ivec2(word, word >> 16) & 0xFFFF;
}

vec4 bytes(int word) {
    return vec4(ivec4(word, word >> 8, word >> 16, word >> 24) & 255) * (1.0 / 255.0);
}
