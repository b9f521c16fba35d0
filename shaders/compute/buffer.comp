// Intel's drivers do glClearBufferData on the CPU, after waiting for the GPU.
#ifdef KERNEL_clear
WRITE(uint, cleared);

void main() { EACH(k); cleared[k] = 0u; }
#endif
