#version 330 core
// Every shader begins with this, constants.glsl and shading.glsl.
#define SHADING
#define Real float
#define reciprocal(value) (1.0F / (value))
#define OUT(name) out float name
#define INOUT(name) inout float name
