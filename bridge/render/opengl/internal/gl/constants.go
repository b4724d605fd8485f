//go:build cgo || js

package gl

// The constants keep the names that the specifications give them.
//
//nolint:revive // as above
const (
	BLEND                 = 0x0BE2
	CLAMP_TO_EDGE         = 0x812F
	COLOR_ATTACHMENT0     = 0x8CE0
	COLOR_BUFFER_BIT      = 0x00004000
	DEPTH_ATTACHMENT      = 0x8D00
	DEPTH_BUFFER_BIT      = 0x00000100
	DEPTH_COMPONENT       = 0x1902
	DEPTH_COMPONENT32F    = 0x8CAC
	DEPTH_TEST            = 0x0B71
	DRAW_FRAMEBUFFER      = 0x8CA9
	DST_COLOR             = 0x0306
	FLOAT                 = 0x1406
	FRAGMENT_SHADER       = 0x8B30
	FRAMEBUFFER           = 0x8D40
	INT                   = 0x1404
	LINEAR                = 0x2601
	LINEAR_MIPMAP_NEAREST = 0x2701
	MAX_RENDERBUFFER_SIZE = 0x84E8
	MAX_TEXTURE_SIZE      = 0x0D33
	NEAREST               = 0x2600
	NO_ERROR              = 0
	ONE                   = 1
	ONE_MINUS_SRC_ALPHA   = 0x0303
	ONE_MINUS_SRC_COLOR   = 0x0301
	OUT_OF_MEMORY         = 0x0505
	READ_FRAMEBUFFER      = 0x8CA8
	RGBA                  = 0x1908
	RGBA32UI              = 0x8D70
	RGBA8                 = 0x8058
	RGBA_INTEGER          = 0x8D99
	SAMPLER_2D            = 0x8B5E
	SCISSOR_TEST          = 0x0C11
	TEXTURE_MAG_FILTER    = 0x2800
	TEXTURE_MAX_LEVEL     = 0x813D
	TEXTURE_MIN_FILTER    = 0x2801
	TEXTURE_WRAP_S        = 0x2802
	TEXTURE_WRAP_T        = 0x2803
	UNSIGNED_BYTE         = 0x1401
	UNSIGNED_INT          = 0x1405
	VERTEX_SHADER         = 0x8B31
	ZERO                  = 0
)
