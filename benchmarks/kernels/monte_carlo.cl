uint xorshift(uint *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return *state;
}

// Counts the random points that fall within a quarter circle.
kernel void monte_carlo(global const uint *seeds, global uint *hits, int samples)
{
    uint state = seeds[get_global_id(0)], count = 0;
    for (int i = 0; i < samples; i++) {
        uint x = xorshift(&state) >> 17, y = xorshift(&state) >> 17;
        if (x * x + y * y < 1u << 30)
            count++;
    }
    hits[get_global_id(0)] = count;
}
