// One point light, shadowed by its row of the shadow map.

uniform sampler2D image;
uniform vec4 toLampAxes; // from pixels to the space where the light fills the unit disc
uniform vec2 toLampOrigin;
uniform vec4 color; // the fourth is the intensity
uniform vec4 shadow; // row, blur in rays, a pixel in radii, number of casters

out vec4 fragment;

const float PI = 3.14159265, UNBLOCKED = 2.0;
const int RAYS = 1024;

// The share of the rays around p that get as far as p.
float lit(vec2 p) {
    float position = (atan(p.y, p.x) + PI) * (float(RAYS) / (2.0 * PI)) - 0.5;
    float blur = shadow.y, reach = length(p), sum = 0.0, total = 0.0;
    // A shadow fades in over as long as it is blurred, which hides the steps between rays.
    float fade = shadow.z + reach * blur * (2.0 * PI / float(RAYS));
    for (int ray = int(ceil(position - blur)); float(ray) < position + blur; ray++) {
        float depth = texelFetch(image, ivec2(ray & (RAYS - 1), shadow.x), 0).r * UNBLOCKED;
        float weight = blur - abs(float(ray) - position);
        sum += weight * clamp((depth + shadow.z / 2.0 - reach) / fade, 0.0, 1.0);
        total += weight;
    }
    return sum / total;
}

void main() {
    vec2 p = mat2(toLampAxes) * gl_FragCoord.xy + toLampOrigin;
    float square = min(dot(p, p), 1.0);
    float dark = 1.0 / (1.0 + color.w * (1.0 - square) * (1.0 - square) / (1.0 + 16.0 * square));
    float strength = 1.0 - dark * dark * dark;
    if (shadow.w > 0.0 && square > 0.0 && square < 1.0) strength *= lit(p);
    fragment = vec4(color.rgb * strength, 0);
}
