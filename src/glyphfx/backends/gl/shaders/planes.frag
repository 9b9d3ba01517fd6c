// A quad's straight colour, and its coverage.

noperspective in vec3 place;
flat in vec4 limits;
flat in vec4 steps;
flat in float certain;
flat in vec4 look;
flat in ivec3 pages;

layout(location = 0) out vec4 result;

void main() {
    Samples samples = Samples(steps, certain, 0.0, 0.0);
    float value;
    do value = textureLod(fields, vec3(clamp(place.xy + samples.steps.xy, limits.xy, limits.zw), pages.x), 0.0).r;
    while (add_sample(samples, (value - 0.5) * look.a));
    if (samples.total == 0.0) discard;
    result = vec4(look.rgb, samples.total / samples.count);
    if (pages.y >= 0) result.rgb *= ramp_color(pages.yz, clamp(place.z, 0.0, 1.0)).rgb;
}
