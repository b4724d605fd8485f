// The constants of package driver, and the two point tables.

const uint NONE = 0u, BOX = 1u, CIRCLE = 2u, CAPSULE = 3u, POLYGON = 4u, CHAIN = 5u, LOOP = 6u, LINE = 7u;
const uint PIXEL_STROKE = 1u, TEXTURED = 2u, FLIP_X = 4u, FLIP_Y = 8u, NEAREST = 16u, PROJECTED = 32u, HARD_EDGES = 64u, WATERTIGHT = 128u;
// The shaders' own flag: the instance and its points are the frame's.
const uint TRANSIENT = 256u;

const float PI = 3.14159265;
const int RAYS = 1024;
const int GROUP = 16;

// Hard-edged shapes grow by this, so that rounding cannot part neighbours.
const float HARD_EDGE_BIAS = 0.01;
// They are sampled this far right of and below a pixel's centre, which is the
// top-left rule: an edge through centres gives those pixels to one side only.
const float HARD_EDGE_NUDGE = 2.0 * HARD_EDGE_BIAS;

uniform samplerBuffer points, transientPoints, groups, transientGroups;

bool has(uint flags, uint flag) { return (flags & flag) != 0u; }

vec2 pointAt(uint flags, int i) {
    return has(flags, TRANSIENT) ? texelFetch(transientPoints, i).xy : texelFetch(points, i).xy;
}

// The bounds of the edges that start in point i's group.
vec4 groupAt(uint flags, int i) {
    return has(flags, TRANSIENT) ? texelFetch(transientGroups, i / GROUP) : texelFetch(groups, i / GROUP);
}

float cross2(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }
