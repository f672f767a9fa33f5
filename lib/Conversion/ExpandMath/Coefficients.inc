// Written by scripts/fit_math.py. Coefficients come highest power first.

constexpr float kErfSplit = 0.75f;
constexpr float kTanhSplit = 0.625f;

/// erf(x) = x + x * P(x^2) below the split.
constexpr float kErfSmall[] = {4.14061965e-03f, -2.63401028e-02f,
                               1.12730533e-01f, -3.76118600e-01f,
                               1.28379077e-01f};

/// erf(x) = 1 - 2^P(x) from the split on.
constexpr float kErfLarge[] = {-1.95024663e-03f, 2.36144103e-02f,
                               -1.34900972e-01f, -9.33770239e-01f,
                               -1.61968946e+00f, -1.72087958e-03f};

/// tanh(x) = x + x * x^2 * P(x^2) below the split.
constexpr float kTanhSmall[] = {1.51957916e-02f, -5.19482493e-02f,
                                1.33081838e-01f, -3.33323419e-01f};

/// log(1 + x) = x + x^2 * P(x) for |x| <= 1/3.
constexpr float kLog[] = {1.40203536e-01f,  -1.53836176e-01f, 1.39971733e-01f,
                          -1.64170280e-01f, 2.00110719e-01f,  -2.50077486e-01f,
                          3.33332002e-01f,  -4.99999374e-01f};
