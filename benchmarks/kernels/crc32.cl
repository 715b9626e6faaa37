kernel void crc32(global const uchar *messages, constant uint *table, global uint *checksums, uint length)
{
    global const uchar *message = messages + get_global_id(0) * length;
    uint crc = 0xffffffff;
    for (uint i = 0; i < length; i++)
        crc = table[(crc ^ message[i]) & 0xff] ^ (crc >> 8);
    checksums[get_global_id(0)] = ~crc;
}
