// Lays a cell of a text's grid over its plane, and finds which of its quads reach it now. An instance is a chunk.

uniform int chunks;

flat out ivec4 plane;     // its first pixel, and those after its last
flat out ivec4 entries;   // the texel and the word of the first, how many, and log2 of those that share a bit
flat out uvec4 reaching;  // those bits
flat out ivec4 lifted;    // the rows of its first quad and of its first character; and the first and last lifted ones

// The characters whose lifts can matter to some others.
ivec2 lifted_among(int first_row, ivec2 characters) {
    ivec2 found = ivec2(1, 0);
    for (int each = max(characters.x - LONGEST_UNIT + 1, 1); each <= characters.y; each++) {
        if (lift_at(first_row + each) > 0.0) found = ivec2(found.y == 0 ? each : found.x, each);
    }
    return found;
}

void find_reaching(vec2 low, vec2 high) {
    uvec4 drawn = uvec4(0u), reserving = uvec4(0u);
    ivec2 characters = ivec2(1 << 30, 0);
    for (int number = 0; number < entries.z; number++) {
        int entry = whole(store, entries.x, entries.y + number), bit = number >> entries.w;
        ivec4 posed = pose_layer(lifted.x + entry / ENTRY_QUAD, POSED_LEFT);
        if (!reaches(posed, low, high)) continue;
        uvec4 bits = uvec4(equal(ivec4(bit >> 5), ivec4(0, 1, 2, 3))) << (bit & 31);
        if ((entry & RESERVES) == 0) {
            drawn |= bits;
        } else {
            reserving |= bits;
            characters = ivec2(min(characters.x, posed.z), max(characters.y, posed.z));
        }
    }
    lifted.zw = lifted_among(lifted.y, characters);
    reaching = lifted.w != 0 && drawn != uvec4(0u) ? drawn | reserving : drawn;
}

void main() {
    ivec2 chunk = texelFetch(links, chunks + gl_InstanceID).xy;
    int draw = chunk.x, number = (chunk.y & -CHUNK) + (gl_VertexID >> 2);
    gl_Position = vec4(2.0, 2.0, 0.0, 1.0);
    if (number > chunk.y) return;

    ivec2 places = texelFetch(table, draw + DRAW_LEVEL_0).xy;
    ivec4 box = texelFetch(table, draw + DRAW_PLANE_X), origin = texelFetch(table, draw + DRAW_X);
    ivec4 counts = texelFetch(store, places.x + GRID_CELLS), cell = texelFetch(store, places.x + counts.x + number);
    vec4 grid = floats(store, places.x + GRID_LEFT), matrix = floats(table, draw + DRAW_XX);
    mat2 outer = mat2(matrix.xy, matrix.zw);
    vec2 shift = intBitsToFloat(origin.xy) + vec2(origin.zw), extent = vec2(halves(box.y));

    vec2 centre = outer * (grid.xy + grid.z * (vec2(cell.xy) + 0.5)) + shift;
    vec2 reach = 0.5 * grid.z * (abs(outer[0]) + abs(outer[1]));
    vec2 low = max(centre - reach, 0.0), high = min(centre + reach, extent);
    if (any(greaterThanEqual(low, high))) return;

    plane = ivec4(halves(box.x), halves(box.x) + halves(box.y));
    entries = ivec4(places.x + counts.x + counts.y, cell.zw, 0);
    while ((cell.w - 1) >> entries.w >= 128) entries.w++;
    lifted = ivec4(places.y, places.y + counts.z, 0, 0);
    find_reaching(low, high);
    if (reaching == uvec4(0u)) return;

    // Neighbours work their shared corners out from the same whole numbers, so no pixel falls between them.
    vec2 corner = outer * (grid.xy + grid.z * vec2(cell.xy + (ivec2(gl_VertexID, gl_VertexID >> 1) & 1))) + shift;
    gl_Position.xy = (vec2(plane.xy) + corner) / vec2(viewport) * 2.0 - 1.0;
}
