// Two triangles over each patch. There are no vertex attributes: all is read from the table.

uniform int patches, margin;
uniform mat4 matrix;

INTERPOLATED out vec2 position;
flat out ivec4 bounds;  // the patch's first and last whole units, measured from `corner`
flat out ivec2 corner;  // the top left of the patch's first tile
flat out ivec4 group;   // the first tile, the tiles in a row, log2 of a tile's side, and the clip
flat out float group_opacity;
// For a patch over planes, `bounds` has the first plane's texels, `corner` the alphas, and `group.x` the tint.
noperspective out vec2 in_plane;

void main() {
    int at = patches + 2 * (gl_VertexID / 6), vertex = gl_VertexID % 6;
    ivec4 box = texelFetch(table, at) + margin * ivec4(-1, -1, 1, 1);
    group = texelFetch(table, at + 1);
    group_opacity = float(group.z >> 16) / 255.0;
    group.z &= 0xFFFF;
    corner = box.xy & ~((1 << group.z) - 1);
    bounds = box - ivec4(corner, corner + 1);
    position = vec2((vertex & 1) == 0 ? box.x : box.z, vertex < 2 || vertex == 3 ? box.y : box.w);
    gl_Position = matrix * vec4(position, 0.0, 1.0);
    in_plane = vec2(0.0);
    if (HAS(FEATURES, PLANED) && group.y == 0) {
        ivec4 plane = texelFetch(table, group.x + DRAW_PLANE_X), look = texelFetch(table, group.x + DRAW_VIEW_X);
        bounds = ivec4(halves(plane.x), halves(plane.x) + halves(plane.y) - 1);
        in_plane = (gl_Position.xy / gl_Position.w * vec2(0.5, -0.5) + 0.5) * vec2(viewport);
        in_plane += vec2(bounds.xy - halves(look.x));
        corner = look.zw;
        group.x = look.y;
    }
}
