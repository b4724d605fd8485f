// Gives each caster a quad over the rays that can meet it. The view is the
// light's: it sits at the origin, with a radius of 1.

flat out vec4 toOwnAxes;
flat out vec4 lightAndHalf; // in the caster's own space
flat out uvec4 shape;       // kind, flags, first point, point count
flat out vec2 center;

void main() {
    Instance it = pullInstance(pullEntry().head);
    mat2 toOwn = inverse(it.toView);
    toOwnAxes = vec4(toOwn[0], toOwn[1]);
    lightAndHalf = vec4(toOwn * -it.middle, it.halfSize);
    shape = uvec4(it.kind, it.flags, it.points);
    center = it.center;

    // A caster around the light, or across the seam at half a turn, takes all rays.
    vec2 corner = quadCorner();
    float radius = max(length(it.toView * it.halfSize), length(it.toView * (it.halfSize * vec2(1, -1))));
    if (radius < length(it.middle)) {
        float direction = atan(it.middle.y, it.middle.x) / PI;
        float spread = asin(radius / length(it.middle)) / PI + 2.0 / float(RAYS);
        if (abs(direction) + spread < 1.0) corner.x = direction + corner.x * spread;
    }
    gl_Position = it.kind != NONE && finite(toOwnAxes) ? vec4(corner, 0, 1) : NOWHERE;
}
