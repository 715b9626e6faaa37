// Abramowitz and Stegun's approximation 26.2.17, good to 7.5e-8.
float normal_cdf(float d)
{
    float k = 1.0f / (1.0f + 0.2316419f * fabs(d));
    float series = k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
    float tail = 0.39894228f * exp(-0.5f * d * d) * series;
    return d > 0.0f ? 1.0f - tail : tail;
}

kernel void black_scholes(global const float *price, global const float *strike, global const float *years,
                          global float *call, float rate, float volatility)
{
    int i = get_global_id(0);
    float spread = volatility * sqrt(years[i]);
    float d1 = (log(price[i] / strike[i]) + (rate + 0.5f * volatility * volatility) * years[i]) / spread;
    call[i] = price[i] * normal_cdf(d1) - strike[i] * exp(-rate * years[i]) * normal_cdf(d1 - spread);
}
