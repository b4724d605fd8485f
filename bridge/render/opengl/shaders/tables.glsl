// The constants of package driver, and the points.

const uint NONE = 0u, BOX = 1u, CIRCLE = 2u, CAPSULE = 3u, POLYGON = 4u, CHAIN = 5u, LOOP = 6u, LINE = 7u;
const uint PIXEL_STROKE = 1u, TEXTURED = 2u, FLIP_X = 4u, FLIP_Y = 8u, NEAREST = 16u, PROJECTED = 32u, HARD_EDGES = 64u, WATERTIGHT = 128u;

const float PI = 3.14159265;
const int RAYS = 1024;
const int GROUP = 16;

// Hard-edged shapes grow by this, so that rounding cannot part neighbours.
const float HARD_EDGE_BIAS = 0.01;
// They are sampled this far right of and below a pixel's centre, which is the
// top-left rule: an edge through centres gives those pixels to one side only.
const float HARD_EDGE_NUDGE = 2.0 * HARD_EDGE_BIAS;

uniform usampler2D outlines;

bool has(uint flags, uint flag) { return (flags & flag) != 0u; }

// A texel of point i's group, which is its bounds and then its points in pairs.
vec4 inGroup(int i, int texel) { return uintBitsToFloat(texelAt(outlines, (i >> 4) * (1 + GROUP / 2) + texel)); }

// The bounds of the edges that start in point i's group.
vec4 groupAt(int i) { return inGroup(i, 0); }

// Point i and its neighbour, the even one first.
vec4 pairAt(int i) { return inGroup(i, 1 + ((i & (GROUP - 1)) >> 1)); }

vec2 pointAt(int i) {
    vec4 pair = pairAt(i);
    return (i & 1) == 0 ? pair.xy : pair.zw;
}

float cross2(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }
