// Gives each instance a quad that covers it and its antialiased edge, or the cells that the list names.

uniform vec2 targetSize;
uniform float pixelsPerMeter;
uniform float snap; // 0 or 1

flat out vec4 toOwnAxes;
flat out vec4 middleAndHalf;
flat out vec4 sizes; // corner radius; in pixels: outline, half a line, middle to farthest corner
flat out vec4 tint;
flat out uvec4 shape; // kind, flags, first point, point count
flat out vec2 center;
flat out vec4 closingEdge; // from the last point to the first
#ifdef WITH_TEXTURE
flat out uvec2 packedRegion;
#endif

// Stretches toPixels until the bounds are a pixel thick in every direction.
// Stretching along the principal axes leaves a sliver's length alone.
mat2 widen(mat2 toPixels, vec2 halfSize) {
    vec2 x = toPixels[0] * halfSize.x, y = toPixels[1] * halfSize.y;
    float major = (length(vec2(x.x + y.y, x.y - y.x)) + length(vec2(x.x - y.y, x.y + y.x))) / 2.0;
    float minor = abs(cross2(x, y)) / major;
    if (minor >= 0.5) return toPixels;
    // The long axis makes half the angle that this vector does.
    vec2 twice = vec2(x.x * x.x + y.x * y.x - x.y * x.y - y.y * y.y, 2.0 * (x.x * x.y + y.x * y.y)) / (major * major);
    float lean = length(twice) + abs(twice.x) + 1e-6;
    vec2 along = normalize(twice.x >= 0.0 ? vec2(lean, twice.y) : vec2(twice.y, lean));
    vec2 across = vec2(-along.y, along.x);
    return outerProduct(along, along * toPixels * max(0.5 / major, 1.0))
        + outerProduct(across, across * toPixels * (0.5 / minor));
}

// How far, in pixels, a box may be from upright and whole, and still snap.
const float SNAP_SLACK = 0.001;

// Where the middle of a box goes by driver.Pass.Snap. x and y are its half axes.
vec2 snapped(vec2 middle, vec2 x, vec2 y) {
    vec2 reach = abs(x) + abs(y), whole = round(2.0 * reach) / 2.0;
    float lean = min(abs(x.y) + abs(y.x), abs(x.x) + abs(y.y));
    return lean + length(reach - whole) < SNAP_SLACK ? ceil(middle - whole - 0.5 - HARD_EDGE_NUDGE) + whole : middle;
}

void main() {
    Entry entry = pullEntry();
    Instance it = pullInstance(entry.head);
    float stroke = it.stroke * (has(it.flags, PIXEL_STROKE) ? 1.0 : pixelsPerMeter);
    float width = stroke > 1.0 ? stroke : 1.0;
    float corner = 0.0, outline = 0.0, lineHalf = 0.0;
    mat2 toPixels = it.toView;
    vec2 halfSize = it.halfSize;

    if (it.kind == LINE) {
        // A line is a capsule whose own space is in pixels.
        vec2 reach = toPixels * halfSize;
        vec2 along = length(reach) > 0.0 ? normalize(reach) : vec2(1, 0);
        toPixels = mat2(along, -along.y, along.x);
        corner = width / 2.0;
        halfSize = vec2(length(reach) + corner, corner);
        it.flags &= ~TEXTURED;
    } else if (it.kind == CHAIN || it.kind == LOOP) {
        lineHalf = width / 2.0;
    } else {
        float largest = min(halfSize.x, halfSize.y);
        if (it.kind == CIRCLE || it.kind == CAPSULE) corner = largest;
        if (it.kind == BOX && it.corner > 0.0) corner = min(it.corner, largest);
        if (stroke > 0.0) outline = width;
        toPixels = widen(toPixels, halfSize);
    }

    if (!(it.kind == BOX && has(it.flags, HARD_EDGES) && it.stroke == 0.0 && it.corner == 0.0)) it.flags &= ~WATERTIGHT;

    mat2 toOwn = inverse(toPixels), slopes = transpose(toOwn);
    vec2 x = toPixels[0] * halfSize.x, y = toPixels[1] * halfSize.y;
    if (snap != 0.0 && it.kind == BOX && (it.flags & (HARD_EDGES | NEAREST | WATERTIGHT)) == (HARD_EDGES | NEAREST)) it.middle = snapped(it.middle, x, y);
    toOwnAxes = vec4(toOwn[0], toOwn[1]);
    middleAndHalf = vec4(it.middle, halfSize);
    sizes = vec4(corner, outline, lineHalf, max(length(x + y), length(x - y)));
    tint = premultiplied(it.color);
    shape = uvec4(it.kind, it.flags, it.points);
    center = it.center;
    closingEdge = vec4(0);
    if (it.kind == POLYGON || it.kind == LOOP) closingEdge = vec4(pointAt(int(it.points.x + it.points.y) - 1), pointAt(int(it.points.x)));
#ifdef WITH_TEXTURE
    packedRegion = it.region;
#endif

    vec2 padded = halfSize + vec2(length(slopes[0]), length(slopes[1])) * (lineHalf + 0.5);
    vec2 pixel = it.middle + toPixels * (padded * quadCorner());
    if (has(it.flags, WATERTIGHT)) {
        // The quad itself is the shape, and the rasteriser gives a shared side's pixels to one quad.
        // Upright sides are rounded here, since its grid may be coarser than the nudge.
        bool upright = vec2(it.toView[0].y, it.toView[1].x) == vec2(0) || vec2(it.toView[0].x, it.toView[1].y) == vec2(0);
        pixel = upright ? ceil(it.vertex - 0.5 - HARD_EDGE_NUDGE) : it.vertex - HARD_EDGE_NUDGE;
    }
    if (wordsPerQuad > 1) pixel = entry.corner;
    bool drawn = it.kind != NONE && finite(toOwnAxes) && finite(vec4(padded, sizes.zw));
    gl_Position = drawn ? vec4(pixel / targetSize * 2.0 - 1.0, 0, 1) : NOWHERE;
}
