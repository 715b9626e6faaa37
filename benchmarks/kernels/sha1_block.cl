// SHA-1's compression function, on one block a work-item.
kernel void sha1_block(global const uint *blocks, global uint *digests)
{
    size_t id = get_global_id(0);
    uint w[80];
    for (int t = 0; t < 16; t++)
        w[t] = blocks[id * 16 + t];
    for (int t = 16; t < 80; t++)
        w[t] = rotate(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 1u);

    uint h[5] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
    uint a = h[0], b = h[1], c = h[2], d = h[3], e = h[4];
    for (int t = 0; t < 80; t++) {
        uint mixed;
        if (t < 20)
            mixed = ((b & c) | (~b & d)) + 0x5a827999;
        else if (t < 40)
            mixed = (b ^ c ^ d) + 0x6ed9eba1;
        else if (t < 60)
            mixed = ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc;
        else
            mixed = (b ^ c ^ d) + 0xca62c1d6;
        uint next = rotate(a, 5u) + mixed + e + w[t];
        e = d;
        d = c;
        c = rotate(b, 30u);
        b = a;
        a = next;
    }
    digests[id * 5] = h[0] + a;
    digests[id * 5 + 1] = h[1] + b;
    digests[id * 5 + 2] = h[2] + c;
    digests[id * 5 + 3] = h[3] + d;
    digests[id * 5 + 4] = h[4] + e;
}
