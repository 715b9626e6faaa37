kernel void haversine(global const float2 *places, global float *angles, float latitude, float longitude)
{
    size_t i = get_global_id(0);
    float2 place = places[i];
    float north = sin(0.5f * (place.x - latitude)), east = sin(0.5f * (place.y - longitude));
    float a = north * north + cos(latitude) * cos(place.x) * east * east;
    angles[i] = 2.0f * atan2(sqrt(a), sqrt(1.0f - a));
}
