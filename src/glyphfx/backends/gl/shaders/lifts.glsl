// Lifted characters keep those before them out of their silhouettes, as in kernels/batching/overlaps.py.
// A pass is walked from the last character, and each is held as firmly as the greatest lift met since.

// The last four silhouettes met at this pixel in this pass, the latest first.
struct Held {
    vec4 coverage, opacity, firmness;
    ivec4 characters;
    int next;  // the last character whose lift is not counted yet
};

const Held NOTHING_HELD = Held(vec4(0.0), vec4(0.0), vec4(0.0), ivec4(0), 0);

// Those of all the characters after this one. `lifted` is as in cells.vert.
void count_lifts(inout Held held, int character, ivec4 lifted) {
    int stop = max(max(character, lifted.z - 1), held.characters.x - LONGEST_UNIT);
    for (int each = min(held.next, lifted.w); each > stop; each--) {
        vec4 near = vec4(greaterThan(ivec4(each + LONGEST_UNIT), held.characters));
        held.firmness = max(held.firmness, near * lift_at(lifted.y + each));
    }
    held.next = min(held.next, character);
}

void hold(inout Held held, Ink ink, int character) {
    held = Held(
        vec4(ink.field.a, held.coverage.xyz), vec4(ink.opacity, held.opacity.xyz), vec4(0.0, held.firmness.xyz),
        ivec4(character, held.characters.xyz), character
    );
}

// What `add_ink` would do with a quad that reserves, for each of them.
void reserve(inout Picture picture, Held held, int flags) {
    float wanted = picture.merged;
    for (int each = 0; each < 4; each++) {
        float opacity = held.opacity[each] * held.firmness[each];
        wanted = max(wanted, min(held.coverage[each] * opacity, opacity - taken_from(picture, opacity, flags)));
    }
    if (HAS(flags, KNOCKOUT)) picture.filled = min(1.0, picture.filled + wanted - picture.merged);
    picture.merged = wanted;
}
