// Insertion and erasure, vectors of objects, maps, deques, valarrays and strings.
#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <numeric>
#include <string>
#include <valarray>
#include <vector>

struct Particle {
    std::string name;
    double mass = 1.5, speed;
    double energy() const
    {
        return 0.5 * mass * speed * speed;
    }
};

static const std::vector<double> weights = {0.25, 0.5, 1.5};

extern "C" void top(const double *x, double *y)
{
    std::vector<double> v(x, x + 5);
    v.insert(v.begin() + 1, v[3] * v[4]);
    v.erase(v.begin() + 3);
    std::reverse(v.begin(), v.end());
    std::partial_sum(v.begin(), v.end(), v.begin(), [](double a, double b) { return a * std::cos(b); });
    std::rotate(v.begin(), v.begin() + 2, v.end());
    y[0] = *std::max_element(v.begin(), v.end()) +
           std::inner_product(weights.begin(), weights.end(), v.begin(), 0.0);
    std::vector<Particle> particles;
    for (int i = 0; i < 3; i++)
        particles.push_back({i ? "ion" : "electron", x[i], x[i + 3]});
    std::sort(particles.begin(), particles.end(), [](auto &a, auto &b) { return a.speed < b.speed; });
    std::map<std::string, double> energies;
    for (const auto &p : particles)
        energies[p.name] = 0.5 * energies[p.name] + p.energy();
    y[1] = 0;
    for (auto &[name, energy] : energies)
        y[1] += energy * name.size();
    std::deque<double> window;
    for (int i = 0; i < 8; i++) {
        window.push_back(x[i] * x[7 - i]);
        if (window.size() > 3)
            window.pop_front();
    }
    y[2] = window[0] * window.back();
    std::valarray<double> a(x, 4), b(x + 4, 4);
    a = a * b + std::sin(a);
    y[3] = a.sum();
}
