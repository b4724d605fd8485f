// Pulls the vertex's instance from its table, and places it in the view.

uniform usampler2D instances, transientInstances;
uniform int pointCount, transientPointCount;
uniform float alpha;
uniform vec4 viewAxes;
uniform vec4 viewAnchor; // a world point, and where the view puts it

// An instance's own space is shape space shifted to the middle of its bounds.
struct Instance {
    mat2 toView;
    vec2 middle;           // in the view
    vec2 vertex;           // this vertex's corner of the bounds, in the view
    vec2 center, halfSize; // in shape space
    uint kind, flags;      // the kind is NONE if there is nothing to draw
    uvec2 points;          // first, count
    uvec2 region;
    float stroke, corner;
    uint color;
};

// Outside the clip volume, where a quad is dropped.
const vec4 NOWHERE = vec4(2, 2, 2, 1);

// It tests the exponent's bits, since compilers may assume that isnan is false.
bool finite(vec4 v) { return all(notEqual(floatBitsToUint(v) & 0x7f800000u, uvec4(0x7f800000u))); }

// Rounding leaves parallel axes a little apart. Package raster keeps the same rule.
bool isFlat(mat2 m) { return abs(determinant(m)) <= 1e-6 * dot(abs(m[0]), vec2(1)) * dot(abs(m[1]), vec2(1)); }

// The cosine and sine. A device's own may be out by 1 in 2,000, which shows on a large shape.
vec2 directionOf(float angle) {
    float quarters = round(angle * (2.0 / PI)), x = angle - quarters * (PI / 2.0);
    if (abs(x) > 1.0) x = 0.0; // the angle is too large to have a fraction
    float s = x * x;
    vec2 v = vec2(1, x) * (1.0 - s / vec2(2, 6) * (1.0 - s / vec2(12, 20) * (1.0 - s / vec2(30, 42) * (1.0 - s / vec2(56, 72)))));
    int quadrant = int(mod(quarters, 4.0));
    return ((quadrant & 1) == 0 ? v : vec2(-v.y, v.x)) * (quadrant < 2 ? 1.0 : -1.0);
}

Instance pullInstance(uint index) {
    bool transient = index >= 0x80000000u;
    int first = int(index & 0x7fffffffu) * 6;
    uvec4 row[6];
    if (transient) {
        for (int i = 0; i < 6; i++) row[i] = texelAt(transientInstances, first + i);
    } else {
        for (int i = 0; i < 6; i++) row[i] = texelAt(instances, first + i);
    }
    vec3 from = uintBitsToFloat(row[0].xyz), to = uintBitsToFloat(uvec3(row[0].w, row[1].xy));
    mat2 local = mat2(uintBitsToFloat(row[1].zw), uintBitsToFloat(row[2].xy));
    vec4 bounds = uintBitsToFloat(row[3]);

    Instance it;
    it.center = (bounds.xy + bounds.zw) / 2.0;
    it.halfSize = (bounds.zw - bounds.xy) / 2.0;
    it.points = row[4].xy;
    it.region = row[4].zw;
    it.stroke = uintBitsToFloat(row[5].x);
    it.corner = uintBitsToFloat(row[5].y);
    it.color = row[5].z;
    it.kind = row[5].w & 0xffu;
    it.flags = row[5].w >> 8 & 0xffu;

    vec3 pose = from - vec3(viewAnchor.xy, 0) + (to - from) * alpha;
    vec2 facing = directionOf(pose.z);
    mat2 turn = mat2(facing, -facing.y, facing.x);
    mat2 view = mat2(viewAxes);
    it.toView = view * turn * local;
    it.middle = view * (pose.xy + turn * (uintBitsToFloat(row[2].zw) + local * it.center)) + viewAnchor.zw;
    vec2 vertex = mix(bounds.xy, bounds.zw, greaterThan(quadCorner(), vec2(0)));
    // It goes by way of the world, where boxes that meet have the same corner even if their poses differ.
    vertex = from.xy + (to.xy - from.xy) * alpha + turn * (uintBitsToFloat(row[2].zw) + local * vertex);
    it.vertex = view * (vertex - viewAnchor.xy) + viewAnchor.zw;

    uint stored = uint(transient ? transientPointCount : pointCount);
    bool lacksPoints = it.points.y < 2u || it.points.y > stored || it.points.x > stored - it.points.y;
    if (transient) it.points.x += uint((pointCount + GROUP - 1) & -GROUP);
    if (it.kind > LINE
            || (it.kind <= POLYGON && min(it.halfSize.x, it.halfSize.y) <= 0.0)
            || (it.kind >= POLYGON && it.kind <= LOOP && lacksPoints)
            || isFlat(local)
            || !finite(vec4(it.toView[0], it.toView[1])) || !finite(vec4(it.middle, it.halfSize))) {
        it.kind = NONE;
    }
    return it;
}
