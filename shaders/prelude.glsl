// Every shader that draws begins with this, sprite.glsl and shading.glsl.
#define CONST const
#define SHARED
#define REF(Type) Type
#define SHADING
#define Real float
#define reciprocal(value) (1.0F / (value))
#define OUT(name) out float name
#define INOUT(name) inout float name

uniform vec2 picture_size;
