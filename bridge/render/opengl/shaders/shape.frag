// Cuts a shape out of its quad by its signed distance, in pixels.

flat in vec4 toOwnAxes;
flat in vec4 middleAndHalf;
flat in vec4 sizes;
flat in vec4 tint;
flat in uvec4 shape;
flat in vec2 center;
flat in vec4 closingEdge;

out vec4 fragment;

float boxDistance(vec2 p, vec2 offset, vec2 ownPerPixel) {
    float corner = sizes.x;
    vec2 beyond = abs(p) - middleAndHalf.zw, q = beyond + corner;
    vec2 edges = beyond / ownPerPixel;
    float d = max(edges.x, edges.y);
    if (corner == 0.0 && !has(shape.y, HARD_EDGES) && abs(edges.x) < 0.5 && abs(edges.y) < 0.5) {
        // Both edges cut this pixel. Without this a tiny box flickers as it moves.
        d = 0.5 - (0.5 - edges.x) * (0.5 - edges.y);
    }
    if (corner > 0.0 && q.x > 0.0 && q.y > 0.0) {
        float slope = length(q * sign(p) * mat2(toOwnAxes));
        d = max(d, (length(q) - corner) * length(q) / max(slope, 1e-30));
    }
    // The edges' lines alone would draw a sharply sheared corner out into a spike.
    return max(d, length(offset) - sizes.w);
}

// Takes in the edge from a to b, which are relative to the fragment, if it is one.
void testEdge(bool real, vec2 a, vec2 b, mat2 toPixels, inout float nearest, inout bool inside) {
    inside = inside != (real && (a.y > 0.0) != (b.y > 0.0) && (b.y > 0.0) == (cross2(a, b) > 0.0));
    vec2 from = toPixels * a, along = toPixels * (b - a);
    vec2 gap = from + along * clamp(-dot(from, along) / max(dot(along, along), 1e-20), 0.0, 1.0);
    nearest = real ? min(nearest, dot(gap, gap)) : nearest;
}

// It has few fetches, since some devices run each of them for every pixel of every shape.
float edgeDistance(vec2 p, mat2 toPixels, vec2 ownPerPixel) {
    uint kind = shape.x;
    int i = int(shape.z), last = i + int(shape.w) - 1;
    vec2 reach = ownPerPixel * (sizes.y + sizes.z + 1.0);
    float nearest = 1e30;
    bool inside = false;
    testEdge(kind != CHAIN, closingEdge.xy - p, closingEdge.zw - p, toPixels, nearest, inside);
    while (i < last) {
        int end = min((i | (GROUP - 1)) + 1, last);
        // A polygon also counts the edges to its right, to tell inside from outside.
        vec4 bounds = groupAt(i) + vec4(-reach, reach);
        if (p.y >= bounds.y && p.y <= bounds.w && p.x <= bounds.z && (kind == POLYGON || p.x >= bounds.x)) {
            vec2 before = vec2(0);
            for (int j = i & ~1; j <= end; j += 2) {
                vec4 pair = pairAt(j) - p.xyxy;
                testEdge(j > i, before, pair.xy, toPixels, nearest, inside);
                testEdge(j >= i && j < end, pair.xy, pair.zw, toPixels, nearest, inside);
                before = pair.zw;
            }
        }
        i = end;
    }
    return inside && kind == POLYGON ? -sqrt(nearest) : sqrt(nearest) - sizes.z;
}

float coverage(float d) {
    return has(shape.y, HARD_EDGES) ? float(d < HARD_EDGE_BIAS || has(shape.y, WATERTIGHT)) : clamp(0.5 - d, 0.0, 1.0);
}

#ifdef WITH_TEXTURE
flat in uvec2 packedRegion;

uniform sampler2D image;
uniform vec4 viewport;
uniform vec3 ripple; // amplitude, wavelength, phase

// Settles which texel is nearest where a pixel's centre lies between two, unless the nudge has.
const float NEAREST_BIAS = 1.0 / 256.0;

vec4 textureColor(vec2 p, mat2 toPixels) {
    uint flags = shape.y;
    vec2 halfSize = middleAndHalf.zw;
    if (ripple.x != 0.0 && ripple.y > 0.0) {
        float depth = (halfSize.y - p.y) / ripple.y;
        float swell = sin(1.3 * (p.x + center.x) / ripple.y + 1.7 * depth + ripple.z);
        p += ripple.x * clamp(depth, 0.0, 1.0) * vec2(sin(2.0 * PI * depth + swell - 2.0 * ripple.z), 0.3 * swell);
    }
    // The region as a square of side 1 about the origin, with +y down.
    vec2 square = p * vec2(0.5, -0.5) * sign(halfSize) / max(halfSize, 1e-20);
    if (has(flags, PROJECTED)) square = (middleAndHalf.xy + toPixels * p - viewport.xy) / viewport.zw - 0.5;
    square *= vec2(has(flags, FLIP_X) ? -1 : 1, has(flags, FLIP_Y) ? -1 : 1);

    vec2 size = vec2(textureSize(image, 0));
    vec4 region = vec4(packedRegion.xxyy >> uvec4(0, 16, 0, 16) & 0xffffu);
    if (region.z * region.w == 0.0) region = vec4(0, 0, size);
    vec2 texel = region.xy + clamp((square + 0.5) * region.zw, vec2(0.5), region.zw - 0.5);
#ifdef WITH_MIPMAPS
    vec2 ownPerPixel = vec2(length(toOwnAxes.xz), length(toOwnAxes.yw));
    vec2 perPixel = has(flags, PROJECTED) ? 1.0 / viewport.zw : 0.5 * ownPerPixel * sign(halfSize) / max(halfSize, 1e-20);
    if (!has(flags, NEAREST)) return readMipmaps(image, texel, ivec4(region), perPixel * region.zw);
#endif
    if (has(flags, NEAREST)) texel = floor(texel + (has(flags, HARD_EDGES) ? 0.0 : NEAREST_BIAS)) + 0.5;
    return textureLod(image, texel / size, 0.0);
}
#endif

void main() {
    mat2 toOwn = mat2(toOwnAxes), toPixels = inverse(toOwn);
    vec2 ownPerPixel = vec2(length(toOwnAxes.xz), length(toOwnAxes.yw));
    vec2 centered = gl_FragCoord.xy - middleAndHalf.xy;
    vec2 offset = centered + (has(shape.y, HARD_EDGES) ? HARD_EDGE_NUDGE : 0.0), p = toOwn * offset;
    float d;
    if (shape.x >= POLYGON && shape.x <= LOOP) {
        d = edgeDistance(p + center, toPixels, ownPerPixel);
    } else {
        d = boxDistance(p, offset, ownPerPixel);
    }
    fragment = tint * (coverage(d) - (sizes.y > 0.0 ? coverage(d + sizes.y) : 0.0));
#ifdef WITH_TEXTURE
    if (has(shape.y, TEXTURED)) fragment *= textureColor(has(shape.y, NEAREST) ? p : toOwn * centered, toPixels);
#endif
}
