// Quads join a group's picture at one pixel: the formula of native/records/draw_list.py.

struct Ink {
    vec4 field, color;
    float opacity, knockout;
    bool reserves;
};

struct Picture {
    vec4 total;
    float above, merged, cut, filled;
};

const Picture BLANK = Picture(vec4(0.0), 0.0, 0.0, 0.0, 0.0);
const float OPAQUE = 0.999;

// False where the quad has none.
bool find_ink(int quad, ivec4 head, out Ink ink) {
    ivec4 axis = paint_axis(quad);
    ink = Ink(coverage(quad, head), vec4(0.0), 0.0, 0.0, false);  // what is left unset would hold registers
    if (!(ink.field.a > 0.0)) return false;
    ink.color = paint(quad, head, axis);
    ink.opacity = bytes(head.w).z;
    ink.knockout = bytes(head.w).w;
    ink.reserves = HAS(head.w, UNITES) && ink.knockout == 0.0;
    if (HAS(FEATURES, MATTED) && HAS(head.w, TRIANGLE)) {
        float shown = apply_mattes(quad, head.w, ink.field, ink.color);
        ink.opacity *= shown;
        ink.knockout *= min(1.0, 8.0 * shown);
    }
    return true;
}

float taken_from(Picture picture, float opacity, int flags) {
    return picture.above + (HAS(flags, OUTSIDE) ? max(0.0, opacity * picture.cut - picture.filled) : 0.0);
}

void add_ink(inout Picture picture, Ink ink, int flags, vec3 flash) {
    float opacity = ink.opacity, covered = ink.field.a, taken = taken_from(picture, opacity, flags);
    float room = max(0.0, opacity - taken), free = max(0.0, room - picture.merged), share = 0.0;
    if (HAS(flags, SOURCE_OVER)) free = min(room, opacity * (1.0 - picture.total.a));
    if (HAS(flags, ADDITIVE)) free = opacity;

    vec4 color = vec4(ink.color.rgb * ink.color.a, ink.color.a);
    if (HAS(flags, COLORED | SOURCE_OVER | ADDITIVE)) {
        color *= ink.field * free;
        picture.merged += color.a;
    } else {
        float wanted = HAS(flags, NESTED) ? max(0.0, covered * opacity - taken) : covered * room;
        if (ink.reserves) wanted = covered * opacity;
        share = min(HAS(flags, UNITES) ? max(0.0, wanted - picture.merged) : wanted, free);
        color *= share;
        picture.merged += share;
    }
    if (HAS(FEATURES, FLASHED)) color.rgb += flash * color.a;
    picture.total += vec4(color.rgb, HAS(flags, ADDITIVE) ? 0.0 : color.a);
    if (HAS(flags, KNOCKOUT)) {
        float cut = covered * ink.knockout * (HAS(flags, COLORED) ? 1.0 - picture.cut : 1.0);
        float rise = HAS(flags, UNITES) ? max(cut - picture.cut, 0.0) : min(cut, 1.0 - picture.cut);
        float held = HAS(flags, NESTED) ? min(rise * opacity, taken) : rise * min(opacity, taken);
        picture.cut += rise;
        picture.filled = min(1.0, picture.filled + (ink.reserves ? share : color.a) + held);
    }
}

void end_pass(inout Picture picture) {
    picture.above = picture.total.a;
    picture.merged = 0.0;
}
