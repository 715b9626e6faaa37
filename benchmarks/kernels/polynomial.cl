#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void polynomial(global const double *x, constant double *coefficients, global double *y, int terms)
{
    size_t i = get_global_id(0);
    double value = 0.0;
    for (int k = 0; k < terms; k++)
        value = value * x[i] + coefficients[k];
    y[i] = value;
}
