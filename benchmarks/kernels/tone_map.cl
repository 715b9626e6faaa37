kernel void tone_map(global const float *in, global float *out, float exposure, float gamma, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = pow(tanh(in[i] * exposure), 1.0f / gamma);
}
