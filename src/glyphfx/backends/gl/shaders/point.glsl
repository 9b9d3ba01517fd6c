// The current pixel, in the space that quads are given in.

layout(location = 0) out vec4 result;

vec3 point;     // its centre, with a 1 for affine values
mat2 pixel;     // its columns are the steps to the next pixel across, and to the next down
float density;  // what multiplies a quad's gain: the pixels per unit
vec2 spans;     // how many samples an oblique view needs, across and down

// What effects give a POSED quad.
vec3 levels;
float phase, drawing;

float affine(ivec4 texel) {
    return dot(intBitsToFloat(texel.xyz), point);
}
