// Casts one ray against one caster. Distances along it are in radii of the light.

flat in vec4 toOwnAxes;
flat in vec4 lightAndHalf;
flat in uvec4 shape;
flat in vec2 center;

const float UNBLOCKED = 2.0, FAR = 1e30;

// Where the ray leaves a box or a capsule.
float throughBox(vec2 origin, vec2 direction) {
    vec2 halfSize = lightAndHalf.zw;
    float radius = shape.x == BOX ? 0.0 : min(halfSize.x, halfSize.y);
    vec2 end = halfSize - radius;
    halfSize -= end.x > 0.0 ? vec2(radius, 0) : vec2(0, radius);

    vec2 perStep = 1.0 / mix(direction, vec2(1e-20), equal(direction, vec2(0)));
    vec2 a = (-halfSize - origin) * perStep, b = (halfSize - origin) * perStep;
    float enter = max(min(a.x, b.x), min(a.y, b.y)), leave = min(max(a.x, b.x), max(a.y, b.y));
    if (enter > leave) {
        enter = FAR;
        leave = -FAR;
    }
    float square = dot(direction, direction);
    for (int side = -1; side <= 1; side += 2) {
        vec2 offset = end * float(side) - origin;
        float miss = cross2(offset, direction), chord = radius * radius * square - miss * miss;
        if (chord > 0.0) {
            enter = min(enter, (dot(offset, direction) - sqrt(chord)) / square);
            leave = max(leave, (dot(offset, direction) + sqrt(chord)) / square);
        }
    }
    return enter > 0.0 && enter <= leave ? leave : UNBLOCKED;
}

// Keeps the two nearest crossings, and whether their number is odd.
void testEdge(vec2 from, vec2 to, vec2 direction, inout vec2 nearest, inout bool inside) {
    float a = cross2(direction, from), b = cross2(direction, to);
    if ((a > 0.0) == (b > 0.0)) return;
    float t = cross2(from, to) / (b - a);
    if (t > 0.0) {
        nearest = min(nearest, vec2(t, max(nearest.x, t)));
        inside = !inside;
    }
}

// Where the ray first leaves a polygon or crosses a line.
float throughEdges(vec2 origin, vec2 direction) {
    vec2 nearest = vec2(UNBLOCKED);
    bool inside = false;
    if (shape.x == LINE) {
        testEdge(-lightAndHalf.zw - origin, lightAndHalf.zw - origin, direction, nearest, inside);
        return nearest.x;
    }
    origin += center;
    int first = int(shape.z), last = first + int(shape.w) - 1;
    vec2 from = pointAt(shape.x == CHAIN ? first : last) - origin;
    for (int i = first; i <= last; i++) {
        vec2 to = pointAt(i) - origin;
        testEdge(from, to, direction, nearest, inside);
        from = to;
    }
    return shape.x != POLYGON ? nearest.x : inside ? UNBLOCKED : nearest.y;
}

void main() {
    float angle = gl_FragCoord.x * (2.0 * PI / float(RAYS)) - PI;
    vec2 origin = lightAndHalf.xy, direction = mat2(toOwnAxes) * vec2(cos(angle), sin(angle));
    gl_FragDepth = min((shape.x < POLYGON ? throughBox(origin, direction) : throughEdges(origin, direction)) / UNBLOCKED, 1.0);
}
