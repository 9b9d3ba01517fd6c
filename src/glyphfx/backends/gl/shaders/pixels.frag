// One of the pixels that the CPU back end has drawn.

uniform bool straight;

void main() {
    int word = tile_here();
    ivec2 pair = texelFetch(links, word >> 1).xy;
    result = bytes((word & 1) == 0 ? pair.x : pair.y);
    if (result == vec4(0.0)) discard;  // or it would mark the host's stencil
    if (straight) result.rgb *= result.a;
}
