kernel void binary_search(global const int *sorted, global const int *keys, global int *places, int n)
{
    int key = keys[get_global_id(0)];
    int low = 0, high = n - 1, place = -1;
    while (low <= high) {
        int middle = (low + high) / 2;
        if (sorted[middle] == key) {
            place = middle;
            break;
        }
        if (sorted[middle] < key)
            low = middle + 1;
        else
            high = middle - 1;
    }
    places[get_global_id(0)] = place;
}
