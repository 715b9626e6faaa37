#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void integrate_pi(global double *sums, int steps, double width)
{
    int first = get_global_id(0) * steps;
    double sum = 0.0;
    for (int i = first; i < first + steps; i++) {
        double x = (i + 0.5) * width;
        sum += 4.0 / (1.0 + x * x);
    }
    sums[get_global_id(0)] = sum;
}
