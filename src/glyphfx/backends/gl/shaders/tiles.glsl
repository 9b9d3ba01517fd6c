// A group's picture at one pixel, from the quads that reach its tile.

vec4 tiles_picture(vec3 flash) {
    int next = tile_here();
    Picture picture = BLANK;
    do {
        ivec2 link = texelFetch(links, next).xy;
        ivec4 head = texelFetch(quads, link.x);
        Ink ink;
        next = link.y >> 1;
        if (find_ink(link.x, head, ink)) add_ink(picture, ink, head.w, flash);
        if ((link.y & 1) == 0) end_pass(picture);
    } while (next != 0 && picture.total.a < OPAQUE);
    return min(picture.total, 1.0);
}
