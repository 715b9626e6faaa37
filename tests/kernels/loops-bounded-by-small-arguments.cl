/*!
[config]
name: loops whose bounds are arguments give each launch its own result
kernel_name: sums
dimensions: 1
global_size: 64 0 0
local_size: 4 0 0

[test]
name: radius 1, 2 rounds
arg_out: 0 buffer int[64] 2 3 7 8 9 13 14 15 19 20 21 25 26 27 31 32 33 37 38 39 43 44 45 49 50 51 55 56 57 61 62 63 67 68 69 73 74 75 79 80 81 85 86 87 91 92 93 97 98 99 103 104 105 109 110 111 115 116 117 121 122 123 127 128
arg_in: 1 int 1
arg_in: 2 int 2

[test]
name: radius 2, 2 rounds
arg_out: 0 buffer int[64] -2 5 7 4 17 19 10 29 31 16 41 43 22 53 55 28 65 67 34 77 79 40 89 91 46 101 103 52 113 115 58 125 127 64 137 139 70 149 151 76 161 163 82 173 175 88 185 187 94 197 199 100 209 211 106 221 223 112 233 235 118 245 247 124
arg_in: 1 int 2
arg_in: 2 int 2

[test]
name: radius 1, 32 rounds
arg_out: 0 buffer int[64] -58 -522 502 38 -426 598 134 -330 694 230 -234 790 326 -138 886 422 -42 982 518 54 1078 614 150 1174 710 246 1270 806 342 1366 902 438 1462 998 534 1558 1094 630 1654 1190 726 1750 1286 822 1846 1382 918 1942 1478 1014 2038 1574 1110 2134 1670 1206 2230 1766 1302 2326 1862 1398 2422 1958
arg_in: 1 int 1
arg_in: 2 int 32

[test]
name: radius 3, 33 rounds
arg_out: 0 buffer int[64] -126 435 -555 171 633 -357 468 831 -159 765 1029 39 1062 1227 237 1359 1425 435 1656 1623 633 1953 1821 831 2250 2019 1029 2547 2217 1227 2844 2415 1425 3141 2613 1623 3438 2811 1821 3735 3009 2019 4032 3207 2217 4329 3405 2415 4626 3603 2613 4923 3801 2811 5220 3999 3009 5517 4197 3207 5814 4395 3405 6111
arg_in: 1 int 3
arg_in: 2 int 33

[test]
name: radius 0, 1 rounds
arg_out: 0 buffer int[64] 6 5 5 9 5 5 12 5 5 15 5 5 18 5 5 21 5 5 24 5 5 27 5 5 30 5 5 33 5 5 36 5 5 39 5 5 42 5 5 45 5 5 48 5 5 51 5 5 54 5 5 57 5 5 60 5 5 63 5 5 66 5 5 69
arg_in: 1 int 0
arg_in: 2 int 1

[test]
name: radius 4, 0 rounds
arg_out: 0 buffer int[64] 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6
arg_in: 1 int 4
arg_in: 2 int 0

[test]
name: radius 1, 2 rounds
arg_out: 0 buffer int[64] 2 3 7 8 9 13 14 15 19 20 21 25 26 27 31 32 33 37 38 39 43 44 45 49 50 51 55 56 57 61 62 63 67 68 69 73 74 75 79 80 81 85 86 87 91 92 93 97 98 99 103 104 105 109 110 111 115 116 117 121 122 123 127 128
arg_in: 1 int 1
arg_in: 2 int 2
!*/
kernel void sums(global int *out, int radius, int rounds)
{
    int i = get_global_id(0), sum = 0;
    for (int k = 0; k < rounds; k++)
        for (int j = -radius; j <= radius; j++)
            if ((i + j) % 3 == 0)
                sum += j * k + i;
            else
                sum--;
    for (int k = 0; k < get_local_size(0); k++)
        sum += k;
    out[i] = sum;
}
