// Two triangles over each patch. There are no attributes: the table says it all.

uniform isamplerBuffer table;
uniform int patches;
uniform mat4 matrix;

INTERPOLATED out vec2 position;
flat out ivec4 bounds;  // its first and last whole units, from the corner of its first tile
flat out ivec2 corner;
flat out ivec4 group;   // its first tile, the tiles in a line, their shift, and its clip
flat out float fade;

void main() {
    int at = patches + 2 * (gl_VertexID / 6), vertex = gl_VertexID % 6;
    ivec4 box = texelFetch(table, at);
    group = texelFetch(table, at + 1);
    fade = float(group.z >> 16) / 255.0;
    group.z &= 0xFFFF;
    corner = box.xy & ~((1 << group.z) - 1);
    bounds = box - ivec4(corner, corner + 1);
    position = vec2((vertex & 1) == 0 ? box.x : box.z, vertex < 2 || vertex == 3 ? box.y : box.w);
    gl_Position = matrix * vec4(position, 0.0, 1.0);
}
