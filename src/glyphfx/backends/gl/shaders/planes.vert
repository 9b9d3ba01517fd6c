// Lays a quad over its pixels in its pass's plane. An instance is a chunk of quads.

uniform int chunks;

noperspective out vec3 place;  // in the field's page, and along the ramp
flat out vec4 limits;          // of the field in its page
flat out vec4 steps;           // this and the next are as in `Samples`
flat out float certain;
flat out vec4 look;            // the colour, and the gain
flat out ivec3 pages;          // the field's page; the ramp's row, or -1, and its page

// What `StreamedQuad` holds.
struct Quad {
    ivec4 bounds;
    mat2 slope;
    vec2 texel;
    float gain;
    int plane;
    bool fine;
    ivec2 field;  // its place and its size
    vec3 color, ramp;
    int ramp_at;
};

// False for one that is not typed yet, has gone, or is too thin to show.
bool resident_quad(int draw, ivec4 plane, int number, out Quad quad) {
    ivec4 levels = texelFetch(table, draw + DRAW_LEVEL_0) + QUAD_TEXELS * number;
    int motion = plane.z, character = texelFetch(store, levels.x + QUAD_FIELD_AT).w;
    if (motion != 0 && !shows(motion, character, draw + DRAW_CLOCKS_0)) return false;
    Pose pose = AT_REST;
    if (motion != 0) pose = run_effects(motion, character, draw + DRAW_CLOCKS_0, false);
    Placement placed;
    if (!place_quad(draw, levels.x, pose, motion != 0, placed)) return false;

    int at = levels[clamp(placed.level + LEVEL_BIAS - halves(plane.w).x, 0, MOST_LEVELS - 1)];
    ivec4 field = texelFetch(store, at + QUAD_FIELD_AT), about = texelFetch(store, at + QUAD_SIZE);
    ivec4 ramp = texelFetch(store, at + QUAD_S_X), bounds = bounds_of(at, placed, intBitsToFloat(about.y));
    vec4 texels = floats(store, at + QUAD_PEN_U), color = bytes(field.z);
    mat2 back = inverse(placed.matrix);
    vec2 corner = back * (vec2(bounds.xy) - placed.pen);
    quad.bounds = bounds + texelFetch(table, draw + DRAW_X).zwzw;
    quad.slope = mat2(back[0] * texels.zw, back[1] * texels.zw);
    quad.texel = texels.xy + corner * texels.zw;
    quad.fine = is_fine(placed, intBitsToFloat(about.y));
    quad.gain = gain_of(placed, intBitsToFloat(about.y)) * (quad.fine ? 2.0 : 1.0);
    quad.plane = halves(about.z).x;
    quad.field = field.xy;
    quad.ramp = vec3(intBitsToFloat(ramp.xy) * back, dot(intBitsToFloat(ramp.xyz), vec3(corner, 1.0)));
    quad.ramp_at = recolor(color, halves(about.z).y, pose) ? -1 : ramp.w;
    quad.color = color.rgb;
    return true;
}

Quad streamed_quad(int draw, int number) {
    int at = texelFetch(table, draw + DRAW_LEVEL_0).x + STREAMED_TEXELS * number;
    vec4 slope = floats(table, at + STREAMED_U_X);
    ivec4 about = texelFetch(table, at + STREAMED_U), field = texelFetch(table, at + STREAMED_FIELD_AT);
    ivec4 ramp = texelFetch(table, at + STREAMED_S_X);
    return Quad(
        texelFetch(table, at + STREAMED_BOUNDS), mat2(slope.xy, slope.zw), intBitsToFloat(about.xy),
        intBitsToFloat(about.z), halves(about.w).x, halves(about.w).y != 0, field.xy,
        bytes(field.z).rgb, intBitsToFloat(ramp.xyz), ramp.w
    );
}

// In a plane of this size: a corner of its bounds, or of its turned field where that is smaller and needs no cutting.
vec2 corner_at(Quad quad, vec2 side, vec2 extent) {
    vec2 start = vec2(quad.bounds.xy), size = vec2(quad.bounds.zw - quad.bounds.xy);
    vec2 middle = 0.5 * vec2(halves(quad.field.y) - 1), texels = middle + 0.25 * (abs(quad.slope[0]) + abs(quad.slope[1]));
    mat2 back = inverse(quad.slope), axes = mat2(back[0] * texels.x, back[1] * texels.y);
    vec2 centre = start + back * (middle - quad.texel), reach = abs(axes[0]) + abs(axes[1]);
    bool fits = all(lessThan(vec4(reach, centre + reach), vec4(centre, extent)));
    if (fits && 4.0 * abs(determinant(axes)) < size.x * size.y) return centre + axes * (2.0 * side - 1.0);
    return clamp(start + size * side, vec2(0.0), extent);
}

void main() {
    ivec2 chunk = texelFetch(links, chunks + gl_InstanceID).xy;
    int draw = chunk.x, number = (chunk.y & -CHUNK) + (gl_VertexID >> 2);
    gl_Position = vec4(2.0, 2.0, 0.0, 1.0);
    if (number > chunk.y) return;

    ivec4 plane = texelFetch(table, draw + DRAW_PLANE_X);
    Quad quad;
    if (plane.z == STREAMED) quad = streamed_quad(draw, number);
    else if (!resident_quad(draw, plane, number, quad)) return;

    vec2 extent = vec2(halves(plane.y)), side = vec2(ivec2(gl_VertexID, gl_VertexID >> 1) & 1);
    vec2 corner = corner_at(quad, side, extent), inside = corner - vec2(quad.bounds.xy);
    vec2 origin = vec2(halves(plane.x)) + vec2(0.0, extent.y * float(max(quad.plane - halves(plane.w).y, 0)));
    gl_Position.xy = (origin + corner) / vec2(viewport) * 2.0 - 1.0;

    ivec3 first = corner_of(quad.field.x);
    limits = (vec4(first.xy, first.xy + halves(quad.field.y) - 1) + 0.5) / float(PAGE);
    place = vec3(limits.xy + (quad.texel + quad.slope * inside) / float(PAGE), dot(quad.ramp, vec3(inside, 1.0)));
    Samples samples = samples_for(quad.slope, quad.fine);
    steps = samples.steps / float(PAGE);
    certain = samples.certain;
    look = vec4(quad.color, quad.gain);
    pages = ivec3(first.z, quad.ramp_at < 0 ? ivec2(-1) : corner_of(quad.ramp_at).yz);
}
