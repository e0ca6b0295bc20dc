// Shared pointers, arrays from new, optional and variant.
#include <cmath>
#include <memory>
#include <optional>
#include <variant>

struct Node {
    double value;
    std::shared_ptr<Node> next;
    Node(double v, std::shared_ptr<Node> n) : value(v), next(std::move(n))
    {
    }
};

static std::optional<double> root(double v)
{
    if (v < 0.8)
        return std::nullopt;
    return std::sqrt(v);
}

extern "C" void top(const double *x, double *y)
{
    std::shared_ptr<Node> list;
    for (int i = 0; i < 4; i++)
        list = std::make_shared<Node>(x[i] * (list ? list->value : 1.0), list);
    auto alias = list->next;
    alias->value *= x[4];
    y[0] = 0;
    for (auto at = list; at; at = at->next)
        y[0] = std::sin(y[0]) + at->value;
    double *row = new double[3]{x[5], x[6]};
    row[2] += row[0] * row[1];
    y[1] = row[2];
    delete[] row;
    y[2] = root(x[7]).value_or(x[0] * x[7]);
    std::variant<int, double> either = 3;
    if (x[1] > 0.7)
        either = x[1] * x[2];
    y[3] = std::visit([&](auto v) { return v * x[3]; }, either);
}
