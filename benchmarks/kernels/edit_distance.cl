#define MAX_LENGTH 32

// Levenshtein's distance from each word to one pattern of the same length.
kernel void edit_distance(global const char *words, constant char *pattern, global int *distances, int length)
{
    global const char *word = words + get_global_id(0) * length;
    int row[MAX_LENGTH + 1];
    for (int j = 0; j <= length; j++)
        row[j] = j;
    for (int i = 1; i <= length; i++) {
        int diagonal = row[0];
        row[0] = i;
        for (int j = 1; j <= length; j++) {
            int replaced = diagonal + (word[i - 1] != pattern[j - 1]);
            diagonal = row[j];
            row[j] = min(replaced, min(row[j], row[j - 1]) + 1);
        }
    }
    distances[get_global_id(0)] = row[length];
}
