kernel void kmeans_assign(global const float *points, global const float *centres, global int *nearest, int n,
                          int clusters, int features)
{
    int point = get_global_id(0);
    if (point >= n)
        return;
    float least = FLT_MAX;
    int best = 0;
    for (int c = 0; c < clusters; c++) {
        float squares = 0.0f;
        for (int f = 0; f < features; f++) {
            float d = points[point * features + f] - centres[c * features + f];
            squares += d * d;
        }
        if (squares < least) {
            least = squares;
            best = c;
        }
    }
    nearest[point] = best;
}
