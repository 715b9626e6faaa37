// Compressed sparse rows, of very uneven length.
kernel void sparse_matrix_vector(global const int *starts, global const int *columns,
                                 global const float *values, global const float *x, global float *y, int rows)
{
    int row = get_global_id(0);
    if (row < rows) {
        float sum = 0.0f;
        for (int k = starts[row]; k < starts[row + 1]; k++)
            sum += values[k] * x[columns[k]];
        y[row] = sum;
    }
}
