// Squared reprojection error of a bundle adjustment.
#include <cmath>
#include <utility>
#include <vector>

struct Vec3 {
    double x, y, z;

    Vec3 operator+(const Vec3 &other) const
    {
        return {x + other.x, y + other.y, z + other.z};
    }
    Vec3 operator-(const Vec3 &other) const
    {
        return {x - other.x, y - other.y, z - other.z};
    }
    Vec3 operator*(double factor) const
    {
        return {x * factor, y * factor, z * factor};
    }
    Vec3 operator/(double divisor) const
    {
        return {x / divisor, y / divisor, z / divisor};
    }
    double dot(const Vec3 &other) const
    {
        return x * other.x + y * other.y + z * other.z;
    }
    Vec3 cross(const Vec3 &v) const
    {
        return {y * v.z - z * v.y, z * v.x - x * v.z, x * v.y - y * v.x};
    }
};

static Vec3 vec3_at(const std::vector<double> &values, std::size_t first)
{
    return {values[first], values[first + 1], values[first + 2]};
}

class Camera
{
  public:
    Camera(const std::vector<double> &values, std::size_t first)
        : axis(vec3_at(values, first)), centre(vec3_at(values, first + 3)), focus(values[first + 6]),
          u(values[first + 7]), v(values[first + 8]), k1(values[first + 9]), k2(values[first + 10])
    {
    }

    std::pair<double, double> project(const Vec3 &point) const
    {
        Vec3 seen = rotate(point - centre);
        double a = seen.x / (seen.z + 4), b = seen.y / (seen.z + 4);
        double r2 = a * a + b * b;
        double zoom = focus * (1 + k1 * r2 + k2 * r2 * r2);
        return {a * zoom + u, b * zoom + v};
    }

  private:
    Vec3 rotate(const Vec3 &offset) const
    {
        double angle = std::sqrt(axis.dot(axis));
        double c = std::cos(angle), s = std::sin(angle);
        Vec3 w = axis / angle;
        return offset * c + w.cross(offset) * s + w * (w.dot(offset) * (1 - c));
    }

    Vec3 axis, centre;
    double focus, u, v, k1, k2;
};

void kernel(const std::vector<int> &n, const std::vector<double> &p, const std::vector<double> &x, double &y)
{
    const int cameras = n[0], points = n[1], observations = n[2];
    double total = 0;
    for (int i = 0; i < observations; i++) {
        Camera camera(x, 11 * (i % cameras));
        auto [u, v] = camera.project(vec3_at(x, 11 * cameras + 3 * (i % points)));
        double du = u - p[2 * i], dv = v - p[2 * i + 1];
        total += du * du + dv * dv;
    }
    y = total;
}
