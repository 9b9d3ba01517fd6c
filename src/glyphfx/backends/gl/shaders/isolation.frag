// An isolation's picture at one pixel, from the texture that its groups were drawn in.

uniform sampler2D isolated;
uniform ivec2 origin;  // the viewport's

void main() {
    locate_pixel();
    result = texelFetch(isolated, ivec2(gl_FragCoord.xy) - origin, 0) * group_opacity * clip_factor(group.w);
}
