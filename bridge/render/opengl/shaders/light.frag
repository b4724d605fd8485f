// One point light, shadowed by its row of the shadow map.

uniform sampler2D image;
uniform vec4 toLampAxes; // from pixels to the space where the light fills the unit disc
uniform vec2 toLampOrigin;
uniform vec3 color;
uniform vec4 shadow; // row, blur in rays, radius in pixels, number of casters

out vec4 fragment;

const float PI = 3.14159265, UNBLOCKED = 2.0;
const int RAYS = 1024;

// The share of the rays around p that get as far as p.
float lit(vec2 p) {
    float position = (atan(p.y, p.x) + PI) * (float(RAYS) / (2.0 * PI)) - 0.5;
    float blur = shadow.y, reach = length(p), sum = 0.0, total = 0.0;
    for (int ray = int(ceil(position - blur)); float(ray) < position + blur; ray++) {
        float depth = texelFetch(image, ivec2(ray & (RAYS - 1), shadow.x), 0).r * UNBLOCKED;
        float weight = blur - abs(float(ray) - position);
        sum += weight * clamp((depth - reach) * shadow.z + 0.5, 0.0, 1.0);
        total += weight;
    }
    return sum / total;
}

void main() {
    vec2 p = mat2(toLampAxes) * gl_FragCoord.xy + toLampOrigin;
    float square = min(dot(p, p), 1.0);
    float strength = (1.0 - square) * (1.0 - square) / (1.0 + 4.0 * square);
    if (shadow.w > 0.0 && square > 0.0 && square < 1.0) strength *= lit(p);
    fragment = vec4(color * strength, 0);
}
