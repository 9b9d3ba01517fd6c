// A text's straight colour at one pixel, from the posed quads that reach its cell.

flat in ivec4 plane;
flat in ivec4 entries;
flat in uvec4 reaching;
flat in ivec4 lifted;

// The first entry from this one on that reaches the cell, or their count.
int next_entry(int number) {
    for (int bit = number >> entries.w; bit < 128; bit = (bit | 31) + 1) {
        uint rest = reaching[bit >> 5] >> (bit & 31);
        int clear = (floatBitsToInt(float(rest & ~(rest - 1u))) >> 23) - 127;
        if (rest != 0u) return max(number, (bit + clear) << entries.w);
    }
    return entries.z;
}

// The pixel is taken back to where the quad lies at rest.
bool find_posed_ink(int row, vec2 here, ivec4 posed, out int flags, out Ink ink) {
    ivec4 head = pose_layer(row, POSED_HEAD), start = pose_layer(row, POSED_X);
    vec4 back = intBitsToFloat(pose_layer(row, POSED_X_X));
    flags = head.w;
    pixel = mat2(back.xy, back.zw);
    point = vec3(intBitsToFloat(start.xy) + pixel * here, 1.0);
    density = intBitsToFloat(start.z);
    vec4 timed = HAS(flags, TRIANGLE) ? intBitsToFloat(pose_layer(row, POSED_LEVEL_0)) : vec4(0.0);
    levels = timed.xyz;
    phase = timed.w;
    drawing = intBitsToFloat(posed.w);
    return find_ink(start.w, head, ink);
}

void main() {
    vec2 here = gl_FragCoord.xy - vec2(plane.xy);
    if (any(lessThan(vec4(here, plane.zw), vec4(0.0, 0.0, gl_FragCoord.xy)))) discard;
    spans = vec2(1.0);
    Picture picture = BLANK;
    Held held = NOTHING_HELD;
    int pass = 0, pass_flags = 0;
    for (int number = next_entry(0); number < entries.z && picture.total.a < OPAQUE; number = next_entry(number + 1)) {
        int entry = whole(store, entries.x, entries.y + number), row = lifted.x + entry / ENTRY_QUAD;
        ivec4 posed = pose_layer(row, POSED_LEFT);
        if (!reaches(posed, here, here)) continue;
        int flags;
        Ink ink;
        if (!find_posed_ink(row, here, posed, flags, ink)) continue;

        if ((entry & (PASS_NUMBERS - 1)) != pass) {
            if (HAS(pass_flags, KNOCKOUT) && held.coverage.x > 0.0) {  // what is held also fills the face
                count_lifts(held, 0, lifted);
                reserve(picture, held, pass_flags);
            }
            end_pass(picture);
            held = NOTHING_HELD;
            pass = entry & (PASS_NUMBERS - 1);
            pass_flags = 0;
        }
        count_lifts(held, posed.z, lifted);
        if ((entry & RESERVES) == 0) {
            pass_flags = flags;
            if (held.coverage.x > 0.0) reserve(picture, held, flags);
            add_ink(picture, ink, flags, vec3(0.0));
        } else if (!HAS(flags, COLORED)) {
            hold(held, ink, posed.z);
        }
    }
    if (!(picture.total.a > 0.0)) discard;
    result = vec4(picture.total.rgb / picture.total.a, picture.total.a);
}
