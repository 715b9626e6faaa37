// A body's w is its mass.
kernel void nbody(global const float4 *bodies, global float4 *accelerations, int n, float softening)
{
    int i = get_global_id(0);
    float4 self = bodies[i];
    float3 sum = 0.0f;
    for (int j = 0; j < n; j++) {
        float3 d = bodies[j].xyz - self.xyz;
        float inverse = rsqrt(dot(d, d) + softening);
        sum += d * (bodies[j].w * inverse * inverse * inverse);
    }
    accelerations[i] = (float4)(sum, 0.0f);
}
