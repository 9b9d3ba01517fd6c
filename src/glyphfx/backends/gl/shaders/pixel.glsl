// The current patch, and where the current pixel lies in canvas units.

uniform int features;

INTERPOLATED in vec2 position;
flat in ivec4 bounds;
flat in ivec2 corner;
flat in ivec4 group;
flat in float group_opacity;

const float MOST_SPANS = 4.0;

int tile_here() {
    ivec2 tile = clamp(ivec2(floor(position)) - corner, bounds.xy, bounds.zw) >> group.z;
    return group.x + tile.y * group.y + tile.x;
}

void locate_pixel() {
    point = vec3(floor(position) + 0.5, 1.0);
    pixel = mat2(1.0);
    density = 1.0;
    spans = vec2(1.0);
    if (HAS(features, MAGNIFIED)) {
        point.xy = position;
        pixel = mat2(dFdx(position), dFdy(position));
        density = inversesqrt(max(abs(determinant(pixel)), 1e-12));
    }
    if (HAS(features, OBLIQUE)) {
        vec2 lengths = max(vec2(length(pixel[0]), length(pixel[1])), 1e-6);
        spans = clamp(floor(lengths / lengths.yx + 0.5), 1.0, MOST_SPANS);
    }
}
