// Reads a texture's mipmaps without leaving a region.
#define WITH_MIPMAPS

// The corners of the texels of a level that are made of the region alone.
ivec4 texelsWithin(ivec4 region, int level) {
    return ivec4(region.xy + ((1 << level) - 1), region.xy + region.zw) >> level;
}

vec4 readLevel(sampler2D from, vec2 texel, ivec4 region, int level) {
    vec4 bounds = vec4(texelsWithin(region, level));
    texel = clamp(texel / float(1 << level), bounds.xy + 0.5, bounds.zw - 0.5);
    return textureLod(from, texel / vec2(textureSize(from, 0) >> level), float(level));
}

vec4 readMipmaps(sampler2D from, vec2 texel, ivec4 region, vec2 texelsPerPixel) {
    int last = int(log2(float(min(region.z, region.w)) + 0.5));
    ivec4 bounds = texelsWithin(region, last);
    if (any(greaterThanEqual(bounds.xy, bounds.zw))) last--;
    float level = min(log2(max(max(texelsPerPixel.x, texelsPerPixel.y), 1.0)), float(last));
    return mix(readLevel(from, texel, region, int(level)), readLevel(from, texel, region, min(int(level) + 1, last)), fract(level));
}
