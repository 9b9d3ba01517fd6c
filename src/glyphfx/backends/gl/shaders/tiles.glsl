// A group's picture at one pixel: the formula of native/records/draw_list.py, over the quads that reach its tile.

vec4 tiles_picture(vec3 flash) {
    int next = tile_here();
    vec4 total = vec4(0.0);
    float above = 0.0, merged = 0.0, cut = 0.0, filled = 0.0;
    do {
        ivec2 link = texelFetch(links, next).xy;
        ivec4 head = texelFetch(table, link.x), axis = paint_axis(link.x);
        int flags = head.w;
        next = link.y >> 1;
        vec4 field = coverage(link.x, head);
        if (field.a > 0.0) {
            vec4 color = paint(link.x, head, axis);
            float opacity = bytes(head.w).z, knockout = bytes(head.w).w;
            bool reserves = HAS(flags, UNITES) && knockout == 0.0;
            if (HAS(FEATURES, MATTED) && HAS(flags, TRIANGLE)) {
                float shown = apply_mattes(link.x, flags, field, color);
                opacity *= shown;
                knockout *= min(1.0, 8.0 * shown);
            }
            float taken = above + (HAS(flags, OUTSIDE) ? max(0.0, opacity * cut - filled) : 0.0);
            float room = max(0.0, opacity - taken), free = max(0.0, room - merged);
            if (HAS(flags, SOURCE_OVER)) free = min(room, opacity * (1.0 - total.a));
            if (HAS(flags, ADDITIVE)) free = opacity;

            float share = 0.0;
            color.rgb *= color.a;
            if (HAS(flags, COLORED | SOURCE_OVER | ADDITIVE)) {
                color *= field * free;
                merged += color.a;
            } else {
                float wanted = HAS(flags, NESTED) ? max(0.0, field.a * opacity - taken) : field.a * room;
                if (reserves) wanted = field.a * opacity;
                share = min(HAS(flags, UNITES) ? max(0.0, wanted - merged) : wanted, free);
                color *= share;
                merged += share;
            }
            if (HAS(FEATURES, FLASHED)) color.rgb += flash * color.a;
            total += vec4(color.rgb, HAS(flags, ADDITIVE) ? 0.0 : color.a);
            if (HAS(flags, KNOCKOUT)) {
                cut = HAS(flags, UNITES) ? max(cut, field.a * knockout) : min(1.0, cut + field.a * knockout);
                filled = min(1.0, (HAS(flags, NESTED) ? max(filled, above) : filled) + (reserves ? share : color.a));
            }
        }
        if ((link.y & 1) == 0) {  // the end of its pass
            above = total.a;
            merged = 0.0;
        }
    } while (next != 0 && total.a < 0.999);
    return min(total, 1.0);
}
